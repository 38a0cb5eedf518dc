"""Progress on standard error, shown only while the `nncorr` logger reports INFO messages."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

_SECONDS_BETWEEN_LOG_LINES = 30


def progress(items: Iterable[Any] | None, description: str, **options: Any) -> tqdm:
    """A bar with the time left. In a log file it appears only for long jobs, and is seldom redrawn."""
    if sys.stderr is not None and not sys.stderr.isatty():
        options |= dict.fromkeys(["mininterval", "maxinterval", "delay"], _SECONDS_BETWEEN_LOG_LINES)
    quiet = not logging.getLogger("nncorr").isEnabledFor(logging.INFO)
    return tqdm(items, description, leave=False, disable=quiet, **options)

"""Label schemes: the ways to write a segmentation as one label a character."""

import numpy as np
from numpy.typing import NDArray

from nncorr.text.segmentation import Gaps

Tags = NDArray[np.uint8]

# A character's tag follows from the gaps at its sides: 2 for a boundary before it, and 1 for one after.
M, E, B, S = range(4)
NO_BASE, PAD_TAG = 4, 5
"""What a model sees in place of the base's tag when there is no base, and beyond the ends of the text."""
TAGS = 6

SCHEMES = {"bmes": "MEBS", "uid": "UID", "bn": "NB"}
"""Each scheme's labels. U/I/D are edits of the base: unchanged, insert a boundary before, delete it."""


def tags_of(gaps: Gaps) -> Tags:
    """The B/M/E/S tag of each character."""
    return 2 * gaps[:-1] + gaps[1:]


def label_table(scheme: str) -> Tags:
    """The label for each [base's tag, true tag]. Decoders search over true tags, so never over nonsense."""
    base, true = np.indices((TAGS, 4))
    starts, base_starts = true >= B, base >= B
    labels = {"bmes": true, "bn": starts, "uid": (starts > base_starts) + 2 * (starts < base_starts)}
    return labels[scheme].astype(np.uint8)

"""Fine-tune the teacher on the open gold, and let it score every gap of some texts."""

import hashlib
import logging
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from general import sources
from nncorr.files.atomic import atomic_write
from nncorr.teacher.encoder import DEFAULT_TEACHER, Teacher

logger = logging.getLogger("nncorr.general")

EPOCHS = 3
BLOCK = 2048
"""The texts that are labelled between two saves."""
STEPS_PER_NAT = 2
"""Log-odds are saved as whole numbers of these steps."""


def label(texts: list[str], work: Path) -> NDArray[np.int8]:
    """The log-odds of a boundary at each gap of each text, end to end. Finished blocks are kept in `work`."""
    teacher, blocks = None, []
    for start in range(0, len(texts), BLOCK):
        block = texts[start : start + BLOCK]
        path = work / f"{digest(block)[:16]}.npy"
        if not path.exists():
            teacher = teacher or tuned_teacher(work / "teacher")
            odds = np.concatenate(teacher.log_odds(block))
            with atomic_write(path) as file:
                np.save(file, np.round(odds * STEPS_PER_NAT).clip(-127, 127).astype(np.int8))
            logger.info("Labelled %d of %d texts.", start + len(block), len(texts))
        blocks.append(np.load(path))
    return np.concatenate(blocks)


def tuned_teacher(folder: Path) -> Teacher:
    """The teacher that is saved in `folder`. It is fine-tuned first if it isn't there."""
    if not folder.exists():
        teacher = Teacher(DEFAULT_TEACHER)
        teacher.fit(sources.gold(), EPOCHS)
        teacher.save(folder.with_suffix(".part"))
        folder.with_suffix(".part").rename(folder)
    return Teacher(folder)


def digest(texts: list[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()

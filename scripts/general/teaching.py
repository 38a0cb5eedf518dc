"""Fine-tune the teacher on the open gold, and let it score every gap of the raw sentences."""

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
"""The sentences that are labelled between two saves."""
STEPS_PER_NAT = 2
"""The kept log-odds are whole numbers of these steps."""
LABELS = Path(__file__).with_name("teacher_labels.npz")
"""The teacher's log-odds, with no text. They are kept, so that the network can be retrained in minutes."""


def teacher_log_odds(texts: list[str], work: Path) -> list[NDArray[np.float32]]:
    """For each gap of each text, the log-odds of a boundary. The teacher runs only if the texts changed."""
    digest = hashlib.sha256("\n".join(texts).encode()).hexdigest()
    if not LABELS.exists() or np.load(LABELS)["digest"] != digest:
        steps = _label(texts, work / digest[:16], work / "teacher")
        with atomic_write(LABELS) as file:
            np.savez_compressed(file, digest=digest, steps=steps)
    odds = np.load(LABELS)["steps"].astype(np.float32) / STEPS_PER_NAT
    return np.split(odds, np.cumsum([len(text) + 1 for text in texts])[:-1])


def tuned_teacher(folder: Path) -> Teacher:
    """The teacher that is saved in `folder`. It is fine-tuned first if it isn't there."""
    if not folder.exists():
        teacher = Teacher(DEFAULT_TEACHER)
        teacher.fit(sources.gold(), EPOCHS)
        teacher.save(folder.with_suffix(".part"))
        folder.with_suffix(".part").rename(folder)
    return Teacher(folder)


def _label(texts: list[str], folder: Path, saved_teacher: Path) -> NDArray[np.int8]:
    folder.mkdir(parents=True, exist_ok=True)
    teacher = tuned_teacher(saved_teacher)
    blocks = {start: folder / f"{start:06}.npy" for start in range(0, len(texts), BLOCK)}
    for start, path in blocks.items():
        if not path.exists():
            odds = np.concatenate(teacher.log_odds(texts[start : start + BLOCK]))
            with atomic_write(path) as file:
                np.save(file, np.round(odds * STEPS_PER_NAT).clip(-127, 127).astype(np.int8))
            logger.info("Labelled %d of %d sentences.", min(start + BLOCK, len(texts)), len(texts))
    return np.concatenate([np.load(path) for path in blocks.values()])

"""`nncorr.teach`: fine-tune the teacher on labelled sentences, and let it label raw text."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from nncorr import __version__
from nncorr.corpus.reading import Source
from nncorr.errors import NncorrError
from nncorr.evaluation.gold import Sources, read_gold
from nncorr.evaluation.result import Evaluation, compare_segmentations
from nncorr.evaluation.scores import check_labelled
from nncorr.files.atomic import atomic_write, check_output, write_text
from nncorr.files.lines import name_of
from nncorr.progress import progress
from nncorr.runtime.open_base import NoBase
from nncorr.teacher.committee import Committee
from nncorr.teacher.encoder import DEFAULT_TEACHER, Teacher
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.inputs import Texts, examples_of, lines_of, usable
from nncorr.training.data.splitting import dev_apart, hold_out
from nncorr.training.recipes import DEFAULT
from nncorr.training.run import require_backend

logger = logging.getLogger(__name__)

BLOCK = 512
"""The lines that are labelled between two saves."""


def teach(
    train: Sources,
    raw: Texts,
    output: str | os.PathLike[str],
    *,
    dev: Source | None = None,
    teacher: str | os.PathLike[str] = DEFAULT_TEACHER,
    seed: int = 0,
    encoding: str = "utf-8",
    corpus_format: str | None = None,
) -> Evaluation | None:
    """Write `raw`, segmented by the teacher, for `fit(train, silver=output)`. See docs/teacher.md.

    Returns the teacher's scores on the dev sentences, or None if `train` is too small to spare one.
    After an interruption, the same call goes on from the last finished block.
    """
    labelled = read_gold(train, "train", corpus_format, encoding)
    inputs = [*set(labelled.files), raw, dev]
    check_output(output, [path for path in inputs if isinstance(path, str | os.PathLike)])
    if output == "-" or (Path(output).exists() and not Path(output).is_file()):
        raise NncorrError("teach keeps its unfinished work beside the output, so give -o an ordinary file.")
    examples = examples_of(labelled, NoBase())
    if dev is None:
        examples, held = hold_out(examples)
    else:
        corpus = read_gold(dev, "dev", corpus_format, encoding)
        check_labelled(corpus)
        held = dev_apart(examples_of(corpus, NoBase()), corpus.name, examples)
    learnt, checked = [example.gold for example in examples], [example.gold for example in held]
    texts = [text for _, text in usable(lines_of(raw, encoding), held, "raw")]
    if not texts:
        raise NncorrError(
            f"{name_of(raw) if isinstance(raw, str | os.PathLike) else 'raw'} has no line to label: each is "
            "blank or overlaps a dev sentence. Give other text, with a sentence or paragraph on each line."
        )

    work = Path(f"{os.fspath(output)}.nncorr-work")
    folder = work / _key(learnt, texts, teacher, seed)
    if work.exists() and not folder.exists():
        logger.info("The data or settings differ from those of %s, so the work starts again.", work)
        shutil.rmtree(work)
    require_backend(DEFAULT)
    tuned = Committee(_tuned(teacher, seed, learnt, folder / "teacher"), examples, seed)
    report = None
    if checked:
        vocabulary = {word for sentence in learnt if not sentence.partial for word in sentence.words()}
        report = compare_segmentations(checked, tuned.segment([s.text for s in checked]), None, vocabulary)
        logger.info("The teacher's F1 on %d dev sentences is %.2f.", len(checked), report.f1)
    blocks = _label(tuned, texts, folder)
    with atomic_write(output) as file:
        file.writelines(block.read_bytes() for block in blocks)
    shutil.rmtree(work)
    return report


def _key(learnt: Sequence[Segmentation], texts: list[str], teacher: str | os.PathLike[str], seed: int) -> str:
    """A name for everything that the silver file depends on."""
    files = sorted(Path(teacher).iterdir()) if Path(teacher).is_dir() else []
    weights = [os.fspath(teacher), *((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in files)]
    labels = [(sentence.text, sentence.gaps.tobytes().hex()) for sentence in learnt]
    return hashlib.sha256(json.dumps([__version__, weights, seed, labels, texts]).encode()).hexdigest()[:16]


def _tuned(name: str | os.PathLike[str], seed: int, learnt: Sequence[Segmentation], saved: Path) -> Teacher:
    if saved.exists():
        logger.info("Going on with the teacher that was fine-tuned before the interruption.")
        return Teacher(saved, seed)
    teacher = Teacher(os.fspath(name), seed)
    teacher.fit(learnt)
    unfinished = saved.with_suffix(".part")
    teacher.save(unfinished)
    unfinished.rename(saved)
    return teacher


def _label(teacher: Committee, texts: list[str], folder: Path) -> list[Path]:
    """The files of all blocks, in order. Those that exist are kept."""
    blocks = {folder / f"{start}.txt": texts[start : start + BLOCK] for start in range(0, len(texts), BLOCK)}
    left = {path: lines for path, lines in blocks.items() if not path.exists()}
    total = sum(len(line) for lines in left.values() for line in lines)
    logger.info("Labelling %s lines, %s characters.", f"{sum(map(len, left.values())):,}", f"{total:,}")
    with progress(None, "Labelling", total=total, unit="char", unit_scale=True) as bar:
        for path, lines in left.items():
            write_text(path, "".join(" ".join(found.words()) + "\n" for found in teacher.segment(lines)))
            logger.debug("Saved %s.", path)
            bar.update(sum(map(len, lines)))
    return list(blocks)

import re
import tempfile
from dataclasses import replace

import numpy as np
import pycrfsuite
import pytest

from nncorr.corpus.reading import read_corpus
from nncorr.errors import NncorrError
from nncorr.runtime.crf_tagger import score_features
from nncorr.runtime.encode import Encoder
from nncorr.text.labels import SCHEMES, B
from nncorr.training.crfsuite import attributes_of, run_crfsuite, train_crf
from nncorr.training.data.examples import Sample
from nncorr.training.data.inputs import choose_base, examples_of
from nncorr.training.job import Job
from nncorr.training.recipes import CC, CC_PAPER, CONTEXT, CrfRecipe

QUICK = replace(CC, iterations=3)


@pytest.fixture(scope="module")
def examples(example):
    return examples_of(read_corpus(example / "train.txt"), choose_base("jieba"))[:120]


def test_the_papers_features_never_join_a_character_with_the_base():
    with_base = [template for template in CC_PAPER.templates if any(part[0] == "base" for part in template)]
    assert with_base == [(("base", 0),)]


@pytest.mark.parametrize(
    "recipe", [CC_PAPER, CC, CrfRecipe("segmenter", "bmes", CONTEXT)], ids=lambda r: r.name
)
def test_our_tagger_equals_that_of_crfsuite(examples, recipe):
    recipe, learnt = replace(recipe, iterations=20), 80
    model = train_crf(recipe, Job(examples[:learnt], [], rules=()))

    sample = Sample(examples, Encoder((), None))
    runs, sequences = sample.runs(), list(attributes_of(recipe, sample)[1])
    gold = [list(map(str, sample.labels(recipe.scheme)[start:end])) for start, end in runs]
    first = int((sample.sentence[runs[:, 0]] < learnt).sum())
    stored, theirs = run_crfsuite(recipe, zip(sequences[:first], gold, strict=False)), pycrfsuite.Tagger()
    theirs.open_inmemory(stored)

    scores = np.zeros((len(sample.sentence), 4), np.float32)
    score_features(model.scorer, sample.encoded.codes, sample.encoded.tags, scores)
    decoded = sample.decode(recipe.scheme, scores, model.transitions)
    answers = [example._replace(gold=answer) for example, answer in zip(examples, decoded, strict=True)]
    ours = Sample(answers, Encoder((), None)).labels(recipe.scheme)

    def path_score(start, labels):
        emitted = scores[start + np.arange(len(labels)), labels].sum()
        return emitted + model.transitions[labels[:-1], labels[1:]].sum()

    same = 0
    for (start, end), sequence in zip(runs[first:], sequences[first:], strict=True):
        best = np.array(theirs.tag(sequence), int)
        odds = theirs.probability(list(map(str, best))) / theirs.probability(list(map(str, ours[start:end])))
        assert np.log(odds) == pytest.approx(
            path_score(start, best) - path_score(start, ours[start:end]), abs=1e-2
        )
        if is_possible(recipe.scheme, best, sample.encoded.tags[start:end]):
            assert best.tolist() == ours[start:end].tolist()
            same += 1
    assert same > len(runs[first:]) / 2


def is_possible(scheme, labels, base):
    """Whether the labels spell a segmentation. CRFsuite searches among the others too."""
    text = "".join(SCHEMES[scheme][label] for label in labels)
    if scheme == "bmes":
        return re.fullmatch("(S|BM*E)*", text)
    return text[0] == "U" and all(edit != "DI"[int(tag >= B)] for edit, tag in zip(text, base, strict=True))


def test_a_temporary_folder_with_a_chinese_name(examples, tmp_path, monkeypatch):
    expected = train_crf(QUICK, Job(examples[:9], []))
    (tmp_path / "临时").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "临时"))
    np.testing.assert_equal(train_crf(QUICK, Job(examples[:9], [])).scorer.weights, expected.scorer.weights)


def test_a_full_disk_gives_a_message_or_the_whole_model(examples):
    resource = pytest.importorskip("resource")
    job = Job(examples[:9], [])
    expected, limits, refused = train_crf(QUICK, job), resource.getrlimit(resource.RLIMIT_FSIZE), 0
    for room in [0, 20, 5000, *range(20_000, 500_000, 20_000)]:
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            weights = train_crf(QUICK, job).scorer.weights
        except NncorrError as error:
            assert "disk is probably full" in str(error)
            refused += 1
        else:
            np.testing.assert_equal(weights, expected.scorer.weights)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert 3 < refused < 27

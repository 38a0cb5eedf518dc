import pytest
from click.testing import CliRunner

import nncorr
from nncorr.cli.main import main
from nncorr.corpus.reading import read_corpus
from nncorr.training import unlabelled


def test_raw_text_and_a_glossary_teach_a_model_with_no_labels(example, monkeypatch, caplog):
    pytest.importorskip("tensorflow")
    monkeypatch.setattr(unlabelled, "LEAST_TO_TRAIN", 1000)
    train = read_corpus(example / "train.txt").sentences
    glossary = {word for sentence in train for word in sentence.words()}
    segmenter = nncorr.fit(raw=[sentence.text for sentence in train], lexicon=sorted(glossary))
    assert (segmenter.report, segmenter.model.base) == (None, "none")
    assert "no score can be given" in caplog.text
    assert not segmenter.model.counts.any()
    assert nncorr.evaluate(example / "test.txt", segmenter).f1 > nncorr.evaluate(example / "test.txt").f1 + 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "or --raw FILE"),
        (["--raw", "raw.txt", "--dev", "raw.txt"], "--dev needs labelled sentences"),
        (["--raw", "raw.txt", "--recipe", "cc"], "can't use --raw"),
        (["--raw", "raw.txt", "--seed", "1", "--seed", "2"], "--seed was given twice"),
    ],
)
def test_what_needs_labels_is_refused(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "raw.txt").write_text("极片很薄\n", "utf-8")
    result = CliRunner().invoke(main, ["fit", "-o", "model", *options])
    assert result.exit_code != 0
    assert message in result.stderr.splitlines()[-1]
    assert not (tmp_path / "model").exists()

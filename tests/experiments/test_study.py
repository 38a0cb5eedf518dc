import json
import logging
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

pytest.importorskip("tensorflow")

from nncorr.errors import NncorrError
from nncorr.experiments.gru_paper.study import read_splits

SCRIPT = Path(__file__).parents[2] / "scripts" / "gru_vs_lstm.py"


@pytest.fixture
def script(data):
    command = runpy.run_path(str(SCRIPT))["main"]

    def run(*arguments):
        outcome = CliRunner().invoke(command, arguments, catch_exceptions=False)
        assert outcome.exit_code == 0, outcome.output
        return outcome.stdout, json.loads(Path("gru-vs-lstm/results.json").read_bytes())

    yield run
    logging.getLogger("nncorr").setLevel(logging.NOTSET)


def test_the_tables_and_figures_and_a_continued_run(script):
    text, result = script("msr", "--epochs", "4", "--embedding", "100", "--timed-lines", "5")
    scores = result["scores"]["msr"]
    assert all(scores[model]["f1"] > 45 for model in ("gru", "lstm", "crf"))
    assert f"{scores['gru']['f1']:.1f} (96.3)" in text
    assert "- (94.9)" in text
    assert "msr, partial" in text
    assert len(list(Path("gru-vs-lstm").glob("figure[3-6].png"))) == 4

    _, longer = script("msr", "--epochs", "5", "--model", "gru", "--timed-lines", "0")
    *earlier, last = longer["scores"]["msr"]["gru"]["dev_f1_by_epoch"]
    assert earlier == scores["gru"]["dev_f1_by_epoch"]
    assert last > earlier[0] + 3  # starting again would repeat the first epoch


def test_a_lone_training_file_is_split_in_three(data):
    (data / "pku/test.txt").unlink()
    splits = read_splits("pku")
    parts = [{sentence.text for sentence in part} for part in (splits.train, splits.dev, splits.test)]
    assert len(splits.test) == 15
    assert sum(map(len, parts)) == len(set.union(*parts)) == 150


def test_a_dev_file_is_used(data):
    (data / "pku/dev.txt").write_text("今天 下雨\n", "utf-8")
    splits = read_splits("pku")
    assert (len(splits.train), len(splits.dev)) == (150, 1)


def test_too_few_lines(data):
    (data / "pku/train.txt").write_text("今天 下雨\n", "utf-8")
    with pytest.raises(NncorrError, match="too few lines"):
        read_splits("pku")

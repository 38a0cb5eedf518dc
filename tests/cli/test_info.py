import json

from click.testing import CliRunner
from tiny_models import tiny_model

import nncorr
from nncorr.cli.main import main


def run(*arguments):
    return CliRunner().invoke(main, ["info", *map(str, arguments)], catch_exceptions=False)


def test_the_shipped_model_is_the_default():
    assert "CC BY-SA" in run().stdout


def test_a_fitted_model_shows_its_recipe_base_and_scores(fitted):
    facts = json.loads(run(fitted("cc"), "--json").stdout)
    assert (facts["recipe"], facts["seed"], facts["base"]) == ("cc", 0, "jieba")
    assert facts["base version"].startswith("rjieba ")
    assert ["f1:", f"{facts['scores']['f1']:.2f}"] in map(str.split, run(fitted("cc")).stdout.splitlines())


def test_notes_can_neither_reach_the_terminal_nor_pose_as_facts(tmp_path):
    notes = {"recipe": "forged", "\x1b[2J": "\x9b\n云仓"}
    nncorr.Segmenter(tiny_model(base="model", base_model=tiny_model(seed=5), notes=notes)).save(
        tmp_path / "m"
    )
    lines = [line.split() for line in run(tmp_path / "m").stdout.splitlines()]
    assert lines[0] == ["recipe:", "tiny"]
    assert ["seed:", "5"] in lines
    assert lines[-1] == [r"\x1b[2J:", r"\x9b\n云仓"]


def test_a_file_that_is_no_model(example):
    result = run(example / "raw.txt")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "raw.txt is not an nncorr model" in result.stderr

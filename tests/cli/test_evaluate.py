import json

import pytest
from click.testing import CliRunner

import nncorr
from nncorr.cli.main import main

FILES = {
    "gold": "苏如 微笑 道\n今天 下雨\n",
    "pred": "苏如微 笑道\n今天 下雨\n",
    "other": "苏如 微笑 道\n明天 下雨\n",
    "short": "苏如 微笑 道\n",
    "vocab": "今天\n道\n",
    "raw": "今天的雨下得很大，我们都没有出门。\n明天也许会放晴，到时候再去仓库看看。\n" * 5,
    "empty": "",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    (tmp_path / "gbk").write_text(FILES["gold"], "gbk")
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def test_a_file_of_predictions():
    figures = json.loads(run("gold", "--pred", "pred", "--vocab", "vocab", "--json").stdout)
    measures = [figures[key] for key in ("precision", "recall", "f1", "oov_recall", "iv_recall")]
    assert measures == pytest.approx([50, 40, 400 / 9, 100 / 3, 50])
    assert figures["base"] is None


def test_a_model_gets_a_table_and_a_report(folder, fitted, example):
    result = run(example / "test.txt", "-m", fitted("cc"), "--html", "report.html")
    expected = nncorr.evaluate(example / "test.txt", fitted("cc"))
    assert result.stdout == f"{expected}\n"
    assert f"{expected.f1:.2f}" in (folder / "report.html").read_text("utf-8")


def test_two_labellers_are_compared_on_the_sentences_that_both_did(folder):
    (folder / "second").write_text("仓库 着火 了\n后天 放晴\n苏如 微 笑 道\n", "utf-8")
    result = run("gold", "--pred", "second", "--json", "--html", "report.html")
    figures = json.loads(result.stdout)
    assert figures["f1"] == pytest.approx(400 / 7)
    assert [figures[key] for key in ("sentences", "only_in_gold", "only_in_pred")] == [1, 1, 2]
    assert "gold, line 2: not in second" in result.stderr
    assert "Not scored: 1 only in the gold, 2 only in --pred" in run("gold", "--pred", "second").stdout
    assert "Left out: 1 in the gold, 2 in the other file" in (folder / "report.html").read_text("utf-8")


def test_two_models_are_compared(fitted, example):
    test, new = example / "test.txt", fitted("cc")
    figures = json.loads(run(test, "-m", "general", "-m", new, "--json").stdout)
    assert (figures["base"]["name"], figures["base"]["f1"]) == ("general", nncorr.evaluate(test).f1)
    assert figures["f1"] == nncorr.evaluate(test, new).f1
    assert figures["interval"][0] < figures["gain"] < figures["interval"][1]
    assert nncorr.evaluate(test, [new, new]).interval == (0, 0)


def test_a_dictionary_is_compared_with_none(folder):
    (folder / "odd").write_text("今 天下 雨\n", "utf-8")
    (folder / "words").write_text("今|天下|雨\n", "utf-8")
    figures = json.loads(run("odd", "--dict", "words", "--json").stdout)
    assert (figures["f1"], figures["base"]["name"]) == (100, "without dict")
    assert figures["base"]["f1"] == nncorr.evaluate("odd").f1 < 100


def test_presegmented_lines_stand_in_for_the_base():
    base = json.loads(run("gold", "--presegmented", "pred", "--json").stdout)["base"]
    assert (base["name"], base["recall"]) == ("presegmented", 40)


def test_an_encoding():
    assert json.loads(run("gbk", "--pred", "gbk", "--encoding", "gbk", "--json").stdout)["f1"] == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("none", "none: no such file"),
        ("empty", "empty"),
        ("raw", "segmented"),
        ("gbk", "gb18030"),
        ("gold --pred other", "line 2"),
        ("short --pred vocab", "no sentence in common"),
        ("gold --pred pred --dict vocab", "Give only one"),
        ("gold -m general -m general -m general", "two to compare"),
        ("gold --dict vocab --html vocab", "same file"),
        ("gold --pred pred -m gold", "Give only one"),
        ("gold --presegmented short", "gold, line 2"),
        ("gold -m gold", "not an nncorr model"),
        ("gold --vocab none", "none: no such file"),
        ("gold --html gold", "same file"),
        ("gold --corpus-format jsonl", "not JSON"),
    ],
)
def test_bad_input_gets_a_message(arguments, message):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr.splitlines()[-1]

import json
import statistics
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import nncorr
from nncorr.cli.main import main
from nncorr.experiments.common import quoted
from nncorr.experiments.corrector_paper import correctors
from nncorr.experiments.corrector_paper.correctors import CorrectorTraining
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.examples import Example
from nncorr.training.recipes import CC, DEFAULT, NNC


def run(*arguments):
    return CliRunner().invoke(main, ["compare", *arguments], catch_exceptions=False)


def compared(*arguments):
    outcome = run("--domain", "zx", "--json", *arguments)
    assert outcome.exit_code == 0, outcome.output
    return json.loads(outcome.stdout)


def cached():
    return {path: path.stat().st_mtime_ns for path in Path("cache/experiments").iterdir()}


def words(path):
    return path.read_text("utf-8").split()


def test_the_four_bases_with_the_curve(data):
    result = compared("--recipe", "cc-paper", "--curve", "-j", "1")
    assert result == json.loads(Path("comparison-zx/results.json").read_bytes())

    column = result["correctors"]["cc-paper"]
    f1 = [column["bases"][base]["f1"] for base in quoted.BASES]
    assert column["mean"]["f1"] == pytest.approx(statistics.mean(f1))
    assert column["deviation"]["f1"] == pytest.approx(statistics.stdev(f1))

    test, source = words(data / "zx/test.txt"), set(words(data / "msr/train.txt"))
    known = source | set(words(data / "zx/train.txt"))
    unknown = sum(word not in known for word in test)
    assert result["oov_rates"]["msr + domain"] == pytest.approx(100 * unknown / len(test))
    listed = result["oov_words"]["words"]
    assert len(listed) == 20
    assert all(row["word"] not in source and row["count"] == test.count(row["word"]) for row in listed)

    curve = result["curve"]["recipes"]["cc-paper"]
    assert [point["share"] for point in curve] == [0, 1, 2, 5, 10, 20, 30, 40, 60, 80, 100]
    assert curve[0]["f1"] == result["bases"]["target"]["bases"]["msr-strong"]["f1"]
    assert curve[-1]["f1"] == column["bases"]["msr-strong"]["f1"]

    text = Path("comparison-zx/results.md").read_text("utf-8")
    assert f"{column['mean']['f1']:.1f} (91.0)" in text
    assert "The train set of msr isn't the published size" in text
    assert sorted(path.stem for path in Path("comparison-zx").glob("figure*")) == ["figure4", "figure5"]


def test_every_recipe_in_two_processes(data):
    pytest.importorskip("tensorflow")
    result = compared("--base", "jieba", "-j", "2")
    assert list(result["correctors"]) == ["base", "cc-paper", "cc", "nnc", "nnc-pre", "default"]
    assert all(column["bases"]["jieba"]["f1"] > 50 for column in result["correctors"].values())
    assert "Pretraining helps NNC" in {row["claim"] for row in result["claims"]}
    models = [nncorr.load(path).model for path in cached()]
    assert {model.recipe for model in models if not model.rules} == {"cc-paper", "cc", "nnc", "nnc-pre"}


def test_only_what_is_missing_or_changed_is_trained(data):
    options = "--recipe", "cc", "--base", "pku-weak", "--base", "jieba", "-j", "1"
    first, before = compared(*options), cached()
    lost = next(path for path in before if path.name.startswith("cc"))
    lost.unlink()
    assert compared(*options) == first
    assert {path for path, time in cached().items() if time != before[path]} == {lost}

    train = data / "zx/train.txt"
    train.write_text(train.read_text("utf-8").replace(" ", "", 1), "utf-8")
    compared(*options)
    assert [path.name[:2] for path in cached().keys() - before.keys()] == ["cc", "cc"]


def test_the_key_covers_all_that_a_corrector_learns_from(data, monkeypatch):
    right, wrong = Segmentation.from_words(["今天", "下雨"]), Segmentation.from_words(["今", "天下", "雨"])
    one, other_gold, other_base = (
        [Example(*pair)] for pair in [(right, right), (wrong, right), (right, wrong)]
    )
    cases = [
        (NNC, one, one, 0),
        (NNC, other_gold, one, 0),
        (NNC, other_base, one, 0),
        (NNC, one, other_gold, 0),
        (NNC, one, other_base, 0),
        (NNC, one, one, 1),
        (replace(NNC, units=8), one, one, 0),
        (CC, one, one, 0),
        (DEFAULT, one, one, 0),
    ]
    paths = {CorrectorTraining.plan(*case).path for case in cases}
    assert len(paths) == len(cases)
    assert CorrectorTraining.plan(CC, one, one, 7).path in paths
    monkeypatch.setattr(correctors, "GENERAL_MODEL", data / "zx/test.txt")
    assert CorrectorTraining.plan(*cases[-1]).path not in paths


def test_another_folder_has_no_published_figures_and_may_have_no_oov_word(data):
    Path("mine").mkdir()
    for name in ("train.txt", "test.txt"):
        Path("mine", name).write_bytes((data / "zx/train.txt").read_text("utf-8").encode("gb18030"))
    outcome = run(
        "--domain", "mine", "--base", "jieba", "--recipe", "cc", "--encoding", "gb18030", "-o", "out"
    )
    assert outcome.stdout == Path("out/results.md").read_text("utf-8")
    assert "(91.0)" not in outcome.stdout
    assert "60 of the test lines of mine are also in train" in outcome.stdout
    result = json.loads(Path("out/results.json").read_bytes())
    assert result["correctors"]["cc"]["bases"]["jieba"]["oov_recall"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--domain", "ef"], "259 finance articles"),
        (["--domain", "zx", "--base", "pku"], "pku-strong"),
        (["--domain", "zx", "--base", "none"], "needs a base"),
        (["--domain", "untested"], "no test file"),
        (["--domain", "single"], "at least two"),
    ],
)
def test_bad_input_fails_before_any_training(data, arguments, message):
    for path in map(data.joinpath, ("untested/train.txt", "single/train.txt", "single/test.txt")):
        path.parent.mkdir(exist_ok=True)
        path.write_text("今天 下雨\n", "utf-8")
    outcome = run(*arguments, "--recipe", "cc")
    assert outcome.exit_code == 1
    assert message in outcome.stderr
    assert not Path("cache").exists()

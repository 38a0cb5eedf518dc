import numpy as np
import pytest

from nncorr.runtime.encode import Encoder
from nncorr.runtime.model import KEEP_BASE
from nncorr.text.labels import tags_of
from nncorr.text.segmentation import Segmentation, join_lines
from nncorr.training.calibration import Trial, choose_temperature, choose_trust
from nncorr.training.data.examples import Example, Sample

RIGHT, WRONG = Segmentation.from_words(["甲乙", "丙"]), Segmentation.from_words(["甲", "乙丙"])


def trial(*sentences):
    """Each sentence is the base's answer, the model's, and how strongly the model holds it."""
    sample = Sample([Example(RIGHT, base) for base, _, _ in sentences], Encoder((), None))
    strengths = np.array([strength for *_, strength in sentences])[sample.sentence]
    scores = np.eye(4)[tags_of(join_lines([answer for _, answer, _ in sentences]).gaps)] * strengths[:, None]
    return [Trial(sample, "bmes", scores.astype(np.float32), np.zeros((4, 4), np.float32))]


@pytest.mark.parametrize(
    ("fixed", "broken", "kept"), [(1, 0, True), (2, 0, True), (12, 0, False), (11, 9, True)]
)
def test_the_base_is_kept_unless_the_gain_is_more_than_luck(fixed, broken, kept):
    trust = choose_trust(trial(*[(WRONG, RIGHT, 9)] * fixed, *[(RIGHT, WRONG, 9)] * broken))
    assert trust == (KEEP_BASE if kept else 0)


def test_the_least_trust_is_a_floor():
    assert choose_trust(trial(*[(WRONG, RIGHT, 9)] * 12), least=1) == 1


def test_a_presumed_trust_stands_until_the_base_is_clearly_better():
    assert choose_trust(trial(*[(RIGHT, WRONG, 9)] * 2), presumed=0) == 0
    assert choose_trust(trial(*[(RIGHT, WRONG, 9)] * 12), presumed=0) == KEEP_BASE


def test_a_model_that_is_right_only_when_sure_overrules_the_base_only_then():
    trials = trial(*[(WRONG, RIGHT, 9)] * 10, *[(RIGHT, WRONG, 1)] * 20)
    assert trials[0].answers(choose_trust(trials)) == [RIGHT] * 30


def test_temperature_cools_a_model_that_is_too_sure_and_warms_one_that_is_too_shy():
    assert choose_temperature(trial(*[(RIGHT, RIGHT, 3)] * 80, *[(RIGHT, WRONG, 3)] * 20)) > 1.5
    assert choose_temperature(trial(*[(RIGHT, RIGHT, 1)] * 100)) < 0.8

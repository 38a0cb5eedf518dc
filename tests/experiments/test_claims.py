import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nncorr.evaluation.bootstrap import gain_interval
from nncorr.evaluation.scores import score
from nncorr.experiments.common import quoted
from nncorr.experiments.common.resampling import draws, judged, measured, over_seeds
from nncorr.experiments.corrector_paper.claims import curve_claims, deviation, table_claims
from nncorr.text.segmentation import Segmentation

CUTS = st.sampled_from(["今天 下雨 了", "今 天下 雨 了", "今天 下 雨 了", "今天下雨了"])


def steady(value):
    return np.full((5, 2), float(value))


def verdicts(rows):
    return {row["claim"]: row["verdict"] for row in rows}


@settings(max_examples=15)
@given(st.lists(st.tuples(CUTS, CUTS, CUTS), min_size=1, max_size=12))
def test_draws_agree_with_the_scorer_and_its_bootstrap(rows):
    gold, *answers = (
        [Segmentation.from_words(line.split()) for line in side] for side in zip(*rows, strict=True)
    )
    base, model = (score(gold, found, {"今天", "下雨", "了"}) for found in answers)
    assert measured(draws(model)) == pytest.approx({"f1": model.f1, "oov_recall": model.oov_recall})
    assert judged("", draws(model) - draws(base))[0]["interval"] == pytest.approx(gain_interval(base, model))


@pytest.mark.parametrize(("centre", "verdict"), [(2, "held"), (0.5, "not shown"), (-2, "reversed")])
def test_a_claim_holds_only_if_its_whole_interval_does(centre, verdict):
    margin = np.repeat([[centre], [centre - 1], [centre + 1]], 2, axis=1).astype(float)
    assert verdicts(judged("claim", margin)) == {"claim": verdict}


def test_a_lead_that_only_one_seed_gives_is_not_shown():
    random = np.random.default_rng(0)
    lucky, sure = (
        over_seeds([np.full((1001, 2), x) for x in runs], random)
        for runs in [(4.0, -0.5, -0.5), (1.5, 1.0, 0.5)]
    )
    assert lucky[0].tolist() == sure[0].tolist() == [1, 1]
    assert verdicts(judged("lucky", lucky) + judged("sure", sure)) == {"lucky": "not shown", "sure": "held"}


def test_the_papers_own_figures_bear_out_its_claims_and_deviations():
    systems = {
        name: [np.tile(pair, (5, 1)) for pair in rows[:4]] for name, rows in quoted.CORRECTED["zx"].items()
    }
    found = table_claims(systems)
    assert len(found) == 10
    assert {row["verdict"] for row in found} == {"held"}
    for name, values in systems.items():
        assert deviation(values)[0] == pytest.approx(quoted.CORRECTED["zx"][name][-1], abs=0.02)


def test_the_dip_is_below_the_base():
    assert list(verdicts(curve_claims({"base": {1: steady(80)}, "nnc": {1: steady(75)}})).values()) == [
        "held"
    ]

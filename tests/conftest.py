import functools
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings

import nncorr
from nncorr.training.recipes import RECIPES, CrfRecipe

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    if "NNCORR_DATA" not in os.environ:
        pytest.skip("NNCORR_DATA is not set")
    return Path(os.environ["NNCORR_DATA"]).resolve()


@pytest.fixture(scope="session")
def example():
    return Path(nncorr.__file__).parent / "data" / "example"


@pytest.fixture(scope="session")
def cases():
    return [json.loads(line) for line in (Path(__file__).parent / "cases.jsonl").read_bytes().splitlines()]


@pytest.fixture(scope="session")
def fitted(example, tmp_path_factory):
    """A function that gives the path of a real model, trained briefly on the example corpus."""
    folder = tmp_path_factory.mktemp("models")

    @functools.cache
    def path(recipe, base):
        chosen = RECIPES[recipe]
        if not isinstance(chosen, CrfRecipe):
            pytest.importorskip("tensorflow")
            chosen = replace(chosen, epochs=3)
        idioms = ["一丝不苟", "井井有条"] if recipe == "gru" else None
        model = folder / f"{recipe}-{base}.nncorr"
        nncorr.fit(example / "train.txt", recipe=chosen, base=base, idioms=idioms).save(model)
        return model

    return lambda recipe="default", base=None: path(recipe, base)

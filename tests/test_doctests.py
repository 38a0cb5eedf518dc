import doctest
import importlib
from pathlib import Path

import pytest

import nncorr

PACKAGE = Path(nncorr.__file__).parent
MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_docstrings_are_true(name, tmp_path, monkeypatch):
    # Without TensorFlow, the modules that need it raise NncorrError.
    if name.startswith(("nncorr.layers", "nncorr.training.neural")):
        pytest.importorskip("tensorflow")
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert attempted and not failed

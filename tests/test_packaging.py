import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import nncorr

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy to build in, so that the build leaves nothing in the checkout and finds no earlier one."""
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(
        CHECKOUT / "nncorr", folder / "nncorr", ignore=shutil.ignore_patterns("__pycache__", ".*")
    )
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, folder)
    return folder


@pytest.fixture(scope="module")
def unpacked(source, tmp_path_factory):
    """The built wheel's contents."""
    pytest.importorskip("setuptools", "70.1")
    program = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", program], cwd=source, check=True)
    (wheel,) = source.glob("dist/nncorr-*-py3-none-any.whl")
    folder = tmp_path_factory.mktemp("site")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_the_wheel_holds_every_file_of_the_package_and_the_licences(source, unpacked):
    assert files(unpacked / "nncorr") == files(source / "nncorr")
    (metadata,) = set(unpacked.iterdir()) - {unpacked / "nncorr"}
    assert {"LICENSE", "MODEL_CARD.md"} <= {path.name for path in files(metadata)}


def test_the_wheel_segments_outside_the_checkout_without_tensorflow(unpacked, tmp_path):
    program = f"""if True:
        import sys
        from importlib.metadata import distribution
        sys.modules["tensorflow"] = None
        import nncorr
        assert nncorr.__file__.startswith({str(unpacked)!r})
        distribution("nncorr").entry_points["nncorr"].load()(["segment"])
    """
    text = "今天下午重启了三台服务器"
    # Without bytecode, the folder stays as the wheel left it.
    settings = {"PYTHONPATH": str(unpacked), "PYTHONDONTWRITEBYTECODE": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", program], input=text, cwd=tmp_path, env=os.environ | settings, encoding="utf-8"
    )
    assert printed.split() == nncorr.load()(text)

import configparser
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import nncorr

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy to build in, so that the build leaves nothing in the checkout and finds no earlier one."""
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(
        CHECKOUT / "nncorr", folder / "nncorr", ignore=shutil.ignore_patterns("__pycache__", ".*")
    )
    shutil.copytree(CHECKOUT / "slim", folder / "slim")
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, folder)
    return folder


def unpacked_wheel(project, folder):
    pytest.importorskip("setuptools", "70.1")
    program = f"from setuptools.build_meta import build_wheel; build_wheel({str(project / 'dist')!r})"
    subprocess.run([sys.executable, "-c", program], cwd=project, check=True)
    (wheel,) = project.glob("dist/nncorr*-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="module")
def unpacked(source, tmp_path_factory):
    """The built wheel's contents."""
    return unpacked_wheel(source, tmp_path_factory.mktemp("site"))


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_the_wheel_holds_every_file_of_the_package_and_the_licences(source, unpacked):
    assert files(unpacked / "nncorr") == files(source / "nncorr")
    (metadata,) = set(unpacked.iterdir()) - {unpacked / "nncorr"}
    assert {"LICENSE", "MODEL_CARD.md"} <= {path.name for path in files(metadata)}


def test_the_slim_wheel_is_the_same_but_for_its_requirements(source, unpacked, tmp_path):
    assert files(unpacked_wheel(source / "slim", tmp_path) / "nncorr") == files(source / "nncorr")
    (slim,), (full,) = distributions(path=[str(tmp_path)]), distributions(path=[str(unpacked)])
    assert (slim.version, slim.entry_points.names) == (full.version, full.entry_points.names)
    needs = [
        {Requirement(line).name for line in wheel.requires if "extra ==" not in line}
        for wheel in (slim, full)
    ]
    assert {"numba", "numpy"} <= needs[0] < needs[1]
    assert not needs[0] & {"tensorflow", "tensorflow-addons", "gensim", "matplotlib"}


@pytest.mark.parametrize(
    ("system", "machine", "python", "tensorflow", "addons"),
    [
        ("linux", "x86_64", "3.10", "2.15.1", "0.23.0"),
        ("linux", "x86_64", "3.12", "2.22.1", None),
        ("linux", "x86_64", "3.14", "2.22.1", None),
        ("linux", "x86_64", "3.15", None, None),
        ("linux", "aarch64", "3.11", "2.22.1", None),
        ("linux", "ppc64le", "3.11", None, None),
        ("darwin", "arm64", "3.11", "2.15.1", "0.23.0"),
        ("darwin", "arm64", "3.13", "2.22.1", None),
        ("darwin", "x86_64", "3.12", "2.16.2", None),
        ("darwin", "x86_64", "3.13", None, None),
        ("win32", "AMD64", "3.11", "2.15.1", "0.22.0"),
        ("win32", "AMD64", "3.13", "2.22.1", None),
        ("win32", "ARM64", "3.13", None, None),
    ],
)
def test_each_platform_asks_for_versions_that_it_has_wheels_of(system, machine, python, tensorflow, addons):
    settings = configparser.ConfigParser()
    settings.read(CHECKOUT / "setup.cfg", "utf-8")
    platform = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    listed = map(Requirement, settings["options"]["install_requires"].strip().splitlines())
    asked = [need for need in listed if not need.marker or need.marker.evaluate(platform)]
    numba = "0.62.1" if (system, machine) == ("darwin", "x86_64") else "0.68.1"
    for name, version in {"tensorflow": tensorflow, "tensorflow-addons": addons, "numba": numba}.items():
        assert [version in need.specifier for need in asked if need.name == name] == [True] * bool(version)


def test_the_wheel_segments_outside_the_checkout_without_tensorflow(unpacked, tmp_path):
    program = f"""if True:
        import sys
        from importlib.metadata import distribution
        sys.modules["tensorflow"] = sys.modules["matplotlib"] = None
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

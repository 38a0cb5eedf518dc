import subprocess
import sys

import pytest
from click.testing import CliRunner

import nncorr
from nncorr.cli.main import main


def test_help_imports_neither_numba_nor_tensorflow():
    command = [sys.executable, "-X", "importtime", "-m", "nncorr", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "segment" in done.stdout
    assert imported & {"click", "numba", "tensorflow"} == {"click"}


@pytest.mark.parametrize("name", main.commands)
def test_each_command_has_help(name):
    result = CliRunner().invoke(main, [name, "-h"])
    assert result.exit_code == 0
    assert main.commands[name].help.split()[0] in result.stdout


def test_version():
    assert nncorr.__version__ in CliRunner().invoke(main, ["--version"]).stdout

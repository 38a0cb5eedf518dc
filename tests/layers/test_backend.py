import os
import subprocess
import sys

import pytest

pytest.importorskip("tensorflow")


def test_importing_is_quiet_even_with_the_addons_of_windows():
    """Addons 0.22 differs from 0.23 in the versions of TensorFlow that it says it supports."""
    program = """if True:
        import sys, types
        version = sys.modules["tensorflow_addons.version"] = types.ModuleType("version")
        version.__version__ = "0.22.0"
        version.INCLUSIVE_MIN_TF_VERSION, version.EXCLUSIVE_MAX_TF_VERSION = "2.12.0", "2.15.0"
        from nncorr.layers.backend import tf
        tf.zeros(2) + 1
        print("still heard", file=sys.stderr)
    """
    settings = {name: value for name, value in os.environ.items() if name != "TF_CPP_MIN_LOG_LEVEL"}
    done = subprocess.run([sys.executable, "-c", program], env=settings, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "still heard\n")

"""TensorFlow and Addons, imported without their noise. No other module imports Addons."""

import contextlib
import os
import platform
import warnings

from nncorr.errors import NncorrError

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

try:
    import tensorflow as tf

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\s*TensorFlow Addons \(TFA\) has ended", UserWarning)
        from tensorflow_addons.layers import CRF
        from tensorflow_addons.text import crf_decode, crf_log_likelihood, crf_sequence_score
except ImportError as error:
    raise NncorrError(
        "Training or exporting a neural model needs TensorFlow 2.15 and tensorflow-addons, which exist for "
        f"Python 3.10 and 3.11 on x86-64 and on macOS. This is Python {platform.python_version()} on "
        f"{platform.machine()} ({error}). Install nncorr under Python 3.11 to fit; the model file then "
        "works here. Or use --recipe cc, which needs no TensorFlow."
    ) from error

# The steps of a small RNN are too short to share out, and one thread sums in the same order everywhere.
# A program that has already started TensorFlow keeps its own settings.
with contextlib.suppress(RuntimeError):
    tf.config.threading.set_intra_op_parallelism_threads(1)

__all__ = ["CRF", "crf_decode", "crf_log_likelihood", "crf_sequence_score", "tf"]

"""TensorFlow, Keras and Addons, imported without their noise. No other module imports Addons.

Two stacks are supported: TensorFlow 2.15 with Keras 2 and Addons, and current TensorFlow with Keras 3.
"""

import contextlib
import importlib.util
import os
import platform
import sys
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from nncorr.errors import NncorrError

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("KERAS_BACKEND", "tensorflow")


@contextlib.contextmanager
def _start_up_log_hidden() -> Iterator[None]:
    """Current TensorFlow writes to standard error before it reads its log level. Level 0 shows that."""
    with contextlib.ExitStack() as undo:
        if os.environ["TF_CPP_MIN_LOG_LEVEL"] != "0" and sys.__stderr__:
            original = undo.enter_context(os.fdopen(os.dup(2), "wb"))
            undo.callback(os.dup2, original.fileno(), 2)
            os.dup2(undo.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield


try:
    with _start_up_log_hidden():
        import keras
        import tensorflow as tf
except ImportError as error:
    raise NncorrError(
        f"Training or exporting a neural model needs TensorFlow, which can't be imported ({error}). "
        f"This is Python {platform.python_version()} on {platform.machine()}. In the nncorr checkout, "
        "`pip install .` adds TensorFlow wherever it has wheels; docs/install.md lists those places. "
        "A model fitted there works here, and --recipe cc needs no TensorFlow."
    ) from error

if keras.backend.backend() != "tensorflow":
    raise NncorrError(
        f"Keras is set to run on {keras.backend.backend()}, and nncorr's layers need TensorFlow. "
        "Start the program with KERAS_BACKEND=tensorflow."
    )

addons: Any = None
"""tensorflow-addons, if it is installed. It works with Keras 2 only."""
if keras.__version__.startswith("2.") and importlib.util.find_spec("tensorflow_addons"):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\s*TensorFlow Addons \(TFA\) has ended", UserWarning)
        # 0.22, the last release for Windows, predates TensorFlow 2.15. Its CRF is the same as 0.23's.
        warnings.filterwarnings("ignore", "Tensorflow Addons supports using Python ops", UserWarning)
        import tensorflow_addons

    addons = tensorflow_addons

# The steps of a small RNN are too short to share out, and one thread sums in the same order everywhere.
# A program that has already started TensorFlow keeps its own settings.
with contextlib.suppress(RuntimeError):
    tf.config.threading.set_intra_op_parallelism_threads(1)

serializable = keras.utils.register_keras_serializable("nncorr")
"""Lets `keras.models.load_model` find a class."""

Shape = tuple[int | None, ...]


def tf_variables(weights: Iterable[Any]) -> list[tf.Variable]:
    """A layer's weights as TensorFlow's own variables, which Keras 3 wraps."""
    return [weight if isinstance(weight, tf.Variable) else weight.value for weight in weights]


__all__ = ["Shape", "addons", "keras", "serializable", "tf", "tf_variables"]

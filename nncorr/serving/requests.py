"""Requests that fit a model: one to show the user, and one that warms the server up."""

import json
import shlex
from pathlib import Path
from urllib.parse import quote

from google.protobuf.wrappers_pb2 import BytesValue

from nncorr.layers.backend import tf
from nncorr.runtime.model import Model
from nncorr.serving.chain import input_names

_EXAMPLE = {"text": "今天天气很好。", "base_words": "今天天气 很 好 。"}


def curl_command(model: Model, name: str) -> str:
    """A shell command that asks a local server, where the model is called `name`."""
    body = json.dumps({"instances": [{key: _EXAMPLE[key] for key in input_names(model)}]}, ensure_ascii=False)
    return shlex.join(["curl", f"http://localhost:8501/v1/models/{quote(name)}:predict", "-d", body])


def write_warm_up(model: Model, version: Path) -> None:
    """The server runs this before it takes traffic, so that no client waits for the graph's optimisation.

    It has one row: the server batches it like any other, and more than `max_batch_size` would fail the load.
    """
    # PredictionLog.predict_log (6) .request (1) .inputs (2), a map from a name (1) to a tensor (2).
    # TF Serving's own classes for these come in a package that would tie us to one version of TensorFlow.
    tensors = {
        name: tf.make_tensor_proto([_EXAMPLE[name]]).SerializeToString() for name in input_names(model)
    }
    inputs = [_field(2, _field(1, name.encode()) + _field(2, tensor)) for name, tensor in tensors.items()]
    folder = version / "assets.extra"
    folder.mkdir()
    with tf.io.TFRecordWriter(str(folder / "tf_serving_warmup_requests")) as writer:
        writer.write(_field(6, _field(1, b"".join(inputs))))


def _field(number: int, content: bytes) -> bytes:
    """A field of a protocol buffer. `BytesValue` writes the length, after a first byte that says field 1."""
    return bytes([number << 3 | 2]) + BytesValue(value=content).SerializeToString()[1:]

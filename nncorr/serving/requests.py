"""Requests that fit a model: one to show the user, and those that warm the server up."""

import json
import shlex
from pathlib import Path
from urllib.parse import quote

from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

from nncorr.layers.backend import tf
from nncorr.runtime.model import Model
from nncorr.serving.chain import input_names

_EXAMPLE = {"text": "今天天气很好。", "base_words": "今天天气 很 好 。"}
_WARM_UP_BATCHES = (1, 32)


def curl_command(model: Model, name: str) -> str:
    """A shell command that asks a local server, where the model is called `name`."""
    body = json.dumps({"instances": [{key: _EXAMPLE[key] for key in input_names(model)}]}, ensure_ascii=False)
    return shlex.join(["curl", f"http://localhost:8501/v1/models/{quote(name)}:predict", "-d", body])


def write_warm_up(model: Model, version: Path) -> None:
    """The server runs these before it takes traffic, so that no client waits for the graph's optimisation."""
    folder = version / "assets.extra"
    folder.mkdir()
    with tf.io.TFRecordWriter(str(folder / "tf_serving_warmup_requests")) as writer:
        for size in _WARM_UP_BATCHES:
            log = PredictionLog()
            request = log.predict_log.request
            request.model_spec.signature_name = tf.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY
            for name in input_names(model):
                request.inputs[name].CopyFrom(tf.make_tensor_proto([_EXAMPLE[name]] * size))
            writer.write(log.SerializeToString())

"""What `nncorr export` writes, and how a server reads it."""

import json
import shlex
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

import pytest
import tensorflow as tf
from google.protobuf import text_format
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tiny_models import tiny_model

import nncorr
from nncorr.runtime.segmenter import Segmenter
from nncorr.serving.chain import input_names
from nncorr.serving.check import check, request_of
from nncorr.serving.requests import curl_command
from nncorr.text.segmentation import Segmentation

CONFIG = Path(__file__).parents[2] / "saved_models" / "models.config"


@pytest.fixture
def printed(exported):
    """The URL and the body of the request that the command ended with."""
    curl, url, _, body = shlex.split(exported[1].stdout.splitlines()[-1])
    assert curl == "curl"
    return url, body


def assert_answers(body, predictions):
    (instance,), (prediction,) = json.loads(body)["instances"], predictions
    segmenter = nncorr.load()
    words = (
        segmenter.correct(instance["base_words"].split())
        if "base_words" in instance
        else segmenter(instance["text"])
    )
    assert prediction["words"] == " ".join(words)
    assert [instance["text"][start:end] for start, end in json.loads(prediction["offsets"])] == words


def test_the_printed_request_works_in_a_session_without_nncorr_or_addons(exported, printed):
    command = [sys.executable, "-X", "utf8", Path(__file__).with_name("session_client.py"), exported[0] / "1"]
    done = subprocess.run(command, input=printed[1], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert_answers(printed[1], json.loads(done.stdout))


@pytest.mark.skipif(not shutil.which("tensorflow_model_server"), reason="TF Serving is not on PATH")
def test_the_real_server(exported, printed, tmp_path):
    config = tmp_path / "models.config"
    config.write_text(CONFIG.read_text().replace('"/models/', f'"{exported[0].parent}/'))
    with socket.create_server(("127.0.0.1", 0)) as rest, socket.create_server(("127.0.0.1", 0)) as grpc:
        port, grpc_port = rest.getsockname()[1], grpc.getsockname()[1]
    flags = [f"--port={grpc_port}", f"--rest_api_port={port}", f"--model_config_file={config}"]
    url, body = printed[0].replace("8501", str(port)), printed[1]
    with subprocess.Popen(["tensorflow_model_server", *flags, "--max_num_load_retries=0"]) as server:
        try:
            assert_answers(body, post_when_up(server, url, body)["predictions"])
        finally:
            server.kill()


def post_when_up(server, url, body):
    for _ in range(120):
        assert server.poll() is None, "The server stopped."
        try:
            with urlopen(url, body.encode(), timeout=60) as response:
                return json.load(response)
        except URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError):
                raise
            time.sleep(0.5)
    pytest.fail("The server never answered.")


def test_the_config_names_the_model_that_the_request_asks_for(printed):
    protos = pytest.importorskip("tensorflow_serving.config.model_server_config_pb2")
    (model,) = text_format.Parse(CONFIG.read_text(), protos.ModelServerConfig()).model_config_list.config
    assert printed[0].endswith(f"/v1/models/{model.name}:predict")
    assert model.base_path == f"/models/{model.name}"


def test_the_warm_up_request_runs_and_fits_any_max_batch_size(exported, serve):
    protos = pytest.importorskip("tensorflow_serving.apis.prediction_log_pb2")
    (record,) = tf.data.TFRecordDataset(
        str(exported[0] / "1" / "assets.extra" / "tf_serving_warmup_requests")
    )
    request = protos.PredictionLog.FromString(record.numpy()).predict_log.request
    assert request.model_spec.signature_name == ""  # which means the default one
    inputs = {name: tf.constant(tf.make_ndarray(tensor)) for name, tensor in request.inputs.items()}
    (words,) = serve(**inputs)["words"].numpy()
    assert words.decode().replace(" ", "") == "今天天气很好。"


def test_the_graph_has_no_op_that_a_server_may_lack(exported):
    saved = SavedModel.FromString((exported[0] / "1" / "saved_model.pb").read_bytes())
    ops = [op.name for op in saved.meta_graphs[0].meta_info_def.stripped_op_list.op]
    assert "StaticRegexReplace" in ops
    assert not [
        op for op in ops if any(part in op for part in (">", "PyFunc", "Cudnn", "Xla", "Grad", "Script"))
    ]


def test_the_dictionary_is_inside(ask, serve):
    request = request_of(nncorr.load().model, [Segmentation.from_words(["电机", "检修", "码头"])])
    assert "机检修码" in ask(serve, **request)[0][0].decode().split()


def test_the_check_refuses_a_graph_that_differs(exported):
    model = nncorr.load().model
    with pytest.raises(nncorr.NncorrError, match="nothing was published"):
        check(exported[0] / "1", replace(model, transitions=model.transitions * 0.5))


def test_a_model_file_is_exported_with_its_dictionary_and_without_its_base(ask, tmp_path):
    segmenter = Segmenter(tiny_model(base="presegmented", vocabulary="云仓\n配送\n中心"))
    segmenter.add_word("|仓配|")
    segmenter.save(tmp_path / "model")
    version = nncorr.export(tmp_path / "model", tmp_path / "我的 model")
    assert list(version.parent.iterdir()) == [tmp_path / "我的 model" / "1"]
    loaded = tf.saved_model.load(str(version))
    words, _ = ask(loaded.signatures["serving_default"], text=["云仓配送"], base_words=["云仓 配送"])
    assert words == ["云 仓配 送".encode()]


def test_inputs_follow_the_innermost_neural_model(fitted):
    over_jieba, alone, crf = tiny_model(base="jieba"), tiny_model(), nncorr.load(fitted("cc")).model

    def over(base):
        return replace(over_jieba, base="model", base_model=base)

    for model in (alone, over(alone), over(over(alone))):
        assert input_names(model) == ("text",)
        assert "base_words" not in curl_command(model, "name")
    for model in (over_jieba, over(over_jieba), over(replace(crf, base="none"))):
        assert input_names(model) == ("text", "base_words")


def test_what_cannot_be_served_is_refused(fitted, tmp_path):
    with pytest.raises(nncorr.NncorrError, match="part of a pattern"):
        nncorr.export(nncorr.load(), tmp_path / "model[1]")
    with pytest.raises(nncorr.NncorrError, match="Only a neural model"):
        nncorr.export(fitted("cc"), tmp_path / "crf")
    assert not list(tmp_path.iterdir())

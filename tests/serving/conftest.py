import importlib.util
import json

import pytest
from click.testing import CliRunner
from tiny_models import tiny_model

from nncorr.cli.main import main

collect_ignore_glob = [] if importlib.util.find_spec("tensorflow") else ["test_*.py"]


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """The general model's folder of versions, and what the command printed. It has one forced word."""
    root = tmp_path_factory.mktemp("saved_models")
    (root / "words.txt").write_text("|机检修码|\n", "gbk")
    arguments = ["export", "-o", root / "nncorr", "--dict", root / "words.txt", "--encoding", "gbk"]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return root / "nncorr", result


@pytest.fixture(scope="session")
def serve(exported):
    """The general model's signature."""
    import tensorflow as tf

    return tf.saved_model.load(str(exported[0] / "1")).signatures["serving_default"]


@pytest.fixture(scope="session")
def serve_over_base():
    """The signature of a model that takes `base_words` too."""
    from nncorr.serving.graph.graph import Graph

    graph = Graph(tiny_model(base="callable"))
    yield graph.signature()  # the graph owns the weights, so it must outlive this


@pytest.fixture(scope="session")
def ask():
    """A function that calls a signature, and gives each row's words, as bytes, and offsets."""
    import tensorflow as tf

    def call(signature, **inputs):
        response = signature(**{name: tf.constant(rows, tf.string) for name, rows in inputs.items()})
        return response["words"].numpy().tolist(), list(map(json.loads, response["offsets"].numpy()))

    return call

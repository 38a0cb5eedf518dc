"""Run a SavedModel as TF Serving does, with TensorFlow alone: python session_client.py VERSION < REQUEST."""

import json
import sys

sys.modules.update(nncorr=None, tensorflow_addons=None)  # importing either now fails


def predict(version, instances):
    import tensorflow as tf

    with tf.compat.v1.Session(graph=tf.Graph()) as session:
        signature = tf.compat.v1.saved_model.load(session, ["serve"], version).signature_def[
            "serving_default"
        ]
        feeds = {tensor.name: [row[name] for row in instances] for name, tensor in signature.inputs.items()}
        outputs = session.run({name: tensor.name for name, tensor in signature.outputs.items()}, feeds)
    return [{name: rows[row].decode() for name, rows in outputs.items()} for row in range(len(instances))]


if __name__ == "__main__":
    json.dump(predict(sys.argv[1], json.load(sys.stdin)["instances"]), sys.stdout)

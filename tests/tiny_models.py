"""Real models with a few random weights, for tests that need no training, and awkward texts for them."""

import numpy as np
from hypothesis import strategies as st

from nncorr.runtime.model import Model, Network
from nncorr.text.char_classes import CLASSES
from nncorr.text.characters import code_points
from nncorr.text.labels import SCHEMES, TAGS
from nncorr.text.word_list import PLACES, WordList

_AWKWARD = [
    *'\0\r\n\t \u3000\x85\u2028\u0301\u200d\u0600\ud800\udc00\ufeff😀𠮷"\\，。aＡ5.',
    "云仓",
    "配送中心",
    "一丝不苟",
    "www.a.cn",
]
TEXTS = st.lists(st.sampled_from(_AWKWARD) | st.characters(exclude_categories=()), max_size=15).map("".join)


def tiny_model(
    scheme="bmes", window=(1, 1), directions=2, units=3, alphabet="云仓配送中心", lists=(), **settings
):
    random = np.random.default_rng(0)
    labels, features = len(SCHEMES[scheme]), 2 if lists else 0

    def weights(*shape):
        return random.normal(size=shape).astype(np.float32)

    network = Network(
        window=window,
        alphabet=code_points(alphabet),
        embeddings=weights(CLASSES + len(alphabet), 2),
        tag_embeddings=weights(TAGS, 1),
        lists=tuple(map(WordList.of, lists)),
        attributes=weights(len(lists), 256, 1),
        word_kernel=weights(PLACES, 1, features),
        kernel=weights(directions, (sum(window) + 1) * 3 + features, 3 * units),
        recurrent=weights(directions, units, 3 * units),
        bias=weights(directions, 3 * units),
        output=weights(directions * units, labels),
        output_bias=weights(labels) / 10,
    )
    return Model("tiny", scheme, network, weights(labels, labels) / 3, **settings)

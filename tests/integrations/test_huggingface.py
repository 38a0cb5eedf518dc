import pytest
from hypothesis import given
from hypothesis import strategies as st

import nncorr

tokenizers = pytest.importorskip("tokenizers")
from nncorr.integrations.huggingface import pre_tokenizer  # noqa: E402


@pytest.fixture(scope="module")
def segmenter():
    segmenter = nncorr.load()
    segmenter.add_word("丙丁|戊己")
    return segmenter


@given(st.text(st.sampled_from("今天下雨了，a5 \n😀") | st.characters(codec="utf-8")), st.booleans())
def test_the_pieces_are_the_segmenters_tokens(segmenter, text, whitespace):
    expected = [(w, (start, end)) for w, start, end in segmenter.tokenize(text) if whitespace or w.strip()]
    assert pre_tokenizer(segmenter, whitespace).pre_tokenize_str(text) == expected


def test_a_long_text_keeps_its_offsets(segmenter, example):
    text = " " + (example / "raw.txt").read_text("utf-8")
    expected = [(word, (start, end)) for word, start, end in segmenter.tokenize(text) if word.strip()]
    assert pre_tokenizer(segmenter).pre_tokenize_str(text) == expected


def test_the_manuals_example_trains_saves_and_loads(segmenter, example, tmp_path):
    lines = (example / "raw.txt").read_text("utf-8").splitlines() + ["丙丁戊己"] * 50
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="[UNK]"))
    tokenizer.normalizer = tokenizers.normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizer(segmenter)
    trainer = tokenizers.trainers.BpeTrainer(special_tokens=["[UNK]"], show_progress=False)
    tokenizer.train_from_iterator(lines, trainer)
    tokenizer.pre_tokenizer = None
    tokenizer.save(str(tmp_path / "tokenizer.json"))

    loaded = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    loaded.pre_tokenizer = pre_tokenizer(segmenter)
    (encoding,) = loaded.encode_batch(["… 丙丁戊己"])  # NFKC makes three characters of the first
    assert (encoding.tokens[-2:], encoding.offsets[-2:]) == (["丙丁", "戊己"], [(2, 4), (4, 6)])
    assert "丙丁戊己" not in loaded.get_vocab()


def test_a_path_is_refused():
    with pytest.raises(TypeError, match="nncorr.load"):
        pre_tokenizer("model.nncorr")

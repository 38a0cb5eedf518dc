import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nncorr

spacy = pytest.importorskip("spacy")

TEXT = "请把丙丁戊己交给庚辛壬癸，再看子|丑"
DICTIONARY = "|丙丁戊己|\n庚|辛壬癸\n|子\\|丑|\n再看 500\n交给\n请把 0\n"


def pipeline(**settings):
    return spacy.blank(
        "zh", config={"nlp": {"tokenizer": {"@tokenizers": "nncorr.Tokenizer.v1", **settings}}}
    )


def words(doc):
    return [token.text for token in doc if not token.is_space]


@pytest.fixture(scope="module")
def nlp(fitted, tmp_path_factory):
    """A pipeline whose model and dictionary files are gone once it has read them."""
    folder = tmp_path_factory.mktemp("sources")
    model = shutil.copy(fitted("cc"), folder)
    (folder / "words.txt").write_text(DICTIONARY, encoding="utf-8")
    nlp = pipeline(model=model, dictionaries=[str(folder / "words.txt")])
    nlp.add_pipe("sentencizer")
    nlp(TEXT)
    shutil.rmtree(folder)
    return nlp


def test_the_tokens_are_the_models_words(nlp, fitted, example):
    segmenter = nncorr.load(fitted("cc"))
    texts = (example / "raw.txt").read_text(encoding="utf-8").splitlines()
    assert list(map(words, nlp.pipe(texts))) == list(map(segmenter, texts))
    assert {"丙丁戊己", "庚", "辛壬癸", "子|丑"} <= set(words(nlp(TEXT)))


def test_the_tokenizers_pipe_gives_the_same_docs_and_reads_one_batch_ahead(nlp):
    texts = [TEXT, "", "今天  下雨 ", TEXT[3:], "\n"]
    docs = nlp.tokenizer.pipe(texts, batch_size=2)
    assert [doc.to_json() for doc in docs] == [nlp.make_doc(text).to_json() for text in texts]
    next(nlp.tokenizer.pipe(stream := iter(texts), batch_size=2))
    assert list(stream) == texts[2:]


def test_without_settings_it_is_the_general_model():
    assert words(pipeline()(TEXT)) == nncorr.load()(TEXT)


def test_the_text_is_kept(nlp, cases):
    assert [nlp(case["text"]).text for case in cases] == [case["text"] for case in cases]


@given(st.text("a \t\n\r\u3000"))
def test_whitespace_is_treated_as_in_spacys_own_tokenizer(nlp, text):
    theirs = spacy.tokenizer.Tokenizer(nlp.vocab)(text)
    assert [(t.text, t.whitespace_) for t in nlp(text)] == [(t.text, t.whitespace_) for t in theirs]


def test_a_saved_pipeline_loads_in_a_process_that_never_imports_nncorr_itself(nlp, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    nlp.to_disk(tmp_path / "pipeline")
    program = "import spacy; print(*spacy.load('pipeline')(input()))"
    command = [sys.executable, "-X", "utf8", "-c", program]
    printed = subprocess.check_output(command, input=TEXT, cwd=tmp_path, encoding="utf-8")
    assert printed.split() == words(nlp(TEXT))


def test_bytes_hold_the_model_and_every_kind_of_entry(nlp):
    copy = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert words(copy(TEXT)) == words(nlp(TEXT))
    theirs, ours = (each.tokenizer.segmenter.entries.values() for each in (copy, nlp))
    assert [entry[:2] for entry in theirs] == [entry[:2] for entry in ours]


def test_a_folder_saved_by_the_first_release_keeps_its_answers_also_when_saved_over(tmp_path):
    released = Path(__file__).parents[1] / "runtime" / "released"
    answers = json.loads((released / "answers.json").read_bytes())
    pipeline().to_disk(tmp_path)
    model, entries = pytest.importorskip("srsly").msgpack_loads((released / "spacy.bin").read_bytes())
    (tmp_path / "tokenizer" / "model.nncorr").write_bytes(model)
    (tmp_path / "tokenizer" / "dictionary.json").write_bytes(entries)
    for _ in range(2):
        nlp = spacy.load(tmp_path)
        assert {text: [token.text for token in nlp(text)] for text in answers} == answers
        nlp.to_disk(tmp_path)
    assert not (tmp_path / "tokenizer" / "dictionary.json").exists()


def test_several_processes_agree_with_one(nlp):
    texts = [TEXT, "", "今天 下雨"]
    assert list(map(words, nlp.pipe(texts, n_process=2))) == list(map(words, nlp.pipe(texts)))


def test_evaluate_scores_the_tokens(nlp):
    example = spacy.training.Example.from_dict(
        nlp.make_doc(TEXT), {"words": list(TEXT), "spaces": [False] * len(TEXT)}
    )
    assert 0 < nlp.evaluate([example])["token_f"] < 1


def test_a_missing_model_is_reported():
    with pytest.raises(nncorr.NncorrError, match="absent.nncorr"):
        pipeline(model="absent.nncorr")(TEXT)

import re
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest
import rjieba

import nncorr
from nncorr.bases.built_in import Jieba, Pkuseg, Thulac
from nncorr.errors import NncorrError


@pytest.mark.parametrize(("base", "package"), [(Pkuseg, "spacy_pkuseg"), (Thulac, "thulac")])
def test_a_missing_package_names_its_extra(base, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(NncorrError, match=rf'pip install "\.\[{base.name}\]"'):
        base()


@pytest.mark.parametrize("present", [[], ["spacy_ontonotes.zip"]], ids=["no connection", "not unzipped"])
def test_a_failed_pkuseg_download_is_one_message(present, tmp_path, monkeypatch):
    config = pytest.importorskip("spacy_pkuseg").config
    for name in present:
        (tmp_path / name).touch()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/spacy_ontonotes.zip"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setitem(config.model_urls, "spacy_ontonotes", url)
        monkeypatch.setattr(config, "pkuseg_home", str(tmp_path))
        with pytest.raises(NncorrError, match="couldn't download or read its model") as caught:
            Pkuseg()
    assert f"Get {url}, put it in {tmp_path}" in str(caught.value)


def test_threads_that_load_a_tool_at_once_leave_standard_output_alone(pkuseg_home):
    before = sys.stdout
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: Pkuseg(), range(3)))
    assert sys.stdout is before


def test_another_version_of_the_base_is_a_warning(fitted, caplog):
    path = fitted("cc")
    caplog.clear()
    segmenter = nncorr.load(path)
    expected = segmenter.cut("今天下雨")
    assert not caplog.records
    older = nncorr.Segmenter(replace(segmenter.model, base_version="rjieba 0.0.1"))
    assert older.cut("今天下雨") == expected
    assert f"fitted over rjieba 0.0.1, and {segmenter.base.version} is installed" in caplog.text


def test_jieba_is_compared_by_its_answers(monkeypatch):
    usual = Jieba()
    assert usual.answers_like("rjieba 0.2.1")
    assert usual.answers_like(re.sub(r"rjieba \S+", "rjieba 9.0", usual.version))
    monkeypatch.setattr(rjieba, "cut", partial(rjieba.cut, hmm=False))
    assert not Jieba().answers_like(usual.version)
    assert not Jieba().answers_like("rjieba 0.2.2")


def test_a_base_that_is_a_model_is_stored_inside_the_file(fitted, example, tmp_path):
    inner = shutil.copy(fitted("cc"), tmp_path / "inner.nncorr")
    nncorr.fit(example / "test.txt", recipe="cc", base=inner).save(tmp_path / "outer.nncorr")
    inner.unlink()
    result = nncorr.evaluate(example / "train.txt", tmp_path / "outer.nncorr")
    assert result.base_sentences == nncorr.evaluate(example / "train.txt", fitted("cc")).model_sentences


def test_an_unknown_base_lists_the_known_ones(example):
    with pytest.raises(NncorrError, match="jieba, pkuseg, thulac, none"):
        nncorr.fit(example / "test.txt", recipe="cc", base="ltp")

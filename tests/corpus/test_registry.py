import functools
import http.server
import logging
import subprocess
import threading
from dataclasses import replace

import pytest

from nncorr.corpus import registry as named
from nncorr.corpus.registry import REMOTES, Remote, find_corpus
from nncorr.errors import NncorrError

TRAIN, TEST = "training/toy_training.utf8", "gold/toy_test_gold.utf8"


def blob_id(path):
    command = ["git", "hash-object", "--no-filters", path]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def folder_with(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"今天 下雨 {name}\n", "utf-8")
    return folder


@pytest.fixture
def isolated(tmp_path, monkeypatch):
    """No corpus anywhere, and no real address."""
    monkeypatch.delenv("NNCORR_DATA", raising=False)
    monkeypatch.setenv("NNCORR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(named, "REMOTES", {})
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def server(isolated):
    """Serves the corpus `toy`, and lists the paths that were asked for."""
    site, asked = folder_with(isolated / "site", TRAIN, TEST), []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=site)) as found:
        threading.Thread(target=found.serve_forever, args=[0.01], daemon=True).start()
        files = {name: blob_id(site / name) for name in (TRAIN, TEST)}
        named.REMOTES["toy"] = Remote(f"http://127.0.0.1:{found.server_port}/", files, "made for this test")
        found.site, found.asked = site, asked
        yield found
        found.shutdown()


def test_downloads_once_and_shows_the_terms(server, caplog):
    with caplog.at_level(logging.WARNING):
        files = find_corpus("toy")
    assert files.train.read_bytes() == (server.site / TRAIN).read_bytes()
    assert files.test.read_bytes() == (server.site / TEST).read_bytes()
    assert "made for this test" in caplog.text
    assert find_corpus("toy") == files
    assert len(server.asked) == 2


def test_a_changed_file_is_refused_and_only_it_is_fetched_again(server, isolated):
    good = (server.site / TEST).read_bytes()
    (server.site / TEST).write_bytes(good[:-2])
    with pytest.raises(NncorrError, match="checksum"):
        find_corpus("toy")
    assert [path.name for path in (isolated / "cache/corpora/toy").iterdir()] == ["toy_training.utf8"]
    (server.site / TEST).write_bytes(good)
    assert find_corpus("toy").test.read_bytes() == good
    assert server.asked == [f"/{TRAIN}", f"/{TEST}", f"/{TEST}"]


def test_a_missing_file_is_an_error(server):
    named.REMOTES["toy"] = replace(named.REMOTES["toy"], files={"train.txt": "0"})
    with pytest.raises(NncorrError, match="404"):
        find_corpus("toy")


def test_offline_it_says_which_files_to_put_where(server, isolated):
    server.shutdown()
    server.server_close()
    with pytest.raises(NncorrError) as caught:
        find_corpus("toy")
    folder, address = isolated / "cache/corpora/toy", named.REMOTES["toy"].address
    assert all(part in str(caught.value) for part in (str(folder), address + TRAIN, address + TEST))
    folder_with(folder, "toy_training.utf8", "toy_test_gold.utf8")
    assert find_corpus("toy").train.parent == folder


def test_the_data_folder_comes_before_a_download(server, isolated, monkeypatch):
    own = folder_with(isolated / "data/toy", "train.txt", "test.txt")
    monkeypatch.setenv("NNCORR_DATA", str(own.parent))
    assert find_corpus("toy").train == own / "train.txt"
    assert not server.asked


@pytest.mark.parametrize(
    ("train", "test", "others"),
    [
        ("train.txt", "test.txt", ["official_training_words.txt", "old_train.txt", "raw.txt"]),
        ("train.zhuxian.wordpos", "test.zhuxian.wordpos", [".train.swp"]),
        ("zh_gsd-ud-train.conllu", "zh_gsd-ud-test.conllu", ["constraints.txt", "latest.txt"]),
        ("pku_training.utf8", "pku_test_gold.utf8", ["pku_test.utf8", "pku_training_words.utf8"]),
    ],
)
def test_the_files_of_a_folder(isolated, train, test, others):
    folder_with(isolated / "mine", train, test, *others)
    files = find_corpus("./mine/")
    assert (files.name, files.train.name, files.dev, files.test.name) == ("mine", train, None, test)


@pytest.mark.parametrize(
    ("names", "message"),
    [(["test.txt"], "no training file"), (["train.txt", "train.bak"], "more than one train file")],
)
def test_unclear_folders(isolated, names, message):
    with pytest.raises(NncorrError, match=message):
        find_corpus(str(folder_with(isolated / "mine", *names)))


def test_an_unknown_name(isolated):
    with pytest.raises(NncorrError, match="no corpus or folder named 'zz'"):
        find_corpus("zz")


def test_ef_is_explained_unless_the_user_has_it(isolated, monkeypatch):
    monkeypatch.setenv("NNCORR_DATA", str(isolated / "data"))
    with pytest.raises(NncorrError, match=r"259 finance articles.*LDC.*data.ef"):
        find_corpus("ef")
    folder_with(isolated / "data/ef", "train.txt", "test.txt")
    assert find_corpus("ef").name == "ef"


def test_the_pinned_ids_are_those_of_zx(corpora):
    assert {name: blob_id(corpora / "zx" / name) for name in REMOTES["zx"].files} == REMOTES["zx"].files

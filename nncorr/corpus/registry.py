"""Finding a corpus by its name or folder, and downloading the papers' corpora."""

import hashlib
import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import pooch

from nncorr.errors import NncorrError

logger = logging.getLogger(__name__)

_TIMEOUT = 30


@dataclass(frozen=True)
class CorpusFiles:
    """The files of a corpus. Only the training file is sure to be there."""

    name: str
    train: Path
    dev: Path | None
    test: Path | None


@dataclass(frozen=True)
class Remote:
    """A corpus at a pinned commit. `files` gives each path under `address` its Git blob id."""

    address: str
    files: dict[str, str]
    terms: str


_SIGHAN = "https://raw.githubusercontent.com/yuikns/icwb2-data/873a51fa6234c644126d2f2c5c603a97809d2e49/"
REMOTES = {
    "zx": Remote(
        "https://raw.githubusercontent.com/hankcs/multi-criteria-cws/"
        "24be488d88617b1e226db745e23268c9a79bfc54/data/other/zx/",
        {
            "train.zhuxian.wordpos": "07d3cd6b3f1569cb8e145d8aa63df1c88db6171b",
            "test.zhuxian.wordpos": "dbda9fe7f08646bff2f4a219439701f6bfaf30a5",
        },
        "labelled by Zhang, Zhang, Che and Liu (2014), for research only",
    ),
    "pku": Remote(
        _SIGHAN,
        {
            "training/pku_training.utf8": "1f4268102eda1de03165a8807a74200f54e20063",
            "gold/pku_test_gold.utf8": "d4bce3d9feca94e86d97857c72ae336fc6156e09",
        },
        "labelled by Peking University for SIGHAN 2005, for non-commercial use only",
    ),
    "msr": Remote(
        _SIGHAN,
        {
            "training/msr_training.utf8": "4ce7619c3dbe2380cc70c5c294d4d5add695f8f6",
            "gold/msr_test_gold.utf8": "76f1a5037d79370c5de5bdea9d047fdc0fbcedbe",
        },
        "labelled by Microsoft Research Asia for SIGHAN 2005, for non-commercial use only",
    ),
}
_LICENSED = {
    "ef": "The paper made EF from 259 finance articles of the Chinese Treebank 5 (CTB5), which it "
    "picked by hand and doesn't list: 1,000 random sentences for testing, and 2,318 for training and dev.",
    "ctb6": "The paper split the Chinese Treebank 6 into train, dev and test as its manual recommends.",
}


def find_corpus(name: str) -> CorpusFiles:
    """Look in `NNCORR_DATA`, then in the cache, then download. A path, or any other name, is a folder."""
    data = os.environ.get("NNCORR_DATA")
    own = Path(data or "$NNCORR_DATA", name)
    if data and re.fullmatch(r"[\w-]+", name) and own.is_dir():
        return _files_in(own, name)
    if name in REMOTES:
        return _files_in(_downloaded(name, own), name)
    if Path(name).is_dir():
        return _files_in(Path(name), Path(name).resolve().name)
    if name in _LICENSED:
        raise NncorrError(
            f"{_LICENSED[name]} The LDC licenses the treebank, so nncorr can't download it. "
            f"If you have it, put segmented files named train.txt and test.txt in {own}."
        )
    raise NncorrError(
        f"There is no corpus or folder named {name!r}. Give a folder with train and test files, the name of "
        f"one under NNCORR_DATA ({data or 'not set'}), or one that can be downloaded: {', '.join(REMOTES)}."
    )


def cache_folder() -> Path:
    """`NNCORR_CACHE`, or else the user's cache folder for nncorr."""
    return Path(os.environ.get("NNCORR_CACHE") or pooch.os_cache("nncorr"))


def _files_in(folder: Path, name: str) -> CorpusFiles:
    train, dev, test = (_part(folder, part) for part in ("train", "dev", "test"))
    if train is None:
        raise NncorrError(f"{folder} has no training file. Name it train.txt, and the test file test.txt.")
    return CorpusFiles(name, train, dev, test)


def _part(folder: Path, part: str) -> Path | None:
    """`train.txt`, or else a name such as `zh_gsd-ud-train.conllu` or `pku_training.utf8`."""
    files = sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))
    for pattern in (rf"{part}(\..*)?", rf".*{part}_gold\..*", rf"(.*[-_.])?{part}(ing)?(\..*)?"):
        found = [path for path in files if re.fullmatch(pattern, path.name, re.IGNORECASE)]
        if len(found) > 1:
            names = ", ".join(path.name for path in found)
            raise NncorrError(f"{folder} has more than one {part} file: {names}. Keep one there.")
        if found:
            return found[0]
    return None


def _downloaded(name: str, own: Path) -> Path:
    remote, folder = REMOTES[name], cache_folder() / "corpora" / name
    urls = {PurePosixPath(path).name: remote.address + path for path in remote.files}

    def download(url: str, target: str, store: pooch.Pooch) -> None:
        logger.warning("Downloading %s. It was %s.", url, remote.terms)
        pooch.HTTPDownloader(timeout=_TIMEOUT)(url, target, store)
        content = Path(target).read_bytes()
        blob = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
        if blob != remote.files[url.removeprefix(remote.address)]:
            raise OSError(f"{url} doesn't match its checksum")

    store = pooch.Pooch(folder, remote.address, dict.fromkeys(urls), urls)
    try:
        for file in urls:
            store.fetch(file, downloader=download)
    except OSError as error:
        raise NncorrError(
            f"The corpus {name} can't be downloaded ({error}).\nPut these files in {folder}, or in {own}:\n  "
            + "\n  ".join(urls.values())
        ) from error
    return folder

import pytest


@pytest.fixture
def data(example, tmp_path, monkeypatch):
    """Tiny corpora under the papers' names, and an empty cache."""
    train, test = ((example / name).read_text("utf-8").splitlines() for name in ("train.txt", "test.txt"))
    parts = {
        "pku": (train[:150], test[:20]),
        "msr": (train[150:300], test[20:40]),
        "zx": (train[300:360], test[40:]),
    }
    for name, files in parts.items():
        (tmp_path / "data" / name).mkdir(parents=True)
        for file, lines in zip(("train.txt", "test.txt"), files, strict=True):
            (tmp_path / "data" / name / file).write_text("\n".join(lines) + "\n", "utf-8")
    monkeypatch.setenv("NNCORR_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("NNCORR_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data"

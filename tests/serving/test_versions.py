import pytest

from nncorr import NncorrError
from nncorr.serving.versions import add_version


def write(draft):
    draft.mkdir()
    (draft / "saved_model.pb").write_bytes(b"graph")


def test_versions_count_on_from_the_highest(tmp_path):
    folder = tmp_path / "new" / "model"
    assert add_version(folder, write) == folder / "1"
    for name in ("9", "10", "notes"):
        (folder / name).mkdir()
    assert add_version(folder, write) == folder / "11"
    assert (folder / "11").stat().st_mode == (folder / "9").stat().st_mode


def test_a_version_is_hidden_until_whole_and_a_failure_leaves_nothing(tmp_path):
    def fail(draft):
        write(draft)
        assert not any(path.name.isdecimal() for path in tmp_path.iterdir())
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add_version(tmp_path, fail)
    assert not list(tmp_path.iterdir())


def test_overlapping_exports_get_a_number_each(tmp_path):
    def slow(draft):
        add_version(tmp_path, write)
        write(draft)

    assert add_version(tmp_path, slow).name == "2"


def test_wrong_folders_are_refused(tmp_path):
    version = add_version(tmp_path, write)
    with pytest.raises(NncorrError, match="is one version of a model"):
        add_version(version, write)
    with pytest.raises(NncorrError, match="Can't write in"):
        add_version(version / "saved_model.pb", write)

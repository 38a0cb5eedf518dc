import pytest


@pytest.fixture(scope="session")
def pkuseg_home(example, tmp_path_factory):
    """A real pkuseg model, trained briefly, in the place of the one that the package would download."""
    pkuseg = pytest.importorskip("spacy_pkuseg")
    home = tmp_path_factory.mktemp("pkuseg")
    sentences = str(example / "test.txt")
    pkuseg.train(sentences, sentences, str(home / "spacy_ontonotes"), train_iter=2)
    (home / "spacy_ontonotes.zip").touch()  # the package's sign that it has the model
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PKUSEG_HOME", str(home))
        patch.setattr(pkuseg.config, "pkuseg_home", str(home))  # it read the variable at import
        yield home

import ast
from pathlib import Path

import nncorr

PACKAGE = Path(nncorr.__file__).parent
FOLDERS = ["text", "files", "corpus", "kernels", "bases", "runtime", "evaluation", "layers", "training"]
FOLDERS += ["teacher", "labelling", "vocabulary", "serving", "experiments", "integrations", "cli"]
FOR_ALL = {"errors", "progress", "__version__"}


def imports(path):
    """The full name of everything that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_folder_has_a_place_in_the_order():
    assert {path.parent.name for path in PACKAGE.glob("*/*.py")} == set(FOLDERS)


def test_a_folder_imports_only_those_before_it():
    wrong = [
        (str(path.relative_to(PACKAGE)), name)
        for number, folder in enumerate(FOLDERS[:-1])
        for path in (PACKAGE / folder).rglob("*.py")
        for name in imports(path)
        # A bare `import nncorr` reaches every folder through the public names.
        if name.split(".")[0] == "nncorr"
        and not {*FOLDERS[: number + 1], *FOR_ALL} & set(name.split(".")[1:2])
    ]
    assert wrong == []


def test_one_module_imports_addons():
    users = [
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        if any(name.startswith("tensorflow_addons") for name in imports(path))
    ]
    assert users == ["layers/backend.py"]

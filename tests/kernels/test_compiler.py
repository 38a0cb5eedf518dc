"""The kernels' cache, and signals that arrive inside a kernel."""

import gc
import importlib
import os
import random
import signal
import subprocess
import sys

import pytest
from llvmlite.binding import ExecutionEngine

import nncorr
from nncorr.kernels import cache

SOURCES = {
    "constants": "FACTOR = 2\n",
    "callee": (
        "from nncorr.kernels.compiler import jit\n"
        "from nncorr.trial.constants import (\n    FACTOR,\n)\n"
        "@jit\ndef scaled(x):\n    return FACTOR * x\n"
    ),
    "caller": (
        "from nncorr.kernels.compiler import jit\n"
        "from nncorr.trial import callee\n"
        "@jit\ndef answer(x):\n    return callee.scaled(x) + 1\n"
    ),
}


@pytest.fixture
def trial(tmp_path, monkeypatch):
    """The folder of a package, `nncorr.trial`, with a kernel that spans three files."""
    folder = tmp_path / "nncorr" / "trial"
    folder.mkdir(parents=True)
    for name, source in {"__init__": "", **SOURCES}.items():
        (folder / f"{name}.py").write_text(source)
    monkeypatch.setattr(nncorr, "__path__", [*nncorr.__path__, str(folder.parent)])
    monkeypatch.setattr(cache, "_ROOT", tmp_path)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield folder
    forget()


def forget():
    for name in [name for name in sys.modules if name.startswith("nncorr.trial")]:
        del sys.modules[name]
    for function in (cache.source_digest, cache._imported, cache._read):
        function.cache_clear()


def start():
    """What a new process would answer, and whether its kernel came from the cache."""
    forget()
    kernel = importlib.import_module("nncorr.trial.caller").answer
    return kernel(10), bool(kernel.stats.cache_hits)


@pytest.mark.parametrize(("name", "old", "new"), [("constants", "2", "3"), ("callee", "* x", "* x + 10")])
def test_a_change_in_another_file_is_noticed(trial, name, old, new):
    assert [start(), start()] == [(21, False), (21, True)]
    (trial / f"{name}.py").write_text(SOURCES[name].replace(old, new))
    assert [start(), start()] == [(31, False), (31, True)]
    assert len(list(trial.glob("__pycache__/*"))) == 2


def test_an_upgrade_under_a_running_process_leaves_no_old_code(trial):
    forget()
    old = importlib.import_module("nncorr.trial.caller").answer
    (trial / "constants.py").write_text("FACTOR = 3\n")
    assert old(10) == 21
    assert start() == (31, False)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[: len(data) // 2], lambda data: data[:500] + bytes(500) + data[1000:]],
    ids=["empty", "cut off", "partly zeroed"],
)
def test_a_damaged_file_costs_one_compilation(trial, damage):
    start()
    for path in trial.glob("__pycache__/*"):
        path.write_bytes(damage(path.read_bytes()))
    assert [start(), start()] == [(21, False), (21, True)]


USE = """
import nncorr
segmenter = nncorr.load()
segmenter.cut("今天下雨"), segmenter.cut_batch(["今天下雨"]), segmenter.confidence("今天下雨")
"""


def test_a_warm_start_compiles_nothing():
    exec(USE, {})
    program = (
        "from numba.core import event\n"
        f"with event.install_recorder('numba:compile') as recorder:\n    exec({USE!r})\n"
        "print([found.data['dispatcher'] for _, found in recorder.buffer])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.skipif(os.name == "nt", reason="Windows has no timer signals")
@pytest.mark.parametrize("method", ["confidence", "cut", "tokenize", "cut_for_search"])
def test_an_interrupt_inside_a_kernel_stays_an_interrupt(method):
    call, text, delays = getattr(nncorr.load(), method), "今天下雨，明天放晴。" * 40, random.Random(0)
    expected = call(text)
    previous = signal.signal(signal.SIGALRM, interrupt)
    gc.disable()  # an exception in a finaliser, or in a callback of Hypothesis, would be dropped
    try:
        for _ in range(100):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, delays.uniform(1e-4, 1e-3))
                for _ in range(10_000):
                    call(text)
    finally:
        gc.enable()
        signal.signal(signal.SIGALRM, previous)
    assert call(text) == expected


def test_an_interrupt_while_llvm_works_is_not_lost(trial, monkeypatch):
    find = ExecutionEngine._find_module_ptr  # LLVM's callbacks call it

    def interrupted(engine, pointer):
        signal.raise_signal(signal.SIGINT)
        return find(engine, pointer)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ExecutionEngine, "_find_module_ptr", interrupted)
        start()
    assert start() == (21, True)


def test_an_install_with_nowhere_to_write_works(trial, monkeypatch):
    # A file in the folder's place stops root too, which permissions don't.
    (trial / "__pycache__").touch()
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(trial / "__pycache__" / "cache"))
    assert [start(), start()] == [(21, False), (21, False)]

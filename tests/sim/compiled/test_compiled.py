"""The cache of compiled code, tried on a tiny package that is imported afresh each time."""

import errno
import importlib
import os
import shutil
import subprocess
import sys
import time

import filelock
import numba
import pytest
from llvmlite import binding

from sim.compiled import Kernel, cache
from sim.compiled.cache import prune
from tests.support import ROOT

RULE = "from sim.compiled import rule\nfrom toy.limits import LIMIT\n@rule\ndef worth(n): return n {} LIMIT\n"
KERNEL = (
    "from sim.compiled import Kernel\nfrom toy import rules\n@Kernel\ndef play(n): return rules.worth(n)\n"
)


@pytest.fixture
def toy(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("CARDLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(cache, "_STARTED", cache._STARTED)
    for name in ("_target", "_imports", "_digest"):
        monkeypatch.setattr(cache, name, getattr(cache, name).__wrapped__)
    (tmp_path / "toy").mkdir()
    for name, text in {
        "__init__": "",
        "limits": "LIMIT = 3",
        "rules": RULE.format("+"),
        "engine": KERNEL,
    }.items():
        (tmp_path / "toy" / f"{name}.py").write_text(text)
    return tmp_path / "toy"


def play(toy, meanwhile=lambda: None):
    """Whether a new process would find the kernel compiled, and what it gives."""
    for name in [name for name in sys.modules if name.startswith(("toy", "beside", "variants.limits"))]:
        del sys.modules[name]
    importlib.invalidate_caches()
    cache._STARTED = time.time()
    kernel = importlib.import_module("toy.engine").play
    meanwhile()
    return f"{kernel.is_compiled} {kernel(10)}"


def test_editing_another_file_never_runs_stale_code(toy):
    assert play(toy) == "False 13"
    assert play(toy) == "True 13"
    (toy / "rules.py").write_text(RULE.format("*"))
    assert play(toy) == "False 30"
    # Two imports away, with the file's size and time unchanged.
    before = (toy / "limits.py").stat()
    (toy / "limits.py").write_text("LIMIT = 4")
    os.utime(toy / "limits.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert play(toy) == "False 40"


def test_an_edit_during_a_run_does_not_poison_the_cache(toy):
    def edit():
        time.sleep(0.05)
        (toy / "limits.py").write_text("LIMIT = 4")

    assert play(toy, edit) == "False 13"
    assert play(toy) == "False 14"


def test_an_unwritable_cache_still_works(toy):
    (toy.parent / "cache").write_text("a file, where a folder should be")
    assert play(toy) == "False 13"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-900] + bytes(9) + data[-891:],
    ],
    ids=["empty", "truncated", "overwritten"],
)
def test_a_damaged_cache_is_compiled_again(toy, damage):
    play(toy)
    for file in (toy.parent / "cache").glob("*/*.nb?"):
        file.write_bytes(damage(file.read_bytes()))
    assert play(toy) == "False 13"
    assert play(toy) == "True 13"


@pytest.mark.parametrize(
    "other", [(binding, "get_host_cpu_name", lambda: "generic"), (numba.config, "ENABLE_AVX", "other")]
)
def test_another_processor_does_not_find_this_ones_code(toy, other):
    assert play(toy) == "False 13"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(*other)
        assert play(toy) == "False 13"
    assert play(toy) == "True 13"


def test_a_folder_that_cannot_be_locked_still_caches(toy, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    assert play(toy) == "False 13"
    assert play(toy) == "True 13"


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("from .limits import LIMIT", "toy/limits.py"),
        ("try:\n    from beside import LIMIT\nexcept ImportError:\n    raise", "beside.py"),
        ("from variants.limits import LIMIT", "copy/variants/limits.py"),
    ],
)
def test_an_edit_is_seen_however_its_file_is_imported(toy, line, file, monkeypatch):
    (toy.parent / "copy" / "variants").mkdir(parents=True)
    monkeypatch.setattr("variants.__path__", [str(toy.parent / "copy" / "variants")])
    (toy / "rules.py").write_text(RULE.format("+").replace("from toy.limits import LIMIT", line))
    (toy.parent / file).write_text("LIMIT = 3")
    assert play(toy) == "False 13"
    (toy.parent / file).write_text("LIMIT = 4")
    assert play(toy) == "False 14"


def test_old_kernels_are_deleted_and_nothing_else_is(tmp_path):
    ages = {"a.loop-1": 0, "a.loop-2": 0.5, "a.loop-3": 2, "a.planner-1": 29, "a.search-1": 31, "notes-1": 99}
    for name, days in ages.items():
        folder = tmp_path / (name + "0" * 19)
        folder.mkdir()
        (folder / ("mine.txt" if name == "notes-1" else "code.nbc")).touch()
        os.utime(folder, (then := time.time() - days * 24 * 3600, then))
    (tmp_path / "photos").mkdir()
    os.utime(tmp_path / "photos", (0, 0))
    prune(tmp_path)
    left = {path.name.removesuffix("0" * 19) for path in tmp_path.iterdir()}
    assert left == {"a.loop-1", "a.loop-2", "a.planner-1", "notes-1", "photos"}


def test_compiling_prunes_the_cache_but_spares_what_was_used(toy):
    play(toy)
    (used,) = (toy.parent / "cache").iterdir()
    unused = shutil.copytree(used, used.with_name("toy.other-" + "0" * 20))
    for folder in (used, unused):
        os.utime(folder, (0, 0))
    assert play(toy) == "True 13"
    assert Kernel(lambda n: n, "toy.engine.another")(1) == 1
    assert (used.exists(), unused.exists()) == (True, False)


@pytest.mark.slow
def test_an_unknown_numba_is_refused_in_one_line():
    script = "import numba; numba.__version__ = '0.99.0'; from cardlab.cli import main; main()"
    ran = subprocess.run(
        [sys.executable, "-c", script, "odds", "guandan"], capture_output=True, text=True, cwd=ROOT
    )
    assert ran.returncode
    assert ran.stderr.count("\n") == 1
    assert 'but 0.99.0 is installed. Run: pip install "numba==0.68.*"' in ran.stderr


def test_numbas_internals_are_used_in_one_file():
    sources = [
        path
        for package in ("sim", "variants", "experiments", "cardlab")
        for path in (ROOT / package).rglob("*.py")
    ]
    users = [path.relative_to(ROOT).as_posix() for path in sources if "numba.core" in path.read_text("utf-8")]
    assert users == ["sim/compiled/internals.py"]

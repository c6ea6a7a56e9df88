"""The cache of compiled code, tried on a tiny package in fresh processes."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow

RULE = "from sim.compiled import rule\nfrom toy.limits import LIMIT\n@rule\ndef worth(n): return n {} LIMIT\n"
KERNEL = (
    "from sim.compiled import Kernel\nfrom toy import rules\n@Kernel\ndef play(n): return rules.worth(n)\n"
)


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy").mkdir()
    for name, text in {
        "__init__": "",
        "limits": "LIMIT = 3",
        "rules": RULE.format("+"),
        "engine": KERNEL,
    }.items():
        (tmp_path / "toy" / f"{name}.py").write_text(text)
    return tmp_path / "toy"


def play(toy, meanwhile="pass", root=ROOT, **settings):
    """Whether the kernel was found compiled, and what it gave."""
    script = f"from toy.engine import play\n{meanwhile}\nprint(play.is_compiled, play(10))"
    env = os.environ | {"CARDLAB_CACHE": str(toy.parent / "cache"), "PYTHONPATH": str(root)} | settings
    command = [sys.executable, "-B", "-c", script]
    return subprocess.check_output(command, cwd=toy.parent, env=env, text=True).strip()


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
    edit = "import pathlib, time; time.sleep(0.05); pathlib.Path('toy/limits.py').write_text('LIMIT = 4')"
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


def test_another_processor_does_not_find_this_ones_code(toy):
    other = "import llvmlite.binding as llvm; llvm.get_host_cpu_name = lambda: 'generic'"
    assert play(toy) == "False 13"
    assert play(toy, other) == "False 13"
    assert play(toy, NUMBA_CPU_NAME="generic") == "False 13"
    assert play(toy) == "True 13"


def test_a_folder_that_cannot_be_locked_still_caches(toy):
    no_locks = (
        "import errno, fcntl\n"
        "def refuse(*_): raise OSError(errno.ENOLCK, 'No locks available')\n"
        "fcntl.flock = refuse"
    )
    assert play(toy, no_locks) == "False 13"
    assert play(toy, no_locks) == "True 13"


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("from .limits import LIMIT", "toy/limits.py"),
        ("try:\n    from beside import LIMIT\nexcept ImportError:\n    raise", "beside.py"),
        ("from variants.limits import LIMIT", "copy/variants/limits.py"),
    ],
)
def test_an_edit_is_seen_however_its_file_is_imported(toy, line, file):
    root = toy.parent / "copy"
    for package in ("sim", "variants"):
        shutil.copytree(ROOT / package, root / package)
    (toy / "rules.py").write_text(RULE.format("+").replace("from toy.limits import LIMIT", line))
    (toy.parent / file).write_text("LIMIT = 3")
    assert play(toy, root=root) == "False 13"
    (toy.parent / file).write_text("LIMIT = 4")
    assert play(toy, root=root) == "False 14"

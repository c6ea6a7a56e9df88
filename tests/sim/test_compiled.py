"""The cache of compiled code, tried on a tiny package in fresh processes."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT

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


def play(toy, meanwhile="pass"):
    """Whether the kernel was found compiled, and what it gave."""
    script = f"from toy.engine import play\n{meanwhile}\nprint(play.is_compiled, play(10))"
    env = os.environ | {"CARDLAB_CACHE": str(toy.parent / "cache"), "PYTHONPATH": str(ROOT)}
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

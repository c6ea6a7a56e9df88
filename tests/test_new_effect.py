"""Follows docs/new-effect.md in a copy of the packages."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT
from tests.test_new_game import RUNNER

GUIDE = (ROOT / "docs" / "new-effect.md").read_text("utf-8")
# The copy would compile its own UNO-Guandan, which takes a minute. A few games are played sooner in Python.
IN_PYTHON = """
import functools, warnings
from sim.compiled import Kernel
from sim.engine import kernels

warnings.simplefilter("ignore")  # Integers are meant to wrap.
linked = []
Kernel.is_compiled = True
Kernel.bound = lambda kernel, *arguments: functools.partial(kernel.function, *arguments)
Kernel.address = lambda kernel, *_: linked.append(kernel.function) or len(linked)
kernels.call_at = lambda address, arguments: linked[address - 1](*arguments)
"""
FEW_GAMES = "--games 6 --set hand_size=14,cards.sweep.copies=4"


def patched_files():
    """Each file that the guide changes, with its new text. Every patch must fit in exactly one place."""
    files, name = {}, None
    for heading, patch in re.findall(r"(?:`(\S+\.py)`:\s+)?```diff\n(.*?)```", GUIDE, re.DOTALL):
        name, lines = heading or name, patch.splitlines(keepends=True)
        old, new = ("\n" + "".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        text = files.get(name) or (ROOT / name).read_text("utf-8")
        assert text.count(old) == 1, f"{name} no longer has {old}"
        files[name] = text.replace(old, new)
    return files


def test_the_patches_fit():
    assert len(patched_files()) == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "games", "least"),
    [(IN_PYTHON, FEW_GAMES, 5), pytest.param("", "--games 200", 50, marks=pytest.mark.thorough)],
    ids=["in Python", "compiled"],
)
def test_the_new_effect_happens(tmp_path, first, games, least):
    for package in ("sim", "variants", "experiments", "cardlab"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for name, text in (
        patched_files() | dict(re.findall(r"(?s)`(\S+)`:\s+```toml\n(.*?)```", GUIDE))
    ).items():
        (tmp_path / name).write_text(text, "utf-8")
    (command,) = re.findall(r"(?m)^cardlab .*", GUIDE)
    line = shlex.split(command.replace("--games 200", games) + " --jobs 1")
    lines = [line, [*line, "--set", "cards.sweep.clear=false"]]
    printed = subprocess.check_output(
        [sys.executable, "-c", first + RUNNER, json.dumps(lines)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        encoding="utf-8",
    )
    cleared, only_skipped = (
        next(row for row in json.loads(result)["rows"] if row["metric"] == "event")
        for result in printed.splitlines()
    )
    assert (cleared["estimate"], cleared["trials"] > least) == (1, True)
    assert only_skipped["estimate"] < 1 if first else only_skipped["high"] < 0.9

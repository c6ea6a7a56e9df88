"""Follows docs/new-effect.md in a copy of the packages, which compiles its own UNO-Guandan."""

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
# A first run also compiles what other questions would need.
ONLY_WHAT_RUNS = "from sim.engine.simulation import Simulation\nSimulation.warmups = lambda _: {}\n"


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
def test_the_new_effect_happens(tmp_path):
    for package in ("sim", "variants", "experiments", "cardlab"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for name, text in (
        patched_files() | dict(re.findall(r"(?s)`(\S+)`:\s+```toml\n(.*?)```", GUIDE))
    ).items():
        (tmp_path / name).write_text(text, "utf-8")
    (line,) = ([*shlex.split(line), "--jobs", "1"] for line in re.findall(r"(?m)^cardlab .*", GUIDE))
    lines = [line, [*line, "--set", "cards.sweep.clear=false"]]
    printed = subprocess.check_output(
        [
            sys.executable,
            "-c",
            ONLY_WHAT_RUNS + RUNNER,
            json.dumps(lines),
        ],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_OPT": "0"},
        encoding="utf-8",
    )
    cleared, only_skipped = (
        next(row for row in json.loads(result)["rows"] if row["metric"] == "event")
        for result in printed.splitlines()
    )
    assert (cleared["estimate"], cleared["trials"] > 50) == (1, True)
    assert only_skipped["high"] < 0.9

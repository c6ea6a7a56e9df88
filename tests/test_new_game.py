"""Follows docs/new-game.md, word for word, in a copy of the packages."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from math import comb

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow

# Runs each command in one process, and prints a line of JSON for each.
RUNNER = """
import contextlib, io, json, sys
from cardlab.cli import main
for line in json.loads(sys.argv[1]):
    sys.argv = [*line, "--format", "json"]
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        main()
    print(json.dumps(json.loads(out.getvalue())))
"""


def test_the_guide_adds_a_game_without_touching_sim_or_experiments(tmp_path):
    guide = (ROOT / "docs" / "new-game.md").read_text("utf-8")
    for package in ("sim", "variants", "experiments", "cardlab"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for name, code in re.findall(r"`(variants/top_card/\S+)`:\s+```python\n(.*?)```", guide, re.DOTALL):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code, "utf-8")
    ((line, name),) = re.findall(r"Add `(.+)` to `GAMES` in `(variants/.+)`", guide)
    registry = tmp_path / name
    registry.write_text(registry.read_text("utf-8").replace("GAMES = (", f"GAMES = ({line}"), "utf-8")

    one_trick = "cardlab simulate top-card --set cards=1,seats=2 --games 50k --metric leader_win_rate"
    runs = [*re.findall(r"(?m)^cardlab .*", guide), one_trick]
    lines = [*(f"{line} --jobs 1" for line in runs), "cardlab variants top-card"]
    printed = subprocess.check_output(
        [sys.executable, "-c", RUNNER, json.dumps([shlex.split(line) for line in lines])],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        encoding="utf-8",
    )
    duel, compared, by_jokers, single, explained = map(json.loads, printed.splitlines())

    def row(result, metric, key=None):
        return next(r for r in result["rows"] if (r["metric"], r["key"]) == (metric, key))

    assert row(duel, "player_win_rate", "planner")["low"] > row(duel, "player_win_rate", "random")["high"]
    assert list(tmp_path.glob("results/*/most_tricks.png"))
    assert list(tmp_path.glob("results/*.html"))
    assert (row(compared, "turns_difference")["estimate"], row(compared, "turns_difference")["real"]) == (
        -12,
        True,
    )
    assert "bombs_played" in compared["run"]["variants"][0]["not_applicable"]
    assert row(by_jokers, "event", "1")["low"] > row(by_jokers, "event", "0")["high"]
    tie = 13 * comb(4, 2) / comb(54, 2)
    assert row(single, "leader_win_rate")["low"] < (1 + tie) / 2 < row(single, "leader_win_rate")["high"]
    assert [line["option"] for line in explained["options"]] == ["seats", "cards"]

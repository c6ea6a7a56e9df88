"""The main job, run once, against figures worked out by hand."""

import json
import os
import re
import subprocess
import sys
from math import prod

import polars as pl
import pytest

from experiments import simulate
from experiments.reproduction import SIZES
from tests.support import GAMES, ROOT
from variants import load

CARDS = {"red": 28, "yellow": 26, "blue": 26, "black": 28}
KINDS = {"single": 1, "pair": 2, "triple": 3, "full_house": 5, "straight": 5, "tube": 6, "plate": 6}
KINDS |= {"bomb": 4, "straight_flush": 5, "joker_bomb": 4}


def check_printed(text):
    assert "rebuilt from the paper's method" in text
    for figure in ("25.926%", "75.926%", "66.768%", "1.3708", "1.3821"):
        assert figure in text


def check_files(folder):
    linked = set(re.findall(r"\]\((.+?)\)", (folder / "README.md").read_text("utf-8")))
    assert linked | {"README.md"} == {path.name for path in folder.iterdir()}
    for name in (
        "table-1",
        "table-2",
        "ban-formula",
        *(f"{g}-{u}" for g in GAMES for u in ("deals", "games")),
    ):
        assert linked >= {f"{name}.{suffix}" for suffix in ("csv", "md", "png", "svg")}


def check_formulas(table):
    assert table("table-1")["colour", "cards", "share"].rows() == [(c, n, n / 108) for c, n in CARDS.items()]
    assert dict(table("table-2")["kind", "k"].rows()) == KINDS
    for colour, cards in CARDS.items():
        expected = [((108 - cards) / 108) ** k for k in KINDS.values()]
        assert table("table-2")[colour].to_list() == pytest.approx(expected)
        if colour != "black":
            expected = [1 - ((108 - cards) / 108) ** (4 * n) for n in range(1, 7)]
            assert table("ban-formula")[colour].to_list()[:6] == pytest.approx(expected)


def check_draws(table):
    lines = table("table-2-in-full").drop_nulls("k")
    assert len(lines) == len(KINDS) * len(CARDS)
    for line in lines.to_dicts():
        others, k = 108 - CARDS[line["colour"]], KINDS[line["kind"]]
        exact = prod((others - i) / (108 - i) for i in range(k))
        assert (line["formula"], line["hypergeometric"]) == pytest.approx(((others / 108) ** k, exact))
        assert abs(line["draw"] - exact) < line["draw_high"] - line["draw_low"]
        assert line["hand"] >= line["hand_given_kind"] or line["hand_given_kind"] == 1


def check_play(table, parts):
    """Each column of measured figures is the run that its heading names."""
    for turns in (4, 16):
        (run,) = (p for p in parts if p.get("unit") == "games" and p["options"].get("ban_turns") == turns)
        again = simulate(load("uno-guandan", ban_turns=turns), run["count"], players=run["players"], jobs=1)
        found = {
            (metric, key): value for metric, key, value in again.table["metric", "key", "estimate"].rows()
        }
        measured = table("ban-formula").filter(source=f"Measured, ban_turns = {turns}")
        assert measured["red"].item() == found["ban_restricted_any_turn", "red"]
        line = table("bans-in-full").filter(table="pair", colour="blue")
        assert line[f"restricted_{turns}"].item() == found["ban_restricted", "pair/blue"]
        assert line[f"voluntary_{turns}"].item() == found["ban_declined", "pair/blue"]
        if turns == 4:
            line = table("table-2-in-full").filter(kind="single", colour="yellow")
            assert line["restricted"].item() == found["demand_restricted", "single/yellow"]
            assert line["voluntary"].item() == found["demand_declined", "single/yellow"]


def test_reproduce_quick(tmp_path):
    """One test, since xdist would run a shared fixture once in each worker."""
    command = [sys.executable, "-c", "from experiments.cli import main; main()", "reproduce", "--quick"]
    env, folder = os.environ | {"PYTHONPATH": str(ROOT)}, tmp_path / "results"
    printed = subprocess.check_output(command, cwd=tmp_path, env=env, encoding="utf-8")

    def table(name):
        return pl.read_csv(folder / f"{name}.csv", infer_schema_length=None)

    check_printed(printed)
    check_files(folder)
    check_formulas(table)
    check_draws(table)
    check_play(table, json.loads((folder / "result.json").read_text("utf-8"))["run"]["parts"])


@pytest.mark.parametrize("size", ["standard", "full"])
def test_samples_are_as_large_as_promised(size):
    assert SIZES[size].deals >= 10_000_000
    assert SIZES[size].games >= 1_000_000

"""Conditions and lists add up when their flag is repeated, and any other repeated flag is refused."""

import json
import shlex

import polars as pl
import pytest

from cardlab.cli.app import program
from experiments import odds

COMMANDS = program.commands
LISTS = {"set", "metric", "event", "given", "by", "players", "lineup", "vary", "minimize", "maximize"}
LISTS |= {"require", "others", "played", "banned"}


def answer(cardlab, line):
    code, out, err = cardlab("", *shlex.split(line), "--format", "json", "--jobs", "1")
    assert code == 0, err
    return json.loads(out)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_that_takes_no_list_is_refused_when_given_twice(cardlab, name):
    parameters = COMMANDS[name].params
    singles = [p for p in parameters if p.opts[0].startswith("--") and p.opts[0][2:] not in LISTS]
    assert singles
    for flag in singles:
        others = (p for p in parameters if p.required and p is not flag)
        required = [word for p in others for word in ([*p.opts, "x"] if p.opts[0][0] == "-" else ["x"])]
        once = [flag.opts[0]] if flag.is_flag else [flag.opts[0], "json" if "--format" in flag.opts else "1"]
        refusal = f"cardlab: {flag.opts[0]} is given 2 times. Give it only once.\n"
        assert cardlab(name, *required, *once, *once) == (2, "", refusal)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "repeated", "joined"),
    [
        (
            "odds gandengyan --deals 500 --event 'twos > 0'",
            "--given 'wilds = 0 OR wilds = 2' --given 'seat = 1'",
            "--given '(wilds = 0 OR wilds = 2) AND (seat = 1)'",
        ),
        ("odds gandengyan --deals 500", "--by wilds --by twos --by Wilds", "--by wilds,twos"),
        ("simulate gandengyan --games 20", "--players greedy --players random", "--players greedy,random"),
        (
            "compare gandengyan --games 20 --metric turns",
            "--players random --players greedy",
            "--players random,greedy",
        ),
        (
            "sweep gandengyan --vary seats=2,3 --games 20 --metric turns",
            "--players random --players greedy",
            "--players random,greedy",
        ),
        (
            "hand '3 4' --variant gandengyan --games 5 --players greedy",
            "--played KK --played S2",
            "--played 'KK S2'",
        ),
        (
            "hand 'S3 H4' --variant uno-guandan --games 5 --players greedy",
            "--banned red --banned blue:2",
            "--banned 'red blue:2'",
        ),
    ],
)
def test_a_repeated_list_or_condition_adds_up(cardlab, line, repeated, joined):
    assert answer(cardlab, f"{line} {repeated}") == answer(cardlab, f"{line} {joined}")


def test_a_replay_takes_its_players_one_by_one(cardlab):
    out = cardlab("replay gandengyan --game 0 --players greedy --players random --format json").out
    assert json.loads(out.splitlines()[0])["players"] == "greedy,random"


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("odds guandan --set level=7 --set Level=8", "twice"),
        ("compare guandan uno-guandan --set level=7 --set level=8", "twice"),
        ("hand S3 --variant uno-guandan --banned red:1 --banned red:2", "twice"),
        ("hand S3 --players greedy --players random", "one built-in or trained player"),
        ("simulate guandan --players greedy,random --players greedy", "each player once"),
        ("odds guandan --event wilds=0 --given wilds=0)OR(wilds=1 --given seat=0", "brackets"),
    ],
)
def test_repeats_that_cannot_add_up_are_refused(cardlab, line, named):
    code, out, err = cardlab(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert named in err


def test_a_breakdown_by_two_columns_agrees_with_the_saved_deals(tmp_path):
    asked = {
        "event": "seat0_twos > 0",
        "given": ["seat = 0", "seat2_wilds = 0"],
        "by": ["wilds", "seat1_twos"],
    }
    result = odds("gandengyan", 2000, **asked, save_games=tmp_path / "deals.parquet", jobs=1)
    deals = pl.read_parquet(tmp_path / "deals.parquet").filter(seat2_wilds=0)
    groups = deals.group_by("seat0_wilds", "seat1_twos").agg(pl.len(), (pl.col("seat0_twos") > 0).mean())
    assert len(groups) > 4

    def figures(metric):
        return {row.key: row.estimate for row in result.rows_of(metric, "simulated") if row.key}

    assert figures("event") == pytest.approx({f"{a}, {b}": share for a, b, _, share in groups.rows()})
    assert figures("by") == pytest.approx({f"{a}, {b}": n / len(deals) for a, b, n, _ in groups.rows()})
    assert (
        result.plot("by").axes[0].get_xlabel()
        == "Wilds in an opening hand; Natural 2s in an opening hand (seat 1)"
    )

"""Variants with other seats, sides and kinds are compared only in what means the same in both."""

import re

import pytest

from experiments import compare, sweep
from experiments.comparison.vary import values_to_try
from experiments.reports.comparison.result import ComparisonResult
from sim import migrations
from variants import load
from variants.registry import preset_options

ASKED = {"players": "greedy", "jobs": 1, "games": 20}


@pytest.mark.slow
def test_six_seats_are_set_against_four_in_length_but_not_in_sweeps():
    result = sweep("guandan", "seats=4,6", metrics="turns,one_sided_rate,leader_advantage", **ASKED)
    compared = {row.metric for row in result.rows if "against" in row.more}
    assert compared == {"turns_difference", "leader_advantage_difference"}
    assert {row.unit for row in result.rows} == {"games"}  # though level_steps, a rule of matches, differs
    assert [variant["paired"] for variant in result.run["variants"]] == [True, False]


@pytest.mark.slow
def test_a_landlord_has_duels_in_single_games_and_no_spread_or_snowball():
    metrics = "turns,skill_edge,seat_spread,snowball"
    result = ComparisonResult.of(compare("doudizhu", "paodekuai", metrics=metrics, **ASKED))
    units = {row.metric: row.unit for row in result.rows if row.variant == "doudizhu"}
    assert units == {"turns": "matches", "skill_edge": "deals"}
    assert {line.metric for line in result.lines if result.applies(line, "doudizhu")} == set(units)
    assert [line.metric for line in result.compared] == ["turns"]


def test_only_a_variants_own_kinds_are_counted():
    variant = load("guandan kinds.triple.singles=1 without_kinds=tube")
    counted = [name for name in variant.schema().columns if name.startswith("plays_by_kind_")]
    assert sorted(counted) == sorted(f"plays_by_kind_{name}" for name in load("guandan").kind_names)


def test_a_stored_result_no_longer_calls_other_hands_the_same_deals():
    changes = [{}, {"hand_size": 6}, {"bombs": True}]
    variants = [
        {"base": "gandengyan", "options": each, "paired": True, "incomparable": []} for each in changes
    ]
    run = migrations.result({"run": {"command": "compare", "variants": variants}}, preset_options())["run"]
    assert [variant["paired"] for variant in run["variants"]] == [True, False, True]


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("kinds.straight.ranks=5,12", ["5", "12"]),
        ("kinds.straight.ranks=5;5,12", ["5", "5,12"]),
        ("leave_out=none;S2,H2", ["none", "S2,H2"]),
    ],
)
def test_a_range_or_a_list_can_be_one_value(typed, values):
    assert list(values_to_try(load("gandengyan"), typed).values()) == [values]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("sweep guandan --vary ace_attempts", "0 至 1,000,000"),
        ("sweep guandan --vary ace_attempts=3", "0 至 1,000,000"),
        ("design uno-guandan --vary cards.palette.timing=before_turn,as_turn --minimize turns", "2 种组合"),
    ],
)
def test_a_refusal_of_values_is_wholly_in_chinese(cardlab, line, said):
    code, _, err = cardlab(f"{line} --lang zh")
    assert (code, said in err) == (2, True)
    assert not re.search("[a-z]+ [a-z]+ ", err), err

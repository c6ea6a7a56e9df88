"""The schemas of the games."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments import odds
from experiments.simulation.events import columns_of
from sim.players.spec import read_players
from tests.support import GAMES
from variants import load

CARD = {"timing": "before_turn", "skip": True, "colours": ["red", "black"]}
BEGINNINGS = ["team_", "partner_", "rivals_", "table_", "seat0_", "red_", "uses_", "faces_", "cards_used_"]


def every_column(variant):
    return columns_of(variant, variant.play_simulation(read_players("greedy,random"), True), per_turn=True)


@pytest.mark.parametrize("game", GAMES)
def test_no_prefix_makes_the_name_of_a_built_in_column(game):
    assert [name for name in every_column(load(game)).named if "__" in name] == []


@settings(max_examples=15)
@given(st.sets(st.sampled_from(BEGINNINGS), min_size=1, max_size=3), st.sampled_from(["hop", "hop_cards"]))
def test_a_row_takes_no_column_away_whatever_its_name(beginnings, base):
    awkward = [base, *(f"{beginning}hop" for beginning in sorted(beginnings))]
    plain = [f"row{letter}" for letter in "abcd"[: len(awkward)]]
    ours, usual = (
        every_column(load("uno-guandan", cards=dict.fromkeys(rows, CARD))) for rows in (awkward, plain)
    )
    assert len(ours.named) == len(usual.named)
    assert ours.named[f"uses_{base}"].per == "turn"
    assert ours.named[f"cards_used_{base}"].per == "round"
    for row in awkward:
        name = f"{row}_cards"
        if base == "hop_cards" and row.startswith(("uses", "faces", "cards_used")):
            name = name.replace("_", "__", 1)
        assert ours.named[name].meaning == f"Cards of this row: {row}"


def test_each_row_is_counted_by_its_own_column():
    copies = {"skip": 1, "team_ban": 2, "partner_skip": 3, "red_skip": 4}
    rows = {row: {"timing": "with_play", "skip": True, "copies": n} for row, n in copies.items()}
    rows["skip"]["colours"] = ["red", "blue"]
    events = [
        "table_skip_cards = 2 AND table_red__skip_cards = 1",
        "table_team_ban_cards = 2 AND table_partner_skip_cards = 3 AND table_red_skip_cards = 4",
        "team__ban_cards = ban_cards + partner_ban_cards",
        "partner__skip_cards = team_skip_cards - skip_cards",
    ]
    result = odds(load("uno-guandan", cards=rows), 200, event=events, jobs=1)
    assert result.table["estimate"].to_list() == [1, 1] * len(events)


@pytest.mark.parametrize("game", GAMES)
def test_a_metric_is_read_through_the_columns_of_the_same_numbers(game):
    schema = load(game).schema()
    assert [column.name for column in schema.ratio_of("turns")] == ["turns", "one"]
    assert [column.name for column in schema.ratio_of("repeat_win_rate")] == ["repeated", "rematch"]

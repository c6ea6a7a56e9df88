"""Dealing against counting, which share no method."""

from collections import Counter
from math import comb

import pytest

from experiments import odds
from tests.referees.uno_guandan.plays import legal_plays
from tests.support import rows_of, sized, transcript
from variants import load

BY_COLOUR = ("no_play_with_colour", "no_play_with_colour_given_kind")
ROWS = {
    "straight": {"ranks": [7, 12]},
    "full_house": {"pairs": 2},
    "four_with_two": {"each": 4, "singles": 2},
    "pair_with_one": {"each": 2, "singles": 1},
    "one_with_pairs": {"each": 1, "pairs": 2},
    "two_in_a_row": {"each": 1, "ranks": 2},
    "fours": {"each": 4, "ranks": [2, 3]},
}
PLAIN_ROWS = {"triple_with_two": {"singles": 0}, "plane_with_twos": {"singles": 0}}


def is_near(row, value):
    """Within 2.5 times the 95% interval: about five standard errors, since many figures are compared."""
    estimate = row["estimate"]
    return 2.5 * (row["low"] - estimate) <= value - estimate <= 2.5 * (row["high"] - estimate)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("guandan", {"level": "random"}),
        ("guandan", {"level": "A"}),
        ("guandan", {"wilds": False}),
        ("uno-guandan", {"level": "7", "green_bans": 3}),
        ("uno-guandan", {"bans_per_colour": 4, "reverses_per_colour": 4, "palettes": 4}),
        ("guandan-six", {"level": "random"}),
        ("guandan", {"decks": 3, "three_jokers_beat": "none", "hand_size": 30}),
        pytest.param("guandan", {"decks": 3}, marks=pytest.mark.thorough),
        ("guandan", {"seats": 6, "kinds": ROWS}),
        ("guandan-six", {"hand_size": 7, "level": "A", "kinds": ROWS}),
        ("uno-guandan-plus", {"seats": 6, "decks": 3, "kinds": ROWS, "without_kinds": "pair"}),
        ("uno-guandan", {"hand_size": 5, "kinds": ROWS}),
        ("gandengyan", {}),
        ("gandengyan", {"seats": 6, "hand_size": 8, "dealer_extra": 1, "ace_two_three": True}),
        ("gandengyan", {"seats": 2, "hand_size": 3, "pair_of_twos": True, "bombs": True}),
        ("gandengyan-classic", {}),
        ("gandengyan-classic", {"wilds": "jokers_and_turned_rank", "hand_size": 7, "ace_two_three": True}),
        ("gandengyan-classic", {"decks": 2, "hand_size": 8}),
        ("gandengyan", {"wild_as_two": True, "ace_two_three": True, "bombs": True}),
        ("paodekuai", {"without_kinds": "triple_with_two,plane_with_twos"}),
        ("paodekuai", {"wilds": "jokers_and_turned_rank", "hand_size": 11, "kinds": PLAIN_ROWS}),
        ("gandengyan-classic", {"wilds": "none", "decks": 2, "hand_size": 20, "leave_out": "JOKER_B,S7"}),
    ],
    ids=str,
)
def test_every_metric_agrees_with_counting(game, options):
    variant = load(game, **options)
    simulations = [simulation for simulation in variant.odds.simulations if not simulation.optional]
    metrics = [m.name for simulation in simulations for m in simulation.metrics if m.name not in BY_COLOUR]
    rows = odds(variant, 100_000, metrics=metrics, seed=3, jobs=1).table.to_dicts()
    exact = {(row["metric"], row["key"]): row["estimate"] for row in rows if row["method"] == "exact"}
    assert {metric for metric, _ in exact} == set(metrics)
    for row in rows:
        # At some tables, the bombs of all the hands together have only an exact mean.
        if row["method"] == "simulated" and (
            row["metric"] != "table_bombs" or (row["metric"], row["key"]) in exact
        ):
            assert is_near(row, exact[row["metric"], row["key"]]), row


def test_hands_lacking_a_colour_match_closed_forms():
    table = odds("uno-guandan", 60_000, metrics=BY_COLOUR, jobs=1).table
    rows = {(row["metric"], row["key"]): row for row in table.to_dicts()}
    four_jokers = comb(116, 26) / comb(120, 30)
    for colour, cards in {"red": 28, "yellow": 26, "blue": 26, "black": 28}.items():
        assert is_near(rows[BY_COLOUR[0], f"single/{colour}"], comb(120 - cards, 30) / comb(120, 30))
        jokers_show_it = colour in ("red", "black")
        assert is_near(rows[BY_COLOUR[0], f"joker_bomb/{colour}"], 1 - four_jokers * jokers_show_it)
        assert rows[BY_COLOUR[1], f"joker_bomb/{colour}"]["estimate"] == (not jokers_show_it)


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [{}, {"level": "random", "joker_colours": "none"}, {"seats": 6, "hand_size": 12, "kinds": ROWS}],
    ids=str,
)
def test_hands_lacking_a_colour_match_the_referee_on_the_deals_of_games(changes):
    variant, deals, seen = load("uno-guandan", **changes), sized(8, 15), Counter()
    options, rows = variant.options.model_dump(), rows_of(variant.odds.simulations[-1], range(deals))
    for number in range(deals):
        deal = transcript(variant, "greedy", number)[1]
        for hand, row in zip(deal["hands"], rows[variant.options.seats * number :], strict=False):
            position = {"hand": [card for card in hand if card != "PALETTE"], "level": deal["level"]}
            position |= {"to_beat": None, "banned": [], "demand": None}
            held = {play[0] for play in legal_plays(position, options)}
            for i, colour in enumerate(("black", "red", "yellow", "blue")):
                shown = {play[0] for play in legal_plays(position | {"demand": colour}, options)}
                for kind, counts in zip(variant.kind_names, row.kinds, strict=False):
                    expected = kind in held, kind not in shown, kind in held - shown
                    assert (counts.held, counts.lacks[i], counts.held_but_lacks[i]) == expected
                    seen[expected] += 1
    assert len(seen) == 3

"""Dealing against counting, which share no method."""

from collections import Counter
from math import comb

import pytest

from experiments import odds
from tests.referees.uno_guandan.plays import legal_plays
from tests.support import rows_of, transcript
from variants import load

BY_COLOUR = ("no_play_with_colour", "no_play_with_colour_given_kind")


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
        ("gandengyan", {}),
        ("gandengyan", {"seats": 6, "hand_size": 8, "dealer_extra": 1, "ace_two_three": True}),
        ("gandengyan", {"seats": 2, "hand_size": 3, "pair_of_twos": True, "bombs": True}),
        ("gandengyan-classic", {}),
        ("gandengyan-classic", {"wilds": "jokers_and_turned_rank", "hand_size": 7, "ace_two_three": True}),
        ("gandengyan-classic", {"decks": 2, "hand_size": 8}),
        ("gandengyan", {"decks": 2, "wild_as_two": True, "ace_two_three": True, "bombs": True}),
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
        if row["method"] == "simulated":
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
@pytest.mark.parametrize("changes", [{}, {"level": "random", "joker_colours": "none"}], ids=str)
def test_hands_lacking_a_colour_match_the_referee_on_the_deals_of_games(changes):
    variant, deals, seen = load("uno-guandan", **changes), 15, Counter()
    options, rows = variant.options.model_dump(), rows_of(variant.odds.simulations[-1], range(deals))
    for number in range(deals):
        deal = transcript(variant, "greedy", number)[1]
        for hand, row in zip(deal["hands"], rows[4 * number :], strict=False):
            position = {"hand": [card for card in hand if card != "PALETTE"], "level": deal["level"]}
            position |= {"to_beat": None, "banned": [], "demand": None}
            held = {play[0] for play in legal_plays(position, options)}
            for i, colour in enumerate(("black", "red", "yellow", "blue")):
                shown = {play[0] for play in legal_plays(position | {"demand": colour}, options)}
                for kind, counts in zip(variant.kind_names, row.kinds, strict=True):
                    expected = kind in held, kind not in shown, kind in held - shown
                    assert (counts.held, counts.lacks[i], counts.held_but_lacks[i]) == expected
                    seen[expected] += 1
    assert len(seen) == 3

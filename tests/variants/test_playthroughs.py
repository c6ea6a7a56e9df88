"""Whole games: what must hold of them, and digests that catch any change of behaviour."""

import json
from collections import Counter
from hashlib import sha256

import numpy as np
import pytest

from experiments import simulate
from tests.referees.cards import DECK
from tests.support import GAMES, match_options, played_rows, random_options, sittings, transcript
from variants import load

NO_FUNCTION_CARDS = {"bans_per_colour": 0, "green_bans": 0, "reverses_per_colour": 0, "palettes": 0}
# Match 0 of seed 1. Whoever changes one on purpose must also raise the game's rules or players version.
DIGESTS = {
    ("guandan", "random"): "09a08de033f5329b",
    ("guandan", "greedy"): "606fea7a9a220a13",
    ("guandan", "planner"): "93efcfafc5b944b7",
    ("guandan", "search:2"): "a6509ed89d539f8e",
    ("guandan-club", "random"): "6b7e8c0ac145556f",
    ("guandan-club", "greedy"): "22fad59748619384",
    ("guandan-club", "planner"): "cefe0adcf7712b44",
    ("guandan-club", "search:2"): "67e0627aed615702",
    ("uno-guandan", "random"): "ddc03c9f8f2440e7",
    ("uno-guandan", "greedy"): "2ff4e9ce16e622cf",
    ("uno-guandan", "planner"): "45c14ee66f561e5a",
    ("uno-guandan", "search:2"): "61f65f2e11707307",
    ("gandengyan", "random"): "42d778579a2c6b32",
    ("gandengyan", "greedy"): "c85afa5de0814f32",
    ("gandengyan", "planner"): "0ef84c8801558f8a",
    ("gandengyan", "search:2"): "24e414d304f0245d",
    ("gandengyan-classic", "random"): "e8f50b82a92a25e5",
    ("gandengyan-classic", "greedy"): "437db61fd8b3454b",
    ("gandengyan-classic", "planner"): "d705dde48413bdd2",
    ("gandengyan-classic", "search:2"): "6109d479b8ad7a47",
}


@pytest.mark.parametrize(("preset", "player"), DIGESTS)
def test_stored_playthrough(preset, player):
    events = transcript(load(preset), player, 0, matches=True)
    assert sha256(json.dumps(events, sort_keys=True).encode()).hexdigest()[:16] == DIGESTS[preset, player]


@pytest.mark.parametrize("players", ["random", "greedy", "planner,random", "search:2,planner"])
@pytest.mark.parametrize("matches", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_uno_guandan_without_function_cards_is_guandan(players, matches, seed):
    choose = match_options if matches else random_options
    options = choose("guandan", seed) if seed else {}
    uno_options = (choose("uno-guandan", seed) if seed else {}) | options | NO_FUNCTION_CARDS
    plain, uno = load("guandan", **options), load("uno-guandan", **uno_options)
    games = (50 if matches else 500) // (25 if "search" in players else 1)
    ours, theirs = (played_rows(variant, players, games, seed, matches) for variant in (uno, plain))
    assert all(np.array_equal(ours[name], theirs[name]) for name in theirs.dtype.names)
    number = 0 if matches else 9
    assert transcript(uno, players, number, seed, matches) == transcript(
        plain, players, number, seed, matches
    )


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(4))
def test_cards_are_conserved(game, seed):
    """Every card is dealt once, and leaves only the hand that holds it."""
    variant = load(game, **match_options(game, seed))
    for event in transcript(variant, "random", 0, seed, matches=True):
        if event["event"] == "deal":
            hands, stock = [Counter(hand) for hand in event["hands"]], Counter(event.get("stock", ()))
            dealt = sum(hands, stock)
            assert [dealt[card] for card in DECK] == [1 if game == "gandengyan" else 2] * len(DECK)
        elif event["event"] == "draw":
            stock.subtract(event["cards"])
            hands[event["seat"]].update(event["cards"])
        elif "seat" in event:
            leaving = [*event.get("cards", ()), *(event[key] for key in ("card", "reverse") if key in event)]
            hands[event["seat"]].subtract(leaving + ["PALETTE"] * ("palette" in event))
            if "to" in event:
                hands[event["to"]].update(leaving)
        elif event["event"] == "result":
            for seat in event.get("order", [event["winner"]]):
                assert seat is None or not any(hands[seat][card] for card in DECK)
        if "seat" in event:
            assert not any(-pile for pile in (*hands, stock))


@pytest.mark.parametrize("game", GAMES)
def test_deals_differ_by_game_round_and_seed_but_not_by_player(game):
    def deals(players, number, seed, matches=False):
        events = transcript(load(game), players, number, seed, matches)
        return [str(event["hands"]) for event in events if event["event"] == "deal"]

    found = [deal for number in range(6) for seed in range(4) for deal in deals("greedy", number, seed)]
    found += deals("greedy", 6, 0, matches=True)
    assert len(set(found)) == len(found) > 26
    assert set(deals("random", 0, 0) + deals("greedy,random", 0, 0)) == {found[0]}


def test_results_by_seat_and_by_player_stay_separate():
    variant, games, by_side, by_player = load("guandan"), 20, Counter(), Counter()
    for number in range(games):
        events = transcript(variant, "greedy,random", number)
        seatings = [event["players"] for event in events if event["event"] == "seating"]
        assert seatings == [["greedy", "random"] * 2, ["random", "greedy"] * 2]
        for players, session in zip(seatings, sittings(events), strict=True):
            by_side[("0+2", "1+3")[session[-1]["winner"]]] += 1
            by_player[players[session[-1]["winner"]]] += 1
    metrics = ["side_win_rate", "player_win_rate"]
    table = simulate(variant, games, players="greedy,random", metrics=metrics, jobs=1).table
    assert {key: round(2 * games * rate) for key, rate in table["key", "estimate"].rows() if rate} == (
        by_side + by_player
    )
    assert set(table["n"]) == {games}

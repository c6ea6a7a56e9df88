"""Whole games: what must hold of them, and digests that catch any change of behaviour."""

from collections import Counter

import numpy as np
import pytest

from experiments import simulate
from tests.referees.cards import DECK
from tests.support import GAMES, by_seating, match_options, played_rows, random_options, transcript
from tests.variants import playthroughs
from variants import load

NO_FUNCTION_CARDS = {"bans_per_colour": 0, "green_bans": 0, "reverses_per_colour": 0, "palettes": 0}


@pytest.mark.parametrize(("preset", "player"), playthroughs.CASES)
def test_stored_playthrough(preset, player):
    """If this fails by design, raise the game's version: `playthroughs.py` says how."""
    variant = load(preset)
    path = playthroughs.path_of(variant, player)
    assert path.exists(), "This version has no playthroughs. Run `python -m tests.variants.playthroughs`."
    assert playthroughs.playthrough(variant, player) == path.read_text("utf-8")


def test_a_playthrough_is_stored_anew_only_under_a_new_version(monkeypatch, tmp_path):
    variant = load("gandengyan")
    monkeypatch.setattr(playthroughs, "ROOT", tmp_path)
    monkeypatch.setattr(playthroughs, "FOLDER", tmp_path)
    monkeypatch.setattr(playthroughs, "CASES", [("gandengyan", "greedy")])
    old = playthroughs.path_of(variant, "greedy")
    old.parent.mkdir(parents=True)
    old.write_text("other games")
    playthroughs.store_missing()
    monkeypatch.setattr(type(variant), "players_version", variant.players_version + 1)
    playthroughs.store_missing()
    assert old.read_text() == "other games"
    assert playthroughs.path_of(variant, "greedy").read_text().startswith("seating")


@pytest.mark.slow
@pytest.mark.parametrize("players", ["random", "greedy", "planner,random"])
@pytest.mark.parametrize("matches", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_uno_guandan_without_function_cards_is_guandan(players, matches, seed):
    choose = match_options if matches else random_options
    options = choose("guandan", seed) if seed else {}
    uno_options = (choose("uno-guandan", seed) if seed else {}) | options | NO_FUNCTION_CARDS
    plain, uno = load("guandan", **options), load("uno-guandan", **uno_options)
    games = 50 if matches else 500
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
    left_out = getattr(variant.options, "leave_out", ())
    for event in transcript(variant, "random", 0, seed, matches=True):
        if event["event"] == "deal":
            hands, stock = [Counter(hand) for hand in event["hands"]], Counter(event.get("stock", ()))
            dealt = sum(hands, stock)
            deck = Counter({card: variant.options.decks for card in DECK if card not in left_out})
            assert all(dealt[card] <= deck[card] for card in DECK)
            if game == "gandengyan" or variant.options.hand_size == "all":
                assert dealt >= deck
            else:
                assert [hand.total() for hand in hands] == [variant.options.hand_size] * len(hands)
        elif event["event"] == "draw":
            stock.subtract(event["cards"])
            hands[event["seat"]].update(event["cards"])
        elif "seat" in event and event["event"] != "show":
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
        for players, session in zip(seatings, by_seating(events), strict=True):
            by_side[("0+2", "1+3")[session[-1]["winner"]]] += 1
            by_player[players[session[-1]["winner"]]] += 1
    metrics = ["side_win_rate", "player_win_rate"]
    table = simulate(variant, games, players="greedy,random", metrics=metrics, jobs=1).table
    assert {key: round(2 * games * rate) for key, rate in table["key", "estimate"].rows() if rate} == (
        by_side + by_player
    )
    assert set(table["n"]) == {games}

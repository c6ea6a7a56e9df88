"""The studies of turns, against plain counts and against games played a step at a time."""

from collections import Counter
from functools import cache
from itertools import groupby

import polars as pl
import pytest

import cardlab
from experiments.paper.choices import BothWays
from experiments.paper.examples import TACTICS, Examples
from experiments.paper.restrictions import BanRisks, ReverseRisks
from experiments.simulation.turn_table import turn_columns, turn_table
from sim.execution.runner import Backend
from tests.support import sized, transcript

pytestmark = pytest.mark.slow

UNO = cardlab.load("uno-guandan")
COLOURS = ("red", "yellow", "blue")
SEED = 3


@cache
def study(kind, variant, games):
    return kind(variant, "planner", games).run(SEED, Backend())


def turns_of(variant, names, games):
    return turn_table(turn_columns(variant, "planner"), names.split(), SEED, range(games))


@pytest.mark.parametrize(
    ("metric", "key", "event", "given"),
    [
        ("in_play_unable", None, "NOT can_play", "demand = 'yellow' AND to_beat = 'single'"),
        (
            "in_play_restricted",
            "6-10",
            "NOT can_play",
            "demand = 'yellow' AND to_beat = 'single' AND could_play_without_demand "
            "AND hand_size BETWEEN 6 AND 10",
        ),
        ("locked", None, "ban_yellow", "demand = 'yellow' AND to_beat = 'single'"),
        ("reverse_unable", "pair/blue", "NOT can_play", "demand = 'blue' AND to_beat = 'pair'"),
        (
            "unlocked_unable",
            None,
            "NOT can_play",
            "demand = 'yellow' AND to_beat = 'single' AND NOT ban_yellow",
        ),
    ],
)
def test_a_share_and_its_interval_are_what_a_user_would_get(metric, key, event, given):
    games = 800  # more than one chunk
    row = study(ReverseRisks, UNO, games).find(metric, key)
    asked = cardlab.simulate(
        UNO, games, players="planner", per="turn", event=event, given=given, seed=SEED, jobs=1
    )
    expected = asked.table.filter(metric="event")["estimate", "low", "high", "trials"].row(0)
    assert (row.estimate, row.low, row.high, row.trials) == pytest.approx(expected)


@pytest.mark.parametrize("colour", COLOURS)
def test_the_turns_that_a_ban_stops_are_those_that_the_metric_counts(colour):
    variant = UNO.with_options(ban_turns=16)
    rates = cardlab.simulate(
        variant, 300, players="planner", metrics="ban_restricted", seed=SEED, jobs=1
    ).table
    rates = rates.filter(pl.col("key").is_in([f"lead/{colour}", f"any_play/{colour}"]))
    stopped = turns_of(variant, f"stopped_by_{colour}", 300)[f"stopped_by_{colour}"].sum()
    assert stopped == round((rates["estimate"] * rates["trials"]).sum()) > 0


@pytest.mark.parametrize("ban_turns", [4, 16])
def test_one_players_risk_under_a_ban(ban_turns):
    variant, games = UNO.with_options(ban_turns=ban_turns), 200
    turns = turns_of(variant, "seat can_play ban_blue stopped_by_blue", games).to_dicts()
    cases, hits = 0, Counter()
    for (_, is_banned), run in groupby(turns, lambda turn: (turn["game"], turn["ban_blue"])):
        ban = list(run)[:ban_turns] if is_banned else []
        cases += len({turn["seat"] for turn in ban})
        hits["unable"] += len({turn["seat"] for turn in ban if not turn["can_play"]})
        hits["restricted"] += len({turn["seat"] for turn in ban if turn["stopped_by_blue"]})
    result = study(BanRisks, variant, games)
    assert hits["unable"] > hits["restricted"] > 0
    for share, count in hits.items():
        row = result.find(f"player_{share}", f"{ban_turns // 4}/blue")
        assert (row.trials, row.estimate) == (cases, pytest.approx(count / cases))


def decisions(number):
    """Yield a game of the run at each decision, with the move that the planner is about to make."""
    game = UNO.new_game(seed=SEED, game=number)
    while not game.is_over:
        yield game, (move := game.suggest("planner"))
        game.apply(move)


def wins(game, seat, first=None, restricted=None):
    """Play a copy on, and say whether this seat's side wins. That side may play as another player."""
    game = game.copy()
    if first:
        game.apply(first)
    while not game.is_over:
        game.apply(game.suggest(restricted if restricted and game.seat % 2 == seat % 2 else "planner"))
    return game.result["winner"] == seat % 2


@cache
def winner(number):
    *_, result = transcript(UNO, "planner", number, SEED)
    return result["winner"]


def base_cards(game, seat):
    return sum(not card.startswith(("BAN", "REVERSE", "PALETTE")) for card in game.view(seat).hand)


def test_choices_end_as_games_played_a_step_at_a_time():
    games, endings = sized(14, 24), {"answer": [], "yield": [], "endgame_reverse": []}
    for number in range(games):
        for game, move in decisions(number):
            view, seat = game.view(), game.seat
            is_of_interest = view.phase == "play" and (view.demand or move.reverse)
            if not is_of_interest or not all(base_cards(game, each) for each in range(4)):
                continue
            won = winner(number) == seat % 2
            if view.demand and move.cards:
                endings["answer"].append((won, wins(game, seat, "pass")))
            elif view.demand and (cheapest := game.suggest("greedy")).cards:
                endings["yield"].append((won, wins(game, seat, cheapest)))
            if move.reverse and min(view.sizes[1 - seat % 2 :: 2]) <= 5:
                endings["endgame_reverse"].append((won, wins(game, seat, restricted="planner:no-reverses")))
    result = study(BothWays, UNO, games)
    assert any(chosen != other for chosen, other in endings["answer"])
    for name, pairs in endings.items():
        chosen, other = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
        found = [result.find(f"{name}_{end}") for end in ("chosen", "other", "gain")]
        assert [row.estimate for row in found] == pytest.approx([chosen, other, chosen - other])
        assert found[0].trials == len(pairs)


def test_an_endgame_ban_is_set_against_a_side_that_bans_no_more():
    games, pairs = 20, []
    for number in range(games):
        moves, first = [], 0  # and how many had been made at the first decision since the last turn
        for game, move in decisions(number):
            if game.view().phase == "play":
                seat, has_ban = game.seat, any(earlier.kind == "ban" for earlier in moves[first:])
                if has_ban and base_cards(game, seat) <= 5 and all(base_cards(game, s) for s in range(4)):
                    before = UNO.new_game(seed=SEED, game=number)
                    for earlier in moves[:first]:
                        before.apply(earlier)
                    without = wins(before, seat + 1, restricted="planner:no-bans")
                    pairs.append((winner(number) != seat % 2, without))
                first = len(moves) + 1
            moves.append(move)
    row = study(BothWays, UNO, games).find("endgame_ban_gain")
    assert any(chosen != other for chosen, other in pairs)
    assert (row.trials, row.estimate) == (
        len(pairs),
        pytest.approx(sum(a - b for a, b in pairs) / len(pairs)),
    )


def test_each_example_is_a_position_of_the_game_that_its_command_replays():
    positions = Examples(UNO, "planner").run(SEED, Backend()).run["positions"]
    assert list(positions) == list(TACTICS)
    for tactic, found in positions.items():
        assert (
            found["repeat"] == f"cardlab replay uno-guandan --game {found['game']} --players planner --seed 3"
        )
        views = [game.view() for game, _ in decisions(found["game"]) if game.view().phase == "play"]
        view = views[found["turn"] - 1]
        assert (view.seat, sorted(view.hand)) == (found["seat"], sorted(found["hand"]))
        assert [f"BAN_{colour.upper()}" for colour in view.banned] == [ban["card"] for ban in found["bans"]]
        assert view.maker == (found["to_beat"] and found["to_beat"]["seat"])
        has_play = any(action.cards for action in view.legal_actions)
        assert has_play == (tactic == "breaking_up") == (found["moves"][0]["event"] == "play")
        assert UNO.legal_plays(view.hand, view.to_beat)
        assert (view.demand in view.banned) == (tactic == "lock")

"""Each measure of the scorecard, against a count made from transcripts with the referees."""

from collections import Counter
from itertools import pairwise
from math import sqrt

import numpy as np
import pytest

from experiments import compare, simulate
from experiments.comparison.measures import SELF_PLAY, OfMetric
from experiments.comparison.scorecard import SCORECARD
from tests.referees.cards import base_cards
from tests.support import GAMES, REFEREES, by_seating, match_options, random_options, sized, transcript
from variants import load

TURNS = ("play", "pass", "yield", "discard")


def measured(variant, player, games, metrics, seed=1):
    table = compare(variant, games=games, players=player, metrics=list(metrics), seed=seed, jobs=1).table
    return dict(table["metric", "estimate"].rows())


def has_choice(position, legal, options):
    if not base_cards(position["hand"]):
        return len(set(position["hand"])) > 1  # of function cards to discard
    may_decline = position["to_beat"] or (position.get("banned") and options["yield_when"] == "any_pass")
    return len(legal) + bool(may_decline) > 1


def trailing_halfway(events, sides):
    """The sides that hold more base cards than some other, once half the plays are made."""
    held, left = Counter(), sum(event["event"] == "play" for event in events) // 2
    for side, hand in zip(sides, events[0]["hands"], strict=True):
        held[side] += len(base_cards(hand))
    for event in events:
        if event["event"] == "play":
            if not left:
                break
            left -= 1
            held[sides[event["seat"]]] -= len(event["cards"])
        elif event["event"] == "draw":
            held[sides[event["seat"]]] += len(event["cards"])
    return {side for side, cards in held.items() if cards > min(held.values())}


def counts_of(game, options, events):
    turns = []
    (judged,) = REFEREES[game].check(events, options, False, lambda *turn: turns.append(turn))
    sides = range(options["seats"]) if game == "gandengyan" else (0, 1, 0, 1)
    moves = zip(turns, (event for event in events if event["event"] in TURNS), strict=True)
    leads = [sides[move["seat"]] for (at, _), move in moves if move["event"] == "play" and not at["to_beat"]]
    return {
        "decided": judged["winner"] is not None,
        "leader_won": judged["winner"] == leads[0] if leads else 0,
        "turns": len(turns),
        "decisions": sum(has_choice(*turn, options) for turn in turns),
        "later_tricks": len(leads[1:]),
        "lead_changes": sum(before != after for before, after in pairwise(leads)),
        "bombs": judged["bombs_played"],
        "one_sided": judged["spring"] if game == "gandengyan" else judged["finish"] == "1-2",
        "comebacks": judged["winner"] in trailing_halfway(events, sides),
        "squares": sum(points**2 for points in judged.get("scores", ())),
        ("first", events[-1].get("order", [judged["winner"]])[0]): 1,
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "changes", "player", "games"),
    [
        ("guandan", {}, "planner", sized(6, 12)),
        ("guandan", random_options("guandan", 1), "greedy", 12),
        ("uno-guandan", {}, "planner", 8),
        ("uno-guandan", {"going_out": "all_cards", "yield_when": "any_pass"}, "greedy", sized(4, 8)),
        ("uno-guandan", random_options("uno-guandan", 2) | {"ban_turns": 16}, "random", sized(3, 6)),
        ("gandengyan", {}, "planner", sized(20, 40)),
        ("gandengyan", load("gandengyan-classic", seats=3).options.model_dump(), "greedy", sized(30, 60)),
    ],
)
def test_measures_of_self_play(game, changes, player, games):
    variant, total = load(game, **changes), Counter()
    options, seats = variant.options.model_dump(mode="json"), changes.get("seats", 4)
    for number in range(games):
        total.update(counts_of(game, options, transcript(variant, player, number)[1:]))
    firsts = [total["first", seat] for seat in range(seats)]
    expected = {
        "leader_win_rate": total["leader_won"] / games,
        "leader_advantage": total["leader_won"] / total["decided"]
        - 1 / (seats if game == "gandengyan" else 2),
        "seat_spread": (max(firsts) - min(firsts)) / total["decided"],
        "turns": total["turns"] / games,
        "decision_rate": total["decisions"] / total["turns"],
        "lead_change_rate": total["lead_changes"] / total["later_tricks"],
        "one_sided_rate": total["one_sided"] / games,
        "comeback_rate": total["comebacks"] / total["decided"],
    }
    if options.get("bombs", True):
        expected["bombs_played"] = total["bombs"] / games
    if game == "gandengyan":
        expected["blocked_rate"] = 1 - total["decided"] / games
        expected["payment_spread"] = sqrt(total["squares"] / (games * seats))
    assert total["comebacks"] or options.get("draw") == "refill"
    assert measured(variant, player, games, expected) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_measures_of_matches(game):
    options = match_options(game, 4) | (
        {"match_games": 5, "sides": "each"} if game == "gandengyan" else {"match_rounds": 0}
    )
    variant, matches, again, turns, rounds = load(game, **options), 10, [], 0, 0
    for number in range(matches):
        events = transcript(variant, "greedy", number, matches=True)
        winners = [event["winner"] for event in events if event["event"] == "result"]
        again += [last == now for last, now in pairwise(winners) if None not in (last, now)]
        turns, rounds = turns + sum(event["event"] in TURNS for event in events), rounds + len(winners)
    even = 1 / variant.options.seats if game == "gandengyan" else 0.5
    expected = {
        "match_turns": turns / matches,
        "repeat_win_rate": np.mean(again),
        "snowball": np.mean(again) - even,
    }
    if game != "gandengyan":
        expected["match_length"] = rounds / matches
    assert measured(variant, "greedy", 100 * matches, expected) == pytest.approx(expected)


@pytest.mark.parametrize("preset", ["guandan", "gandengyan-classic"])
@pytest.mark.parametrize(
    ("metric", "rival", "games"), [("skill_edge", "greedy", 200), ("use_worth", "planner:no-bombs", 2000)]
)
def test_edges_on_duplicate_deals(preset, metric, rival, games):
    variant, wins = load(preset), []
    for number in range(20):
        events = transcript(variant, f"planner,{rival}", number)
        seatings = [event["players"] for event in events if event["event"] == "seating"]
        for names, (*_, result) in zip(seatings, by_seating(events), strict=True):
            if result["winner"] is not None:
                wins.append(names[result["winner"]] == "planner")
    edge = np.mean(wins) - (0.5 if preset == "guandan" else 0.25)
    assert measured(variant, "planner", games, [metric]) == pytest.approx({metric: edge})


@pytest.mark.parametrize("game", GAMES)
def test_a_measure_that_names_a_metric_agrees_with_simulate(game):
    named = [m for m in SCORECARD if isinstance(m, OfMetric) and not m.metric and m.matchup == SELF_PLAY]
    names = [measure.name for measure in named if measure.applies_to(load(game).schema())]
    assert {"leader_win_rate", "turns"} <= set(names)
    compared = compare(game, games=300, players="greedy", metrics=names, jobs=1).table
    simulated = simulate(game, 300, players="greedy", metrics=names, jobs=1).table
    means = simulated.filter(simulated["key"].is_null())
    figures = "metric", "estimate", "low", "high"
    assert sorted(compared[figures].rows()) == sorted(means[figures].rows())

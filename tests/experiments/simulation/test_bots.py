"""Players written in Python."""

import json
import random
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from experiments import compare, simulate
from sim.execution import runner
from tests.support import GAMES, REFEREES, by_seating, short_matches, transcript
from variants import GameError, InputError, Play, load

FILE = """
import random

class MyBot:
    def choose(self, view):
        print("thinking") if not view.played else None
        return random.choice(view.legal_actions)

class Faulty:
    def choose(self, view):
        return 1 / 0
"""


class First:
    def choose(self, view):
        return view.legal_actions[0]


class Answering:
    """Plays as `First` does, until it leads with the two big jokers in its hand."""

    def __init__(self, answer):
        self.answer = answer

    def choose(self, view):
        if not view.played and view.hand.count("JOKER_B") == 2:
            return self.answer(view)
        return view.legal_actions[0]


@pytest.fixture
def bot_file(cardlab):
    Path("my_bot.py").write_text(FILE)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("match", [False, True])
def test_a_bot_plays_in_a_run_as_it_does_step_by_step(name, match):
    variant = short_matches(name)
    game = variant.new_game(7, game=3, match=match)
    while not game.is_over:
        game.apply(First().choose(game.view()))
    assert transcript(variant, First, 3, 7, match)[1:] == game.history


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(("unit", "count"), [("games", 3), ("matches", 1)])
def test_duplicate_deals_against_a_scripted_player_are_legal_and_counted(name, unit, count):
    variant, players, judged, wins = short_matches(name), [First, "greedy"], [], 0
    options, sides = variant.options.model_dump(mode="json"), len(set(variant.sides()))
    for number in range(count):
        events = transcript(variant, players, number, matches=unit == "matches")
        seatings = [event["players"] for event in events if event["event"] == "seating"]
        assert [names.index("First") for names in seatings] == list(range(sides))
        assert len({str(session[0]) for session in by_seating(events)}) == 1
        for names, session in zip(seatings, by_seating(events), strict=True):
            rounds = REFEREES[name].check(session, options, unit == "matches")
            judged += rounds
            wins += sum(one["winner"] is not None and names[one["winner"]] == "First" for one in rounds)
    table = simulate(variant, **{unit: count}, players=players, jobs=1).table
    assert set(table["n"]) == {count}
    assert table.filter(metric="turns")["estimate"][0] == pytest.approx(
        sum(one["turns"] for one in judged) / len(judged)
    )
    assert table.filter(metric="player_win_rate", key="First")["estimate"].item() == pytest.approx(
        wins / len(judged)
    )


def test_a_bot_has_one_seat_and_remembers_one_match():
    made = []

    class Remembering(First):
        def __init__(self):
            self.seats, self.rounds = set(), set()
            made.append(self)

        def choose(self, view):
            self.seats.add(view.seat)
            self.rounds.add(view.round_number)
            return super().choose(view)

    simulate(load("gandengyan", match_games=3), matches=2, players=Remembering, jobs=1)
    assert sorted((*bot.seats, *sorted(bot.rounds)) for bot in made) == sorted(
        2 * [(seat, 0, 1, 2) for seat in range(4)]
    )


@pytest.mark.slow
def test_a_bot_in_a_file_gives_the_same_result_for_any_jobs(cardlab, bot_file, monkeypatch):
    monkeypatch.setattr(runner, "_WORTH_WORKERS", 0)
    line = "simulate guandan --games 30 --players my_bot.py:MyBot,planner --format json --jobs"
    one = cardlab(line, "1")
    assert cardlab(line, "2").out == one.out
    assert "thinking" in one.err
    run, rows = json.loads(one.out).values()
    assert "--players my_bot.py:MyBot,planner" in run["repeat"]
    rates = {row["key"]: row["estimate"] for row in rows if row["metric"] == "player_win_rate"}
    assert rates["MyBot"] < 0.1 < 0.9 < rates["planner"]


def test_a_run_seeds_the_global_generators_for_bots_and_then_restores_them():
    drawn = []

    class Drawing(First):
        def __init__(self):
            drawn.append((random.random(), np.random.random()))  # noqa: NPY002

    for seed in (1, 2):
        random.seed(seed)
        simulate("gandengyan", 2, players=Drawing, metrics="turns", jobs=1)
        assert random.random() == random.Random(seed).random()
    assert drawn[:8] == drawn[8:]
    assert len(np.unique(drawn)) == 16


@pytest.mark.slow
def test_a_class_travels_to_workers(monkeypatch):
    monkeypatch.setattr(runner, "_WORTH_WORKERS", 0)

    class Local:
        def choose(self, view):
            return random.choice(view.legal_actions)

    one, two = (simulate("gandengyan", matches=4, players=[Local, "greedy"], jobs=jobs) for jobs in (1, 2))
    assert one.to_json() == two.to_json()


def test_a_game_with_a_random_bot_can_be_replayed_by_number(cardlab, bot_file):
    players, turns = "my_bot.py:MyBot", []
    for number in range(3):
        out = cardlab(f"replay guandan --players {players} --format json --game {number}").out
        turns.append(sum(json.loads(line)["event"] in ("play", "pass") for line in out.splitlines()))
    mean = simulate("guandan", 3, players=players, metrics="turns", jobs=1).table["estimate"][0]
    assert mean == pytest.approx(sum(turns) / 3)


def test_a_bot_gets_a_scorecard():
    table = compare("gandengyan", "gandengyan-classic", games=20, players=First, jobs=1).table
    assert set(table["players"]) == {"First", "First,planner"}
    mean = simulate("gandengyan", 20, players=First, metrics="turns", jobs=1).table["estimate"][0]
    assert table.filter(metric="turns", variant="gandengyan")["estimate"].item() == mean


def test_two_bots_of_one_name_are_both_compared(cardlab):
    for name, place in (("a.py", 0), ("b.py", -1)):
        Path(name).write_text(
            f"class Bot:\n    def choose(self, view):\n        return view.legal_actions[{place}]"
        )
    both = compare("gandengyan", games=20, players="a.py,b.py,a.py", metrics="turns", jobs=1).table
    alone = [
        compare("gandengyan", games=20, players=name, metrics="turns", jobs=1).table
        for name in ("a.py", "b.py")
    ]
    assert both["players"].to_list() == ["Bot (1)", "Bot (2)"]
    assert both["estimate"].to_list() == [table["estimate"].item() for table in alone]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda view: {}["key"], "raised KeyError at test_bots.py, line"),
        (lambda view: sys.exit(), "raised SystemExit"),
        (lambda view: None, "returned None"),
        (lambda view: "pass", "may not pass"),
        (lambda view: "JOKER_B JOKER_B JOKER_B", "3 of JOKER_B"),
        (lambda view: Play("joker_bomb", "JOKER_B", ("JOKER_B",) * 2), "no joker_bomb"),
        (lambda view: view.variant.legal_plays("S33 H33 D33 C33")[-1], "illegal move"),
        (lambda view: view.legal_actions, "A move is one of the legal actions"),
    ],
)
def test_a_bot_that_raises_or_cheats_stops_the_run_with_the_seed_and_game(answer, reason):
    hands = (transcript(load("guandan"), "greedy", number, 12)[1]["hands"] for number in range(100))
    first = next(number for number, (hand, *_) in enumerate(hands) if hand.count("JOKER_B") == 2)
    assert first > 0
    with pytest.raises(GameError, match=f"seed 12, game {first}, Answering in seat 0 .*{re.escape(reason)}"):
        simulate("guandan", 100, players=Answering(answer), seed=12, jobs=1)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_command_reports_a_faulty_bot_in_one_line(cardlab, bot_file, monkeypatch, jobs):
    monkeypatch.setattr(runner, "_WORTH_WORKERS", 0)
    code, out, err = cardlab(
        "simulate guandan --matches 1 --players greedy,my_bot.py:Faulty --seed 5 --jobs", jobs
    )
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert re.search(
        "seed 5, match 0, Faulty in seat [13] raised ZeroDivisionError at my_bot.py, line 11", err
    )


@pytest.mark.parametrize(
    ("text", "player", "message"),
    [
        (FILE, "bot.py:MyBt", "'MyBt'.*MyBot, Faulty"),
        (FILE, "bot.py", "MyBot, Faulty"),
        ("class Idle: pass", "bot.py:Idle", "no class with a method choose"),
        ("class Broken(:", "bot.py:Broken", "SyntaxError"),
        ("\nimport no_such_module", "bot.py", "ModuleNotFoundError at bot.py, line 2"),
        ("", object, "method choose"),
    ],
)
def test_what_is_no_bot_is_refused(tmp_path, monkeypatch, text, player, message):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(text)
    with pytest.raises(InputError, match=message):
        simulate("guandan", 1, players=player, jobs=1)

"""The commands, and what they refuse."""

import io
import json
import re
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from types import SimpleNamespace

import pytest

from cardlab import benchmark
from experiments import simulate
from experiments.core import experiment as experiment
from experiments.render import document, terminal
from sim.players.spec import read_players
from tests.support import GAMES, PRESETS, REFEREES, ROOT, by_seating, sized
from variants import load


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("odds guandann", "Did you mean 'guandan'?"),
        ("odds uno", "Did you mean 'uno-guandan'?"),
        ("variants gandenyan", "Did you mean 'gandengyan'?"),
        ("odds guandan --set levl=7", "Did you mean 'level'?"),
        ("odds guandan --set ban_turns=4", "'ban_turns'"),
        ("odds guandan --set level", "OPTION=VALUE"),
        ("odds guandan --set level=15", "'15'"),
        ("odds guandan --set wilds=maybe", "true or false"),
        ("odds guandan --set level_steps=3,2", "3 to 4 numbers"),
        ("odds guandan --set level_steps=0,2,1", "at least 1"),
        ("odds guandan --metric natural_bomb", "Did you mean 'natural_bombs'?"),
        ("odds guandan --deals 0", "deals must be from 1"),
        ("odds guandan --deals 2.5", "whole number"),
        ("odds guandan --seed -1", "seed"),
        ("odds guandan --jobs 0", "jobs"),
        ("odds guandan --out file", "it is a file"),
        ("simulate uno-guandan --set ban_turns=17", "from 1 to 16"),
        ("simulate uno-guandan --set yield_when=anypass", "Did you mean 'any_pass'?"),
        ("simulate gandengyan --set seats=1 --out new", "from 2 to 6"),
        ("simulate guandan --games 0 --out new", "games must be from 1"),
        ("simulate guandan --matches 0", "matches must be from 1"),
        ("simulate guandan --games 5 --matches 5", "not both"),
        ("simulate guandan --players gready", "Did you mean 'greedy'?"),
        ("simulate guandan --players greedy,random,random", "each player once"),
        ("simulate guandan --out file/inside", "file/inside"),
        ("simulate guandan --precision 0", "precision must be from"),
        ("simulate guandan --precision fine", "'fine'"),
        ("simulate guandan --precision 0.01 --games 5", "not both"),
        ("simulate guandan --players missing.py:Bot", "'missing.py'"),
        ("compare guandan gandenyan", "Did you mean 'gandengyan'?"),
        ("compare guandan gandengyan --set ban_turns=4", "'ban_turns'"),
        ("compare guandan gandengyan --metric comeback", "Did you mean 'comeback_rate'?"),
        ("compare guandan gandengyan --search-games 5", "search among the players"),
        ("compare guandan gandengyan --precision 0.01 --metric turns", "leader_win_rate"),
        ("sweep uno-guandan --vary ban_turn=2,4", "Did you mean 'ban_turns'?"),
        ("sweep uno-guandan --vary ban_turns=2,17", "from 1 to 16"),
        ("sweep uno-guandan --vary ban_turns=4,4", "two different values"),
        ("sweep uno-guandan --vary ban_turns=2,4 --vary Ban-Turns=8,16", "twice"),
        ("sweep guandan --vary level=2,3 --vary wilds=on,off --vary tribute=on,off", "not 3"),
        ("odds guandan --write .", "it is a folder"),
        ("odds guandan --write file/inside", "inside a file"),
        ("variants --toml", "needs a variant"),
        ("replay guandan", "--game"),
        ("replay guandan --game -1", "from 0"),
        ("reproduce --quick --full", "not both"),
        ("reproduce --jobs none", "jobs"),
        ("reproduce --out file/inside", "file/inside"),
    ],
)
def test_bad_input_is_refused_in_one_line_before_any_work(cardlab, monkeypatch, line, named):
    monkeypatch.setattr(experiment, "run_tasks", lambda *_: pytest.fail("work began"))
    Path("file").touch()
    code, out, err = cardlab(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert named in err
    assert list(Path().iterdir()) == [Path("file")]


@pytest.mark.parametrize(
    ("line", "named"), [("simulat", "simulate"), ("simulate guandan --gmes 5", "--games")]
)
def test_a_mistyped_command_or_flag_gets_the_nearest(cardlab, line, named):
    code, out, err = cardlab(line)
    assert (code, out) == (2, "")
    assert named in err


@pytest.mark.parametrize(
    "changes",
    [
        ["level=J", "level_steps=4,2,1", "wilds=false"],
        ["Level = j", "level-steps=[4, 2, 1]", "WILDS=No"],
        ["level＝Ｊ", "level_steps=4，2，1", "wilds='false'"],
        ["level=J,level_steps=4,2,1,wilds=false"],
        ["level=J level_steps=4 2 1 wilds=off"],
    ],
)
def test_options_as_people_type_them(cardlab, changes):
    out = cardlab("variants Guandan --format json", *(f"--set={change}" for change in changes)).out
    values = {line["option"]: line["value"] for line in json.loads(out)["options"]}
    assert (values["level"], values["level_steps"], values["wilds"]) == ("J", "4,2,1", "false")


def test_a_variants_name_gives_each_changed_option_once():
    assert load("guandan", level=7, wilds=False).with_options(level=8).name == "guandan level=8 wilds=false"


def test_variants_lists_the_presets_and_explains_every_option(cardlab):
    listed = [line["preset"] for line in json.loads(cardlab("variants --format json").out)["presets"]]
    assert sorted(listed) == sorted({*PRESETS, "guandan-six", "doudizhu", "paodekuai"})
    for preset in listed:
        lines = json.loads(cardlab(f"variants {preset} --format json").out)["options"]
        assert [line["option"] for line in lines] == list(
            load(preset).options.model_dump(exclude={"cards", "kinds"})
        )
        assert all(line["meaning"] and line["allowed"] for line in lines)


def test_variants_lists_the_measures_that_a_game_has(cardlab):
    guandan, uno = (cardlab(f"variants {name}").out for name in ("guandan", "uno-guandan-plus"))
    assert all(name in guandan for name in ("luck_share", "skill_edge", "snowball", "card_worth"))
    assert ["card_worth_over_green_ban" in out for out in (guandan, uno)] == [False, True]
    assert "blocked_rate" not in guandan


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "unit", "players"),
    [
        *((game, "game", "greedy,random") for game in GAMES),
        *((game, "match", "greedy") for game in ("guandan", "gandengyan")),
        pytest.param("uno-guandan", "match", "greedy", marks=pytest.mark.thorough),
    ],
)
def test_replays_are_legal_and_are_the_games_of_the_run(cardlab, game, unit, players):
    line, judged = f"replay {game} --seed 8 --players {players} --{unit}", []
    count = sized(2, 10) if unit == "game" else 1
    for number in range(count):
        header, *events = map(json.loads, cardlab(line, str(number), "--format", "jsonl").out.splitlines())
        assert (header["seed"], header[unit]) == (8, number)
        for session in by_seating(events):
            judged += REFEREES[game].check(session, header["options"], unit == "match")
    size = {"games" if unit == "game" else "matches": count}
    mean = simulate(game, **size, players=players, metrics="turns", seed=8, jobs=1).table["estimate"][0]
    assert mean == pytest.approx(sum(one["turns"] for one in judged) / len(judged))


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "guandan --match 0 --set match_rounds=3",
        "uno-guandan --game 0 --set going_out=all_cards",
        "gandengyan --game 0",
    ],
)
def test_a_replay_for_people_tells_every_move(cardlab, line):
    told = cardlab(f"replay {line} --players greedy --format full").out
    events = map(json.loads, cardlab(f"replay {line} --players greedy --format json").out.splitlines())
    moves = [event for event in events if "seat" in event]
    for text, move in zip(re.findall(r"(?m)^[ \d]{3} (seat .*)", told), moves, strict=True):
        assert text.startswith(f"seat {move['seat']} ")
        cards = [card.translate(str.maketrans("SHDC", "♠♥♦♣")) for card in move.get("cards", ())]
        assert all(card in text for card in cards if "JOKER" not in card)


def test_a_terminal_without_unicode_gets_stand_ins(monkeypatch):
    monkeypatch.setattr(sys, "stdout", screen := io.TextIOWrapper(io.BytesIO(), "ascii"))
    table = document.ReportTable("1 − p", ["Figure"], [["5 ±1"], ["♠A"]])
    for style in ("table", "markdown"):
        terminal.show(document.Document("掼蛋", [], [table]), style)
    screen.flush()
    assert [screen.buffer.getvalue().count(text) for text in (b"1 - p", b"5 +/-1", b"SA")] == [2, 2, 2]


@pytest.mark.slow
@pytest.mark.parametrize("has_yardstick", [True, False])
def test_bench_gives_best_rates_as_multiples_of_the_yardstick(cardlab, monkeypatch, has_yardstick):
    yardsticks = cycle([40, 50, 10, 20, 30])
    monkeypatch.setattr(benchmark, "find_spec", lambda _: has_yardstick)
    monkeypatch.setattr(benchmark, "_yardstick", lambda: next(yardsticks))
    monkeypatch.setattr(benchmark, "_timer", lambda run, _: lambda: 1000 if run.players else 8000)
    monkeypatch.setattr(benchmark, "_training_timer", lambda *_: lambda: 100)
    monkeypatch.setattr(benchmark, "_share_by_turn", lambda *_: 0.6)
    monkeypatch.setattr(
        benchmark,
        "_command",
        lambda line, is_first=False: benchmark._Timed(9 if is_first else 1 + 3 * ("5000000" in line), 2, 200),
    )
    monkeypatch.setattr(benchmark, "_seconds", lambda _, games, jobs: games / jobs)
    monkeypatch.setattr(benchmark, "_turn_rate", lambda name, _: 3 if name == "guandan-six" else 4)
    brief = cardlab("bench").out
    assert (brief.count("\n") <= terminal.SCREEN_LINES, "gandengyan games, training" in brief) == (True, True)
    lines, waits, scaling = json.loads(cardlab("bench --format json").out).values()
    assert [line["value"] for line in scaling] == [1, 2, 4, 200, 200, 0.75, 0.75, *[0.6] * 6]
    in_games = [450, 50, 100, 450] if has_yardstick else [None] * 4
    assert [line["games_of_the_yardstick"] for line in waits] == in_games
    found = {
        line["work"]: (line["per_second"], line["times_the_yardstick"], line["target"]) for line in lines
    }
    assert found["guandan deals, four hands measured"] == (8000, 160 if has_yardstick else None, 300)
    assert found["guandan games, greedy"] == (1000, 20 if has_yardstick else None, 50)
    assert found["uno-guandan games, learned"][2] == 2
    assert found["gandengyan games, training"] == (100, 2 if has_yardstick else None, None)


@pytest.mark.slow
def test_bench_counts_the_games_that_it_times(monkeypatch):
    clock, progress = iter(range(0, 100, 2)), SimpleNamespace(compiling=lambda: None)
    monkeypatch.setattr(benchmark, "time", SimpleNamespace(process_time=lambda: next(clock)))
    simulation = load("gandengyan").play_simulation(read_players("greedy"), False)
    monkeypatch.setattr(type(simulation), "specialise", lambda _: None)
    monkeypatch.setattr(benchmark, "_TRAINING_STEPS", 2)
    assert benchmark._timer(simulation, progress)() == simulation.chunk / 2
    assert benchmark._training_timer("gandengyan", progress)() == 2 * 256 / 2


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "cardlab", "--help"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True)
    assert "reproduce" in done.stdout
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert imported & {"typer", "numpy", "numba", "scipy", "polars", "matplotlib", "pydantic"} == {"typer"}


def test_a_run_with_a_report_does_not_advise_asking_for_one(cardlab, blank_plots):
    line = "simulate gandengyan --games 100 --players greedy --jobs 1"
    assert "add --out" in cardlab(line).out
    printed = cardlab(f"{line} --out results").out
    assert ("add --format full" in printed, "add --out" in printed) == (True, False)

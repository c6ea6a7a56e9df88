"""`train`: its file, its figures, its refusals, and going on after a stop."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from experiments import compare, hand, read_result, simulate, sweep, train
from experiments.render.i18n import use_language
from experiments.render.progress import ProgressBar
from experiments.reports.pages import page_of
from experiments.training import runner
from experiments.training.runner import save_trained
from experiments.training.trainer import as_player
from sim.learning.files import read_trained
from sim.writing import locked
from tests.experiments.open_files import hold_open
from tests.experiments.render.texts import misses
from tests.support import ROOT
from variants import load

pytestmark = pytest.mark.slow

SHORT = "train gandengyan --save mine.npz --games 1500 --start learned --format json"


def figure(result, metric, **where):
    return result.table.filter(metric=metric, **where).row(0, named=True)


def lacks_chinese(result):
    with use_language("zh"), misses() as missed:
        for table in page_of(result).whole.all_tables:
            table.frame()
    return missed


def kept_players(out):
    """Return the retrained player that a folder holds for each set of rules."""
    networks = sorted(map(read_trained, Path(out, "trained").iterdir()), key=lambda each: each.origin.seed)
    rule_sets = {each.origin.rules for each in networks}
    return {r: as_player("kept", *(each for each in networks if each.origin.rules == r)) for r in rule_sets}


def stop_at(monkeypatch, label, calls):
    """Press Ctrl-C when the progress bar has moved so often under this label. Every step is saved."""
    seen = []

    def advance(self, given, share):
        seen.append(given)
        if seen.count(label) == calls:
            raise KeyboardInterrupt

    monkeypatch.setattr(runner, "_SAVE_EVERY", 0)
    monkeypatch.setattr(ProgressBar, "advance", advance)


@pytest.fixture
def mine(cardlab):
    """A copy of Gandengyan's first shipped network, as a file that a user trained for that preset."""
    first = load("gandengyan").shipped_networks()[0]
    origin = first.origin.model_copy(update={"rules": "gandengyan"})
    save_trained(replace(first, origin=origin), Path("mine.npz"))
    return Path("mine.npz")


def test_the_report_gives_what_the_saved_file_plays(cardlab):
    done = cardlab(f"{SHORT} --jobs 1 --out out --lang zh")
    assert done.code == 0, done.err
    assert sorted(path.name for path in Path().iterdir()) == ["mine.npz", "out"]
    result = read_result(next(Path("out").glob("*.json")))
    claimed = figure(result, "win_rate")
    again = simulate("gandengyan", claimed["n"], players="mine.npz,planner", jobs=1)
    assert claimed["estimate"] == figure(again, "player_win_rate", key="mine.npz")["estimate"]
    curve = result.table.filter(metric="curve")
    first = as_player("first", load("gandengyan").shipped_networks()[0])
    shipped = simulate("gandengyan", curve["n"][0], players=[first, "planner"], jobs=1)
    assert curve["estimate"][0] == figure(shipped, "player_win_rate", key="first")["estimate"]
    assert (curve["key"][0], curve["key"][-1]) == ("0", str(result.run["count"]))
    assert read_trained("mine.npz").digest == result.run["trained"][0]["digest"]
    assert lacks_chinese(result) == set()
    assert list(Path("out").rglob("curve.png"))


@pytest.mark.parametrize(("label", "calls"), [("training", 4), ("simulating", 1)])
def test_a_stopped_training_goes_on_to_the_same_file(cardlab, monkeypatch, label, calls):
    whole = cardlab(f"{SHORT} --jobs 2")
    expected = read_trained("mine.npz").digest
    save_trained(load("gandengyan").shipped_networks()[0], Path("mine.npz"))
    earlier = Path("mine.npz").read_bytes()
    with monkeypatch.context() as patch:
        stop_at(patch, label, calls)
        stopped = cardlab(f"{SHORT} --jobs 1")
    assert (stopped.code, stopped.out, Path("mine.npz").read_bytes()) == (130, "", earlier)
    assert "the same command goes on" in stopped.err
    resumed = cardlab(f"{SHORT} --jobs 1")
    assert "Going on from a checkpoint" in resumed.err
    assert "with 0%" not in resumed.err
    assert (resumed.out, read_trained("mine.npz").digest) == (whole.out, expected)
    assert [path.name for path in Path().iterdir()] == ["mine.npz"]


def test_a_training_touches_no_other_file_and_no_other_trainings_checkpoint(cardlab, monkeypatch):
    with monkeypatch.context() as patch:
        stop_at(patch, "training", 3)
        cardlab(f"{SHORT.replace('1500', '1M')} --jobs 1")
    for name in ("mine.new", "mine.npz.checkpoints/notes.txt"):
        Path(name).write_text("the user's own")
    before = {path: path.read_bytes() for path in Path().rglob("*.*") if path.is_file()}
    assert any(path.suffix == ".checkpoint" for path in before)
    assert cardlab(f"{SHORT} --jobs 1").code == 0
    Path("mine.npz").unlink()
    assert {path: path.read_bytes() for path in Path().rglob("*.*") if path.is_file()} == before


def test_a_training_is_kept_until_its_report_is_saved(cardlab, monkeypatch, blank_plots):
    with monkeypatch.context() as patch:
        hold_open(patch, "*.csv")
        assert cardlab(f"{SHORT} --jobs 1 --out out").code == 1
    assert "with 100% of the work done" in cardlab(f"{SHORT} --jobs 1 --out out").err
    assert sorted(path.name for path in Path().iterdir()) == ["mine.npz", "out"]


def test_a_training_under_other_players_starts_afresh_and_says_so(cardlab, monkeypatch):
    with monkeypatch.context() as patch:
        stop_at(patch, "training", 3)
        patch.setattr(type(load("gandengyan")), "players_version", 0)
        cardlab(f"{SHORT} --jobs 1")
    _, _, err = cardlab(f"{SHORT} --jobs 1")
    assert ("starts afresh" in err, "Going on" in err) == (True, False)
    assert [path.name for path in Path().iterdir()] == ["mine.npz"]


def test_a_checkpoint_that_is_damaged_or_newer_is_refused(cardlab, monkeypatch):
    with monkeypatch.context() as patch:
        stop_at(patch, "training", 3)
        cardlab(f"{SHORT} --jobs 1")
    (path,) = Path("mine.npz.checkpoints").glob("*.checkpoint")
    whole, middle = path.read_bytes(), path.stat().st_size // 2
    for damaged in (whole[:middle], b"", whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]):
        path.write_bytes(damaged)
        done = cardlab(f"{SHORT} --jobs 1")
        assert (done.code, "is damaged. Add --restart" in done.err) == (2, True)
    with path.open("wb") as file:
        np.savez(file, about=np.array(json.dumps({"format": 3})))
    assert "newer cardlab" in cardlab(f"{SHORT} --jobs 1").err
    done = cardlab(f"{SHORT} --jobs 1 --restart")
    assert (done.code, "Going on" in done.err) == (0, False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("train guandan --save mine.txt", "must end in .npz"),
        ("train guandan --save folder.npz", "it is a folder"),
        ("train guandan --save file/mine.npz", "Cannot write"),
        ("train guandan --save busy.npz", "Another run is using"),
        ("train guandan --save data.npz", "which is not a trained player"),
        ("train guandan --save a.npz --games 0", "The number of games"),
        ("train guandan --save a.npz --start greedy", "starts as planner, learned or"),
        ("train guandan --save a.npz --start learned:no-bombs", "starts as planner, learned or"),
        ("train guandan --save a.npz --start mine.npz", "was trained for gandengyan"),
        ("train guandan --save a.npz --against planner,greedy", "Give one player"),
        ("train guandan --save a.npz --against bot.py:Bot", "which is in Python"),
        ("compare guandan --training-games 100", "needs --retrain"),
        ("compare guandan --retrain --players mine.npz", "was trained for gandengyan"),
    ],
)
def test_bad_input_is_refused_before_any_training(cardlab, mine, line, words):
    Path("file").touch()
    Path("bot.py").write_text("class Bot:\n    def choose(self, view): ...\n")
    for name in ("folder.npz", "busy.npz.checkpoints"):
        Path(name).mkdir()
    np.savez("data.npz", prices=[1, 2])
    before = sorted(Path().iterdir())
    with locked(Path("busy.npz.checkpoints"), Path()):
        done = cardlab(line)
        assert (done.code, done.err.count("\n"), sorted(Path().iterdir())) == (2, 1, before)
    assert words in done.err


@pytest.mark.parametrize(
    "line",
    [
        "simulate gandengyan --games 20 --jobs 1 --lineup mine.npz,planner,planner,planner",
        "compare gandengyan --games 20 --jobs 1 --players mine.npz --metric use_worth",
        "hand 3 --others 4/5/6 --variant gandengyan --games 20 --jobs 1 --players mine.npz",
        "replay gandengyan --game 0 --players mine.npz",
    ],
)
def test_a_result_says_when_a_player_was_trained_under_other_rules(cardlab, mine, line):
    own, other = cardlab(line), cardlab(f"{line} --set hand_size=6")
    assert (own.code, other.code) == (0, 0), own.err + other.err
    assert "mine.npz was trained under the rules that it plays" in own.out
    assert "mine.npz was trained under gandengyan, and not under gandengyan hand_size=6" in other.out


def test_a_file_plays_as_the_network_that_it_holds(mine):
    def questions(player):
        yield sweep(
            "gandengyan",
            {"hand_size": [5, 6]},
            games=50,
            players=player,
            metrics=["turns", "use_worth"],
            jobs=1,
        )
        yield hand("3 5 99", "gandengyan", others=[3, 3, 3], games=20, players=player, jobs=1)

    first = str(ROOT / "variants/gandengyan/players/learned/1.npz")
    for ours, theirs in zip(questions("mine.npz"), questions(first), strict=True):
        assert ours.table["estimate"].equals(theirs.table["estimate"])
    assert [each["has_other_rules"] for each in next(questions("mine.npz")).run["trained"]] == [False, True]
    game = load("gandengyan").new_game()
    assert game.suggest("mine.npz") == game.suggest("learned")


def test_totals_are_not_used_again_after_the_file_changes(cardlab, mine):
    line = "simulate gandengyan --games 200 --players mine.npz --metric turns --jobs 1 --format json"
    first = cardlab(f"{line} --out out")
    assert "Going on" in cardlab(f"{line} --out out").err
    trained = read_trained(mine)
    save_trained(replace(trained, parameters=-trained.parameters), mine)
    changed = cardlab(f"{line} --out out")
    assert changed.out == cardlab(line).out != first.out
    assert "checkpoint" not in changed.err


def test_retraining_gives_each_variant_its_own_player_and_keeps_it(cardlab, monkeypatch):
    line = (
        "--retrain --training-games 1200 --games 400 --players planner --metric turns --jobs 1 --format json"
    )
    words = ["compare", "gandengyan", "gandengyan hand_size=8", *line.split()]
    with monkeypatch.context() as patch:
        stop_at(patch, "training", 4)
        assert "the same command goes on" in cardlab("", *words, "--out", "out").err
    done = cardlab("", *words, "--out", "out")
    result = read_result(next(Path("out").glob("*.json")))
    assert "Going on" in done.err
    assert (
        cardlab("", *shlex.split(result.run["repeat"])[1:], "--format", "json", "--jobs", "1").out == done.out
    )
    assert "Training" not in cardlab("", *words, "--out", "out").err
    players = kept_players("out")
    assert [len(player.networks) for player in players.values()] == [4, 4]
    for rules, player in players.items():
        alone = compare(rules, games=400, players=[player], metrics="turns", jobs=1)
        assert (
            figure(alone, "turns")["estimate"]
            == figure(result, "turns", variant=rules, players="retrained")["estimate"]
        )
    assert "1 of 1 differences with planner players survive" in page_of(result).whole.summary[0]
    assert lacks_chinese(result) == set()


def test_a_short_training_finds_a_planted_exploit(cardlab):
    """Under this rule a ban and a pass clear any play from the table, which the planner does not know."""
    variant = load("uno-guandan", yield_when="any_pass")
    result = train(variant, "mine.npz", games=20_000, against="planner", jobs=1)
    assert figure(result, "gain_difference")["low"] > 0.02
    assert "These rules open an exploit" in page_of(result).whole.summary[0]
    assert lacks_chinese(result) == set()

    (found, *_) = (habit for habit in result.run["habits"] if habit["key"].endswith("/uses_ban"))
    ours = figure(result, "habit", key=found["key"], players="mine.npz")
    asked = {"per": "turn", "event": ours["event"], "given": ours["given"], "jobs": 1}
    again = simulate(variant, ours["n"], players="mine.npz", **asked)
    assert ours["estimate"] == figure(again, "event")["estimate"]
    assert figure(result, "habit_difference", key=found["key"])["low"] > 0

    example = found["example"]
    lines = cardlab("", *shlex.split(example["repeat"])[1:], "--format", "full").out.splitlines()
    place = next(place for place, line in enumerate(lines) if line.startswith(f"{example['turn']:3} seat"))
    assert "BAN_" in lines[place - 1]

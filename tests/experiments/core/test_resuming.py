"""Nothing is lost, and nothing is mixed, when a run is stopped. With real processes and signals."""

import importlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import polars as pl
import psutil
import pytest

from experiments.comparison import scorecard
from experiments.paper.experiment import PaperExperiment
from experiments.paper.restrictions import ReverseRisks
from experiments.result import read_result
from experiments.simulation import game_log, precision
from experiments.simulation.build import play_experiment
from experiments.simulation.parts import Parts
from sim.engine import simulation
from sim.execution import checkpoints, runner
from sim.players.kinds import KINDS
from tests.experiments.grids import covering
from tests.experiments.open_files import hold_open
from tests.experiments.processes import go_on, midway, paused, workers_of
from tests.support import ROOT
from variants import base, load
from variants.guandan.variant import Guandan

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs process groups"),
    pytest.mark.usefixtures("no_report", "quick_hands"),
]

QUESTION = "simulate guandan --players greedy --metric finish --format json"
SHORT, LONG = f"{QUESTION} --games 4k", f"{QUESTION} --games 40k"
RUN = f"{SHORT} --out out"
UNFINISHED = Path("out/.checkpoints/unfinished.json")


def resumes_exactly(cardlab, question=SHORT):
    code, out, err = cardlab(f"{question} --out out --jobs 1")
    assert (code, out) == (0, cardlab(f"{question} --jobs 1").out)
    assert "Going on from a checkpoint" in err
    assert not UNFINISHED.exists()


@pytest.fixture
def stopped(cardlab, monkeypatch):
    """Stops a run in this process, as a chunk begins."""

    def stop(line=RUN, chunk=3):
        real, calls = simulation.RowBatches.__iter__, []

        def batches(self):
            calls.append(self)
            if len(calls) == chunk:
                raise KeyboardInterrupt
            return real(self)

        with monkeypatch.context() as patch:
            patch.setattr(simulation.RowBatches, "__iter__", batches)
            patch.setitem(KINDS, "greedy", replace(KINDS["greedy"], cost=40))
            assert cardlab(line if "--jobs" in line else f"{line} --jobs 1").code == 130

    return stop


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_shows_partial_figures_and_the_run_goes_on_later(cardlab, jobs):
    cardlab(f"{QUESTION} --jobs 1 --games 10")  # Compiling would add a line of its own.
    with paused(f"{LONG} --out out --jobs {jobs}") as process:
        workers = workers_of(process)
        os.killpg(process.pid, signal.SIGINT)
        code, out, err = go_on(process)
    assert (code, len(workers), err.count("\n")) == (130, 2 * (jobs > 1), 1), err
    assert not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers)
    run, rows = json.loads(out).values()
    assert 0 < run["partial"] < 1
    assert rows == json.loads(cardlab(f"{QUESTION} --jobs 1 --games {run['count']}").out)["rows"]
    assert [path.name for path in Path("out").iterdir()] == [".checkpoints"]
    resumes_exactly(cardlab, LONG)


def test_workers_leave_ctrl_c_to_the_run(cardlab):
    """A terminal sends it to them too, and one that heard it between two chunks would print a traceback."""

    def signal_workers():
        first, second = workers_of()
        first.send_signal(signal.SIGINT)
        second.send_signal(signal.SIGINT)

    with midway(signal_workers):
        outcome = cardlab(f"{QUESTION} --games 120k --jobs 2")
    assert outcome == (0, cardlab(f"{QUESTION} --games 120k --jobs 1").out, "")


def test_kill_9_and_a_folder_in_use(cardlab):
    with paused(f"{LONG} --out out --jobs 2") as process:
        code, _, err = cardlab(RUN)
        assert (code, "Another run is using" in err) == (2, True)
        process.kill()
        assert go_on(process)[0] == -signal.SIGKILL
    resumes_exactly(cardlab, LONG)


def test_a_dead_worker(cardlab):
    """The run is so long that the workers cannot have finished it by then."""
    with midway(lambda: workers_of()[0].kill()):
        code, _, err = cardlab(f"{QUESTION} --games 1M --out out --jobs 2")
    assert (code, "worker process died" in err, "Traceback" in err) == (1, True, False)
    resumes_exactly(cardlab, f"{QUESTION} --games {stored_units()[0] + 1000}")


def test_a_full_disk(cardlab, monkeypatch):
    import resource

    usual, before = resource.getrlimit(resource.RLIMIT_FSIZE), []

    def fill_the_disk():
        before.append(UNFINISHED.read_bytes())
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))

    monkeypatch.setattr(checkpoints, "_EVERY", 0)
    monkeypatch.setattr(checkpoints, "_COST", 1e9)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    try:
        with midway(fill_the_disk):
            code, _, err = cardlab(f"{LONG} --out out --jobs 1")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (code, err.count("\n"), "Cannot write" in err) == (1, 1, True)
    assert [UNFINISHED.read_bytes()] == before
    resumes_exactly(cardlab, LONG)


def test_more_games_extend_a_finished_run(cardlab, monkeypatch):
    assert cardlab(f"{QUESTION} --games 30k --out out --jobs 1").code == 0
    real, played = simulation.Simulation.tally, []
    monkeypatch.setattr(
        simulation.Simulation, "tally", lambda *given: played.append(given[2]) or real(*given)
    )
    resumes_exactly(cardlab, LONG)
    assert played[1] == range(30_000, 40_000)
    fewer = f"{QUESTION} --games 100 --jobs 1"
    assert cardlab(fewer, "--out", "out").out == cardlab(fewer).out
    assert "100% of the work done" in cardlab(f"{LONG} --out out --jobs 1").err


def test_a_run_to_a_precision_resumes_after_it_was_enlarged(cardlab, stopped, monkeypatch):
    monkeypatch.setattr(precision, "_PILOT_GAMES", (2, 2))
    monkeypatch.setattr(
        precision, "_half_width", lambda rows: 0 if rows[0].n == 2 else rows[0].high - rows[0].estimate
    )
    monkeypatch.setattr(precision, "_RARE", 0)
    question = "simulate guandan --players greedy --metric leader_win_rate --precision 0.015 --format json"
    stopped(f"{question} --out out", 6)
    assert json.loads(UNFINISHED.read_text())["tasks"][0]["units"] > 30
    resumes_exactly(cardlab, question)


@pytest.mark.parametrize(
    "question",
    [
        "compare guandan guandan-club --players greedy --metric turns --games 4k",
        "simulate guandan --players greedy --event won --by wilds --games 4k",
        "simulate guandan --players greedy --metric leader_win_rate --precision 0.02",
    ],
)
def test_other_questions_resume_too(cardlab, stopped, question):
    question += " --format json"
    stopped(f"{question} --out out", 4)
    resumes_exactly(cardlab, question)


def test_a_hand_resumes_only_from_the_same_position(cardlab, stopped):
    question = "hand S3S9SA/?3/?3/?3 --to-beat 8 --players greedy --games 300 --format json"
    stopped(f"{question} --out out", 3)
    code, _, err = cardlab(f"{question} --played KK --out out --jobs 1")
    assert (code, "unfinished run" in err) == (2, True)
    resumes_exactly(cardlab, question)


def test_saved_games_are_whole_after_a_stop(cardlab, stopped):
    line = f"{QUESTION} --games 2k --jobs 1 --save-games"
    stopped(f"{line} resumed.parquet --out out")
    assert "Going on" in cardlab(f"{line} resumed.parquet --out out").err
    cardlab(f"{line} whole.parquet")
    assert pl.read_parquet("resumed.parquet").equals(pl.read_parquet("whole.parquet"))
    assert not list(Path("out").glob(".checkpoints/files"))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("--seed 2", "seed 1, not 2"),
        ("--set wilds=false", "wilds true"),
        ("--players random", "players"),
        ("--games 100", "larger"),
    ],
)
def test_another_runs_checkpoint_is_refused_until_it_is_discarded(cardlab, stopped, change, named):
    stopped()
    before = UNFINISHED.read_bytes()
    changed = re.sub(rf" {change.split()[0]} \S+", "", RUN) + f" --jobs 1 {change}"
    code, out, err = cardlab(changed)
    assert (code, out, named in err, "--restart" in err, UNFINISHED.read_bytes()) == (
        2,
        "",
        True,
        True,
        before,
    )
    if named == "larger":
        assert cardlab(f"{changed} --restart").out == cardlab(f"{QUESTION} --jobs 1 {change}").out


@pytest.mark.parametrize("version", ["rules_version", "players_version"])
def test_totals_of_other_versions_start_afresh(cardlab, stopped, monkeypatch, version):
    stopped()
    monkeypatch.setattr(Guandan, version, 99)
    code, out, err = cardlab(f"{RUN} --jobs 1")
    assert (code, AFRESH in err, "Going on" in err) == (0, True, False)
    assert out == cardlab(f"{SHORT} --jobs 1").out


def test_a_checkpoint_that_is_open_for_a_moment_is_waited_for(cardlab, monkeypatch):
    refused = hold_open(monkeypatch, UNFINISHED.name, tries=3)
    assert (cardlab(f"{RUN} --jobs 1").code, len(refused)) == (0, 3)
    assert "100% of the work done" in cardlab(f"{RUN} --jobs 1").err


def test_an_edit_that_forgot_the_version_is_not_mixed_in(cardlab, stopped, monkeypatch):
    stopped()
    real = simulation.Simulation.tally
    monkeypatch.setattr(simulation.Simulation, "tally", lambda self, seed, units: real(self, seed + 1, units))
    assert cardlab(f"{RUN} --jobs 1").out == cardlab(f"{SHORT} --jobs 1").out


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [('"units":', '"units":1', "damaged"), ("}", "", "damaged"), ('"format":2', '"format":3', "newer")],
)
def test_a_damaged_or_newer_checkpoint(cardlab, stopped, old, new, named):
    stopped()
    UNFINISHED.write_text(UNFINISHED.read_text().replace(old, new))
    code, _, err = cardlab(RUN)
    assert (code, named in err) == (2, True)


@pytest.mark.parametrize(("event", "is_kept"), [("turns > 75", True), ("turns / 5 > 15", False)])
def test_an_earlier_releases_event_starts_afresh_only_if_its_meaning_has_changed(
    cardlab, stopped, event, is_kept
):
    question = f"simulate guandan --players greedy --games 4k --format json --event {event.replace(' ', '')}"
    stopped(f"{question} --out out")
    stored = json.loads(UNFINISHED.read_bytes()) | {"format": 1}
    del stored["digest"]
    UNFINISHED.write_text(json.dumps(stored | {"digest": checkpoints._digest(stored)}))
    _, out, err = cardlab(f"{question} --out out --jobs 1")
    assert out == cardlab(f"{question} --jobs 1").out
    assert ("Going on from a checkpoint" in err) == is_kept


def test_a_checkpoint_of_format_1_still_resumes(cardlab):
    UNFINISHED.parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests" / "stored" / "checkpoint-1.json", UNFINISHED)
    resumes_exactly(cardlab, LONG)


@pytest.mark.parametrize("game", ["guandan", "gandengyan"])
def test_matches_that_were_tallied_for_other_metrics_start_afresh(cardlab, game):
    """The stored checkpoints hold 30 matches, and were written before matches reported totals."""
    UNFINISHED.parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests" / "stored" / f"checkpoint-1-{game}-matches.json", UNFINISHED)
    question = f"simulate {game} --matches 40 --players greedy,random --jobs 1 --format json"
    code, out, err = cardlab(f"{question} --out out")
    assert (code, out, err.count(AFRESH)) == (0, cardlab(question).out, 1)


def rewrite(path, change):
    """Edit a checkpoint and mend its digest, as if another release had written it."""
    stored = json.loads(path.read_text(), object_hook=change)
    del stored["digest"]
    path.write_text(json.dumps(stored | {"digest": checkpoints._digest(stored)}))
    return stored


COMPARE = "compare gandengyan gandengyan-classic --players greedy --games 12k --format json"
AFRESH = "starts afresh"


@pytest.fixture
def kept(monkeypatch):
    """For each run, the units of each task that it went on from."""
    real, runs = runner._Run.play_the_rest, []

    def play_the_rest(run, *rest):
        runs.append([so_far.units for so_far in run.done])
        real(run, *rest)

    monkeypatch.setattr(runner._Run, "play_the_rest", play_the_rest)
    return runs


def stored_units():
    return [task["units"] for task in json.loads(UNFINISHED.read_text())["tasks"]]


def test_a_comparison_of_format_1_keeps_what_gives_the_same_intervals(cardlab, kept):
    """It lacks the distributions of self-play, and the counts of differing deals that small samples need."""
    UNFINISHED.parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests" / "stored" / "checkpoint-1-compare.json", UNFINISHED)
    of_one_variant = stored_units()[6:]
    assert "seed 1, not 2" in cardlab(f"{COMPARE} --seed 2 --out out").err
    code, out, err = cardlab(f"{COMPARE} --out out --jobs 1")
    assert (code, out, err.count(AFRESH)) == (0, cardlab(f"{COMPARE} --jobs 1").out, 1)
    assert any(of_one_variant)
    assert kept[0] == [*[0] * 6, *of_one_variant]


def test_a_measure_in_a_new_matchup_leaves_the_others_work(cardlab, stopped, kept, monkeypatch):
    with monkeypatch.context() as patch:
        fewer = [m for m in scorecard.SCORECARD if m.matchup.against != "weaker"]
        patch.setattr(scorecard, "SCORECARD", fewer)
        stopped(f"{COMPARE} --out out", 11)
    first, *others = stored_units()
    resumes_exactly(cardlab, COMPARE)
    assert any(others)
    assert kept[1] == [first, 0, *others]


def reproduce(monkeypatch, parts, checkpoints=None):
    """Run the tasks of `reproduce` with other parts. Return their totals, and how many notices were given."""
    monkeypatch.setattr(PaperExperiment, "parts", parts)
    paper, progress = PaperExperiment("quick"), Mock()
    backend = runner.Backend(progress=progress, checkpoints=checkpoints)
    done = runner.run_tasks(paper.tasks(1), 1, backend, paper.identity(1))
    totals = [{name: array.tolist() for name, array in task.totals.items()} for task in done]
    return totals, progress.found_changes.call_count


@pytest.mark.parametrize(("has_names", "is_finished"), covering([False, True], [True, False]))
def test_reproduce_keeps_the_parts_that_still_fit(tmp_path, kept, monkeypatch, has_names, is_finished):
    def part(games, variant="gandengyan", matches=None):
        return play_experiment(variant, games, matches, "greedy")

    def as_released(found):
        left_out = () if has_names else ("part", "name")
        kept = {k: v for k, v in found.items() if k not in left_out}
        return kept | ({"check": "of other metrics"} if found.get("units") == 10 else {})

    matches = part(None, matches=10)
    before = {"shrunk": part(900), "same": part(50), "changed": part(60), "matches": matches}
    after = {"new": part(40), "same": part(70), "shrunk": part(30), "matches": matches}
    after["changed"] = part(60, "gandengyan-classic")
    old, new, again = (checkpoints.Checkpoints(tmp_path) for _ in range(3))
    reproduce(monkeypatch, before, old)
    rewrite(tmp_path / "unfinished.json", as_released)
    if is_finished:
        old.finish()
    resumed, notices = reproduce(monkeypatch, after, new)
    assert (kept[-1], notices) == ([0, 50, 0, 0, 0], 1)
    assert resumed == reproduce(monkeypatch, after)[0]
    new.finish()
    assert reproduce(monkeypatch, after, again) == (resumed, 0)
    assert kept[-1] == [40, 70, 30, 10, 60]


def test_reproduce_keeps_a_study_with_cases_that_its_first_chunk_lacks(tmp_path, kept, monkeypatch):
    variant = load("uno-guandan")
    study = ReverseRisks(variant, "greedy", 300)
    (totals,), _ = reproduce(monkeypatch, {"turns": study}, checkpoints.Checkpoints(tmp_path))
    (stored,) = json.loads((tmp_path / "unfinished.json").read_text())["tasks"]
    assert study.tasks(1)[0].work.tally(1, range(stored["sample"])).keys() < totals.keys()
    assert reproduce(monkeypatch, {"turns": study}, checkpoints.Checkpoints(tmp_path)) == ([totals], 0)
    assert kept[-1] == [300]


def test_unnamed_tasks_that_cannot_be_placed_start_afresh(cardlab, stopped, kept):
    stopped(f"{COMPARE} --out out")
    rewrite(UNFINISHED, without("name"))
    rewrite(UNFINISHED, lambda found: found | {"tasks": found["tasks"][:-1]} if "tasks" in found else found)
    code, _, err = cardlab(f"{COMPARE} --out out --jobs 1")
    assert (code, AFRESH in err, any(kept[-1])) == (0, True, False)


def without(option):
    return lambda found: {name: value for name, value in found.items() if name != option}


@pytest.mark.parametrize(
    "question",
    [
        "simulate guandan-club --players greedy --metric finish",
        "compare guandan guandan-club --players greedy --metric turns",
        "sweep guandan-club --vary wilds=true,false --players greedy --metric turns",
    ],
)
def test_an_option_that_a_checkpoint_lacks_is_read_as_its_presets(cardlab, stopped, question):
    question += " --games 4k --format json"
    stopped(f"{question} --out out")
    rewrite(UNFINISHED, without("tribute_leader"))
    refused = cardlab(f"{question} --out out --set tribute_leader=payer")
    assert (refused.code, 'tribute_leader "receiver", not "payer"' in refused.err) == (2, True)
    resumes_exactly(cardlab, question)


def test_a_finished_run_is_found_after_its_game_gains_an_option(cardlab):
    cardlab(f"{QUESTION} --games 3k --out out --jobs 1")
    (path,) = UNFINISHED.parent.glob("*.json")
    older = rewrite(path, without("ace_attempts"))
    path.rename(path.with_stem(checkpoints._digest(older["identity"])))
    path.with_stem("0" * 16).write_text("another run's damaged file")
    assert "Going on" not in cardlab(f"{RUN} --jobs 1 --set ace_attempts=3").err
    assert "75% of the work done" in cardlab(f"{RUN} --jobs 1").err
    assert len(list(UNFINISHED.parent.glob("*.json"))) == 3


def test_an_option_that_a_result_lacks_is_read_as_its_presets(cardlab):
    whole = json.loads(
        cardlab("compare guandan guandan-club --players greedy --metric turns --games 50 --format json").out
    )
    older = json.loads(json.dumps(whole), object_hook=without("tribute_leader"))
    older["run"] |= {"parts": [older["run"].copy()]}
    Path("older.json").write_text(json.dumps(older))
    run = read_result("older.json").run
    assert run["variants"] == run["parts"][0]["variants"] == whole["run"]["variants"]
    assert [variant["options"]["tribute_leader"] for variant in run["variants"]] == ["payer", "receiver"]


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 4] ^= 1
    path.write_bytes(data)


def truncate(path):
    path.write_bytes(path.read_bytes()[:-20])


@pytest.mark.parametrize("damage", [Path.unlink, flip_a_bit, truncate])
def test_a_damaged_part_of_the_saved_games_is_redone_first(cardlab, stopped, monkeypatch, damage):
    monkeypatch.setattr(game_log, "_MOST_UNITS", 100)
    line, out = f"{QUESTION} --games 500 --jobs 1 --save-games", "--out 结果[1]"
    whole = cardlab(f"{line} whole.parquet").out
    stopped(f"{line} resumed.parquet {out}", 4)
    _, second, third = sorted(Path("结果[1]/.checkpoints/files").iterdir())
    (start, stop), done = map(int, second.stem.split("-")[:2]), int(third.stem.split("-")[1])
    damage(second)
    real, written = Parts.write, []
    monkeypatch.setattr(Parts, "write", lambda *given: written.extend(given[1]) or real(*given))
    code, shown, err = cardlab(f"{line} resumed.parquet {out}")
    assert (code, shown, "damaged or missing" in err) == (0, whole, True)
    assert written == [*range(start, stop), *range(done, 500)]
    assert pl.read_parquet("resumed.parquet").equals(pl.read_parquet("whole.parquet"))


def test_a_part_that_is_damaged_during_the_run_is_redone(cardlab, monkeypatch):
    monkeypatch.setattr(game_log, "_MOST_UNITS", 100)
    line, real = f"{QUESTION} --games 300 --jobs 1 --save-games", Parts.write
    cardlab(f"{line} whole.parquet")

    def write(parts, units, table):
        if units.stop == 300:
            flip_a_bit(min(parts.folder.iterdir()))
        real(parts, units, table)

    monkeypatch.setattr(Parts, "write", write)
    assert "Playing 6 again" in cardlab(f"{line} mended.parquet").err
    assert pl.read_parquet("mended.parquet").equals(pl.read_parquet("whole.parquet"))


BOT = """
class Helped:
    def choose(self, view):
        import helper

        return helper.choose(view)
"""
BOT_QUESTION = "simulate gandengyan --players bot.py:Helped --metric turns --games 60 --format json"


@pytest.fixture
def helper(cardlab, monkeypatch):
    """Writes the module that a bot imports. The bot's own file never changes."""
    Path("bot.py").write_text(BOT)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("sim.stats.totals._FEWEST_SAMPLED", 5)
    real = base.Variant.play_simulation
    monkeypatch.setattr(base.Variant, "play_simulation", lambda *given: replace(real(*given), chunk=10))

    def write(choice="view.legal_actions[0]"):
        Path("helper.py").write_text(f"def choose(view):\n    return {choice}\n")
        sys.modules.pop("helper", None)
        importlib.invalidate_caches()

    write()
    yield write
    sys.modules.pop("helper", None)


def test_a_finished_run_of_a_bot_is_never_reused(cardlab, helper):
    line = f"{BOT_QUESTION} --jobs 1"
    before = cardlab(f"{line} --out out").out
    assert not list(Path("out").glob(".checkpoints/*.json"))
    helper("max(view.legal_actions, key=lambda action: action.size)")
    after = cardlab(f"{line} --out out")
    assert before != after.out == cardlab(line).out
    assert "Going on" not in after.err


@pytest.mark.parametrize(
    "question",
    [
        BOT_QUESTION,
        f"{BOT_QUESTION} --save-games games.parquet",
        "simulate gandengyan --players bot.py,greedy --event won --games 60 --format json",
        "compare gandengyan gandengyan-classic --players bot.py --metric turns --games 60 --format json",
    ],
)
def test_an_unchanged_bot_resumes(cardlab, stopped, helper, question):
    stopped(f"{question} --out out", 6)
    resumes_exactly(cardlab, question)


@pytest.mark.parametrize("save", ["", "--save-games games.parquet"])
def test_a_bot_that_changed_only_in_a_late_game_starts_afresh(cardlab, stopped, helper, save):
    line = f"{BOT_QUESTION} --jobs 1 {save}"
    stopped(f"{BOT_QUESTION} {save} --out out", 6)
    (task,) = json.loads(UNFINISHED.read_text())["tasks"]
    assert (task["units"], list(task["moves"])) == (41, ["0", "8", "16", "24", "32", "40"])
    hand = load("gandengyan").new_game(1, game=32).view().hand
    helper(f"view.legal_actions[-1 if view.hand == {hand!r} else 0]")
    _, out, err = cardlab(f"{line} --out out")
    assert (AFRESH in err, "Going on" in err) == (True, False)
    saved = [pl.read_parquet(path) for path in Path().glob("*.parquet")]
    assert out == cardlab(line).out
    assert all(table.equals(pl.read_parquet("games.parquet")) for table in saved)


def test_other_moves_are_noticed_where_the_totals_are_the_same(cardlab, stopped, helper):
    question = "simulate gandengyan --players bot.py --event turns>0 --games 60"
    stopped(f"{question} --out out")
    helper("max(view.legal_actions, key=lambda action: action.size)")
    assert AFRESH in cardlab(f"{question} --out out --jobs 1").err


def test_a_stored_run_of_a_bot_with_no_record_of_moves_starts_afresh(cardlab):
    Path("bot.py").write_text(
        "class First:\n    def choose(self, view):\n        return view.legal_actions[0]\n"
    )
    UNFINISHED.parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests" / "stored" / "checkpoint-1-bot.json", UNFINISHED)
    line = "simulate gandengyan --players bot.py:First --metric turns --games 120 --jobs 1 --format json"
    code, out, err = cardlab(f"{line} --out out")
    assert (code, out, "no record of the bot's moves" in err) == (0, cardlab(line).out, True)
    assert "Going on" not in err


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_ignores_checkpoints(cardlab, stopped):
    stopped()
    alone = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    subprocess.run(["git", "init", "-q"], check=True, env=alone)
    assert UNFINISHED.exists()
    assert subprocess.check_output(["git", "status", "--porcelain"], env=alone) == b""

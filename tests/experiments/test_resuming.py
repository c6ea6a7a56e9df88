"""Nothing is lost, and nothing is mixed, when a run is stopped. With real processes and signals."""

import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import polars as pl
import psutil
import pytest

from experiments import precision
from sim import minds, players, survey
from tests.experiments.processes import go_on, paused, workers_of
from tests.support import ROOT
from variants.guandan.variant import Guandan

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs process groups")

QUESTION = "simulate guandan --players greedy --metric finish --format json"
RUN = f"{QUESTION} --games 40k --out out"
UNFINISHED = Path("out/.checkpoints/unfinished.json")


def resumes_exactly(cardlab, question=f"{QUESTION} --games 40k"):
    code, out, err = cardlab(f"{question} --out out --jobs 1")
    assert (code, out) == (0, cardlab(f"{question} --jobs 1").out)
    assert "Going on from a checkpoint" in err
    assert not UNFINISHED.exists()


@pytest.fixture
def stopped(cardlab, monkeypatch):
    """Stops a run in this process, as a chunk begins."""

    def stop(line=RUN, chunk=3):
        real, calls = survey.Blocks.__iter__, []

        def blocks(self):
            calls.append(self)
            if len(calls) == chunk:
                raise KeyboardInterrupt
            return real(self)

        with monkeypatch.context() as patch:
            patch.setattr(survey.Blocks, "__iter__", blocks)
            patch.setitem(players._COSTS, minds.GREEDY, 8)
            assert cardlab(f"{line} --jobs 1").code == 130

    return stop


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_shows_partial_figures_and_the_run_goes_on_later(cardlab, jobs):
    with paused(f"{RUN} --jobs {jobs}") as process:
        workers = workers_of(process)
        os.killpg(process.pid, signal.SIGINT)
        code, out, err = go_on(process)
    assert (code, len(workers), err.count("\n")) == (130, 2 * (jobs > 1), 1), err
    assert not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers)
    run, rows = json.loads(out).values()
    assert 0 < run["partial"] < 1
    assert rows == json.loads(cardlab(f"{QUESTION} --jobs 1 --games {run['count']}").out)["rows"]
    assert [path.name for path in Path("out").iterdir()] == [".checkpoints"]
    resumes_exactly(cardlab)


def test_workers_leave_ctrl_c_to_the_run(cardlab):
    """A terminal sends it to them too, and one that heard it between two chunks would print a traceback."""
    with paused(f"{QUESTION} --games 400k --jobs 2") as process:
        first, second = workers_of(process)
        first.send_signal(signal.SIGINT)
        second.send_signal(signal.SIGINT)
        outcome = go_on(process)
    assert outcome == (0, cardlab(f"{QUESTION} --games 400k --jobs 1").out, "")


def test_kill_9_and_a_folder_in_use(cardlab):
    with paused(f"{RUN} --jobs 2") as process:
        code, _, err = cardlab(RUN)
        assert (code, "Another run is using" in err) == (2, True)
        process.kill()
        assert go_on(process)[0] == -signal.SIGKILL
    resumes_exactly(cardlab)


def test_a_dead_worker(cardlab):
    with paused(f"{QUESTION} --games 400k --out out --jobs 2") as process:
        workers_of(process)[0].kill()
        code, _, err = go_on(process)
    assert (code, "worker process died" in err, "Traceback" in err) == (1, True, False)
    resumes_exactly(cardlab, f"{QUESTION} --games 400k")


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs a limit on another process's files")
def test_a_full_disk(cardlab):
    with paused(f"{RUN} --jobs 1") as process:
        before = UNFINISHED.read_bytes()
        psutil.Process(process.pid).rlimit(psutil.RLIMIT_FSIZE, (100, 100))
        code, _, err = go_on(process)
    assert (code, err.count("\n"), "Cannot save a checkpoint" in err) == (1, 1, True)
    assert UNFINISHED.read_bytes() == before
    resumes_exactly(cardlab)


def test_more_games_extend_a_finished_run(cardlab, monkeypatch):
    assert cardlab(f"{QUESTION} --games 30k --out out --jobs 1").code == 0
    real, played = survey.Survey.tally, []
    monkeypatch.setattr(survey.Survey, "tally", lambda *given: played.append(given[2]) or real(*given))
    resumes_exactly(cardlab)
    assert played[1] == range(30_000, 40_000)
    fewer = f"{QUESTION} --games 100 --jobs 1"
    assert cardlab(fewer, "--out", "out").out == cardlab(fewer).out
    assert "100% of the work done" in cardlab(f"{RUN} --jobs 1").err


def test_a_run_to_a_precision_resumes_after_it_was_enlarged(cardlab, stopped, monkeypatch):
    monkeypatch.setattr(precision, "_PILOT_GAMES", (2, 2))
    monkeypatch.setattr(
        precision, "_half_width", lambda rows: 0 if rows[0].n == 2 else rows[0].high - rows[0].estimate
    )
    monkeypatch.setattr(precision, "_RARE", 0)
    question = "simulate guandan --players greedy --metric leader_win_rate --precision 0.008 --format json"
    stopped(f"{question} --out out", 6)
    assert json.loads(UNFINISHED.read_text())["tasks"][0]["units"] > 30
    resumes_exactly(cardlab, question)


@pytest.mark.parametrize(
    "question",
    [
        "compare guandan guandan-club --players greedy --metric turns --games 20k",
        "simulate guandan --players greedy --event won --by wilds --games 20k",
        "simulate guandan --players greedy --metric leader_win_rate --precision 0.007",
    ],
)
def test_other_questions_resume_too(cardlab, stopped, question):
    question += " --format json"
    stopped(f"{question} --out out", 4)
    resumes_exactly(cardlab, question)


def test_saved_games_are_whole_after_a_stop(cardlab, stopped):
    line = f"{QUESTION} --games 12k --jobs 1 --save-games"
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
def test_a_checkpoint_of_other_versions_is_refused(cardlab, stopped, monkeypatch, version):
    stopped()
    monkeypatch.setattr(Guandan, version, 99)
    assert f"{version} 1, not 99" in cardlab(RUN).err


def test_an_edit_that_forgot_the_version_is_not_mixed_in(cardlab, stopped, monkeypatch):
    stopped()
    real = survey.Survey.tally
    monkeypatch.setattr(survey.Survey, "tally", lambda self, seed, units: real(self, seed + 1, units))
    assert cardlab(f"{RUN} --jobs 1").out == cardlab(f"{QUESTION} --games 40k --jobs 1").out


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [('"units":', '"units":1', "damaged"), ("}", "", "damaged"), ('"format":1', '"format":2', "newer")],
)
def test_a_damaged_or_newer_checkpoint(cardlab, stopped, old, new, named):
    stopped()
    UNFINISHED.write_text(UNFINISHED.read_text().replace(old, new))
    code, _, err = cardlab(RUN)
    assert (code, named in err) == (2, True)


def test_a_checkpoint_of_format_1_still_resumes(cardlab):
    UNFINISHED.parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests" / "stored" / "checkpoint-1.json", UNFINISHED)
    resumes_exactly(cardlab)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_ignores_checkpoints(cardlab, stopped):
    stopped()
    alone = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    subprocess.run(["git", "init", "-q"], check=True, env=alone)
    assert UNFINISHED.exists()
    assert subprocess.check_output(["git", "status", "--porcelain"], env=alone) == b""

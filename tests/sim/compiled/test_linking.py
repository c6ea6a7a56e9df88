"""A game's loop and players are compiled once each, and every way of compiling them plays the same games."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from numba.core import event

from experiments import simulate
from sim.engine.simulation import RowBatches
from sim.errors import GameError
from sim.execution import runner
from sim.minds import PLANNER
from sim.players.spec import read_players
from tests.support import GAMES, ROOT, match_options, random_cards, random_kinds, sized
from variants import load

pytestmark = pytest.mark.slow


def all_rows(simulation, seed, **how):
    return np.concatenate([rows.copy() for rows in RowBatches(simulation, seed, range(4), **how)])


@pytest.mark.parametrize("game", GAMES)
def test_no_mix_of_players_and_no_question_compiles_again(game):
    runner.compile_ahead(
        [load(game).play_simulation(read_players("planner,learned"), False)], runner.Backend()
    )
    simulate(game, 1, players="greedy", jobs=1)
    variant = "gandengyan bombs=true decks=2" if game == "gandengyan" else f"{game} without_kinds=tube"
    with event.install_recorder("numba:compile") as compiled:
        for arguments in (
            {"players": "planner,greedy"},
            {"players": "learned:no-bombs,planner:5%"},
            {"lineup": "random,learned,greedy,planner"},
            {"event": "wilds > 0", "by": "bombs" if game == "gandengyan" else "fewest_plays"},
            {"event": "can_play", "per": "turn"},
        ):
            simulate(variant, 2, jobs=1, **arguments)
    assert not compiled.buffer


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("player", ["greedy", "planner", "greedy:10%,learned"])
@pytest.mark.parametrize("seed", range(sized(3, 6)))
def test_a_plain_job_plays_the_games_of_a_recorded_one(game, player, seed):
    simulation = load(game, **match_options(game, seed)).play_simulation(read_players(player), matches=True)
    assert np.array_equal(all_rows(simulation, seed), all_rows(simulation, seed, recording=True))


@pytest.mark.first
def test_only_a_long_run_gets_a_kernel_of_its_own_and_it_plays_the_same_games(monkeypatch):
    variant = load("gandengyan", **match_options("gandengyan", 7) | {"bombs": True, "without_kinds": []})
    simulation = variant.play_simulation(read_players("greedy:no-bombs,greedy"), matches=True)
    monkeypatch.setitem(simulation.specialised.__dict__, "_folder", None)
    tasks = [runner.Task(simulation, 50)]
    linked = runner.run_tasks(tasks, 1, runner.Backend())
    assert not simulation.specialised.is_compiled
    monkeypatch.setattr(simulation.kernel, "long_run", 0)
    monkeypatch.setattr(simulation.kernel.loop, "bound", None)
    (specialised,) = runner.run_tasks(tasks, 1, runner.Backend())
    assert specialised.check == linked[0].check
    assert all(np.array_equal(specialised.totals[name], each) for name, each in linked[0].totals.items())


def test_a_player_that_is_not_linked_stops_the_run(monkeypatch):
    batches = RowBatches(load("gandengyan").play_simulation(read_players("greedy"), False), 1, range(1))
    monkeypatch.setattr(batches.simulation.kernel, "addresses", np.zeros(5, np.int64))
    batches.job.players[0].kind, batches.job.is_plain = PLANNER, False
    with pytest.raises(GameError, match="illegal move"):
        list(batches)


TALLY = """
import json, sys
from numba.core import codegen, cpu
from sim.compiled import Kernel
from sim.compiled.kernel import RULES
from sim.engine import kernels, loop
from sim.players.spec import read_players
from variants import load

def simulations(cases):
    return [load(game, **options).play_simulation(read_players(who), True) for game, options, who in cases]

def tallies(cases):
    return [{k: v.tolist() for k, v in run.tally(1, range(4)).items()} for run in simulations(cases)]

def keep_only_plain_jobs(cases):
    for engine, lineup in {run.kernel: run.lineup for run in simulations(cases)}.items():
        engine.loop = Kernel(loop.turn_loop(*engine._parts, kernels._ask_linked, lineup))

def link_only_kernels():
    finalize, executable, called_by = codegen.JITCodeLibrary.finalize, cpu.CPUContext.get_executable, {}

    def finalize_kernels(code):
        called = [each for one in code._linking_libraries for each in [one, *called_by.get(one, ())]]
        code._linking_libraries = [*dict.fromkeys(called[::-1])][::-1]  # callers first
        is_for_python = any(each.name.startswith("_ZN7cpython") for each in code.get_defined_functions())
        if is_for_python or not any(rule.__qualname__ == code.name for rule in RULES):
            return finalize(code)
        code._finalized, called_by[code] = True, code._linking_libraries

    def executable_kernels(context, code, *rest):
        code._ensure_finalized()
        return [].copy if code in called_by else executable(context, code, *rest)

    codegen.JITCodeLibrary.finalize, cpu.CPUContext.get_executable = finalize_kernels, executable_kernels
"""


def assert_stock_numba_agrees(cases, first=""):
    script = f"{TALLY}\ncases = json.load(sys.stdin)\n{first}\nprint(json.dumps(tallies(cases)))"
    stock = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0", "PYTHONPATH": str(ROOT)}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], input=json.dumps(cases).encode(), env=stock
    )
    exec(TALLY, names := {})
    assert json.loads(printed) == names["tallies"](cases)


def varied_options(game, count):
    """The usual options, and then the largest table and random ones, each with invented kinds."""
    largest = {"seats": 6, "decks": 2 if game == "gandengyan" else 3}
    varied = [largest, *(match_options(game, seed) for seed in range(count))]
    varied += [largest | {"cards": random_cards(seed)} for seed in range(count) if game == "uno-guandan"]
    return [{}, *(each | {"kinds": random_kinds(game, seed, each)} for seed, each in enumerate(varied))]


@pytest.mark.first
def test_stock_numba_with_bounds_checks_gives_the_same_tallies():
    """It is slow to compile, so this loop has no history and only the planner. The test below has it all.

    numba would spend most of its time linking and assembling each rule by itself, into code that is never
    run, so that is left out. numpy checks the indexes of `greedy` and `random`, in the GPU's simulator.
    """
    cases = [(game, options, "planner") for game in GAMES for options in varied_options(game, 2)]
    assert_stock_numba_agrees(cases, first="keep_only_plain_jobs(cases); link_only_kernels()")


@pytest.mark.thorough
@pytest.mark.parametrize("game", GAMES)
def test_stock_numba_agrees_for_every_player_under_random_options(game):
    lineups = ("greedy,random", "planner,learned", "search:1,planner")
    assert_stock_numba_agrees([(game, each, who) for each in varied_options(game, 12) for who in lineups])

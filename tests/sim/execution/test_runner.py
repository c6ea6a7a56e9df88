"""A run's result depends on its seed alone, and a broken game stops it."""

import os
from dataclasses import fields, replace
from unittest.mock import patch

import numpy as np
import pytest

from sim.engine.simulation import RowBatches, Simulation
from sim.errors import GameError
from sim.execution import workers
from sim.execution.runner import Backend, Task, run_tasks
from sim.execution.workers import in_parallel
from sim.players.spec import read_players
from sim.stats.totals import CELLS
from tests.support import GAMES
from variants import load


class Unlinked(Simulation):
    """Its planner is never linked to the game's loop, which then gets an illegal move from it."""

    def tally(self, seed, units):
        with (
            patch.object(RowBatches, "link"),
            patch.object(self.kernel, "addresses", 0 * self.kernel.addresses),
        ):
            return super().tally(seed, units)


def unlinked(game):
    whole = load(game).play_simulation(read_players("planner"), False)
    own = {field.name: getattr(whole, field.name) for field in fields(whole)}
    return Unlinked(**own | {"watching": True, "chunk": 1})  # No specialised kernel plays a watched game.


def totals(chunk, jobs, seed=5):
    tasks = []
    for variant in map(load, GAMES):
        tasks += [Task(simulation, 300) for simulation in variant.odds.simulations]
        tasks.append(Task(variant.play_simulation(read_players("greedy"), False), 600))
        tasks.append(Task(variant.play_simulation(read_players("greedy,random"), True), 41))
    tasks = [replace(task, work=replace(task.work, chunk=chunk)) for task in tasks]
    return [(done.units, done.totals[CELLS].tolist()) for done in run_tasks(tasks, seed, Backend(jobs))]


@pytest.mark.slow
def test_results_depend_on_the_seed_and_not_on_jobs_or_chunks():
    whole = totals(10_000, 1)
    assert totals(17, 1) == whole
    assert totals(37, 2) == whole
    assert all(ours != theirs for ours, theirs in zip(totals(10_000, 1, seed=6), whole, strict=True))


@pytest.mark.parametrize("game", GAMES)
def test_games_played_one_at_a_time_add_up_to_their_run(game):
    """Nothing is carried over from one game to the next."""
    simulation = load(game).play_simulation(read_players("random"), False)
    alone = sum(simulation.tally(1, range(number, number + 1))[CELLS] for number in range(40))
    assert np.array_equal(alone, simulation.tally(1, range(40))[CELLS])


def test_jobs_are_other_processes():
    assert os.getpid() not in set(in_parallel(os.getpid, iter([()] * 4), 2))


@pytest.mark.parametrize(("calls", "started"), [(0, []), (1, []), (3, [3]), (30, [24])])
def test_no_more_workers_start_than_there_are_calls(monkeypatch, calls, started):
    asked = []

    def in_waves(calls, jobs):
        asked.append(jobs)
        return [call() for call in calls]

    monkeypatch.setattr(workers, "_in_waves", in_waves)
    assert list(in_parallel(abs, zip(range(0, -calls, -1)), 24)) == list(range(calls))
    assert asked == started


@pytest.mark.parametrize("game", GAMES)
def test_an_illegal_move_stops_the_run_with_its_seed_and_game(game):
    with pytest.raises(GameError, match="illegal move: seed 77, game 12"):
        unlinked(game).tally(77, range(12, 20))


@pytest.mark.slow
def test_an_illegal_move_in_a_worker_stops_the_run_too():
    with pytest.raises(GameError, match=r"seed 77, game \d"):
        run_tasks([Task(unlinked("guandan"), 10)], 77, Backend(2))

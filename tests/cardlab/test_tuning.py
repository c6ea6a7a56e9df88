"""Tuning repeats, and moves weights the right way."""

from dataclasses import replace

import pytest

from cardlab.tools import tuning
from sim.execution.runner import Backend, Task, run_tasks
from sim.players.spec import read_players
from sim.players.weights import tunable
from sim.stats.tally import Tally
from variants import load

SHORT = tuning.SCHEDULES["gandengyan"]._replace(presets=("gandengyan",), steps=12, deals=150)


@pytest.mark.slow
def test_tuning_repeats_for_any_jobs_and_improves_on_its_start():
    weights = tuning.tune(SHORT, 1)
    assert tuning.tune(SHORT._replace(steps=2), 2) == tuning.tune(SHORT._replace(steps=2), 1)
    variant, (planner,) = load("gandengyan"), read_players("planner")
    start = {name: weight.start for name, weight in tunable(variant.weights).items()}
    simulation = variant.play_simulation(
        [replace(planner, weights=weights), replace(planner, weights=start)], False
    )
    (done,) = run_tasks([Task(simulation, 10_000)], 1, Backend())
    (metric,) = (metric for metric in simulation.metrics if metric.name == "player_payment")
    assert next(Tally(simulation.metrics, done.totals).figures(metric)).estimate.low > 0

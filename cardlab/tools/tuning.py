"""Tunes a planner's weights by self-play: `python -m cardlab.tools.tuning GAME`.

The method is SPSA (Spall, 1992). Each perturbation moves every weight up or down by its step at random,
and plays that planner against the one moved the opposite way, on duplicate deals. The weights then move
towards the winner. The result is the average over the second half of the run.

It always starts from the declared values and uses seeds from `FIRST_SEED` up, which nothing else
does, so the same command writes the same file for any number of jobs.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from experiments.core.backends import read_jobs
from experiments.render.progress import ProgressBar
from sim.execution.runner import Progress
from sim.execution.workers import in_parallel
from sim.parsing import match_name
from sim.players.spec import read_players
from sim.players.weights import tunable, weights_file
from sim.rng import below_at
from sim.stats.tally import Tally
from sim.writing import write_whole
from variants import load

FIRST_SEED = 1 << 62
PERTURBATIONS = 16  # a step


class Schedule(NamedTuple):
    presets: tuple[str, ...]  # the perturbations take these in turn
    metric: str  # what the first player is to gain over the second
    steps: int
    deals: int  # a perturbation
    rate: float  # steps of a weight for each unit of the metric gained, at the start


SCHEDULES = {
    "guandan": Schedule(("guandan level=random",), "player_levels", 240, 600, 6.0),
    "uno-guandan": Schedule(("uno-guandan level=random",), "player_levels", 120, 600, 8.0),
    "gandengyan": Schedule(("gandengyan", "gandengyan-classic"), "player_payment", 200, 1000, 1.5),
}


def _gain(
    preset: str, schedule: Schedule, up: Mapping[str, int], down: Mapping[str, int], seed: int
) -> float:
    """By how much the planner with the first weights outdoes the one with the second."""
    (planner,) = read_players("planner")
    sides = [replace(planner, weights=up), replace(planner, weights=down)]
    simulation = load(preset).play_simulation(sides, False)
    (metric,) = (metric for metric in simulation.metrics if metric.name == schedule.metric)
    tally = Tally([metric], replace(simulation, metrics=[metric]).tally(seed, range(schedule.deals)))
    return next(tally.figures(metric)).estimate.value


def tune(schedule: Schedule, jobs: int, progress: Progress | None = None) -> dict[str, int]:
    weights = tunable(load(schedule.presets[0]).weights)
    place = np.array([weight.start for weight in weights.values()], float)
    steps = np.array([weight.step for weight in weights.values()])
    lows = np.array([-np.inf if weight.low is None else weight.low for weight in weights.values()])

    def named(values: Any) -> dict[str, int]:
        return {name: round(value) for name, value in zip(weights, np.maximum(values, lows), strict=True)}

    visited = []
    for step in range(schedule.steps):
        seeds = [FIRST_SEED + step * PERTURBATIONS + perturbation for perturbation in range(PERTURBATIONS)]
        with np.errstate(over="ignore"):  # The generator's arithmetic is meant to wrap.
            signs = np.array([[2 * below_at(seed, i, 2) - 1 for i in range(len(weights))] for seed in seeds])
        perturbations = (
            (
                schedule.presets[seed % len(schedule.presets)],
                schedule,
                named(place + shift),
                named(place - shift),
                seed,
            )
            for seed, shift in zip(seeds, signs * steps, strict=True)
        )
        gains = list(in_parallel(_gain, perturbations, jobs))
        slope = sum(gain * sign for gain, sign in zip(gains, signs, strict=True)) / PERTURBATIONS
        place = np.maximum(place + schedule.rate / (1 + 2 * step / schedule.steps) * slope * steps, lows)
        visited.append(place)
        if progress:
            progress.advance("tuning", 1 / schedule.steps)
    later = visited[schedule.steps // 2 :]
    return named(sum(later) / len(later))


def main(game: str, jobs: Annotated[int | None, typer.Option(help="Processes to use.")] = None) -> None:
    """Tune a game's planner and rewrite its weights.json."""
    schedule = SCHEDULES[match_name("game", game, SCHEDULES)]
    with ProgressBar() as progress:
        weights = tune(schedule, read_jobs(jobs), progress)
    text = json.dumps({"schedule": schedule._asdict(), "weights": weights}, indent=2)
    write_whole(weights_file(load(schedule.presets[0]).weights), f"{text}\n".encode())
    print(text)


if __name__ == "__main__":
    typer.run(main)

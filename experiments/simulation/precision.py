"""Sizes a run for a wanted half-width.

Stopping as soon as an interval looks short enough would favour lucky samples. So a pilot on another
seed sets the count, with some room to spare, and the run itself is an ordinary one of that many games.
Its interval then has a fixed sample's coverage. In the rare case that it is still too wide, it is enlarged.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil, sqrt

from experiments.core.experiment import Experiment, run_experiment
from experiments.result import Result, ResultRow, rows_of
from experiments.simulation.experiment import MetricExperiment
from sim.errors import InputError
from sim.execution.checkpoints import Outgrown
from sim.execution.runner import Backend
from sim.parsing import MAX_COUNT, tidy

_PILOT_SEED = 1 << 61
_PILOT_SHARE = 25
_PILOT_GAMES = 100, 20_000
_FEWEST_GAMES = 30
_RARE = 7.4  # Near 0 or 1 an interval shrinks as one over the count, not over its root.
_FINEST, _COARSEST = 2e-6, 0.5


def read_precision(given: object) -> float:
    text = tidy(str(given))
    try:
        precision = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        precision = 0
    if not _FINEST <= precision <= _COARSEST:
        raise InputError(
            f"The precision must be from {_FINEST:f} to {_COARSEST}, such as 0.001 or 0.1%, not '{given}'."
        )
    return precision


def target_of(study: MetricExperiment) -> str:
    return "player_win_rate" if "player_win_rate" in study.metrics else "leader_win_rate"


def _half_width(rows: Sequence[ResultRow]) -> float:
    return max(max((row.high or 1) - row.estimate, row.estimate - (row.low or 0)) for row in rows)


def to_precision(
    sized: Callable[[int], Experiment],
    pilots: Sequence[MetricExperiment],
    precision: float,
    seed: int,
    backend: Backend,
) -> Result:
    """Run the inquiry at a size that gives each pilot's question this precision."""
    target, count = target_of(pilots[0]), _FEWEST_GAMES
    trial = min(max(ceil(1 / precision**2 / _PILOT_SHARE), _PILOT_GAMES[0]), _PILOT_GAMES[1])
    for pilot in pilots:
        result = run_experiment(
            replace(pilot.only(target), count=trial), seed ^ _PILOT_SEED, replace(backend, checkpoints=None)
        )
        rows = rows_of(result, target)
        needed = trial * (_half_width(rows) / precision) ** 2 * (1 + 4 / sqrt(trial))
        lopsided = max(abs(1 - 2 * row.estimate) for row in rows)
        count = max(count, ceil(needed), ceil(lopsided * _RARE / precision))
    while True:
        try:
            result = run_experiment(sized(min(count, MAX_COUNT)), seed, backend)
        except Outgrown:  # The run was stopped at a later step.
            result = run_experiment(sized(min(count, MAX_COUNT)), seed, replace(backend, checkpoints=None))
        width = _half_width(
            [row for row in rows_of(result, target) if row.players in {p.players for p in pilots}]
        )
        if width <= precision or count >= MAX_COUNT:
            return replace(result, run=result.run | {"precision": precision})
        count = ceil(count * (width / precision) ** 2 * 1.1)

"""Sizes a run for a wanted half-width.

Stopping as soon as an interval looks short enough would favour lucky samples. So a pilot on another
seed sets the count, with some room to spare, and the run itself is an ordinary one of that many games.
Its interval then has a fixed sample's coverage. In the rare case that it is still too wide, it is enlarged.
No number of games removes the differences between networks, so with several the size goes by the deals alone.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt

from experiments.core.estimates import Estimates, ResultRow
from experiments.core.experiment import Experiment
from experiments.core.networks import reach_of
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


def target_of(experiment: MetricExperiment) -> str:
    return "player_win_rate" if "player_win_rate" in experiment.metrics else "leader_win_rate"


def _half_width(rows: Sequence[ResultRow]) -> float:
    return max(row.more.get("deals_reach") or reach_of(row) for row in rows)


@dataclass(frozen=True)
class PrecisionExperiment:
    """Runs an experiment at a size that gives each pilot's win rate the wanted precision."""

    sized: Callable[[int], Experiment]  # makes the experiment for a number of games
    pilots: Sequence[MetricExperiment]
    precision: float

    def run(self, seed: int, backend: Backend) -> Estimates:
        unsaved = replace(backend, checkpoints=None)
        count = max(_FEWEST_GAMES, *(self._games_needed(pilot, seed, unsaved) for pilot in self.pilots))
        target, players = target_of(self.pilots[0]), {pilot.players for pilot in self.pilots}
        while True:
            step = self.sized(min(count, MAX_COUNT))
            try:
                result = step.run(seed, backend)
            except Outgrown:  # The run was stopped at a later step.
                result = step.run(seed, unsaved)
            width = _half_width([row for row in result.rows_of(target) if row.players in players])
            if width <= self.precision or count >= MAX_COUNT:
                return replace(result, run=result.run | {"precision": self.precision})
            count = ceil(count * (width / self.precision) ** 2 * 1.1)

    def _games_needed(self, pilot: MetricExperiment, seed: int, backend: Backend) -> int:
        target, precision = target_of(self.pilots[0]), self.precision
        games = min(max(ceil(1 / precision**2 / _PILOT_SHARE), _PILOT_GAMES[0]), _PILOT_GAMES[1])
        rows = replace(pilot.only(target), count=games).run(seed ^ _PILOT_SEED, backend).rows_of(target)
        needed = games * (_half_width(rows) / precision) ** 2 * (1 + 4 / sqrt(games))
        lopsided = max(abs(1 - 2 * row.estimate) for row in rows)
        return max(ceil(needed), ceil(lopsided * _RARE / precision))


def refuse_count(*counts: object) -> None:
    """Refuse a number of games or matches that was given beside a precision."""
    if any(count is not None for count in counts):
        raise InputError("Give a precision or a number of games or matches, not both.")

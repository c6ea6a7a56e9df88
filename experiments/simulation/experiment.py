"""The experiment that estimates one variant's built-in metrics, from its deals, games or matches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

from experiments.core.distributions import quantile
from experiments.core.estimates import Estimates, ResultRow, Run, computed, simulated
from experiments.core.experiment import Experiment, bot_digests, command_line, describe, describe_trained
from experiments.simulation.card_use import understated
from sim.engine.simulation import Simulation
from sim.execution.runner import Task
from sim.parsing import match_name, split_list
from sim.players.lineup import players_by_seat
from sim.players.spec import Player, specs
from sim.stats.metrics import Metric, rounding_of
from sim.stats.tally import Tally
from sim.stats.totals import TaskTotals
from variants import Variant

_QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)


@dataclass(frozen=True)
class MetricExperiment(Experiment):
    command: str
    variant: Variant[Any]
    simulations: Sequence[Simulation]
    count: int
    unit: str  # what is counted, and independent: deals, games or matches
    with_exact: bool = False
    is_narrowed: bool = False
    has_lineup: bool = False  # whether the user named a player for each seat

    @property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for simulation in self.simulations for metric in simulation.metrics}

    @property
    def _as_named(self) -> Sequence[Player]:
        players = self.simulations[0].players
        return players_by_seat(players) if self.has_lineup else players

    @property
    def players(self) -> str | None:
        return ",".join(player.name for player in self._as_named) or None

    @property
    def row(self) -> Callable[..., ResultRow]:
        """`simulated`, with this experiment's variant, unit and players filled in."""
        return partial(simulated, self.variant.name, unit=self.unit, players=self.players)

    def only(self, names: str | Iterable[str] | None) -> "MetricExperiment":
        """Keep only the named metrics. With none named, keep all but the optional ones."""
        wanted = {match_name("metric", name, self.metrics) for name in split_list(names)}
        if not wanted:
            return replace(self, simulations=[each for each in self.simulations if not each.optional])
        kept = (replace(s, metrics=[m for m in s.metrics if m.name in wanted]) for s in self.simulations)
        return replace(self, simulations=[each for each in kept if each.metrics], is_narrowed=True)

    def tasks(self, seed: int) -> list[Task]:
        return [Task(simulation, self.count) for simulation in self.simulations]

    def summarize(self, seed: int, done: Sequence[TaskTotals]) -> Estimates:
        rows = list[ResultRow]()
        for simulation, task_totals in zip(self.simulations, done, strict=True):
            tally = Tally(simulation.metrics, task_totals.totals)
            for metric in simulation.metrics:
                rows += self._rows(metric, tally, task_totals.units)
        record = self.record(seed, min(task_totals.units for task_totals in done))
        return Estimates(record | understated([(self.variant, rows)]), rows)

    def _quantile_rows(self, metric: Metric, tally: Tally, n: int) -> Iterator[ResultRow]:
        for whose, sample in metric.samples.items():
            rows = [row for row in self._rows(sample, tally, n) if row.key is not None]
            for share in _QUANTILES if rows else ():
                value, low, high = quantile(rows, share)
                key = f"{whose}, {share:.0%}" if whose else f"{share:.0%}"
                least = -inf if low is None else int(low) - rounding_of(int(low))
                most = inf if high is None else int(high) + rounding_of(int(high))
                yield self.row(
                    metric.name, key, (int(value), least, most), "signed", n, trials=rows[0].trials
                )

    def _rows(self, metric: Metric, tally: Tally, n: int) -> Iterator[ResultRow]:
        yield from self._quantile_rows(metric, tally, n)
        exact = self.variant.odds.exact(metric.name) if self.with_exact and n == self.count else {}
        for key, estimate, trials in tally.figures(metric, also=exact):
            scale = "share" if metric.histogram and key is not None else metric.scale
            if key in exact:
                yield computed(self.variant.name, metric.name, key, exact[key], "exact", scale)
            yield self.row(metric.name, key, estimate, scale, n, trials=trials)

    def record(self, seed: int, count: int | None = None, **flags: object) -> Run:
        count = count or self.count
        metrics = list(self.metrics) if self.is_narrowed else None
        flags = {
            self.unit: count,
            "lineup" if self.has_lineup else "players": specs(self._as_named) or None,
            "metric": metrics,
            **flags,
            "seed": seed,
        }
        lineup: Run = {"lineup": [player.name for player in self._as_named]} if self.has_lineup else {}
        return describe(self.command, self.variant, seed) | {
            "count": count,
            "unit": self.unit,
            "players": self.players,
            **lineup,
            **bot_digests(self.simulations[0].players),
            **describe_trained((self.variant, player) for player in self.simulations[0].players),
            "seatings": self.simulations[0].seatings,
            "is_narrowed": self.is_narrowed,
            "repeat": command_line(self.command, self.variant.spec, **flags),
            "metrics": {
                m.name: {"title": m.title, "form": m.form, "axis": m.axis} for m in self.metrics.values()
            },
        }

"""The experiment that estimates one variant's built-in metrics, from its deals, games or matches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

from experiments.core.distributions import quantile
from experiments.core.estimates import Basis, Estimates, ResultRow, Run, computed, if_any
from experiments.core.experiment import Experiment, bot_digests, command_line, describe, describe_trained
from experiments.core.networks import over_networks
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

    def sample(self, units: int) -> Basis:
        return Basis(self.variant.name, units, self.unit, self.players)

    def only(self, names: str | Iterable[str] | None) -> "MetricExperiment":
        """Keep only the named metrics. With none named, keep all but the optional ones."""
        wanted = {match_name("metric", name, self.metrics) for name in split_list(names)}
        if not wanted:
            return replace(self, simulations=[each for each in self.simulations if not each.optional])
        kept = (replace(s, metrics=[m for m in s.metrics if m.name in wanted]) for s in self.simulations)
        return replace(self, simulations=[each for each in kept if each.metrics], is_narrowed=True)

    def tasks(self, seed: int) -> list[Task]:
        return [Task(simulation, self.count) for simulation in self.simulations]

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        pairs = zip(self.simulations, totals, strict=True)
        rows = [row for each, own in pairs for row in over_networks(partial(self._rows_of, each), own)]
        record = self.record(seed, min(own.units for own in totals))
        return Estimates(record | understated([(self.variant, rows)]), rows)

    def _rows_of(self, simulation: Simulation, done: TaskTotals) -> Iterator[ResultRow]:
        tally = Tally(simulation.metrics, done.totals)
        return (row for metric in simulation.metrics for row in self._rows(metric, tally, done.units))

    def _quantile_rows(self, metric: Metric, tally: Tally, n: int) -> Iterator[ResultRow]:
        for whose, sample in metric.samples.items():
            rows = [row for row in self._rows(sample, tally, n) if row.key is not None]
            for share in _QUANTILES if rows else ():
                value, low, high = quantile(rows, share)
                key = f"{whose}, {share:.0%}" if whose else f"{share:.0%}"
                least = -inf if low is None else int(low) - rounding_of(int(low))
                most = inf if high is None else int(high) + rounding_of(int(high))
                yield self.sample(n).row(
                    metric.name, key, (int(value), least, most), "signed", rows[0].trials
                )

    def _rows(self, metric: Metric, tally: Tally, n: int) -> Iterator[ResultRow]:
        yield from self._quantile_rows(metric, tally, n)
        exact = self.variant.odds.exact(metric.name) if self.with_exact and n == self.count else {}
        for key, estimate, trials in tally.figures(metric, also=exact):
            scale = "share" if metric.histogram and key is not None else metric.scale
            if key in exact:
                yield computed(self.variant.name, metric.name, key, exact[key], "exact", scale)
            yield self.sample(n).row(metric.name, key, estimate, scale, trials)

    def record(self, seed: int, count: int | None = None, **flags: object) -> Run:
        count = count or self.count
        seated = {"lineup" if self.has_lineup else "players": specs(self._as_named) or None}
        metrics = list(self.metrics) if self.is_narrowed else None
        flags = {self.unit: count, **seated, "metric": metrics, **flags}
        return describe(self.command, self.variant, seed) | {
            "count": count,
            "unit": self.unit,
            "players": self.players,
            **if_any(lineup=self.has_lineup and [player.name for player in self._as_named]),
            **bot_digests(self.simulations[0].players),
            **describe_trained((self.variant, player) for player in self.simulations[0].players),
            "seatings": self.simulations[0].seatings,
            "is_narrowed": self.is_narrowed,
            "repeat": command_line(self.command, self.variant.spec, **flags, seed=seed),
            "metrics": {
                m.name: {"title": m.title, "form": m.form, "axis": m.axis} for m in self.metrics.values()
            },
        }

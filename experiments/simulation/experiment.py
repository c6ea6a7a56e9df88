"""The experiment that estimates one variant's built-in metrics, from its deals, games or matches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from experiments.core.estimates import Estimates, ResultRow, Run, computed, simulated
from experiments.core.experiment import Experiment, bot_digests, command_line, describe
from sim.engine.simulation import Simulation
from sim.execution.runner import Task
from sim.parsing import match_name, split_list
from sim.players.spec import specs
from sim.stats.metrics import Metric
from sim.stats.tally import Tally
from sim.stats.totals import TaskTotals
from variants import Variant


@dataclass(frozen=True)
class MetricExperiment(Experiment):
    command: str
    variant: Variant[Any]
    simulations: Sequence[Simulation]
    count: int
    unit: str  # what is counted, and independent: deals, games or matches
    with_exact: bool = False
    is_narrowed: bool = False

    @property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for simulation in self.simulations for metric in simulation.metrics}

    @property
    def players(self) -> str | None:
        return ",".join(player.name for player in self.simulations[0].players) or None

    def only(self, names: str | Iterable[str] | None) -> "MetricExperiment":
        """Keep only the named metrics. With none named, keep all but the optional ones."""
        wanted = {match_name("metric", name, self.metrics) for name in split_list(names)}
        if not wanted:
            return replace(
                self, simulations=[simulation for simulation in self.simulations if not simulation.optional]
            )
        kept = (replace(s, metrics=[m for m in s.metrics if m.name in wanted]) for s in self.simulations)
        return replace(
            self, simulations=[simulation for simulation in kept if simulation.metrics], is_narrowed=True
        )

    def tasks(self, seed: int) -> list[Task]:
        return [Task(simulation, self.count) for simulation in self.simulations]

    def summarize(self, seed: int, done: Sequence[TaskTotals]) -> Estimates:
        rows = []
        for simulation, task_totals in zip(self.simulations, done, strict=True):
            tally = Tally(simulation.metrics, task_totals.totals)
            rows += [
                row for metric in simulation.metrics for row in self._rows(metric, tally, task_totals.units)
            ]
        return Estimates(self.record(seed, min(task_totals.units for task_totals in done)), rows)

    def _rows(self, metric: Metric, tally: Tally, n: int) -> Iterator[ResultRow]:
        exact = self.variant.exact_odds(metric.name) if self.with_exact and n == self.count else {}
        name = self.variant.name
        for key, estimate, trials in tally.figures(metric, also=exact):
            scale = "share" if metric.histogram and key is not None else metric.scale
            if key in exact:
                yield computed(name, metric.name, key, exact[key], "exact", scale)
            yield simulated(
                name,
                metric.name,
                key,
                estimate,
                scale,
                n,
                unit=self.unit,
                trials=trials,
                players=self.players,
            )

    def record(self, seed: int, count: int | None = None, **flags: object) -> Run:
        count = count or self.count
        metrics = list(self.metrics) if self.is_narrowed else None
        flags = {
            self.unit: count,
            "players": specs(self.simulations[0].players) or None,
            "metric": metrics,
            **flags,
            "seed": seed,
        }
        return describe(self.command, self.variant, seed) | {
            "count": count,
            "unit": self.unit,
            "players": self.players,
            **bot_digests(self.simulations[0].players),
            "seatings": self.simulations[0].seatings,
            "is_narrowed": self.is_narrowed,
            "repeat": command_line(self.command, self.variant.spec, **flags),
            "metrics": {
                m.name: {"title": m.title, "form": m.form, "axis": m.axis} for m in self.metrics.values()
            },
        }

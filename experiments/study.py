"""A study tallies the metrics of one variant: of its deals, games or matches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from experiments.inquiry import bot_digests, command_line, describe
from experiments.result import Result, Row, computed, simulated
from sim.metrics import Metric
from sim.players import recipes
from sim.runner import Task
from sim.survey import Survey
from sim.tally import Tally
from sim.totals import Tallied
from sim.typed import listed, match_name
from variants import Variant


@dataclass(frozen=True)
class Study:
    command: str
    variant: Variant[Any]
    surveys: Sequence[Survey]
    count: int
    unit: str  # what is counted, and independent: deals, games or matches
    with_exact: bool = False
    is_narrowed: bool = False

    @property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for survey in self.surveys for metric in survey.metrics}

    @property
    def players(self) -> str | None:
        return ",".join(player.name for player in self.surveys[0].players) or None

    def only(self, names: str | Iterable[str] | None) -> "Study":
        """The study of some of its metrics. With none named, all but the optional ones."""
        wanted = {match_name("metric", name, self.metrics) for name in listed(names)}
        if not wanted:
            return replace(self, surveys=[survey for survey in self.surveys if not survey.optional])
        kept = (replace(s, metrics=[m for m in s.metrics if m.name in wanted]) for s in self.surveys)
        return replace(self, surveys=[survey for survey in kept if survey.metrics], is_narrowed=True)

    def tasks(self) -> list[Task]:
        return [Task(survey, self.count) for survey in self.surveys]

    def conclude(self, seed: int, done: Sequence[Tallied]) -> Result:
        rows = []
        for survey, tallied in zip(self.surveys, done, strict=True):
            tally = Tally(survey.metrics, tallied.totals)
            rows += [row for metric in survey.metrics for row in self._rows(metric, tally, tallied.units)]
        return Result(self.record(seed, min(tallied.units for tallied in done)), rows)

    def _rows(self, metric: Metric, tally: Tally, n: int) -> Iterator[Row]:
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

    def record(self, seed: int, count: int | None = None, **flags: object) -> dict[str, Any]:
        count = count or self.count
        metrics = list(self.metrics) if self.is_narrowed else None
        flags = {
            self.unit: count,
            "players": recipes(self.surveys[0].players) or None,
            "metric": metrics,
            **flags,
            "seed": seed,
        }
        return describe(self.command, self.variant, seed) | {
            "count": count,
            "unit": self.unit,
            "players": self.players,
            **bot_digests(self.surveys[0].players),
            "seatings": self.surveys[0].seatings,
            "is_narrowed": self.is_narrowed,
            "repeat": command_line(self.command, self.variant.recipe, **flags),
            "metrics": {
                m.name: {"title": m.title, "form": m.form, "axis": m.axis} for m in self.metrics.values()
            },
        }

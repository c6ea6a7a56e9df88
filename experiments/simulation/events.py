"""Users' own questions: how often an event happens, given a condition, and by the values of columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any, cast

from experiments.core.estimates import Estimates, ResultRow, Run, simulated
from experiments.core.experiment import Experiment
from experiments.simulation.experiment import MetricExperiment
from sim.analysis.query import GIVEN, GROUP, LINES, Group, Query
from sim.analysis.tables import Columns
from sim.engine.simulation import Simulation
from sim.execution.runner import Task
from sim.stats.intervals import Sums, estimate
from sim.stats.totals import TaskTotals
from variants import Variant

FEW = 100  # units that meet a condition

_EVERY_SEAT = (
    "Each seat is looked from in turn, so shares are of hands. Add seat = 0 to the condition for one."
)
_NEVER = "The condition was never met in this sample, so nothing can be said given it. It may be impossible."
_RARELY = "The condition was rarely met: in only {count} of the sample. Intervals are wide; try a larger one."
_RARE_GROUPS = "Some values of {column} were met fewer than {count} times, so their intervals are wide."


def columns_of(variant: Variant[Any], simulation: Simulation) -> Columns:
    """Return the columns that events may name: those of play, or of the deal if there are no players."""
    if not simulation.players:
        return Columns(variant.schema(), variant.hands_simulation())
    seated = [variant.seated(seating) for seating in range(simulation.seatings)]
    return Columns(variant.schema(), replace(simulation, watching=True), seated)


@dataclass(frozen=True)
class EventExperiment(Experiment):
    """Estimates the chances of a user's events. The base experiment only says what is dealt or played."""

    base: MetricExperiment
    query: Query

    def tasks(self, seed: int) -> list[Task]:
        return [Task(self.query, self.base.count)]

    def record(self, seed: int, count: int | None = None) -> Run:
        query = self.query
        typed: dict[str, Any] = {
            "event": [e.text for e in query.events],
            "given": query.given and query.given.text,
            "by": ",".join(query.by) or None,
        }
        tag = "event-" + sha256(repr(typed).encode()).hexdigest()[:6]
        return (
            self.base.record(seed, count, **typed)
            | cast(Run, typed)
            | {"metrics": dict(self._metrics()), "is_narrowed": True, "tag": tag}
        )

    def summarize(self, seed: int, done: Sequence[TaskTotals]) -> Estimates:
        (tallied,) = done
        return Estimates(
            self.record(seed, tallied.units) | {"notes": list(self._notes(tallied))},
            list(self._rows(tallied)),
        )

    @property
    def _events(self) -> list[str]:
        return [f"event_{number + 1}" if number else "event" for number in range(len(self.query.events))]

    @property
    def _by(self) -> str:
        return ", ".join(self.query.by)

    def _metrics(self) -> Iterator[tuple[str, dict[str, Any]]]:
        query, given = self.query, self.query.given and self.query.given.text

        def about(title: str, form: str, **quoting: str | None) -> dict[str, Any]:
            return {"title": title, "form": form, "axis": self._by, "quoting": quoting}

        for name, event in zip(self._events, query.events, strict=True):
            title = "Chance of {event}, given {given}" if given else "Chance of {event}"
            yield name, about(title, "family" if query.by else "figure", event=event.text, given=given)
        if query.by:
            title = (
                "Share with each value of {by}, given {given}" if given else "Share with each value of {by}"
            )
            yield "by", about(title, "categories", by=self._by, given=given)
        if given:
            yield "given", about("Chance of {event}", "figure", event=given)

    def _rows(self, tallied: TaskTotals) -> Iterator[ResultRow]:
        query, base = self.query, self.base

        def row(metric: str, group: Group | None, sums: Sums) -> ResultRow:
            key, found = None if group is None else self._key(group), estimate(sums, "share")
            basis = {"unit": base.unit, "trials": sums.y, "players": base.players}
            return simulated(base.variant.name, metric, key, found, "share", tallied.units, **basis)

        groups = query.groups(tallied)
        for number, name in enumerate(self._events):
            each = ((group, query.sums(tallied, number, GROUP, group)) for group in (None, *groups))
            yield from (row(name, group, sums) for group, sums in each if sums.y)
        yield from (row("by", group, query.sums(tallied, GROUP, GIVEN, group)) for group in groups)
        if query.given:
            yield row("given", None, query.sums(tallied, GIVEN, LINES))

    def _key(self, group: Group) -> str:
        return ", ".join(map(self._value_text, self.query.by, group))

    def _value_text(self, name: str, value: int) -> str:
        column = self.query.columns.named[name]
        return (
            column.labels[value] if column.labels else str(bool(value) if column.is_flag else value).lower()
        )

    def _notes(self, tallied: TaskTotals) -> Iterator[tuple[str, dict[str, object]]]:
        query = self.query
        if query.columns.are_by_seat(query.names) and "seat" not in query.names:
            yield _EVERY_SEAT, {}
        met, *in_groups = (
            query.sums(tallied, GROUP, GROUP, g).present for g in (None, *query.groups(tallied))
        )
        if query.given and met < min(FEW, tallied.units):
            yield (_RARELY, {"count": met}) if met else (_NEVER, {})
        elif min(in_groups, default=FEW) < FEW:
            yield _RARE_GROUPS, {"column": self._by, "count": FEW}

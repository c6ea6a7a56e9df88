"""Users' own questions: how often an event happens, given a condition, and by the values of columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any, cast

from experiments.core.estimates import Estimates, ResultRow, Run, simulated
from experiments.core.experiment import Experiment
from experiments.core.marks import N_
from experiments.simulation.experiment import MetricExperiment
from sim.analysis.query import GIVEN, GROUP, LINES, Group, Query
from sim.analysis.tables import Columns
from sim.engine.simulation import Simulation
from sim.execution.runner import Task
from sim.players.lineup import numbers_by_seat
from sim.stats.intervals import estimate
from sim.stats.totals import TaskTotals
from variants import Variant

FEW = 100  # units that meet a condition

_EVERY_SEAT = N_(
    "Each seat is looked from in turn, so shares are of hands. Add seat = 0 to the condition for one."
)
_EVERY_SEAT_IN_MATCHES = N_("Each seat is looked from in turn. Add seat = 0 to the condition for one.")
_EVERY_TURN = N_(
    "Shares are of turns, and a seat's columns are the mover's. Intervals are over whole deals or matches."
)
_NEVER = N_(
    "The condition was never met in this sample, so nothing can be said given it. It may be impossible."
)
_RARELY = N_(
    "The condition was rarely met: in only {count} of the sample. Intervals are wide; try a larger one."
)
_RARE_GROUPS = N_("Some values of {column} were met fewer than {count} times, so their intervals are wide.")


def columns_of(variant: Variant[Any], simulation: Simulation, per_turn: bool = False) -> Columns:
    """Return the columns that events may name: those of play, or of the deal if there are no players."""
    if not simulation.players:
        return Columns(variant.schema(), variant.odds.hands)
    seated = [numbers_by_seat(simulation.players, seating) for seating in range(simulation.seatings)]
    return Columns(variant.schema(), replace(simulation, turn_details=0 if per_turn else None), seated)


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
        if query.per:
            typed = {"per": query.per} | typed
        tag = "event-" + sha256(repr(typed).encode()).hexdigest()[:6]
        return (
            self.base.record(seed, count, **typed)
            | cast(Run, typed)
            | {"metrics": dict(self._metrics()), "is_narrowed": True, "tag": tag}
        )

    def summarize(self, seed: int, done: Sequence[TaskTotals]) -> Estimates:
        (task_totals,) = done
        return Estimates(
            self.record(seed, task_totals.units) | {"notes": list(self._notes(task_totals))},
            list(self._rows(task_totals)),
        )

    @property
    def _events(self) -> list[str]:
        return [f"event_{number + 1}" if number else "event" for number in range(len(self.query.events))]

    @property
    def _by(self) -> str:
        return ", ".join(self.query.by)

    def _per(self, figure: int | str) -> str:
        """Say what a figure counts. Outside matches, a round is called a deal or a game."""
        per = self.query.counted_by(figure)
        return self.base.unit.removesuffix("s") if per == "round" and self.base.unit != "matches" else per

    def _metrics(self) -> Iterator[tuple[str, dict[str, Any]]]:
        query, given = self.query, self.query.given and self.query.given.text

        def about(figure: int | str, title: str, form: str, **quoting: str | None) -> dict[str, Any]:
            return {
                "title": title,
                "form": form,
                "axis": self._by,
                "quoting": quoting,
                "per": self._per(figure),
            }

        for number, (name, event) in enumerate(zip(self._events, query.events, strict=True)):
            title = N_("Chance of {event}, given {given}") if given else N_("Chance of {event}")
            yield (
                name,
                about(number, title, "family" if query.by else "figure", event=event.text, given=given),
            )
        if query.by:
            title = (
                N_("Share with each value of {by}, given {given}")
                if given
                else N_("Share with each value of {by}")
            )
            yield "by", about(GROUP, title, "categories", by=self._by, given=given)
        if given:
            yield "given", about(GIVEN, N_("Chance of {event}"), "figure", event=given)

    def _rows(self, task_totals: TaskTotals) -> Iterator[ResultRow]:
        query, base = self.query, self.base

        def rows(metric: str, x: int | str, y: str, groups: Sequence[Group | None]) -> Iterator[ResultRow]:
            for group in groups:
                if (sums := query.sums(task_totals, x, y, group)).y:
                    key, found = None if group is None else self._key(group), estimate(sums, "share")
                    basis = {"unit": base.unit, "trials": sums.y, "players": base.players}
                    row = simulated(
                        base.variant.name, metric, key, found, "share", task_totals.units, **basis
                    )
                    yield replace(row, more={"per": self._per(x)})

        for number, name in enumerate(self._events):
            yield from rows(name, number, GROUP, [None, *query.groups(task_totals, number)])
        yield from rows("by", GROUP, GIVEN, query.groups(task_totals, GROUP))
        yield from rows("given", GIVEN, LINES, [None] if query.given else [])

    def _key(self, group: Group) -> str:
        return ", ".join(map(self._value_text, self.query.by, group))

    def _value_text(self, name: str, value: int) -> str:
        column = self.query.columns.named[name]
        if column.labels:
            return column.labels[value]
        if column.is_flag:
            return N_("true") if value else N_("false")
        return str(value)

    def _notes(self, task_totals: TaskTotals) -> Iterator[tuple[str, dict[str, object]]]:
        query = self.query
        if query.columns.per_turn:
            yield _EVERY_TURN, {}
        if query.columns.are_by_seat(query.names) and "seat" not in query.names:
            yield _EVERY_SEAT_IN_MATCHES if self.base.unit == "matches" else _EVERY_SEAT, {}
        figure: int | str = GROUP if query.by else 0
        groups = (None, *query.groups(task_totals, figure))
        met, *in_groups = (query.sums(task_totals, figure, GROUP, group).present for group in groups)
        if query.given and met < min(FEW, task_totals.units):
            yield (_RARELY, {"count": met}) if met else (_NEVER, {})
        elif min(in_groups, default=FEW) < FEW:
            yield _RARE_GROUPS, {"column": self._by, "count": FEW}

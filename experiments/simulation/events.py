"""Users' own questions: how often an event happens, given a condition, and by the values of columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from hashlib import sha256
from typing import Any, NamedTuple, cast

from experiments.core.estimates import Estimates, ResultRow, Run, computed
from experiments.core.experiment import Experiment
from experiments.core.marks import N_
from experiments.core.networks import over_networks
from experiments.simulation.experiment import MetricExperiment
from sim.analysis.exact import DealCounter, TooLong, Uncountable
from sim.analysis.query import GIVEN, GROUP, LINES, Group, Query
from sim.analysis.tables import Columns
from sim.engine.simulation import Simulation
from sim.execution.runner import Task
from sim.players.lineup import numbers_by_seat
from sim.stats.intervals import estimate
from sim.stats.totals import TaskTotals
from variants import Variant

FEW = 100  # units that meet a condition
_LONGEST_DENOMINATOR = 10**9  # of a fraction that is shown

Note = tuple[str, dict[str, object]]

_BY_GIVEN = N_("Share with each value of {by}, given {given}")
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
_IMPOSSIBLE = N_("The condition can never be met, so nothing can be said given it.")
_UNCOUNTABLE = N_("The column {column} cannot be counted exactly, so its figures are only simulated.")
_TOO_LONG = N_("Counting {columns} exactly would take too long, so those figures are only simulated.")


def columns_of(variant: Variant[Any], simulation: Simulation, per_turn: bool = False) -> Columns:
    """Return the columns that events may name: those of play, or of the deal if there are no players."""
    if not simulation.players:
        return Columns(variant.schema(), variant.odds.hands)
    seated = [numbers_by_seat(simulation.players, seating) for seating in range(simulation.seatings)]
    return Columns(variant.schema(), replace(simulation, turn_details=0 if per_turn else None), seated)


class _Share(NamedTuple):
    """One metric of the result: what `Query.sums` divides by what, and how it is shown."""

    metric: str
    numerator: int | str
    denominator: str
    form: str
    title: str
    quoting: dict[str, str | None]  # the fields of the title


@dataclass(frozen=True)
class EventExperiment(Experiment):
    """Estimates the chances of a user's events. The base experiment only says what is dealt or played."""

    base: MetricExperiment
    query: Query

    def tasks(self, seed: int) -> list[Task]:
        return [Task(self.query, self.base.count)]

    def record(self, seed: int, count: int | None = None) -> Run:
        query = self.query
        typed: dict[str, Any] = {"per": query.per} if query.per else {}
        typed["event"] = [event.text for event in query.events]
        typed |= {"given": query.given and query.given.text, "by": ",".join(query.by) or None}
        metrics = {
            each.metric: {"title": each.title, "form": each.form, "axis": self._by, "quoting": each.quoting}
            | {"per": self._per(each)}
            for each in self._shares()
        }
        tag = "event-" + sha256(repr(typed).encode()).hexdigest()[:6]
        run = self.base.record(seed, count, **typed) | cast(Run, typed)
        return run | {"metrics": metrics, "is_narrowed": True, "tag": tag}

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        (own,) = totals
        exact, reasons = self._counted()
        simulated = {s.metric: over_networks(partial(self._rows, s), own) for s in self._shares()}
        rows = [row for metric, some in simulated.items() for row in (*exact.get(metric, ()), *some)]
        notes = [*reasons, *self._notes(own, exact)]
        return Estimates(self.record(seed, own.units) | {"notes": notes}, rows)

    @property
    def _by(self) -> str:
        return ", ".join(self.query.by)

    def _shares(self) -> Iterator[_Share]:
        query, given = self.query, self.query.given and self.query.given.text
        title = N_("Chance of {event}, given {given}") if given else N_("Chance of {event}")
        for number, event in enumerate(query.events):
            metric, form = f"event_{number + 1}" if number else "event", "family" if query.by else "figure"
            yield _Share(metric, number, GROUP, form, title, {"event": event.text, "given": given})
        if query.by:
            title = _BY_GIVEN if given else N_("Share with each value of {by}")
            yield _Share("by", GROUP, GIVEN, "categories", title, {"by": self._by, "given": given})
        if given:
            yield _Share("given", GIVEN, LINES, "figure", N_("Chance of {event}"), {"event": given})

    def _per(self, share: _Share) -> str:
        """Say what a share counts. Outside matches, a round is called a deal or a game."""
        per = self.query.counted_by(share.numerator)
        return self.base.unit.removesuffix("s") if per == "round" and self.base.unit != "matches" else per

    def _counted(self) -> tuple[dict[str, list[ResultRow]], list[Note]]:
        """Return the exact rows of each metric of the deal that can be counted, and why any other cannot."""
        variant, query = self.base.variant, self.query
        if not (self.base.with_exact and variant.odds.dealing):
            return {}, []
        counter = DealCounter(query.columns, variant.deck(), variant.odds.dealing)
        given = [query.given.formula] if query.given else []
        chances, found = cache(lambda by: counter.chances(given, by)), {}
        reasons: list[Note] = []
        for share in self._shares():
            event = [query.events[share.numerator].formula] if isinstance(share.numerator, int) else []
            by = () if share.numerator == GIVEN else tuple(query.by)
            try:
                met = counter.chances([*event, *given], by) if event else None
                found[share.metric] = list(self._exact_rows(share, chances(by), met))
            except Uncountable as error:
                reasons.append((_UNCOUNTABLE, {"column": error.args[0]}))
            except TooLong:
                names = dict.fromkeys([*(name for each in (*event, *given) for name in each.names()), *by])
                reasons.append((_TOO_LONG, {"columns": ", ".join(names)}))
        return found, [note for place, note in enumerate(reasons) if note not in reasons[:place]]

    def _exact_rows(
        self, share: _Share, groups: Mapping[Group, Fraction], met: Mapping[Group, Fraction] | None
    ) -> Iterator[ResultRow]:
        """`groups` has the chance of the condition with each value, and `met` that of an event with both."""
        whole, shares = sum(groups.values(), Fraction()), dict[Group | None, Fraction]()
        if share.numerator == GIVEN:
            shares[None] = whole
        elif met is None:
            shares |= {group: chance / whole for group, chance in groups.items()}
        elif whole:
            shares[None] = sum(met.values()) / whole
            shares |= {group: met.get(group, 0) / chance for group, chance in groups.items() if group}
        for group, chance in shares.items():
            row = computed(
                self.base.variant.name, share.metric, self._key(group), float(chance), "exact", "share"
            )
            is_short = 1 < chance.denominator < _LONGEST_DENOMINATOR
            yield row.adding(per=self._per(share), **({"fraction": str(chance)} if is_short else {}))

    def _key(self, group: Group | None) -> str | None:
        return None if group is None else ", ".join(map(self._value_text, self.query.by, group))

    def _rows(self, share: _Share, totals: TaskTotals) -> Iterator[ResultRow]:
        query, sample = self.query, self.base.sample(totals.units)
        groups: list[Group | None] = [] if share.form == "categories" else [None]
        groups += [] if share.form == "figure" else query.groups(totals, share.numerator)
        for group in groups:
            if (sums := query.sums(totals, share.numerator, share.denominator, group)).y:
                row = sample.row(share.metric, self._key(group), estimate(sums, "share"), "share", sums.y)
                yield row.adding(per=self._per(share))

    def _value_text(self, name: str, value: int) -> str:
        column = self.query.columns.named[name]
        if column.labels:
            return column.labels[value]
        if column.is_flag:
            return N_("true") if value else N_("false")
        return str(value)

    def _notes(self, totals: TaskTotals, exact: Mapping[str, Sequence[ResultRow]]) -> Iterator[Note]:
        query = self.query
        if query.columns.per_turn:
            yield _EVERY_TURN, {}
        if query.columns.are_by_seat(query.names) and "seat" not in query.names:
            yield _EVERY_SEAT_IN_MATCHES if self.base.unit == "matches" else _EVERY_SEAT, {}
        if "given" in exact and not exact["given"][0].estimate:
            yield _IMPOSSIBLE, {}
            return
        if all(share.metric in exact for share in self._shares()):
            return
        figure: int | str = GROUP if query.by else 0
        groups = (None, *query.groups(totals, figure))
        met, *in_groups = (query.sums(totals, figure, GROUP, group).present for group in groups)
        if query.given and met < min(FEW, totals.units):
            yield (_RARELY, {"count": met}) if met else (_NEVER, {})
        elif min(in_groups, default=FEW) < FEW:
            yield _RARE_GROUPS, {"column": self._by, "count": FEW}

"""The data of a result: a row for each figure, and the record of the run that made them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from itertools import islice, product
from math import isfinite
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NotRequired, Self, TypedDict, cast

from sim.stats.inference import LEVEL, holm
from sim.stats.metrics import Scale

if TYPE_CHECKING:
    import polars as pl

FORMAT, _PRODUCT = 1, f"cardlab {version('cardlab')}"
_SHOWN = 0.01  # the p-value below which some network shows a difference
Method = Literal["exact", "simulated", "formula"]


class VariantRecord(TypedDict, total=False):
    """The part of a run's record that describes one variant."""

    variant: str
    base: str
    options: dict[str, Any]
    rules_version: int
    players_version: int


class Understated(TypedDict):
    """A row of function cards that some players make little of, and the figure that shows it."""

    variant: str
    row: str
    copies: int  # in the deck
    metric: str
    key: str
    players: str


class TrainedRecord(TypedDict):
    """The networks with which a player played one variant."""

    player: str
    variant: str
    rules: str | None  # under which they were last trained, or None for rules drawn at random
    has_other_rules: bool  # whether those differ from the variant's
    networks: NotRequired[int]
    games: int  # that each was trained for
    against: str | None
    digest: str


class Run(VariantRecord, total=False):
    """The record of a run. Which fields it has depends on the command; `docs/formats.md` describes them."""

    format: int
    product: str
    command: str
    repeat: str
    seed: int
    count: int
    unit: str
    players: str | None
    lineup: list[str]
    bots: dict[str, str]
    outside: list[str]  # the names under which outside bots connected
    trained: list[TrainedRecord]
    seatings: int
    metrics: dict[str, dict[str, Any]]
    is_narrowed: bool  # whether the user chose the metrics
    notes: list[Any]
    tag: str  # keeps the files of different questions apart
    partial: float
    precision: float
    # From `odds` and `simulate`:
    event: list[str]
    given: str | None
    by: str | None
    per: str  # "turn", in a run per turn
    understated: list[Understated]
    save_games: bool
    # From `compare` and `sweep`:
    variants: list[dict[str, Any]]
    swept: str | None
    vary: dict[str, list[str]]
    independent: bool
    match_rules: list[str]  # the options of matches in which the variants differ
    training_games: int  # with `--retrain`
    # From `train`:
    training: dict[str, Any]
    habits: list[dict[str, Any]]
    # From `design`, with `variants` and `vary`:
    against: VariantRecord
    varied: dict[str, dict[str, str]]
    minimize: list[str]
    maximize: list[str]
    require: list[str]
    candidates: int
    skipped: int
    budget: int
    rounds: list[dict[str, int]]
    finalists: list[dict[str, Any]]
    widening: float  # of the intervals by which their requirements are judged
    # From `hand`:
    seat: int
    turn: int
    hands: list[list[str]]
    sizes: list[int]
    to_beat: list[Any] | None
    maker: int | None
    wilds: list[str]
    columns: dict[str, str]
    landlord: int  # after a record, where it need not be seat 0
    chooser: str
    line: list[dict[str, Any]]  # the events of perfect play
    # From `reproduce`:
    size: str
    parts: Any  # a list of runs in a result, and runs by name in a checkpoint
    claims: dict[str, Any]
    positions: dict[str, Any]


@dataclass(frozen=True)
class ResultRow:
    """One figure. `docs/formats.md` describes the fields."""

    variant: str
    metric: str
    key: str | None
    estimate: float
    low: float | None
    high: float | None
    n: int | None
    method: Method
    scale: Scale
    unit: str | None = None
    trials: int | None = None
    players: str | None = None
    more: Mapping[str, Any] = field(default_factory=dict)  # columns that only some results have

    @property
    def player(self) -> str | None:
        """The first of `players`. Any others are its opponents."""
        return self.players and self.players.partition(",")[0]

    def adding(self, /, **more: Any) -> Self:
        """Return the row with further columns."""
        return replace(self, more={**self.more, **more})


FIELDS = tuple(name for name in ResultRow.__annotations__ if name != "more")


def computed(
    variant: str, metric: str, key: str | None, value: float, method: Method, scale: Scale
) -> ResultRow:
    """Make the row of a figure that has no sampling error."""
    return ResultRow(variant, metric, key, value, value, value, None, method, scale)


class Basis(NamedTuple):
    """What some simulated figures were estimated from."""

    variant: str
    n: int
    unit: str | None = None
    players: str | None = None

    def row(
        self, metric: str, key: str | None, found: Sequence[float], scale: Scale, trials: int | None = None
    ) -> ResultRow:
        """Make the row of an estimate and the two ends of its interval."""
        value, low, high = (float(number) if isfinite(number) else None for number in found)
        variant, n, unit, players = self
        value = value or 0.0
        return ResultRow(variant, metric, key, value, low, high, n, "simulated", scale, unit, trials, players)


def with_verdicts(rows: Sequence[ResultRow]) -> list[ResultRow]:
    """Correct all the differences that were tested, as one family, and say which are real.

    Where networks shared the games, a difference must pass over them too. That family is only the differences
    that some network shows, a choice that is independent of their test (Bourgon, Gentleman and Huber, 2010).
    """
    tested = {place: row.more for place, row in enumerate(rows) if "p_value" in row.more}
    shown = {place: more for place, more in tested.items() if more.get("p_any", 1) < _SHOWN}
    over_deals = dict(zip(tested, holm([more["p_value"] for more in tested.values()]), strict=True))
    over_networks = dict(zip(shown, holm([more["p_networks"] for more in shown.values()]), strict=True))
    judged = list(rows)
    for place, more in tested.items():
        p = max(over_deals[place], over_networks.get(place, float("p_any" in more)))
        judged[place] = rows[place].adding(p_holm=p, real=p < LEVEL)
    return judged


def if_any(**fields: Any) -> Run:
    """Return those of a record's fields that have a value. The others are left out of it."""
    return cast(Run, {name: value for name, value in fields.items() if value})


def stamp(command: str) -> Run:
    """Return the fields that every stored format begins with."""
    return {"format": FORMAT, "product": _PRODUCT, "command": command}


@dataclass(frozen=True, repr=False)
class Estimates:
    """Figures, and in `run` all that is needed to repeat them. The public `Result` adds plots."""

    run: Run
    rows: Sequence[ResultRow]

    @classmethod
    def of(cls, other: "Estimates") -> Self:
        """Return the same figures as an instance of this class."""
        return cls(other.run, other.rows)

    @cached_property
    def table(self) -> "pl.DataFrame":
        """A polars DataFrame with a row for each figure. `docs/formats.md` describes the columns."""
        import polars as pl

        numbers: dict[str, Any] = dict.fromkeys(("estimate", "low", "high"), pl.Float64)
        numbers |= dict.fromkeys(("n", "trials"), pl.Int64)
        types = {name: numbers.get(name, pl.String) for name in FIELDS}
        if not self.rows:
            return pl.DataFrame(schema=types)
        return pl.DataFrame(list(self._records()), schema_overrides=types, infer_schema_length=None)

    def _records(self) -> Iterator[dict[str, Any]]:
        blank = dict.fromkeys(name for row in self.rows for name in row.more)
        return ({name: getattr(row, name) for name in FIELDS} | blank | dict(row.more) for row in self.rows)

    @cached_property
    def _index(self) -> dict[tuple[object, ...], list[ResultRow]]:
        """The rows by metric, variant and player, and by key and method too. None is any of them."""
        index: dict[tuple[object, ...], list[ResultRow]] = {}
        for row in self.rows:
            for place in product([row.metric], {None, row.variant}, {None, row.player}):
                index.setdefault(place, []).append(row)
                index.setdefault((*place, row.key, row.method), []).append(row)
        return index

    def rows_of(
        self,
        metric: str,
        method: Method | None = None,
        *,
        variant: str | None = None,
        player: str | None = None,
    ) -> list[ResultRow]:
        """Return a metric's rows, or only those of one method, variant or player."""
        return [row for row in self._index.get((metric, variant, player), ()) if method in (None, row.method)]

    def find(
        self,
        metric: str,
        key: str | None = None,
        method: Method = "simulated",
        *,
        variant: str | None = None,
        player: str | None = None,
    ) -> ResultRow | None:
        """Return one figure, or None if the result lacks it. Of several that fit, it is the last."""
        rows = self._index.get((metric, variant, player, key, method))
        return rows[-1] if rows else None

    def to_json(self) -> str:
        """Return the result as JSON text, which `read_result` can open once it is in a file.

        `read_result` has an example.
        """
        rows = ",\n".join(json.dumps(record, ensure_ascii=False) for record in self._records())
        run = json.dumps({**self.run, "rows": len(self.rows)}, ensure_ascii=False, indent=1)
        return f'{{"run": {run},\n"rows": [\n{rows}\n]}}\n'

    def __getstate__(self) -> dict[str, Any]:
        """Leave the cached tables out of a pickle, since workers do not need them."""
        return {"run": self.run, "rows": self.rows}


def joined(run: Run, parts: Mapping[str, Estimates]) -> Estimates:
    """Join results into one. `run["parts"]` keeps each one's record and its number of rows."""
    listed = [{"part": name, "rows": len(part.rows), **part.run} for name, part in parts.items()]
    return Estimates(run | {"parts": listed}, [row for part in parts.values() for row in part.rows])


def parts_of(whole: Estimates) -> dict[str, Estimates]:
    rows = iter(whole.rows)
    return {
        part["part"]: Estimates(
            cast(Run, {name: value for name, value in part.items() if name not in ("part", "rows")}),
            list(islice(rows, part["rows"])),
        )
        for part in whole.run["parts"]
    }

"""A kind of play as a row of data, and the options of a game whose kinds are such rows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import Field

from sim.cards import RANKS
from sim.cards.functions import COLOUR_NAMES
from sim.cards.kinds import NO_PATTERN, KindTable, Pattern, kind_table
from sim.cards.plays import MAX_KINDS, MAX_SHAPES
from sim.errors import InputError, nearest
from sim.parsing import folded
from variants.messages import refusal
from variants.tables import Keys, Row, TableOptions, is_slip
from variants.values import Number, SomeOf, Title, Translate, Values, words_in

_MOST_BOMBS = 13 * 13 + 20  # shapes: of each rank and size, and straight flushes and jokers
# Each of these words means something else where a kind can be named, or in a column such as ban_red.
_RESERVED = (
    *("pass", "ban", "give", "discard", "lead", "any_play", "none", "false", "colour", "spare_wilds"),
    *("kind", "to_beat", "cards", *COLOUR_NAMES),
)


class Ranks(Values):
    """One number, or the least and the most."""

    _number = Number({"minimum": 1, "maximum": RANKS})

    def allowed(self, translate: Translate = str) -> str:
        return translate("from 1 to 13, or the least and the most, from 2, as in 5,12")

    def every(self) -> Iterable[object]:
        return [*self._number.every(), *combinations(range(2, RANKS + 1), 2)]

    def _read(self, option: str, given: object) -> object:
        numbers: list[Any] = [self._number._read(option, word) for word in words_in(given)]
        if len(numbers) in (1, 2) and numbers[0] == numbers[-1]:
            return numbers[0]
        if len(numbers) != 2 or not 2 <= numbers[0] < numbers[1]:
            raise ValueError
        return tuple(numbers)


class KindRow(Row):
    """One kind of play that is no bomb."""

    new_example, change_example = "four_with_two", "kinds.straight.ranks=5,12"
    own_values = {"title": Title, "ranks": Ranks}  # noqa: RUF012

    title: str = Field(default="", description="What people are shown, besides the kind's name")
    each: int = Field(default=1, ge=1, le=4, description="Cards of each rank in the play's body")
    ranks: int | tuple[int, int] = Field(
        default=1, description="Ranks in a row in the body: a number, or the least and the most"
    )
    singles: int = Field(default=0, ge=0, le=2, description="Loose cards attached, for each rank of the body")
    pairs: int = Field(default=0, ge=0, le=2, description="Pairs attached, for each rank of the body")

    @property
    def lengths(self) -> range:
        least, most = (self.ranks, self.ranks) if isinstance(self.ranks, int) else self.ranks
        return range(least, most + 1)

    @property
    def pattern(self) -> Pattern:
        return Pattern(self.each, self.lengths[0], self.lengths[-1], self.singles, self.pairs)

    def repeats(self, other: "KindRow") -> bool:
        """Say whether some play would be of both kinds in the very same way."""
        is_alike = (self.each, self.singles, self.pairs) == (other.each, other.singles, other.pairs)
        return is_alike and not set(self.lengths).isdisjoint(other.lengths)

    @classmethod
    def check_new(cls, changed: Mapping[str, Keys], old: Sequence[str], whole: Collection[str]) -> None:
        for name, keys in changed.items():
            near = nearest(name, [row for row in old if name not in whole or is_slip(name, row)])
            if name not in old and near and "each" not in keys:
                raise InputError(
                    f"There is no row kinds.{name}. Did you mean '{near}'? The rows are: {', '.join(old)}. "
                    f"To add a kind, give its cards of each rank, as in kinds.{name}.each=4."
                )

    def keys_to_state(self) -> Sequence[str]:
        return ["each"]


KindRows = Annotated[
    tuple[tuple[str, KindRow], ...],
    Field(description="The kinds of play but bombs. Each has a row, whose keys are options too"),
]


@dataclass(frozen=True)
class Kinds:
    """A variant's kinds of play in the order of their numbers. A bomb has no row."""

    names: tuple[str, ...]
    rows: tuple[KindRow | None, ...]
    absent: frozenset[str]  # those that may not be played

    @cached_property
    def patterns(self) -> list[Pattern]:
        return [row.pattern if row else NO_PATTERN for row in self.rows]

    @cached_property
    def table(self) -> KindTable:
        return kind_table(self.patterns)

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The name of each kind, by that name and by any title."""
        titled = {
            row.title: name for name, row in zip(self.names, self.rows, strict=True) if row and row.title
        }
        return {name: name for name in self.names} | titled

    def bits(self, names: Iterable[str]) -> int:
        return sum(1 << self.names.index(name) for name in set(names))

    def in_play(self) -> dict[str, KindRow]:
        """Return the rows that may be played, by name."""
        named = zip(self.names, self.rows, strict=True)
        return {name: row for name, row in named if row and name not in self.absent}


class KindOptions(TableOptions):
    """The options of a game with the table `kinds`, whose built-in rows a subclass gives in `built_in`."""

    bombs_named: ClassVar[tuple[str, ...]]  # numbered after the built-in rows, and before any others
    # The first kinds, for which compiled code has short cuts. They go by shape, and not by name.
    fixed_shapes: ClassVar[int]

    if TYPE_CHECKING:  # A subclass declares these, so that they come last among its options.
        without_kinds: tuple[str, ...]
        kinds: KindRows

    def can_form(self, pattern: Pattern, length: int) -> int:
        """Return the ranks at which the whole deck can form a play of this pattern and length."""
        raise NotImplementedError

    def most_shapes(self) -> int:
        """Return a bound on the kinds, ranks and sizes that one hand can form."""
        rows = self.numbered_kinds().in_play().values()
        return _MOST_BOMBS + sum(RANKS + 2 - n * (n > 1) for row in rows for n in row.lengths)

    def absent_kinds(self) -> set[str]:
        """Return the kinds that may not be played."""
        return set(self.without_kinds)

    def kind_names(self) -> list[str]:
        """Return the kinds that an option may name."""
        rows, count = list(self.rows("kinds")), len(self.built_in["kinds"])
        return [*rows[:count], *self.bombs_named, *rows[count:]]

    @lru_cache(maxsize=256)  # noqa: B019
    def numbered_kinds(self) -> Kinds:
        """Number the kinds. If no row has one of the fixed shapes, an absent kind takes its number."""
        names, rows, absent = self.kind_names(), self.rows("kinds"), self.absent_kinds()
        for number, (name, usual) in enumerate(list(self.built_in["kinds"].items())[: self.fixed_shapes]):
            alike = [other for other in rows if rows[other].pattern == usual.pattern]  # type: ignore[attr-defined]
            holder = min(alike, key=absent.__contains__, default=f"plain_{name}")
            if not alike:
                rows[holder] = usual
                names.append(holder)
                absent.add(holder)
            place = names.index(holder)
            names[number], names[place] = holder, names[number]
        return Kinds(tuple(names), tuple(map(rows.get, names)), frozenset(absent))

    def kind_numbers(self) -> dict[str, int]:
        """Return the number of each kind that an option may name."""
        return {name: self.numbered_kinds().names.index(name) for name in self.kind_names()}

    def values(self, name: str) -> Values:
        if name != "without_kinds":
            return super().values(name)
        return SomeOf({**super().values(name).schema, "items": {"enum": self.kind_names()[1:]}})

    def check(self) -> None:
        rows, usual = self.rows("kinds"), self.built_in["kinds"]
        if rows["single"].pattern != KindRow().pattern:
            raise refusal("Every game needs singles, so kinds.single may change only its title.")
        reserved = {*_RESERVED, *self.bombs_named, *(f"plain_{name}" for name in usual)}
        titles: dict[str, str] = {folded(name): name for name in (*_RESERVED, *self.kind_names())}
        for name, row in rows.items():
            if name in reserved:
                raise refusal("The name of kinds.{name} has another meaning. Choose another.", name=name)
            if row.singles and row.pairs:
                raise refusal("Give kinds.{name}.singles or kinds.{name}.pairs, but not both.", name=name)
            if row.title and titles.setdefault(folded(row.title), name) != name:
                other = titles[folded(row.title)]
                raise refusal(
                    "Option kinds.{name}.title is taken by {kind}. Choose another.", name=name, kind=other
                )
        kinds = self.numbered_kinds()
        if len(kinds.names) > MAX_KINDS:
            raise refusal(
                "The table kinds makes {count} kinds of play, bombs included. There may be at most {most}.",
                count=len(kinds.names),
                most=MAX_KINDS,
            )
        in_play = {name: row for name, row in rows.items() if name not in kinds.absent}
        for (first, row), (second, other) in combinations(in_play.items(), 2):
            if row.repeats(other):
                name, repeated = (first, second) if other == usual.get(second) else (second, first)
                raise refusal(
                    "The row kinds.{name} repeats kinds.{repeated}. Change kinds.{name}.ranks or another "
                    "of its numbers, or name one of the two in without_kinds.",
                    name=name,
                    repeated=repeated,
                )
        self._check_formable({name: row for name, row in in_play.items() if row != usual.get(name)})
        if self.most_shapes() > MAX_SHAPES:
            raise refusal("The table kinds has too many lengths of play. Narrow the ranks of some rows.")

    def _check_formable(self, rows: Mapping[str, KindRow]) -> None:
        for name, row in rows.items():
            if not self.can_form(row.pattern, row.lengths[0]):
                body = row.pattern._replace(singles=0, pairs=0)
                key = "each" if not self.can_form(body._replace(least=1, most=1), 1) else "ranks"
                if self.can_form(body, row.lengths[0]):
                    key = "singles" if row.singles else "pairs"
                raise refusal(
                    "The deck can never form kinds.{name}. Lower kinds.{name}.{key}.", name=name, key=key
                )

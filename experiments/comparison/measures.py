"""The kinds of measure that variants are compared by, and the matchups that they are taken in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import permutations
from math import sqrt
from typing import Any, NamedTuple, Self

import numpy as np

from sim.analysis.paired import UnitFeature
from sim.analysis.schema import ONE, Column, Schema
from sim.engine.simulation import Simulation
from sim.minds import LEARNED
from sim.players.spec import Player, read_players, restricted
from sim.stats.inference import judge
from sim.stats.intervals import Estimate, estimate
from sim.stats.metrics import Scale
from sim.stats.moments import Linear, Means, Moments
from variants import Variant

REPLAYS = 4
MISTAKES = 10  # percent of turns
GAMES_A_MATCH = 10  # as samples and budgets count them
_FEWEST_UNITS = 10


def _weaker(player: Player) -> Player | None:
    """The planner may misplay other rules, so `learned` meets itself with mistakes, and search meets it."""
    if player.kind.number == LEARNED:
        return replace(player, name=f"{player.name}:{MISTAKES}%", noise=min(100, player.noise + MISTAKES))
    if not player.kind.baseline:
        return None
    (baseline,) = read_players(player.kind.baseline)
    return replace(baseline, networks=player.networks)


class Matchup(NamedTuple):
    """Who plays whom when a measure is taken. The default is one player in every seat."""

    divisor: int = 1  # It plays this many times fewer units than self-play does.
    against: str | None = None  # "weaker", or a restriction
    noise: int = 0  # percent of turns played at random; each deal is then replayed
    matches: bool = False

    @property
    def unit(self) -> str:
        if self.matches:
            return "matches"
        return "deals" if self.against or self.noise else "games"

    @property
    def name(self) -> str:
        """What checkpoints call it."""
        return f"{self.unit} against {self.against or 'itself'}, {self.noise}% noise"

    def in_matches(self) -> "Matchup":
        """Return the matchup in matches of about as many rounds in all. Only a deal can be replayed."""
        if self.noise:
            return self
        return Matchup((1 if self.matches else self.divisor) * GAMES_A_MATCH, self.against, matches=True)

    def units(self, games: int) -> int:
        return max(games // self.divisor, min(games, _FEWEST_UNITS))

    def players(self, player: Player, variant: Variant[Any]) -> list[Player] | None:
        """Return the players, or None if this variant and player allow no such matchup."""
        if self.matches and not variant.has_matches:
            return None
        if self.against == "weaker":
            return [player, weaker] if (weaker := _weaker(player)) else None
        if player.bot and (self.noise or self.against):
            return None
        if self.against is None:
            return [replace(player, noise=min(100, player.noise + self.noise), fixed_suits=self.noise > 0)]
        meanings = variant.restrictions()
        if meanings.get(self.against, 0) & ~restricted(player, meanings, variant.name).forbidden:
            restrictions = (*player.restrictions, self.against)
            return [player, replace(player, name=f"{player.name}:{self.against}", restrictions=restrictions)]
        return None

    def simulation(
        self, players: Sequence[Player], variant: Variant[Any], kept: Sequence[str] = ()
    ) -> Simulation:
        """Return the simulation, with only the distributions that `kept` names among its metrics."""
        if self.matches:
            variant = variant.for_matches()
        simulation = variant.play_simulation(players, self.matches)
        if self.noise:
            simulation = replace(
                simulation, seatings=REPLAYS, replaying=True, chunk=max(1, simulation.chunk // REPLAYS)
            )
        metrics = [m for m in simulation.metrics if m.name in kept and m.form == "distribution"]
        return replace(simulation, metrics=metrics, watching=self in (SELF_PLAY, SELF_PLAY.in_matches()))


SELF_PLAY, IN_MATCHES = Matchup(), Matchup(100, matches=True)


class ChangedRules(NamedTuple):
    """The options in which some variants differ, and that only one kind of run exercises."""

    of_matches: Sequence[str]
    of_single_games: Sequence[str]


def changed_rules(variants: Sequence[Variant[Any]]) -> ChangedRules:
    """An option that only follows another, as `level_steps` follows `seats`, is no change."""

    def differs(name: str) -> bool:
        first, *others = (variant.options for variant in variants if hasattr(variant.options, name))
        return any(
            getattr(o, name) != getattr(first, name) and name in o.changes_since(first) for o in others
        )

    return ChangedRules(
        list(filter(differs, dict.fromkeys(name for v in variants for name in v.options.of_matches))),
        list(filter(differs, dict.fromkeys(name for v in variants for name in v.options.of_single_games))),
    )


# A column of the game's schema is given by its name. Any other is given whole.
ColumnOrName = Column | str

DECIDED = Column("decided", lambda rounds: (rounds["winning_side"] >= 0).astype(np.int64))


def _equal(name: str, value: int) -> Column:
    return Column(f"{name} {value}", lambda rounds: rounds[name] == value)


def _looked_up(columns: Sequence[ColumnOrName], schema: Schema) -> list[Column]:
    return [schema.columns[column] if isinstance(column, str) else column for column in columns]


def even_share(schema: Schema) -> float:
    """Return the share of games that each side would win if all were equal."""
    return 1 / len(set(schema.sides))


def has_landlord(schema: Schema) -> bool:
    """Say whether each game's dealer plays alone against partners."""
    return schema.sides_move and len(schema.sides) > 2


@dataclass(frozen=True)
class Measure(ABC):
    """One line of a scorecard: a function of the means of some columns, taken in one matchup."""

    name: str
    title: str
    meaning: str
    _: KW_ONLY
    key: str | None = None
    group: str = ""
    scale: Scale = "share"
    matchup: Matchup = SELF_PLAY
    # A word for a variant that has more of it, and less. A measure without these is shown, but not compared.
    phrases: Sequence[str] = ()
    needs_fixed_sides: bool = False  # In matches whose sides change, it has no even share.

    @abstractmethod
    def columns(self, schema: Schema) -> Sequence[Column]:
        """Return the columns whose means it needs. Raise KeyError if the game lacks one."""

    @abstractmethod
    def figures(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        """Return figures of which the measure is the largest. It has no value if this divides by zero."""

    def applies_to(self, schema: Schema) -> bool:
        """Return whether the game has all that the measure reads."""
        if self.needs_fixed_sides and self.matchup.matches and has_landlord(schema):
            return False
        try:
            return all(name in schema.columns for column in self.columns(schema) for name in column.needs)
        except KeyError:
            return False

    def in_matches(self) -> Self:
        return replace(self, matchup=self.matchup.in_matches())

    def derived(self, schema: Schema) -> dict[str, UnitFeature]:
        """Return any further features that are made from a whole unit's sums of the columns."""
        return {}

    def bounded(self, found: Estimate) -> Estimate:
        """Return the interval without the values that the measure cannot take."""
        return found

    def is_equal(self, moments: Moments, ours: Hashable, theirs: Hashable, schema: Schema) -> bool:
        """Say whether all that the measure reads was the same for two variants, in every unit."""
        return all(moments.are_equal((ours, c.name), (theirs, c.name)) for c in self.columns(schema))

    def linearised(self, moments: Moments, whose: Hashable, schema: Schema) -> list[Linear]:
        """Return the figures that the measure is the largest of, or none if nothing arose to measure.

        The moments hold several variants' features, each under the name `(whose, feature)`.
        """
        try:
            return moments.linearise(
                lambda mean: self.figures(lambda name: mean((whose, name)), schema, moments.units)
            )
        except ZeroDivisionError:
            return []

    def estimated(self, moments: Moments, whose: Hashable, schema: Schema) -> Estimate | None:
        """Return one variant's figure with its interval, or None if nothing arose to measure."""
        figures = self.linearised(moments, whose, schema)
        return self.bounded(judge(moments, figures).estimate) if figures else None


@dataclass(frozen=True, kw_only=True)
class _Quotient(Measure):
    """The total of its first column divided by the total of its second."""

    above_even: bool = False  # whether to subtract an even share
    root: bool = False  # whether to take the square root

    def _origin(self, schema: Schema) -> float:
        return even_share(schema) if self.above_even else 0

    def figures(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        x, y = self.columns(schema)
        ratio = mean(x.name) / mean(y.name)
        return [ratio**0.5 if self.root else ratio - self._origin(schema)]

    def estimated(self, moments: Moments, whose: Hashable, schema: Schema) -> Estimate | None:
        """A ratio has a better interval than the delta method's."""
        x, y = ((whose, column.name) for column in self.columns(schema))
        if not moments.total(y):
            return None
        tail = moments.tail_weight(x) if self.scale == "count" else 0
        found = estimate(moments.sums(x, y), "share" if self.above_even else self.scale, tail)
        return Estimate(*(sqrt(end) if self.root else end - self._origin(schema) for end in found))


@dataclass(frozen=True, kw_only=True)
class OfMetric(_Quotient):
    """A metric that `simulate` reports too. It applies to every game that defines the metric."""

    metric: str = ""  # the metric's name, if that is not the measure's own
    per: Column | None = None  # a denominator to use in place of the metric's own

    def columns(self, schema: Schema) -> Sequence[Column]:
        x, y = schema.ratio_of(self.metric or self.name)
        return x, self.per or y


@dataclass(frozen=True)
class Ratio(_Quotient):
    """The ratio of two columns that no metric divides."""

    x: ColumnOrName
    y: ColumnOrName = ONE

    def columns(self, schema: Schema) -> Sequence[Column]:
        return _looked_up([self.x, self.y], schema)


@dataclass(frozen=True)
class FunctionOfMeans(Measure):
    """Any smooth function of the means of some columns."""

    of: Sequence[ColumnOrName]
    function: Callable[..., complex]

    def columns(self, schema: Schema) -> Sequence[Column]:
        return _looked_up(self.of, schema)

    def figures(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        return [self.function(*(mean(column.name) for column in self.columns(schema)))]


@dataclass(frozen=True)
class SeatSpread(Measure):
    """The largest gap between two seats' shares of going out first."""

    def applies_to(self, schema: Schema) -> bool:
        """In an even game, a landlord is first out more often than either partner."""
        return not has_landlord(schema) and super().applies_to(schema)

    def columns(self, schema: Schema) -> Sequence[Column]:
        return [DECIDED, *(_equal("first_out", seat) for seat in range(len(schema.sides)))]

    def figures(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        decided, *firsts = (mean(column.name) for column in self.columns(schema))
        return [(best - worst) / decided for best, worst in permutations(firsts, 2)]

    def bounded(self, found: Estimate) -> Estimate:
        return Estimate(found.value, max(0.0, found.low), min(1.0, found.high))


@dataclass(frozen=True)
class LuckShare(Measure):
    """The share of the variance of who wins that lies between deals: Fleiss's kappa (1971).

    Two replays of one deal have the same winner with chance A, and of different deals with chance B.
    The share is (A - B) / (1 - B). Both chances are counted over pairs of different replays, so the
    replays' own sampling noise, which would inflate a plain variance of deal means, drops out.
    """

    def columns(self, schema: Schema) -> Sequence[Column]:
        return [_equal("winning_side", side) for side in (-1, *sorted(set(schema.sides)))]

    def derived(self, schema: Schema) -> dict[str, UnitFeature]:
        names = [column.name for column in self.columns(schema)]
        return {"agreeing": lambda wins: np.sum([wins[name] * (wins[name] - 1) for name in names], axis=0)}

    def figures(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        agreeing = mean("agreeing")
        within = agreeing / (REPLAYS * (REPLAYS - 1))
        any_two = sum(mean(column.name) ** 2 for column in self.columns(schema))
        across = (units * any_two - (agreeing + REPLAYS)) / ((units - 1) * REPLAYS**2)
        return [(within - across) / (1 - across)]

    def bounded(self, found: Estimate) -> Estimate:
        """An estimate below zero is raised with its upper end, or the interval could shrink to nothing."""
        lift = max(0.0, -found.value)
        return Estimate(found.value + lift, max(0.0, found.low), min(1.0, found.high + lift))

"""The kinds of measure that variants are compared by, and the trials that they are taken on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import permutations
from math import sqrt
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from sim.analysis.paired import Feature
from sim.analysis.schema import Schema
from sim.compiled.records import Integers
from sim.engine.simulation import Simulation
from sim.players.spec import RESTRICTIONS, Player, read_players
from sim.stats.intervals import Estimate, Sums, estimate
from sim.stats.metrics import Scale
from sim.stats.moments import Means
from variants import Variant

REPLAYS = 4
_FEWEST_UNITS = 10


class Matchup(NamedTuple):
    """Who plays, and how much less often than in self-play."""

    divisor: int = 1
    against: str | None = None  # "weaker", or a restriction
    noise: int = 0  # percent of turns played at random; each deal is then replayed
    matches: bool = False

    @property
    def unit(self) -> str:
        return "matches" if self.matches else "deals" if self.against or self.noise else "games"

    def units(self, games: int) -> int:
        return max(games // self.divisor, min(games, _FEWEST_UNITS))

    def players(self, player: Player, variant: Variant[Any]) -> list[Player] | None:
        """None if this variant and player allow no such trial."""
        if self.matches and not variant.has_matches:
            return None
        if self.against == "weaker":
            return [player, *read_players(player.kind.baseline)] if player.kind.baseline else None
        if player.bot and (self.noise or self.against):
            return None
        if self.against is None:
            return [replace(player, noise=self.noise)]
        if RESTRICTIONS[self.against] & variant.forbiddable() & ~player.forbidden:
            return [player, *read_players(f"{player.name}:{self.against}")]
        return None

    def simulation(self, players: Sequence[Player], variant: Variant[Any]) -> Simulation:
        simulation = (variant.for_matches() if self.matches else variant).play_simulation(
            players, self.matches
        )
        if self.noise:
            simulation = replace(
                simulation, seatings=REPLAYS, replaying=True, chunk=max(1, simulation.chunk // REPLAYS)
            )
        return replace(simulation, metrics=[], watching=self == SELF_PLAY)


SELF_PLAY = Matchup()


class Term(NamedTuple):
    """A number for each round."""

    name: str
    read: Feature
    needs: Sequence[str] = ()  # fields of the ledger


def term(field: str) -> Term:
    return Term(field, itemgetter(field), [field])


ONE = Term("one", lambda rounds: np.ones(len(rounds), np.int64))
DECIDED = Term("decided", lambda rounds: (rounds["winning_side"] >= 0).astype(np.int64))


def _equal(field: str, value: int) -> Term:
    return Term(f"{field} {value}", lambda rounds: rounds[field] == value)


def even_share(schema: Schema) -> float:
    return 1 / len(set(schema.sides))


@dataclass(frozen=True)
class Measure(ABC):
    name: str
    title: str
    meaning: str
    _: KW_ONLY
    key: str | None = None
    group: str = ""
    scale: Scale = "share"
    trial: Matchup = SELF_PLAY
    # What it is to have more of it, and less. A measure without these is shown, but not compared.
    phrases: Sequence[str] = ()

    @abstractmethod
    def terms(self, schema: Schema) -> Sequence[Term]: ...

    @abstractmethod
    def candidates(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        """The measure is the largest of these. It has no value where this would divide by zero."""

    def applies_to(self, schema: Schema) -> bool:
        return all(field in schema.fields for term in self.terms(schema) for field in term.needs)

    def derived(self, schema: Schema) -> dict[str, Callable[[Mapping[Hashable, Integers]], Integers]]:
        return {}

    def own_estimate(self, sums: Callable[[str, str], Sums], schema: Schema) -> Estimate | None:
        """A better interval than the delta method's, where there is one."""
        return None

    def bounded(self, found: Estimate) -> Estimate:
        """An interval without the values that the measure cannot take."""
        return found


@dataclass(frozen=True)
class Ratio(Measure):
    x: Term
    y: Term = ONE
    _: KW_ONLY
    above_even: bool = False
    root: bool = False

    def terms(self, schema: Schema) -> Sequence[Term]:
        return self.x, self.y

    def candidates(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        ratio = mean(self.x.name) / mean(self.y.name)
        return [ratio**0.5 if self.root else ratio - even_share(schema) * self.above_even]

    def own_estimate(self, sums: Callable[[str, str], Sums], schema: Schema) -> Estimate:
        found = estimate(sums(self.x.name, self.y.name), "share" if self.above_even else self.scale)
        return Estimate(
            *(sqrt(end) if self.root else end - even_share(schema) * self.above_even for end in found)
        )


@dataclass(frozen=True)
class Formula(Measure):
    of: Sequence[Term]
    function: Callable[..., complex]  # of their means

    def terms(self, schema: Schema) -> Sequence[Term]:
        return self.of

    def candidates(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        return [self.function(*(mean(term.name) for term in self.of))]


@dataclass(frozen=True)
class SeatSpread(Measure):
    def terms(self, schema: Schema) -> Sequence[Term]:
        return [DECIDED, *(_equal("first_out", seat) for seat in range(len(schema.sides)))]

    def candidates(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        decided, *firsts = (mean(term.name) for term in self.terms(schema))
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

    def terms(self, schema: Schema) -> Sequence[Term]:
        return [_equal("winning_side", side) for side in (-1, *sorted(set(schema.sides)))]

    def derived(self, schema: Schema) -> dict[str, Callable[[Mapping[Hashable, Integers]], Integers]]:
        names = [term.name for term in self.terms(schema)]
        return {"agreeing": lambda wins: np.sum([wins[name] * (wins[name] - 1) for name in names], axis=0)}

    def candidates(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        agreeing = mean("agreeing")
        within = agreeing / (REPLAYS * (REPLAYS - 1))
        any_two = sum(mean(term.name) ** 2 for term in self.terms(schema))
        across = (units * any_two - (agreeing + REPLAYS)) / ((units - 1) * REPLAYS**2)
        return [(within - across) / (1 - across)]

    def bounded(self, found: Estimate) -> Estimate:
        """An estimate below zero is raised with its upper end, or the interval could shrink to nothing."""
        lift = max(0.0, -found.value)
        return Estimate(found.value + lift, max(0.0, found.low), min(1.0, found.high + lift))

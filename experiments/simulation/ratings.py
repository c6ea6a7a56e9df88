"""The experiment that rates three or more players, by having pairs of them play the same deals."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

import numpy as np

from experiments.core.estimates import Basis, Estimates, ResultRow, Run
from experiments.core.experiment import Experiment, bot_digests, command_line, describe_trained
from experiments.core.marks import N_
from experiments.core.networks import widened
from experiments.simulation.experiment import MetricExperiment
from sim.analysis.reducer import Reducer, Source
from sim.compiled.records import Integers, column_numbers
from sim.engine.simulation import Simulation
from sim.execution.runner import Task
from sim.players.spec import Player, specs
from sim.stats.metrics import RowHeader
from sim.stats.moments import Moments, moments_of
from sim.stats.ratings import Meeting, ratings
from sim.stats.tally import Tally
from sim.stats.totals import CELLS, TaskTotals, Totals
from variants import Variant

RATING, PAIR = "rating", N_("Pair of players")
_ABOUT = {"title": N_("Rating"), "form": "family", "axis": N_("Player")}
SCALE = N_(
    "Ratings are on Elo's scale, and their mean is 0. A lead of 100 means 1.8 wins for each of the other "
    "player's, and a lead of 400 means 10."
)
_UNBOUNDED = N_(
    "Some players won no game against the rest, so that gap may be wider than its intervals show."
)
_ENDS_UNIT, _WINS = int(column_numbers(RowHeader).ends_unit), "wins"
_FEATURES = 4  # of a pair: each player's wins, and what they are a share of


def pairings(variant: Variant[Any], players: Sequence[Player], matches: bool) -> Iterator[Simulation]:
    """Yield the games of every pair. Where one player faces several of the other, each is the lone one."""
    for pair in combinations(players, 2):
        yield (simulation := variant.play_simulation(pair, matches))
        first, second = simulation.players
        if len(first.seats) != len(second.seats) and not first.swaps:
            yield variant.play_simulation(pair[::-1], matches)


def _win_columns(simulation: Simulation) -> list[int]:
    name = "player_match_win_rate" if simulation.matches else "player_win_rate"
    (metric,) = (metric for metric in simulation.metrics if metric.name == name)
    return [column for ratio in metric.ratios.values() for column in ratio]


@dataclass(frozen=True)
class Pairs(Reducer):
    """Adds up each pair's figures by player, and also how the pairs' wins vary together from deal to deal."""

    pairs: Sequence[Simulation]

    @classmethod
    def of(cls, simulations: Iterable[Simulation]) -> "Pairs":
        return cls([replace(s, metrics=[m for m in s.metrics if m.axis == "Player"]) for s in simulations])

    @property
    def sources(self) -> list[Source]:
        return [Source(pair, []) for pair in self.pairs]

    def add_up(self, units: range, *batches: Iterable[Any]) -> Totals:
        def keeping(
            blocks: Iterable[Integers], columns: list[int], kept: list[Integers]
        ) -> Iterator[Integers]:
            for rows in blocks:
                kept.append(rows[:, columns])
                yield rows

        totals, by_unit = {}, []
        for number, (pair, blocks) in enumerate(zip(self.pairs, batches, strict=True)):
            kept: list[Integers] = []
            own = pair.add_up(units, keeping(blocks, [_ENDS_UNIT, *_win_columns(pair)], kept))
            totals[f"{CELLS} {number}"], rows = own[CELLS], np.concatenate(kept)
            by_unit.append(np.diff(rows.cumsum(axis=0)[rows[:, 0] > 0, 1:], axis=0, prepend=0))
        return totals | {_WINS: moments_of(np.hstack(by_unit).T)}


@dataclass(frozen=True)
class RatingExperiment(Experiment):
    """A pair's rows have the key `A,B`, and give A's figure."""

    variant: Variant[Any]
    players: Sequence[Player]
    groups: Sequence[tuple[Pairs, int]]  # each with its number of deals or matches
    unit: str
    only: Sequence[str] = ()  # the metrics that the user chose, if any

    def tasks(self, seed: int) -> list[Task]:
        return [Task(*group) for group in self.groups]

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        pooled, is_bounded = self._fit(*totals)
        notes = [(text, dict[str, str]()) for text in ([SCALE] if is_bounded else [SCALE, _UNBOUNDED])]
        record = self.record(seed, totals[0].units) | {"notes": notes}
        shown = (row for row in pooled if row.metric in record["metrics"])
        return Estimates(record, widened(shown, lambda *own: self._fit(*own)[0], *totals))

    def _fit(self, *totals: TaskTotals) -> tuple[list[ResultRow], bool]:
        """Return the ratings, best first, and the pairs' figures, and say whether every gap is bounded."""
        names, meetings, rows = [player.name for player in self.players], [], list[ResultRow]()
        for (group, _), own in zip(self.groups, totals, strict=True):
            moments = Moments(range(_FEATURES * len(group.pairs)), own.units, own.totals[_WINS])
            for number, pair in enumerate(group.pairs):
                first, second = (names.index(player.name) for player in pair.players)
                rates = [(place, place + 1) for place in (_FEATURES * number, _FEATURES * number + 2)]
                meetings.append(Meeting((first, second), moments, rates, own.units * pair.seatings))
                rows += self._rows_of(pair, own.units, {CELLS: own.totals[f"{CELLS} {number}"]})
        found, rated = ratings(meetings, len(names)), []
        for number, (name, estimate) in enumerate(zip(names, found.estimates, strict=True)):
            units = max(each.moments.units for each in meetings if number in each.players)
            basis = Basis(self.variant.name, units, self.unit, ",".join(names))
            rated.append(basis.row(RATING, name, estimate, "signed"))
        return [*sorted(rated, key=lambda row: -row.estimate), *rows], found.is_bounded

    def _rows_of(self, pair: Simulation, units: int, totals: Totals) -> Iterator[ResultRow]:
        both, tally = ",".join(player.name for player in pair.players), Tally(pair.metrics, totals)
        for metric in pair.metrics:
            first, _ = tally.figures(metric)
            basis = Basis(self.variant.name, units, self.unit, both)
            yield basis.row(metric.name, both, first.estimate, metric.scale, first.trials)

    def record(self, seed: int, count: int | None = None) -> Run:
        group, count = self.groups[0][0], count or self.groups[0][1]
        of_a_pair = MetricExperiment("simulate", self.variant, group.pairs[:1], count, self.unit).record(seed)
        flags = {self.unit: count, "players": specs(self.players), "metric": list(self.only), "seed": seed}
        metrics = {RATING: _ABOUT} | {name: m | {"axis": PAIR} for name, m in of_a_pair["metrics"].items()}
        return of_a_pair | {
            "players": ",".join(player.name for player in self.players),
            **bot_digests(self.players),
            **describe_trained(product([self.variant], self.players)),
            "repeat": command_line("simulate", self.variant.spec, **flags),
            "metrics": {
                name: dict(about) for name, about in metrics.items() if name in (self.only or metrics)
            },
            "is_narrowed": bool(self.only),
        }

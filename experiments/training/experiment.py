"""Measures a newly trained player on deals that it never saw: its strength, its curve and its habits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from experiments import defaults
from experiments.core.estimates import Basis, Estimates, ResultRow, Run
from experiments.core.experiment import Composite, Experiment, command_line, describe, describe_trained
from experiments.core.marks import N_
from experiments.core.networks import over_networks
from experiments.simulation.build import play_experiment
from experiments.simulation.experiment import MetricExperiment
from experiments.training import habits
from experiments.training.adapting import RETRAINED
from experiments.training.runner import last_of
from experiments.training.trainer import as_player
from sim.analysis.paired import FIRST, THIS, Arm, PairedRun
from sim.execution.runner import Task
from sim.learning.files import Trained
from sim.players.spec import Player, read_players, specs
from sim.stats.inference import judge
from sim.stats.moments import Linear, Moments
from sim.stats.totals import TaskTotals
from variants import Variant

# Measuring is sized by the training, of whose time it takes about a tenth.
_GAMES_A_DEAL = 20
_FEWEST_DEALS, _MOST_DEALS = 200, 20_000
_CURVE_SHARE = _HABIT_SHARE = 5  # These play so many times fewer deals.
_STRENGTH = {"player_win_rate": "win_rate", "player_levels": "levels", "player_payment": "payment"}
TITLES = {
    "win_rate": N_("Games won"),
    "levels": N_("Net levels won a round"),
    "payment": N_("Net points won a game"),
    "curve": N_("Games won, as training goes on"),
    "gain": N_("Wins above an even share"),
    habits.HABIT: N_("How often a player does something"),
}


class CheckedTraining(NamedTuple):
    """The arguments of `train`, checked."""

    variant: Variant[Any]
    save: Path
    games: int
    start: Player
    against: Player | None
    base: Variant[Any] | None  # the preset under which a second learner is trained, as a yardstick


def _duel(variant: Variant[Any], players: Sequence[Player], deals: int) -> MetricExperiment:
    whole = play_experiment(variant, deals, None, players)
    return whole.only(name for name in whole.metrics if name in _STRENGTH)


def _gain(moments: Moments, whose: str, variant: Variant[Any]) -> list[Linear]:
    even = 1 / len(set(variant.sides()))
    return moments.linearise(lambda mean: [mean((whose, "won")) / mean((whose, "decided")) - even])


@dataclass(frozen=True)
class Gains(Experiment):
    """Each learner's edge over the opponent under its own rules, and the difference between the two."""

    duels: Sequence[MetricExperiment]  # under the base preset, if there is one, and then under the variant

    @cached_property
    def _run(self) -> PairedRun:
        features: dict[str, Any] = {
            "won": lambda rounds: rounds["first_player_won"],
            "decided": lambda rounds: (rounds["winning_side"] >= 0).astype(np.int64),
        }
        return PairedRun([Arm(duel.simulations[0], duel.variant.schema(), features) for duel in self.duels])

    def tasks(self, seed: int) -> list[Task]:
        return [Task(self._run, self.duels[0].count)]

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        return Estimates({}, over_networks(self._rows, *totals))

    def _rows(self, done: TaskTotals) -> list[ResultRow]:
        rows, base = [], self.duels[0].variant
        for number, duel in enumerate(self.duels):
            moments = self._run.shared(number, done)
            if not (moments.total((THIS, "decided")) and moments.total((FIRST, "decided"))):
                continue
            sample = Basis(duel.variant.name, moments.units, "deals", duel.players)
            ours, key = _gain(moments, THIS, duel.variant), "variant" if duel is self.duels[-1] else "base"
            rows.append(sample.row("gain", key, judge(moments, ours).estimate, "gap"))
            if number and list(base.sides()) == list(duel.variant.sides()):
                test = judge(moments, ours, _gain(moments, FIRST, base))
                row = sample.row("gain_difference", None, test.estimate, "gap")
                rows.append(row.adding(against=base.name, p_value=test.p))
        return rows


@dataclass(frozen=True)
class Assessment(Composite):
    request: CheckedTraining
    snapshots: Mapping[int, Trained]  # by the games played so far
    under_base: Trained | None

    def _player(self, trained: Trained) -> Player:
        return replace(as_player(self.request.save.name, trained), spec=str(self.request.save))

    @cached_property
    def _learner(self) -> Player:
        return self._player(last_of(self.snapshots))

    @cached_property
    def _opponents(self) -> list[Player]:
        """The player that it trained against, if any, and the planner."""
        against = self.request.against
        if against and against.name == defaults.SCRIPTED:
            return [against]
        return [*filter(None, [against]), *read_players(defaults.SCRIPTED)]

    @cached_property
    def parts(self) -> dict[str, Experiment]:
        request, variant, opponent = self.request, self.request.variant, self._opponents[0]
        deals = min(max(request.games // _GAMES_A_DEAL, _FEWEST_DEALS), _MOST_DEALS)
        parts: dict[str, Experiment] = {
            f"strength {each.name}": _duel(variant, [self._learner, each], deals) for each in self._opponents
        }
        for games, trained in self.snapshots.items():
            parts[f"curve {games}"] = _duel(variant, [self._player(trained), opponent], deals // _CURVE_SHARE)
        if request.against:
            duels = [_duel(variant, [self._learner, opponent], deals)]
            if request.base and self.under_base:
                duels.insert(0, _duel(request.base, [as_player(RETRAINED, self.under_base), opponent], deals))
            parts["gains"] = Gains(duels)
            parts["habits"] = habits.Habits(variant, self._learner, opponent, deals // _HABIT_SHARE)
        return parts

    def record(self, seed: int) -> Run:
        request, variant = self.request, self.request.variant
        start, against = specs([request.start]), request.against and specs([request.against])
        flags = {"save": request.save, "games": request.games, "start": start, "against": against}
        return describe("train", variant, seed) | {
            "count": max(self.snapshots),
            "unit": "games",
            "players": self._learner.name,
            "tag": "train",
            **describe_trained((variant, player) for player in (self._learner, *self._opponents)),
            "training": {
                "save": str(request.save),
                "start": request.start.name,
                "against": request.against and request.against.name,
                "base": request.base and request.base.name,
                "even": 1 / len(set(variant.sides())),
            },
            "repeat": command_line("train", variant.spec, **flags, seed=seed),
        }

    def _rows(self, parts: Mapping[str, Estimates]) -> Iterator[ResultRow]:
        """Of a duel's figures, the learner's are the first."""
        for name, part in parts.items():
            study, _, key = name.partition(" ")
            if study == "strength":
                for metric, renamed in _STRENGTH.items():
                    for row in part.rows_of(metric)[:1]:
                        yield replace(row, metric=renamed, key=key, unit="deals")
            elif study == "curve":
                yield replace(part.rows_of("player_win_rate")[0], metric="curve", key=key, unit="deals")
            else:
                yield from part.rows

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        parts = self.results(seed, totals)
        rows = list(self._rows(parts))
        used = {row.metric for row in rows}
        metrics = {name: {"title": title} for name, title in TITLES.items() if name in used}
        found = parts["habits"].run if "habits" in parts else {}
        return Estimates(self.record(seed) | found | {"metrics": metrics}, rows)

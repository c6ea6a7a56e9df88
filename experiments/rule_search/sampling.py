"""Plays rule sets on the same deals, one stage of a search at a time, and reads figures from the totals."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from experiments.comparison.measures import GAMES_A_MATCH, Matchup, Measure
from experiments.rule_search.measures import CardWorth
from experiments.rule_search.requirements import Figures
from experiments.training.adapting import mastered, retrained
from sim.analysis.paired import Arm, PairedRun
from sim.analysis.schema import Schema
from sim.compiled.records import Integers
from sim.errors import GameError
from sim.execution.runner import Backend, Progress, Task, run_tasks
from sim.players.spec import Player
from sim.stats.inference import Test, across_networks, contenders, judge
from sim.stats.intervals import Estimate
from sim.stats.moments import Linear, Moments, differing_of, moments_of
from sim.stats.totals import DIFFERING, TaskTotals, Totals, digest_of
from variants import Variant

_STAGE_BITS = 40  # A stage adds its number to the seed, so many bits up, and so has deals of its own.


def lean_schema(variant: Variant[Any], wanted: Mapping[str, Measure]) -> Schema:
    """Return a schema without the large parts that these measures do not read. A search holds thousands."""
    schema, names = variant.schema(), {measure.name for measure in wanted.values()}
    kept = (metric for metric in schema.metrics if metric.form != "family" or metric.name in names)
    metrics = [replace(m, histogram=None) if m.form == "distribution" else m for m in kept]
    return replace(schema, metrics=metrics, turn_columns=())


@dataclass(frozen=True, eq=False)
class RuleSet:
    """A rule set, who plays it, and what is to be measured."""

    name: str  # in results; it is the same whoever plays
    variant: Variant[Any]
    schema: Schema
    player: Player
    wanted: Mapping[str, Measure]
    setting: Mapping[str, str] = field(default_factory=dict)  # each varied option's value, as it is typed
    changes: Sequence[str] = ()  # the varied options that are not as in the variant that the search began at

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """Those of the wanted measures that this rule set and player allow."""
        return {
            name: measure
            for name, measure in self.wanted.items()
            if measure.applies_to(self.schema) and measure.matchup.players(self.player, self.variant)
        }

    @cached_property
    def arms(self) -> dict[Matchup, Arm]:
        return {each: self._arm(each) for each in dict.fromkeys(m.matchup for m in self.measures.values())}

    def _arm(self, matchup: Matchup) -> Arm:
        """The turns are always counted, since they show whether two rule sets played the same games."""
        measures, schema = [m for m in self.measures.values() if m.matchup == matchup], self.schema
        columns = [column for measure in measures for column in measure.columns(schema)]
        columns += [schema.columns["turns"]] if "turns" in schema.columns else []
        simulation = matchup.simulation(matchup.players(self.player, self.variant) or (), self.variant)
        return Arm(
            replace(simulation, watching=any(column.is_watched for column in columns)),
            schema,
            {column.name: column.read for column in columns},
            {name: derive for measure in measures for name, derive in measure.derived(schema).items()},
            hand_columns=list(schema.valued) if any(isinstance(m, CardWorth) for m in measures) else [],
        )

    def games_in_unit(self, matchup: Matchup) -> int:
        return self.arms[matchup].simulation.seatings * (GAMES_A_MATCH if matchup.matches else 1)


@dataclass(frozen=True)
class JointRun(PairedRun):
    """Keeps the covariance of all the arms' features, so that any two arms can be compared."""

    rules: Sequence[str]  # each arm's, as they are typed

    @property
    def chunk(self) -> int:
        return max(1, min(arm.simulation.chunk for arm in self.arms) // len(self.arms))

    def add_up(self, units: range, *batches: Iterable[Integers]) -> Totals:
        features = []
        for arm, rules, rows in zip(self.arms, self.rules, batches, strict=True):
            try:
                features.append(arm.measure(units, rows).shared)
            except GameError as error:
                raise GameError(f"{error} The rules were {rules}.") from None
        return self.totals_of(np.vstack(features))

    def totals_of(self, features: Integers) -> Totals:
        names = [(number, name) for number, arm in enumerate(self.arms) for name in arm.shared]
        return {"joint": moments_of(features), f"joint{DIFFERING}": differing_of(names, features)}


@dataclass(frozen=True)
class JointTotals:
    """The totals of some candidates that played the same deals."""

    candidates: Sequence[RuleSet]
    done: Mapping[Matchup, TaskTotals]

    def plus(self, other: "JointTotals") -> "JointTotals":
        """Add the same candidates' totals from other deals."""
        return replace(self, done={m: self.done[m].plus(d.units, d.totals) for m, d in other.done.items()})

    @property
    def digest(self) -> tuple[str, ...]:
        """This is the same for rule sets whose games were alike in all that is measured."""
        return tuple(digest_of(done.totals) for done in self.done.values())

    @cached_property
    def _moments(self) -> dict[Matchup, Moments]:
        def moments(matchup: Matchup, done: TaskTotals) -> Moments:
            playing = (c for c in self.candidates if matchup in c.arms)
            names = [(c.name, name) for c in playing for name in c.arms[matchup].shared]
            return Moments(names, done.units, done.totals["joint"], done.totals[f"joint{DIFFERING}"])

        return {matchup: moments(matchup, done) for matchup, done in self.done.items()}

    @cached_property
    def _of_networks(self) -> list["JointTotals"]:
        apart = zip(*(done.of_networks for done in self.done.values()), strict=False)
        return [replace(self, done=dict(zip(self.done, own, strict=True))) for own in apart]

    @cached_property
    def figures(self) -> dict[str, Figures]:
        """Each candidate's figures, by its name. They cover the differences between networks."""

        def widened(candidate: RuleSet, name: str, found: Estimate) -> Estimate:
            own = [each.over_deals[candidate.name].get(name) for each in self._of_networks]
            if not (own and all(own)):
                return found
            values = [each.value for each in own if each]
            return across_networks(found, values, candidate.measures[name].scale).estimate

        return {
            c.name: {name: widened(c, name, found) for name, found in self.over_deals[c.name].items()}
            for c in self.candidates
        }

    @cached_property
    def over_deals(self) -> dict[str, Figures]:
        """The same with intervals over the deals alone, which is all that the race needs."""
        return {
            c.name: {
                name: figure
                for name, m in c.measures.items()
                if (figure := m.estimated(self._moments[m.matchup], c.name, c.schema))
            }
            for c in self.candidates
        }

    @cached_property
    def _contenders(self) -> dict[tuple[str, str], Sequence[Linear]]:
        """What each figure's differences are tested by, under the candidate's name and the measure's."""
        return {
            (c.name, name): contenders(moments, m.linearised(moments, c.name, c.schema))
            for c in self.candidates
            for name, m in c.measures.items()
            if name in self.over_deals[c.name]
            for moments in [self._moments[m.matchup]]
        }

    def difference(self, name: str, ours: RuleSet, theirs: RuleSet) -> Test | None:
        """Test two candidates' difference in a measure, paired by deal, if both have the figure."""
        both = [self._contenders.get((each.name, name), ()) for each in (ours, theirs)]
        if not all(both):
            return None
        test = judge(self._moments[ours.measures[name].matchup], *both)
        own = [each.difference(name, ours, theirs) for each in self._of_networks]
        if not (own and all(own)):
            return test._replace(p=1.0) if own else test
        wider = across_networks(test.estimate, [each.estimate.value for each in own if each], "signed")
        return wider._replace(p=max(test.p, wider.p))

    def are_same_games(self, name: str, ours: RuleSet, theirs: RuleSet) -> bool:
        """Say whether two candidates played the very same games for a measure, with the same figure."""
        moments = self._moments[ours.measures[name].matchup]
        has_same_turns = moments.are_equal((ours.name, "turns"), (theirs.name, "turns"))
        return has_same_turns and ours.measures[name].is_equal(moments, ours.name, theirs.name, ours.schema)


class Stage(NamedTuple):
    name: str  # what the progress bar and checkpoints call it
    deals: int  # Stages with different numbers play different deals. Those of 0 are the seed's own.


class _StageProgress(Progress):
    """Shows each stage's progress as its part of the whole search's."""

    def __init__(self, whole: Progress) -> None:
        self.whole, self.label = whole, ""
        self.share = 0.0  # of the budget, that what is left of this stage takes
        self.resumed = 0.0  # the share of the budget that was found in a checkpoint, and is not yet announced

    def compiling(self) -> None:
        self.whole.compiling()

    def found_changes(self) -> None:
        self.whole.found_changes()

    def found_no_moves(self) -> None:
        self.whole.found_no_moves()

    def resuming(self, share: float) -> None:
        self.whole.advance(self.label, share * self.share)
        self.resumed += share * self.share
        self.share *= 1 - share

    def advance(self, _: str, share: float) -> None:
        if self.resumed and share:
            self.whole.resuming(self.resumed)
            self.resumed = 0
        self.whole.advance(self.label, share * self.share)


class Sampler:
    """Plays the stages of one search, which share a checkpoint and a progress bar, and counts their games."""

    def __init__(self, seed: int, backend: Backend, identity: Mapping[str, Any], budget: int) -> None:
        self._backend, self._progress = backend, _StageProgress(backend.progress)
        self._seed, self._identity, self._budget = seed, identity, budget
        self.spent = 0

    def play(self, stage: Stage, groups: Sequence[Sequence[RuleSet]], games: int) -> list[JointTotals]:
        """Give each candidate so many games, shared among its matchups. Return a sample for each group."""
        by_group = [self._tasks(stage, group, games) for group in groups]
        cost = games * sum(map(len, groups))
        self._progress.label, self._progress.share = stage.name, cost / self._budget
        tasks = [task for some in by_group for task in some.values()]
        backend = replace(self._backend, progress=self._progress)
        done = iter(run_tasks(tasks, self._seed, backend, self._identity, is_stage=True))
        self.spent += cost
        return [
            JointTotals(g, {m: next(done) for m in some}) for g, some in zip(groups, by_group, strict=True)
        ]

    def master(self, group: Sequence[RuleSet]) -> list[RuleSet]:
        """Return these rule sets with players that have mastered them."""
        return self._seated(group, lambda c: mastered(c.variant, c.player, self._backend))

    def retrain(self, group: Sequence[RuleSet], games: int) -> list[RuleSet]:
        trained = cache(partial(retrained, games=games, seed=self._seed, backend=self._backend))
        return self._seated(group, lambda c: trained(c.variant))

    def _seated(self, group: Sequence[RuleSet], player_for: Callable[[RuleSet], Player]) -> list[RuleSet]:
        """Each training has the bar to itself, and none costs any budget."""
        seated = [replace(candidate, player=player_for(candidate)) for candidate in group]
        self._backend.progress.begin_again()
        self._backend.progress.advance("", self.spent / self._budget)
        return seated

    def _tasks(self, stage: Stage, group: Sequence[RuleSet], games: int) -> dict[Matchup, Task]:
        tasks = {}
        matchups = dict.fromkeys(matchup for candidate in group for matchup in candidate.arms)
        for matchup in matchups:
            playing = [candidate for candidate in group if matchup in candidate.arms]
            arms = [replace(c.arms[matchup], seed_shift=stage.deals << _STAGE_BITS) for c in playing]
            run = JointRun(arms, [candidate.variant.spec for candidate in playing])
            units = max(2, games // len(matchups) // max(c.games_in_unit(matchup) for c in playing))
            tasks[matchup] = Task(run, units, f"{stage.name}, {units} {matchup.name}: {'; '.join(run.rules)}")
        return tasks

"""A search of many rule sets: a race, a final on fresh deals, and checks of the finalists and the winner."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from math import inf
from typing import Any

import numpy as np

from experiments import defaults
from experiments.comparison.differences import DIFFERENCE, difference_row, incomparable
from experiments.core.estimates import Basis, Estimates, ResultRow, Run, if_any, stamp, with_verdicts
from experiments.core.experiment import (
    bot_digests,
    command_line,
    describe_trained,
    describe_variant,
    identity_in,
    vary_flags,
)
from experiments.rule_search.measures import Distance
from experiments.rule_search.race import Aims, Rounds, race
from experiments.rule_search.requirements import (
    BASE,
    Figures,
    Requirement,
    ranking_slacks,
    slack_of,
    verdict_of,
    with_base,
)
from experiments.rule_search.sampling import JointTotals, RuleSet, Sampler, Stage
from experiments.rule_search.verdicts import is_gain, rank, robustness
from experiments.training.adapting import RETRAINED
from sim.execution.runner import Backend
from sim.players.spec import Player, specs
from sim.stats.inference import widening
from variants import Variant
from variants.options import option_text

EFFECT = "_effect"  # ends the name of a measure's change when one option of the winner is changed
# Shares of the budget. The final gets the rest, since telling close finalists apart takes many games.
RACE, CHECKS, EFFECTS = 0.4, 0.075, 0.075
_BASE = 0.025  # for the base's figures in the race, if a requirement names them
SIGNS = {"minimize": 1, "maximize": -1}
MOST_TRIED = 4  # other values of each option, when its effect is measured


@dataclass(frozen=True)
class Design:
    start: Variant[Any]  # whose options are varied
    base: RuleSet  # what the finalists are set against
    vary: Mapping[str, Sequence[str]]
    candidates: Sequence[RuleSet]
    skipped: Sequence[str]  # for each combination that is no candidate, the reason
    aims: Aims
    requirements: Sequence[Requirement]
    players: Sequence[Player]  # The first plays the search, and the others check the finalists.
    budget: int
    training_games: int | None = None  # With these, a player is trained for each finalist, and checks it too.
    match_rules: Sequence[str] = ()  # those in which the rule sets differ, so that matches are played

    @property
    def checkers(self) -> int:
        return len(self.players[1:]) + bool(self.training_games)

    @property
    def finalists(self) -> int:
        """How many there are at most. A trade-off between aims needs more."""
        return 5 if len(self.aims) == 1 else 8

    def run(self, seed: int, backend: Backend) -> Estimates:
        run = self.record(seed)
        sampler = Sampler(seed, backend, identity_in(run), self.budget)
        finalists, rounds = self._race(sampler)
        base = self.base
        if any(candidate.name == base.name for candidate in finalists):
            base = replace(base, name=f"{base.name} (base)")
        base, *finalists = sampler.master([base, *finalists])
        games = (round(self.budget * (1 - CHECKS - EFFECTS)) - sampler.spent) // (1 + len(finalists))
        (final,) = sampler.play(Stage("final", 0), [[base, *finalists]], games)
        of_base = final.figures[base.name]
        judges = [partial(self._slack_among, len(finalists), c, base=of_base) for c in finalists]
        found = ranking_slacks(judges, [final.figures[c.name] for c in finalists])
        slacks = dict(zip(finalists, found, strict=True))
        order, tied, beaten = rank(final, slacks, self.aims)
        effects = self._effects(sampler, order[0], of_base)
        samples = {self.players[0].name: final, **dict(self._checks(sampler, [base, *order]))}
        rows = {who: with_verdicts(list(_rows(sample, who))) for who, sample in samples.items()}
        run |= describe_trained((c.variant, c.player) for s in samples.values() for c in s.candidates)
        run |= if_any(match_rules=self.match_rules)
        run |= {
            "count": sampler.spent,
            "widening": widening(len(finalists)),
            "rounds": rounds,
            "variants": [{**describe_variant(c.variant), "variant": c.name} for c in (base, *order)],
            "finalists": [
                {
                    "variant": c.name,
                    "spec": c.variant.spec,
                    "changes": {option: c.setting[option] for option in c.changes},
                    "is_met": slacks[c] >= 1,
                    "is_tied": c in tied,
                    "is_beaten": c in beaten,
                    **self._judged(c, base.name, samples, rows),
                }
                for c in order
            ],
        }
        return Estimates(run, [*chain(*rows.values()), *effects])

    def _requirements_of(self, candidate: RuleSet) -> Sequence[Requirement]:
        is_base = candidate.variant.options == self.base.variant.options
        return [replace(r, slack=r.slack_of_base) if is_base else r for r in self.requirements]

    def _slack(self, requirements: Sequence[Requirement], figures: Figures, base: Figures) -> float:
        """A rule set in which an aim never arose cannot be an answer."""
        has_aims = all(name in figures for name in self.aims)
        return slack_of(requirements, with_base(figures, base)) if has_aims else -inf

    def _slack_among(self, count: int, candidate: RuleSet, figures: Figures, base: Figures) -> float:
        """Judge one of so many rule sets, any of which might meet a requirement by luck."""
        return self._slack(self._requirements_of(candidate), figures, base) / widening(count)

    def _race(self, sampler: Sampler) -> tuple[list[RuleSet], Rounds]:
        base: Figures = {}
        needs_base = any(name.startswith(BASE) for each in self.requirements for name in each.names)
        if needs_base and len(self.candidates) > self.finalists:
            (sample,) = sampler.play(Stage("base", 1), [[self.base]], round(self.budget * _BASE))
            base = sample.over_deals[self.base.name]
        slack = partial(self._slack, self.requirements, base=base)
        return race(sampler, self.candidates, self.aims, slack, self.finalists, round(self.budget * RACE))

    def _checks(self, sampler: Sampler, group: Sequence[RuleSet]) -> Iterator[tuple[str, JointTotals]]:
        """Play the base and the finalists with each other player, on the first of the final's deals."""
        games = round(self.budget * CHECKS) // self.checkers // len(group)

        def check(seated: Sequence[RuleSet]) -> tuple[str, JointTotals]:
            first = seated[0].player
            count = min(games, defaults.SEARCH_GAMES) if first.kind.is_slow else games
            return first.name, sampler.play(Stage(f"check by {first.name}", 0), [seated], count)[0]

        for player in self.players[1:]:
            yield check(sampler.master([replace(candidate, player=player) for candidate in group]))
        if self.training_games:
            yield check(sampler.retrain(group, self.training_games))

    def _judged(
        self,
        finalist: RuleSet,
        base: str,
        samples: Mapping[str, JointTotals],
        rows: Mapping[str, Sequence[ResultRow]],
    ) -> dict[str, Any]:
        """Return each player's verdicts on a finalist's requirements, and whether its gains hold up."""
        first, *others = samples
        name, requirements = finalist.name, self._requirements_of(finalist)
        wider = widening(len(samples[first].candidates) - 1)
        verdicts = {
            who: [
                verdict_of(r.slack(with_base(s.figures[name], s.figures[base])) / wider) for r in requirements
            ]
            for who, s in samples.items()
        }
        found = {(who, row.metric): row for who in samples for row in rows[who] if row.variant == name}
        gains = [
            row
            for aim, sign in self.aims.items()
            if (row := found.get((first, aim + DIFFERENCE))) and is_gain(row, sign)
        ]
        robust = {
            who: robustness(
                list(zip(verdicts[first], verdicts[who], strict=True)),
                [(gain, found.get((who, gain.metric))) for gain in gains],
            )
            for who in others
        }
        return {"requirements": verdicts, "merit": robust}

    def _effects(self, sampler: Sampler, winner: RuleSet, base: Figures) -> list[ResultRow]:
        """Change each option of the winner alone, on deals that had no part in choosing it."""
        by_setting = {tuple(candidate.setting.values()): candidate for candidate in self.candidates}
        winner = by_setting[tuple(winner.setting.values())]  # All are played by the same networks.
        tried: dict[RuleSet, str] = {}
        for option, values in self.vary.items():
            settings = (tuple({**winner.setting, option: value}.values()) for value in values)
            others = [c for setting in settings if (c := by_setting.get(setting)) and c is not winner]
            places = np.linspace(0, len(others) - 1, min(len(others), MOST_TRIED)).round().astype(int)
            tried |= {others[place]: option for place in places}
        games = round(self.budget * EFFECTS) // (1 + len(tried))
        (sample,) = sampler.play(Stage("options", 2), [[winner, *tried]], games)
        rows = []
        for c, option in tried.items():
            verdict = verdict_of(self._slack_among(len(tried), c, sample.figures[c.name], base))
            more = {"option": option, "value": c.setting[option], "verdict": verdict}
            rows += [
                replace(row, metric=row.metric.removesuffix(DIFFERENCE) + EFFECT).adding(**more)
                for row in _differences(sample, c, self.players[0].name)
            ]
        return rows

    def record(self, seed: int) -> Run:
        """Return everything that determines the result. `run` adds what was found."""
        aims = {word: [n for n, s in self.aims.items() if s == sign] for word, sign in SIGNS.items()}
        require, start = [each.text for each in self.requirements], self.start.options
        settings, names = start.settings(), [player.name for player in self.players]
        training = if_any(training_games=self.training_games)
        return stamp("design") | {
            **describe_variant(self.start),
            "against": describe_variant(self.base.variant),
            "vary": {name: list(values) for name, values in self.vary.items()},
            "varied": {
                name: {"start": option_text(settings.get(name, ())), "meaning": start.values(name).meaning}
                for name in self.vary
            },
            "minimize": aims["minimize"],
            "maximize": aims["maximize"],
            "require": require,
            "candidates": len(self.candidates),
            "skipped": len(self.skipped),
            "notes": list(map(str, self.skipped[:1])),
            "budget": self.budget,
            "unit": "games",
            "seed": seed,
            "players": ",".join([*names, RETRAINED] if training else names),
            **bot_digests(self.players),
            **describe_trained((self.start, player) for player in self.players),
            **training,
            "repeat": command_line(
                "design",
                self.start.spec,
                against=None if self.base.variant == self.start else self.base.variant.spec,
                vary=vary_flags(self.vary),
                **aims,
                require=require,
                budget=self.budget,
                players=specs(self.players),
                retrain=bool(training),
                training_games=self.training_games,
                seed=seed,
            ),
            "metrics": {
                name: {"title": m.title, "meaning": m.meaning, "of": m.name, "key": m.key}
                | {"is_distance": isinstance(m, Distance)}
                for name, m in self.base.wanted.items()
            },
        }


def _row(sample: JointTotals, candidate: RuleSet, name: str, who: str) -> ResultRow:
    measure, found = candidate.measures[name], sample.figures[candidate.name][name]
    units, unit = sample.done[measure.matchup].units, measure.matchup.unit
    opponents = [player.name for player in candidate.arms[measure.matchup].simulation.players[1:]]
    basis = Basis(candidate.name, units, unit, ",".join([who, *opponents]))
    return basis.row(name, None, found, measure.scale)


def _differences(sample: JointTotals, candidate: RuleSet, who: str) -> Iterator[ResultRow]:
    """Set a candidate against the first of its sample, in each measure that means the same in both."""
    first = sample.candidates[0]
    unlike = incomparable(candidate.variant, first.variant)
    for name, measure in candidate.measures.items():
        if measure.name not in unlike and (test := sample.difference(name, candidate, first)):
            ours, theirs = (_row(sample, each, name, who) for each in (candidate, first))
            yield difference_row(ours, theirs, test, sample.are_same_games(name, candidate, first))


def _rows(sample: JointTotals, who: str) -> Iterator[ResultRow]:
    for place, candidate in enumerate(sample.candidates):
        yield from (_row(sample, candidate, name, who) for name in sample.figures[candidate.name])
        if place:
            yield from _differences(sample, candidate, who)

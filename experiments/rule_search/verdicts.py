"""Judges the finalists by their fresh deals: which wins, which cannot be told from it, and what holds up."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Literal, NamedTuple, get_args

import numpy as np

from experiments.comparison.differences import is_real
from experiments.core.estimates import ResultRow
from experiments.rule_search.race import Aims, costs_of
from experiments.rule_search.requirements import Verdict
from experiments.rule_search.sampling import JointTotals, RuleSet
from sim.stats.inference import LEVEL, holm

Robustness = Literal["vanishes", "shrinks", "unclear", "holds"]  # from the worst


class Ranking(NamedTuple):
    order: list[RuleSet]  # The first is the winner or, if none meets the requirements, the nearest.
    tied: list[RuleSet]  # those that meet the requirements, and cannot be told from the best of them
    beaten: list[RuleSet]  # those that meet them, but are worse than another in some aim and better in none


def rank(sample: JointTotals, slacks: Mapping[RuleSet, float], aims: Aims) -> Ranking:
    """Rank the finalists, whose slacks are given in the race's order.

    That order settles a tie in the number of changes, so that luck on the fresh deals picks no winner.
    """
    met = [candidate for candidate, slack in slacks.items() if slack >= 1]
    others = sorted((c for c in slacks if c not in met), key=lambda candidate: -slacks[candidate])
    if not met:
        return Ranking(others, [], [])
    costs = dict(zip(met, costs_of([sample.figures[c.name] for c in met], aims)[1], strict=True))
    tests = [
        (ours, theirs, aims[name] * test.estimate.value, test.p)
        for ours, theirs in combinations(met, 2)
        for name in aims
        if (test := sample.difference(name, ours, theirs))
    ]
    ahead = {  # Each pair's first is really better than its second in some aim.
        (ours, theirs) if gap < 0 else (theirs, ours)
        for (ours, theirs, gap, _), p in zip(tests, holm([p for *_, p in tests]), strict=True)
        if p < LEVEL
    }
    best = _most_balanced(costs)
    tied = [c for c in met if (best, c) not in ahead and (c, best) not in ahead]
    winner = min(tied, key=lambda candidate: len(candidate.changes))
    rest = sorted((c for c in met if c is not winner), key=lambda candidate: costs[candidate][0])
    beaten = [c for c in met if any((other, c) in ahead and all(costs[other] <= costs[c]) for other in met)]
    return Ranking([winner, *rest, *others], tied, beaten)


def _most_balanced(costs: Mapping[RuleSet, np.ndarray]) -> RuleSet:
    """Of those that no other beats in every aim, return the one that gives up least in its worst aim."""
    front = [c for c in costs if not any(all(o <= costs[c]) and any(o < costs[c]) for o in costs.values())]
    lines = np.array([costs[candidate] for candidate in front])
    given_up = (lines - lines.min(axis=0)) / np.maximum(np.ptp(lines, axis=0), np.finfo(float).tiny)
    return min(zip(front, given_up, strict=True), key=lambda pair: (pair[1].max(), *pair[1]))[0]


def is_gain(difference: ResultRow | None, sign: int) -> bool:
    """Say whether a difference from the base is real, and in the direction of an aim with this sign."""
    return bool(difference and is_real(difference) and sign * difference.estimate < 0)


def robustness(
    verdicts: Sequence[tuple[Verdict, Verdict]], gains: Sequence[tuple[ResultRow, ResultRow | None]]
) -> Robustness | None:
    """Say what becomes of a finalist with another player, or return None if it had nothing to lose.

    Each pair is from the search's player and then the other: a requirement's verdicts, or the differences
    from the base in an aim in which the first found a real gain.
    """
    outcomes: list[Robustness] = [
        "holds" if then == "met" else "vanishes" if then == "failed" else "unclear"
        for first, then in verdicts
        if first == "met"
    ]
    outcomes += [_of_gain(found, checked) for found, checked in gains]
    return min(outcomes, key=get_args(Robustness).index, default=None)


def _of_gain(found: ResultRow, checked: ResultRow | None) -> Robustness:
    if checked is None or checked.low is None or checked.high is None:
        return "unclear"
    is_under_half = max(checked.low / found.estimate, checked.high / found.estimate) < 0.5
    if is_real(checked) and checked.estimate * found.estimate > 0:
        return "shrinks" if is_under_half else "holds"
    return "vanishes" if is_under_half else "unclear"

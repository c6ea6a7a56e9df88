"""The race: successive halving (Karnin, Koren and Somekh, 2013), with requirements and several aims.

In each round the remaining candidates play the same new deals, and about half of them go on. They are ranked
by their doubt, which is the strength of the evidence that a candidate is no answer: either it fails a
requirement, or some other meets them all and is better in every aim. Doubt is in half-widths of an interval.
"""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, inf, log2

import numpy as np
from numpy.typing import NDArray

from experiments.rule_search.requirements import Figures, ranking_slacks
from experiments.rule_search.sampling import JointTotals, RuleSet, Sampler, Stage

Aims = Mapping[str, int]  # by measure: 1 to minimize it, and -1 to maximize it
Floats = NDArray[np.float64]
Rounds = list[dict[str, int]]  # the number of `candidates` in each, and the `games` that each of them played

FIRST_DEALS = 3  # the number of the first round's deals; the earlier numbers are for other stages
_FEWEST = 3  # that go on, even if clearly worse
_MAY_BE_BEST, _CLEARLY_OUT = 1.5, 2  # doubts of about three and four standard errors
_LONG_ENOUGH = 2_000  # games, in which a rule that matters in one game of 500 shows 98 times in 100


def rounds_for(candidates: int, finalists: int) -> int:
    return max(0, ceil(log2(candidates / finalists)))


def costs_of(figures: Sequence[Figures], aims: Aims) -> Floats:
    """Return the low ends, the estimates and the high ends, by candidate and aim, so that less is better."""
    lacking = (inf, inf, inf)
    costs = [
        [sorted(sign * end for end in own[name]) if name in own else lacking for name, sign in aims.items()]
        for own in figures
    ]
    return np.array(costs, float).transpose(2, 0, 1)


def doubts_of(costs: Floats, slacks: Floats) -> Floats:
    low, value, high = costs
    doubts = -slacks
    with np.errstate(divide="ignore", invalid="ignore"):
        for ours in range(len(slacks)):
            behind = (value[ours] - value) / np.hypot(value[ours] - low[ours], high - value)
            beaten = np.minimum(np.nan_to_num(behind).min(axis=1), slacks)
            beaten[ours] = -inf
            doubts[ours] = max(doubts[ours], beaten.max())
    return doubts


def _ranked(
    samples: Sequence[JointTotals], aims: Aims, slack: Callable[[Figures], float], most: int
) -> list[JointTotals]:
    """Return the samples of the candidates that go on, with the most promising first."""
    figures = [figures for sample in samples for figures in sample.over_deals.values()]
    costs, slacks = costs_of(figures, aims), np.array(ranking_slacks([slack] * len(figures), figures))
    doubts, first_aim, changes = doubts_of(costs, slacks), costs[1, :, 0], list(map(_changes, samples))
    ranked = sorted(range(len(samples)), key=lambda i: (doubts[i], first_aim[i], changes[i]))
    # Two always go on: the best that surely meets the requirements, and the simplest that may be the best.
    safe = sorted((i for i in ranked if slacks[i] >= 1), key=lambda i: first_aim[i])[:1]
    simple = sorted((i for i in ranked if doubts[i] < _MAY_BE_BEST), key=lambda i: changes[i])[:1]
    count = max(_FEWEST, min(most, int(np.sum(doubts < _CLEARLY_OUT))))
    kept = set(list(dict.fromkeys([*safe, *simple, *ranked]))[:count])
    return [samples[i] for i in ranked if i in kept]


def _changes(sample: JointTotals) -> int:
    return len(sample.candidates[0].changes)


def race(
    sampler: Sampler,
    candidates: Sequence[RuleSet],
    aims: Aims,
    slack: Callable[[Figures], float],
    finalists: int,
    budget: int,
) -> tuple[list[RuleSet], Rounds]:
    """Return at most so many finalists, with the most promising first, and the rounds that were played.

    Rule sets that have played alike take one place between them. Once they have done so for long enough,
    only the one with the fewest changes goes on.
    """
    left, samples, rounds = list(candidates), list[JointTotals](), Rounds()
    to_play = rounds_for(len(left), finalists)
    while to_play:
        games = budget // to_play // len(left)
        stage = Stage(f"round {len(rounds) + 1}", FIRST_DEALS + len(rounds))
        new = sampler.play(stage, [[candidate] for candidate in left], games)
        rounds.append({"candidates": len(left), "games": games})
        budget -= games * len(left)
        alike: dict[object, list[JointTotals]] = {}
        for sample in sorted(map(JointTotals.plus, samples, new) if samples else new, key=_changes):
            alike.setdefault(sample.digest, []).append(sample)
        most = finalists if to_play == 1 else max(finalists, ceil(len(alike) / 2))
        samples = _ranked([simplest for simplest, *_ in alike.values()], aims, slack, most)
        if to_play > 1 and sum(each["games"] for each in rounds) < _LONG_ENOUGH:
            samples = [twin for sample in samples for twin in alike[sample.digest]]
        left = [sample.candidates[0] for sample in samples]
        to_play = min(to_play - 1, rounds_for(len(left), finalists))
    return left, rounds

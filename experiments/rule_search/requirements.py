"""Requirements: comparisons of measures, joined by AND, OR and NOT, and how surely some figures meet them.

A comparison's margin is by how much it holds. The margin's interval is its range while each measure ranges
over its own interval. Slack is the margin divided by its distance to that end of its interval which is
nearer to zero. So a slack of 1 or more means that the comparison holds throughout, and one of -1 or less
that it fails throughout.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from math import copysign, inf
from typing import Literal

import numpy as np

from sim.analysis.expressions import check_type, names_in, reading
from sim.analysis.schema import ONE
from sim.analysis.sql_rewriting import Rewriter, parsed
from sim.analysis.sql_tokens import check_shape, tokens_of
from sim.errors import InputError, nearest, unknown
from sim.parsing import DASHES, find_name, tidy
from sim.stats.intervals import Estimate

BASE = "base_"  # begins the name of a measure of the variant that is designed against
Figures = Mapping[str, Estimate]  # by measure; one that never arose is missing
Slack = Callable[[Figures], float]
Verdict = Literal["met", "unclear", "failed"]

_EXAMPLE = "turns <= 1.05 * base_turns"
_MOST_MEASURES = 8  # in one comparison
_MOST_LISTED = 24
_GRID = 400  # roughly how many points of the intervals a margin is worked out at
_PERCENTAGE = re.compile(r"(?<![\w.])(\d*\.?\d+) ?%(?= ?(?:$|[)<>*]|and\b|or\b))", re.IGNORECASE)
_TINY = 1e-12  # what parts < from <=


@dataclass(frozen=True)
class Requirement:
    text: str  # as it was typed
    names: tuple[str, ...]  # of its measures, some of which may begin with `BASE`
    slack: Slack
    slack_of_base: Slack  # for the base's own rules, in which `turns` and `base_turns` are one figure

    def for_base(self) -> "Requirement":
        return replace(self, slack=self.slack_of_base)


def verdict_of(slack: float) -> Verdict:
    return "met" if slack >= 1 else "failed" if slack <= -1 else "unclear"


def slack_of(requirements: Sequence[Requirement], figures: Figures) -> float:
    """Return the slack of the requirement that has least."""
    return min((requirement.slack(figures) for requirement in requirements), default=inf)


def ranking_slacks(slacks: Sequence[Slack], figures: Sequence[Figures]) -> list[float]:
    """Return each rule set's slack. If all fail, they are judged as if their intervals were equally wide.

    Otherwise the one with the noisiest figures would seem the nearest.
    """
    found = [slack(own) for slack, own in zip(slacks, figures, strict=True)]
    if max(found) > -1:
        return found
    reach = {
        name: float(np.median([own[name].high - own[name].low for own in figures if name in own])) / 2
        for name in set().union(*figures)
    }
    evened = (
        {name: Estimate(f.value, f.value - reach[name], f.value + reach[name]) for name, f in own.items()}
        for own in figures
    )
    return [min(0.0, slack(own)) - 1 for slack, own in zip(slacks, evened, strict=True)]


def with_base(figures: Figures, base: Figures) -> Figures:
    return {BASE + name: figure for name, figure in base.items()} | dict(figures)


def measure_named(typed: str, measures: Collection[str]) -> str:
    """Return the measure that was meant. A game may have hundreds, so a refusal lists only the first."""
    if name := find_name(typed, measures):
        return name
    listed = [*islice(measures, _MOST_LISTED), *filter(None, [nearest(tidy(typed), list(measures))])]
    raise InputError(
        f"{unknown('measure', tidy(typed), dict.fromkeys(listed))} The metrics of play that "
        "`cardlab variants NAME` lists are measures too, with any key joined on, as in plays_by_kind_pair."
    )


def read_requirement(
    given: object, measures: Collection[str], fractions: Collection[str] = ()
) -> Requirement:
    """`fractions` are those of the measures that reports show as percentages or in points."""

    def find(typed: str) -> str:
        start = BASE if typed.strip('"').lower().replace("-", "_").startswith(BASE) else ""
        return start + measure_named(typed.strip('"')[len(start) :], measures)

    with reading("requirement", given, _EXAMPLE) as text:
        if percent := _PERCENTAGE.search(text):
            raise InputError(f"Write a share as a fraction: {percent[0]} is {float(percent[1]) / 100:g}.")
        named = dict.fromkeys([*measures, *(BASE + name for name in measures)], ONE)
        tokens = list(tokens_of(text.translate(DASHES), named, find))
        check_shape(tokens)
        own = [token.replace(f'"{BASE}', '"', 1) for token in tokens]
        slack_of_base = _condition(own, fractions)
        return Requirement(text, names_in(tokens), _condition(tokens, fractions), slack_of_base)


def _split(tokens: list[str], word: str) -> list[list[str]]:
    """Split at a word where it is in no brackets. The AND of a BETWEEN is passed over."""
    parts: list[list[str]] = [[]]
    depth, is_in_between = 0, False
    for token in tokens:
        depth += (token in ("(", "CASE")) - (token in (")", "END"))
        if token == word and depth == 0 and not is_in_between:
            parts.append([])
            continue
        if token in ("BETWEEN", "AND") and depth == 0:
            is_in_between = token == "BETWEEN"
        parts[-1].append(token)
    return parts


def _joined(pick: Callable[[list[float]], float], parts: list[Slack], figures: Figures) -> float:
    return pick([part(figures) for part in parts])


def _condition(tokens: list[str], fractions: Collection[str], is_negated: bool = False) -> Slack:
    """NOT is carried down to the comparisons, so that a missing figure meets nothing."""
    for word in ("OR", "AND"):
        if len(parts := _split(tokens, word)) > 1:
            needs_all = (word == "AND") != is_negated
            slacks = [_condition(part, fractions, is_negated) for part in parts]
            return partial(_joined, min if needs_all else max, slacks)
    if tokens[:1] == ["NOT"]:
        return _condition(tokens[1:], fractions, not is_negated)
    if len(parts := _split(tokens, "BETWEEN")) == 2 and len(ends := _split(parts[1], "AND")) == 2:
        is_outside = parts[0][-1:] == ["NOT"]
        value = parts[0][:-1] if is_outside else parts[0]
        both = [*value, ">=", *ends[0], "AND", *value, "<=", *ends[1]]
        return _condition(both, fractions, is_negated != is_outside)
    for sign in ("<", "<=", ">", ">="):
        if len(parts := _split(tokens, sign)) == 2:
            less, more = parts if sign.startswith("<") != is_negated else reversed(parts)
            _refuse_points(less, more, fractions)
            _refuse_points(more, less, fractions)
            return _comparison(less, more, may_be_equal=sign.endswith("=") != is_negated)
    if tokens[:1] == ["("] and tokens[-1:] == [")"]:
        return _condition(tokens[1:-1], fractions, is_negated)
    raise InputError(
        f"It must compare with <, <=, > or >=, as in {_EXAMPLE}. No sample can show an equality."
    )


def _refuse_points(side: list[str], bound: list[str], fractions: Collection[str]) -> None:
    """Refuse a bound such as the 2 of `leader_advantage <= 2`, which was meant in a report's points."""
    measure = re.fullmatch(r'(?i)(?:abs)?\(?"(\w+)"\)?', "".join(side))
    number = re.fullmatch(r"-?\d*\.?\d+", "".join(bound))
    if measure and number and measure[1] in fractions and abs(value := float(number[0])) >= 1:
        raise InputError(
            f"{measure[1]} is a fraction of 1, so for {value:g}% or {value:g} pts write {value / 100:g}."
        )


def _comparison(less: list[str], more: list[str], may_be_equal: bool) -> Slack:
    import polars as pl

    tokens = ["(", *more, ")", "-", "(", *less, ")"]
    names = names_in(tokens)
    if not 1 <= len(names) <= _MOST_MEASURES:
        raise InputError(f"A comparison must name from 1 to {_MOST_MEASURES} measures, not {len(names)}.")
    sample = pl.DataFrame({name: [0.5, 0.5] for name in names})
    sql = f"CAST({Rewriter(sample).rewrite(tokens)} AS DOUBLE)"
    check_type(sql, sample, may_count=True)
    return partial(_slack, sql, names, _TINY if may_be_equal else -_TINY)


def _slack(sql: str, names: Sequence[str], allowance: float, figures: Figures) -> float:
    import polars as pl

    if not all(name in figures and np.isfinite(figures[name]).all() for name in names):
        return -inf
    each_way = max(1, int(_GRID ** (1 / len(names)) / 2))
    steps = np.linspace(-1, 1, 2 * each_way + 1)
    axes = [np.interp(steps, [-1, 0, 1], sorted(figures[name])) for name in names]
    grid = pl.DataFrame({name: axis.ravel() for name, axis in zip(names, np.meshgrid(*axes), strict=True)})
    margins = grid.select(parsed(sql)).to_series().to_numpy() + allowance
    margin = float(margins[len(margins) // 2])  # at the estimates
    if np.isnan(margin):
        return -inf
    if np.isnan(margins).any():  # It divides by a figure that may be zero.
        return 0.0
    reach = float(margin - margins.min() if margin > 0 else margins.max() - margin)
    return margin / reach if reach else copysign(inf, margin)

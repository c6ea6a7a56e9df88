"""Requirements: comparisons of measures, joined by AND, OR and NOT, and how surely some figures meet them.

A comparison's margin is by how much it holds. The margin's interval is its range while each measure ranges
over its own interval. Slack is the margin divided by its distance to that end of its interval which is
nearer to zero. So a slack of 1 or more means that the comparison holds throughout, and one of -1 or less
that it fails throughout.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import copysign, inf
from typing import Literal

import numpy as np

from sim.analysis.expressions import Formula, read_formula
from sim.analysis.rationals import of_floats
from sim.analysis.schema import ONE
from sim.analysis.syntax import reading
from sim.errors import InputError, nearest, unknown
from sim.parsing import find_name, tidy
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
        start = BASE if typed.lower().replace("-", "_").startswith(BASE) else ""
        return start + measure_named(typed[len(start) :], measures)

    with reading("requirement", given, _EXAMPLE) as text:
        if percent := _PERCENTAGE.search(text):
            raise InputError(f"Write a share as a fraction: {percent[0]} is {float(percent[1]) / 100:g}.")
        named = dict.fromkeys([*measures, *(BASE + name for name in measures)], ONE)
        formula = read_formula(text, named, find).formula
        as_typed = {name: name for name in formula.names()}
        as_one = {name: name.removeprefix(BASE) for name in as_typed}
        slacks = (_condition(formula, figure_names, fractions) for figure_names in (as_typed, as_one))
        return Requirement(text, tuple(as_typed), *slacks)


def _condition(
    formula: Formula, figure_names: Mapping[str, str], fractions: Collection[str], is_negated: bool = False
) -> Slack:
    """NOT is carried down to the comparisons, so that a missing figure meets nothing."""
    operation, operands = formula.operation, formula.operands
    if operation in ("and", "or"):
        slacks = [_condition(part, figure_names, fractions, is_negated) for part in operands]
        pick = min if (operation == "and") != is_negated else max
        return lambda figures: pick(slack(figures) for slack in slacks)
    if operation == "not":
        return _condition(operands[0], figure_names, fractions, not is_negated)
    if operation in ("between", "not between"):
        both = Formula("and", (Formula("gte", operands[:2]), Formula("lte", operands[::2])))
        return _condition(both, figure_names, fractions, is_negated != (operation != "between"))
    if operation not in ("lt", "lte", "gt", "gte"):
        raise InputError(
            f"It must compare with <, <=, > or >=, as in {_EXAMPLE}. No sample can show an equality."
        )
    less, more = operands if operation.startswith("lt") != is_negated else reversed(operands)
    _refuse_points(less, more, fractions)
    _refuse_points(more, less, fractions)
    margin = Formula("sub", (more, less))
    named = {name: figure_names[name] for name in margin.names()}
    if not 1 <= len(named) <= _MOST_MEASURES:
        raise InputError(f"A comparison must name from 1 to {_MOST_MEASURES} measures, not {len(named)}.")
    return partial(_slack, margin, named, _TINY if operation.endswith("e") != is_negated else -_TINY)


def _refuse_points(side: Formula, bound: Formula, fractions: Collection[str]) -> None:
    """Refuse a bound such as the 2 of `leader_advantage <= 2`, which was meant in a report's points."""
    measure = (side.operands[0] if side.operation == "abs" else side).column
    if measure in fractions and not bound.names() and abs(value := bound.evaluate({}).floats()[0]) >= 1:
        raise InputError(
            f"{measure} is a fraction of 1, so for {value:g}% or {value:g} pts write {value / 100:g}."
        )


def _slack(formula: Formula, figure_names: Mapping[str, str], allowance: float, figures: Figures) -> float:
    names = list(dict.fromkeys(figure_names.values()))
    if not all(name in figures and np.isfinite(figures[name]).all() for name in names):
        return -inf
    each_way = max(1, int(_GRID ** (1 / len(names)) / 2))
    steps = np.linspace(-1, 1, 2 * each_way + 1)
    axes = [np.interp(steps, [-1, 0, 1], sorted(figures[name])) for name in names]
    grid = {name: of_floats(axis.ravel()) for name, axis in zip(names, np.meshgrid(*axes), strict=True)}
    margins = (
        formula.evaluate({typed: grid[name] for typed, name in figure_names.items()}).floats() + allowance
    )
    margin = float(margins[len(margins) // 2])  # at the estimates
    if np.isnan(margin):
        return -inf
    if np.isnan(margins).any():  # It divides by a figure that may be zero.
        return 0.0
    reach = float(margin - margins.min() if margin > 0 else margins.max() - margin)
    return margin / reach if reach else copysign(inf, margin)

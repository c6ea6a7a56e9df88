"""Puts requirements into words, with the verdicts on them."""

import re

from experiments.core.marks import N_
from experiments.render.i18n import Verbatim, clauses, tr, variant_text
from experiments.render.numbers import factor_of, spelt
from experiments.reports.rule_search.result import DesignResult, Finalist
from experiments.rule_search.requirements import BASE, read_requirement
from sim.analysis.expressions import Formula, read_formula
from sim.analysis.schema import ONE
from sim.parsing import match_name
from sim.stats.metrics import Scale

_OPERATIONS = {
    "lt": N_("{0} under {1}"),
    "lte": N_("{0} at most {1}"),
    "gt": N_("{0} over {1}"),
    "gte": N_("{0} at least {1}"),
    "between": N_("{0} from {1} to {2}"),
    "mul": N_("{0} times {1}"),
    "add": N_("{0} plus {1}"),
    "sub": N_("{0} minus {1}"),
    "abs": N_("{0} (either way)"),
}
_ABS_OF_NAME = re.compile(r"abs\s*\(\s*\w+\s*\)", re.IGNORECASE)
_MISSED = {"failed": N_("fails “{requirement}”"), "unclear": N_("may fail “{requirement}”")}


def _words(result: DesignResult, formula: Formula, scale: Scale) -> str:
    if formula.column.startswith(BASE):
        base = result.run["against"]["variant"]
        is_own = base == result.run["variant"]
        return tr("that of the unchanged rules" if is_own else "that of {base}", base=variant_text(base))
    if formula.column:
        return result.title(formula.column)
    if formula.constant is not None:
        number = f"{float(formula.constant) * factor_of(scale):,g}" + "%" * (scale == "share")
        return spelt(tr("{figure} pts", figure=number)) if scale == "gap" else number
    if formula.operation == "mul":
        scale = "count"
    elif formula.operation in ("add", "sub") and scale == "share":
        scale = "gap"
    return tr(_OPERATIONS[formula.operation]).format(*(_words(result, x, scale) for x in formula.operands))


def in_words(result: DesignResult, typed: str) -> str:
    """Word a plain bound on one measure or on its size. Any other is clearer as it was typed."""
    names = dict.fromkeys(read_requirement(typed, result.measures).names, ONE)
    formula = read_formula(typed, names, lambda name: match_name("measure", name, names)).formula
    bounded = formula.operands[0]
    rows = result.rows_of(measure := (bounded.operands[0] if bounded.operation == "abs" else bounded).column)
    is_plain = all(x.operation in _OPERATIONS or x.column or x.constant is not None for x in formula.parts())
    has_brackets = "(" in _ABS_OF_NAME.sub("", typed)
    if rows and is_plain and not has_brackets and names.keys() <= {measure, BASE + measure}:
        return Verbatim(_words(result, formula, rows[0].scale))
    return Verbatim(typed)


def unmet(result: DesignResult, finalist: Finalist, player: str) -> str:
    """Name each requirement that a finalist fails, or does not surely meet."""
    verdicts = zip(result.run["require"], finalist["requirements"][player], strict=True)
    return clauses(tr(_MISSED[v], requirement=in_words(result, typed)) for typed, v in verdicts if v != "met")

"""Which variant or setting is best at a measure, and which others cannot be told from it."""

from typing import NamedTuple

from experiments.comparison.differences import is_real
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.i18n import clauses, listing, titled, tr
from experiments.render.numbers import figure_text, value_text
from experiments.reports.comparison.result import ComparisonResult, Line

HIGHEST, LOWEST, EVENEST = N_("highest"), N_("lowest"), N_("nearest to even")
# What best means. Other measures have no better direction, and get their highest and their lowest.
_BEST = {
    "leader_advantage": EVENEST,
    "seat_spread": LOWEST,
    "skill_win_rate": HIGHEST,
    "skill_edge": HIGHEST,
    "decision_rate": HIGHEST,
    "blocked_rate": LOWEST,
    "snowball": EVENEST,
}
RULE = N_(
    "A setting is told from the first by their corrected difference. Two others are told apart if one of "
    "them differs from the first and their intervals do not overlap."
)
_MOST_NAMED = 2


class Extreme(NamedTuple):
    aim: str
    is_best: bool  # false if the measure has no better direction, or does not mean the same everywhere
    row: ResultRow
    ties: list[ResultRow]  # the others that cannot be told from it


def _span(row: ResultRow, aim: str) -> tuple[float, float]:
    low = float("-inf") if row.low is None else row.low
    high = float("inf") if row.high is None else row.high
    return (max(0.0, low, -high), max(-low, high)) if aim == EVENEST else (low, high)


def _are_apart(result: ComparisonResult, line: Line, aim: str, one: ResultRow, other: ResultRow) -> bool:
    (low, high), (its_low, its_high) = _span(one, aim), _span(other, aim)
    is_clear = low > its_high or its_low > high
    tests = [result.difference(line, row.variant, result.quoted) for row in (one, other)]
    if not any(tests):
        return is_clear
    differs = any(is_real(test) for test in tests if test)
    crosses_even = aim == EVENEST and one.estimate * other.estimate < 0
    is_tested = result.first in (one.variant, other.variant) and not crosses_even
    return differs and (is_tested or is_clear)


def extremes(result: ComparisonResult, line: Line) -> list[Extreme]:
    """Return the best of the quoted player's figures, or else the highest and the lowest."""
    if not (rows := result.figures(line, result.quoted)):
        return []
    is_best = line.metric in _BEST and result.is_alike(line)
    chosen = {
        HIGHEST: max(rows, key=lambda row: row.estimate),
        LOWEST: min(rows, key=lambda row: row.estimate),
        EVENEST: min(rows, key=lambda row: abs(row.estimate)),
    }

    def extreme(aim: str) -> Extreme:
        top = chosen[aim]
        ties = [row for row in rows if row is not top and not _are_apart(result, line, aim, top, row)]
        return Extreme(aim, is_best, top, ties)

    return [extreme(aim) for aim in ([_BEST[line.metric]] if is_best else [HIGHEST, LOWEST])]


def is_flat(result: ComparisonResult, line: Line) -> bool:
    """Whether no figure can be told from the best, the highest or the lowest."""
    count = len(result.figures(line, result.quoted))
    return all(len(extreme.ties) == count - 1 for extreme in extremes(result, line))


def has_same_games(result: ComparisonResult, line: Line) -> bool:
    """Whether every setting has one figure, from the very same games. Its group's differences show that."""
    group = [each for each in result.lines if each.about["group"] == line.about["group"]]
    is_constant = len({row.estimate for row in result.figures(line, result.quoted)}) == 1
    return is_constant and all(any(result.has_same_games(each, v) for each in group) for v in result.others)


def ties_text(result: ComparisonResult, extreme: Extreme) -> str:
    if len(extreme.ties) > _MOST_NAMED:
        return tr("{count} others", count=len(extreme.ties))
    return listing(result.label(row.variant) for row in extreme.ties)


def finding(result: ComparisonResult, line: Line, *, is_title: bool = False) -> str:
    """Say where a measure is best. A plot's title leaves the intervals and the ties to the plot."""
    rows = sorted(result.figures(line, result.quoted), key=lambda row: row.estimate)
    if not rows:
        return line.label
    text = value_text if is_title else figure_text
    ends = {"title": line.label, "low": text(rows[0]), "high": text(rows[-1])}
    if len(rows) == 1:
        return titled(line.label, ends["low"])
    if not result.is_alike(line):
        return tr("{title}: from {low} to {high}, but not like with like", **ends)
    if has_same_games(result, line):
        return tr("{title}: {low}, from the very same games", **ends)
    if is_flat(result, line):
        return tr("{title}: from {low} to {high}, with no clear difference", **ends)
    parts = []
    for extreme in extremes(result, line):
        wording = N_(
            "best ({aim}) with {name}, at {figure}" if extreme.is_best else "{aim} with {name}, at {figure}"
        )
        part = tr(
            wording, aim=tr(extreme.aim), name=result.label(extreme.row.variant), figure=text(extreme.row)
        )
        doubt = N_("{text} (not clearly)" if is_title else "{text} (too close to tell from {others})")
        parts.append(tr(doubt, text=part, others=ties_text(result, extreme)) if extreme.ties else part)
    return titled(line.label, clauses(parts))

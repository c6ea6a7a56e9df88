"""Which variant or setting is best at a measure, and which others cannot be told from it."""

from typing import NamedTuple

from experiments.comparison.differences import is_real
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.i18n import keyed, titled, tr
from experiments.render.numbers import rough_text, rough_texts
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
EVEN_AT_ZERO = [metric for metric, aim in _BEST.items() if aim == EVENEST]
RULE = N_(
    "A setting is told from the first by their corrected difference. Two others are told apart if one of "
    "them differs from the first and their intervals do not overlap."
)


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


def best_text(result: ComparisonResult, line: Line) -> str:
    """Name the best setting, if the measure has a better direction and the settings can be told apart."""
    best = [each for each in extremes(result, line) if each.is_best and not is_flat(result, line)]
    name = result.label(best[0].row.variant) if best else ""
    return tr("{text} (not clearly)", text=name) if best and best[0].ties else name


def ends(result: ComparisonResult, line: Line) -> list[str]:
    """Give the quoted player's lowest and highest figure, each with its variant."""
    rows = sorted(result.figures(line, result.quoted) or result.figures(line), key=lambda row: row.estimate)
    pairs = zip((rows[0], rows[-1]), rough_texts([rows[0], rows[-1]]), strict=True)
    return [keyed(text, result.label(row.variant)) for row, text in pairs]


def finding(result: ComparisonResult, line: Line) -> str:
    """Say what a measure's plot shows."""
    rows = result.figures(line, result.quoted)
    if len(rows) < 2:
        return titled(line.label, rough_text(rows[0])) if rows else line.label
    if not result.is_alike(line):
        return titled(line.label, tr("not like with like"))
    if has_same_games(result, line):
        return tr("{title}: {low}, from the very same games", title=line.label, low=rough_text(rows[0]))
    if is_flat(result, line):
        return titled(line.label, tr("no clear difference"))
    low, high = ends(result, line)
    return tr("{title}: from {low} to {high}", title=line.label, low=low, high=high)

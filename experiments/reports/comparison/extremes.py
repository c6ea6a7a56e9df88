"""Which variant or setting is best at a measure, and which others cannot be told from it."""

from typing import NamedTuple

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.i18n import listing, paragraph, tr, translate
from experiments.render.numbers import figure_text, value_text
from experiments.reports.comparison.lookup import Line, Scores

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


def _are_apart(scores: Scores, line: Line, aim: str, one: ResultRow, other: ResultRow) -> bool:
    (low, high), (its_low, its_high) = _span(one, aim), _span(other, aim)
    is_clear = low > its_high or its_low > high
    tests = [scores.difference(line, row.variant, scores.quoted) for row in (one, other)]
    if not any(tests):
        return is_clear
    is_real = any(test.more["real"] for test in tests if test)
    crosses_even = aim == EVENEST and one.estimate * other.estimate < 0
    is_tested = scores.first in (one.variant, other.variant) and not crosses_even
    return is_real and (is_tested or is_clear)


def extremes(scores: Scores, line: Line) -> list[Extreme]:
    """Return the best of the quoted player's figures, or else the highest and the lowest."""
    if not (rows := scores.found(line, scores.quoted)):
        return []
    is_best = line.metric in _BEST and scores.is_alike(line)
    chosen = {
        HIGHEST: max(rows, key=lambda row: row.estimate),
        LOWEST: min(rows, key=lambda row: row.estimate),
        EVENEST: min(rows, key=lambda row: abs(row.estimate)),
    }

    def extreme(aim: str) -> Extreme:
        top = chosen[aim]
        ties = [row for row in rows if row is not top and not _are_apart(scores, line, aim, top, row)]
        return Extreme(aim, is_best, top, ties)

    return [extreme(aim) for aim in ([_BEST[line.metric]] if is_best else [HIGHEST, LOWEST])]


def is_flat(scores: Scores, line: Line) -> bool:
    """Whether no figure can be told from the best, the highest or the lowest."""
    count = len(scores.found(line, scores.quoted))
    return all(len(extreme.ties) == count - 1 for extreme in extremes(scores, line))


def ties_text(scores: Scores, extreme: Extreme) -> str:
    if len(extreme.ties) > _MOST_NAMED:
        return tr("{count} others", count=len(extreme.ties))
    return listing(scores.label(row.variant) for row in extreme.ties)


def sentence(scores: Scores, line: Line, *, is_title: bool = False) -> str:
    """Say where a measure is best. A plot's title leaves the intervals and the ties to the plot."""
    rows = sorted(scores.found(line, scores.quoted), key=lambda row: row.estimate)
    if not rows:
        return line.label
    text = value_text if is_title else figure_text
    ends = {"title": line.label, "low": text(rows[0]), "high": text(rows[-1])}
    if len(rows) == 1:
        return tr("{subject}: {text}", subject=line.label, text=ends["low"])
    if not scores.is_alike(line):
        return tr("{title}: from {low} to {high}, but not like with like", **ends)
    if is_flat(scores, line):
        return tr("{title}: from {low} to {high}, with no clear difference", **ends)
    parts = []
    for extreme in extremes(scores, line):
        wording = (
            N_("best ({aim}) with {name}, at {figure}")
            if extreme.is_best
            else N_("{aim} with {name}, at {figure}")
        )
        name = scores.label(extreme.row.variant)
        part = translate(wording, aim=translate(extreme.aim), name=name, figure=text(extreme.row))
        if extreme.ties and is_title:
            part = tr("{text} (not clearly)", text=part)
        elif extreme.ties:
            part = tr(
                "{text} (too close to tell from {others})", text=part, others=ties_text(scores, extreme)
            )
        parts.append(part)
    return paragraph(tr("{subject}: {text}", subject=line.label, text=tr("; ").join(parts)))

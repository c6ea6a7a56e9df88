"""How the headline results move under each reading of the paper's rules."""

from collections.abc import Sequence
from operator import itemgetter
from typing import TYPE_CHECKING

from experiments.comparison.differences import is_real
from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.paper.evidence import READINGS
from experiments.render.document import Column, Section, Table
from experiments.render.i18n import Verbatim, paragraph, titled, tr, translate
from experiments.render.numbers import basis_text, figure_text
from experiments.reports.comparison import tables
from experiments.reports.comparison.result import ComparisonResult, Line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLOTTED = "reverse_restricted", "ban_restricted"
_TITLE = N_("Headline results under each reading of the paper")


class Readings(ComparisonResult):
    """ComparisonResult in which a variant is named by its reading."""

    def label(self, variant: str) -> str:
        return Verbatim(variant.partition(" ")[2]) or tr("the default")

    def short_label(self, line: Line) -> str:
        return line.label


def _largest_change(scores: Readings, variant: str) -> tuple[float, str]:
    """Say what a reading is and which figure it moves most, and give that move in margins of likeness."""
    (player,), reading = scores.players, scores.label(variant)
    meaning = titled(reading, translate(READINGS.get(reading, "")))
    changes = [
        (abs(row.estimate) / (row.more["margin"] or 1), line)
        for line in scores.lines
        if (row := scores.difference(line, variant, player)) and is_real(row)
    ]
    if not changes:
        return 0, paragraph(meaning, N_("No headline figure clearly moves."))
    size, line = max(changes, key=itemgetter(0))
    before, after = (figure_text(scores.figure(line, each, player)) for each in (scores.first, variant))
    change = tr("{measure}: {after}, against {before}.", measure=line.label, before=before, after=after)
    return size, paragraph(meaning, change)


def section(result: Estimates, details: Sequence[Table]) -> Section:
    scores = Readings.of(result)
    changes = sorted((_largest_change(scores, variant) for variant in scores.others), reverse=True)
    answer = tr(
        "{moved} of the {count} other readings clearly move a headline figure. Each one's largest change "
        "follows.",
        moved=sum(size > 0 for size, _ in changes),
        count=len(changes),
    )
    heading = tr("What if the paper's rules are read another way?")
    return Section(heading, [text for _, text in changes], answer, plots=["readings"], details=details)


def plot(result: Estimates) -> "Figure":
    from experiments.render import style

    scores = Readings.of(result)
    (player,), names = scores.players, [scores.label(variant) for variant in scores.variants]
    series = {
        line.label: [row for variant in scores.variants if (row := scores.figure(line, variant, player))]
        for line in scores.lines
        if line.metric in _PLOTTED
    }
    by_reverse, by_ban = ([row.estimate for row in rows] for rows in series.values())
    sample = tr("Samples: {samples}.", samples=basis_text(next(iter(series.values()))[0]))
    figure, (axes,) = style.new_figure(1, 1, [paragraph(sample, style.INTERVALS)], (5.4, 4.4))
    for place, (label, rows) in enumerate(series.items()):
        ys = [y + 0.36 * place - 0.18 for y in range(len(rows))]
        style.draw_across(axes, ys, rows, label, place)
        axes.axvline(rows[0].estimate, color=style.SERIES[place][0], linestyle="--", linewidth=0.8)
        for y, row in zip(ys, rows, strict=True):
            at = row.high or row.estimate, y
            axes.annotate(
                f"{row.estimate:.0%}", at, (5, 0), textcoords="offset points", va="center", fontsize=8
            )
    title = tr(
        "Across the readings, a reverse restricts {a:.0%} to {b:.0%} of turns, and a ban {c:.0%} to {d:.0%}",
        a=min(by_reverse),
        b=max(by_reverse),
        c=min(by_ban),
        d=max(by_ban),
    )
    style.label_across(axes, title, N_("Share of turns"), names, "share")
    axes.set_xlim(0, 1.2 * max(*by_reverse, *by_ban))
    style.legend_above(axes)
    return figure


def table(result: Estimates, title: str = _TITLE) -> Table:
    scores = Readings.of(result)
    full = tables.variants_down(scores, title, scores.lines)
    meanings = (titled(name, translate(text)) for name, text in READINGS.items())
    lines = [[line[0], *line[2:]] for line in full.lines]
    columns = [Column("reading", N_("Reading")), *full.columns[2:]]
    return Table(full.title, columns, lines, [*meanings, *full.notes])


def differences(result: Estimates) -> Table:
    return tables.differences(Readings.of(result))

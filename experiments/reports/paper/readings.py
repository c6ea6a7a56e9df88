"""What changes if the paper's rules are read another way, and how that depends on the players."""

from functools import partial
from operator import itemgetter

from experiments.comparison.differences import is_real
from experiments.core.marks import N_
from experiments.paper.evidence import READINGS
from experiments.render import style
from experiments.render.document import Plot, ReportTable, Section
from experiments.render.i18n import Verbatim, paragraph, titled, tr
from experiments.render.numbers import bases_text
from experiments.reports.comparison.result import ComparisonResult, Line
from experiments.reports.comparison.survival import SURVIVES, UNCONFIRMED, Survival
from experiments.reports.comparison.tables import differences, variants_down
from experiments.reports.paper.result import PaperResult
from experiments.training.adapting import RETRAINED


class Readings(ComparisonResult):
    """A comparison in which a variant is named by its reading."""

    def label(self, variant: str) -> str:
        return Verbatim(variant.partition(" ")[2]) or tr("the default")

    def short_label(self, line: Line) -> str:
        return line.label


def _table(part: Readings, title: str, file: str) -> ReportTable:
    full = variants_down(part, title, part.lines)
    notes = *(titled(name, tr(text)) for name, text in READINGS.items()), *full.notes
    lines = ((reading, *figures) for reading, _, *figures in full.lines)
    return ReportTable(title, ["Reading", *full.columns[2:]], lines, *notes, file=file)


def _plot(part: Readings) -> Plot:
    plotted = (line for line in part.lines if line.metric in ("reverse_restricted", "ban_restricted"))
    series = {line.label: part.figures(line) for line in plotted}
    (a, *_, b), (c, *_, d) = (sorted(row.estimate for row in rows) for rows in series.values())
    wording = N_(
        "Across the readings, a reverse restricts {a:.0%} to {b:.0%} of turns, and a ban {c:.0%} to {d:.0%}"
    )
    sample = bases_text(next(iter(series.values()))[:1])
    figure, axes = style.new_plot(sample, style.INTERVALS, size=(5.4, 4.4))
    style.dot_plot(
        axes, tr(wording, a=a, b=b, c=c, d=d), "Share of turns", [*map(part.label, part.variants)], series
    )
    for rows, shift, (colour, _) in zip(series.values(), style.shifts(2, 0.3), style.SERIES, strict=False):
        axes.axvline(rows[0].estimate, color=colour, linestyle="--", linewidth=0.8)
        for y, row in style.placed(rows, shift).items():
            at = row.high or row.estimate, y
            axes.annotate(f"{row.estimate:.0%}", at, (5, 0), textcoords="offset points", va="center", size=8)
    axes.set_xlim(0, 1.2 * max(b, d))
    return figure


def _largest_change(part: Readings, variant: str) -> tuple[float, str]:
    """Say what a reading is and which figure it moves most, and give that move in margins."""
    (player,), reading = part.players, part.label(variant)
    meaning = titled(reading, tr(READINGS.get(reading, "")))
    changes = [
        (abs(row.estimate) / (row.more["margin"] or 1), line)
        for line in part.lines
        if (row := part.difference(line, variant, player)) and is_real(row)
    ]
    if not changes:
        return 0, paragraph(meaning, "No headline figure clearly moves.")
    size, line = max(changes, key=itemgetter(0))
    before, after = (part.figure(line, each, player) for each in (part.first, variant))
    change = tr("{measure}: {after}, against {before}.", measure=line.label, before=before, after=after)
    return size, paragraph(meaning, change)


def section(result: PaperResult) -> Section:
    part = Readings.of(result.parts["readings"])
    changes = sorted((_largest_change(part, variant) for variant in part.others), reverse=True)
    answer = N_(
        "{moved} of the {count} other readings clearly move a headline figure. Each one's largest change "
        "follows."
    )
    table = _table(part, N_("Headline results under each reading of the paper"), "readings")
    return Section(
        "What if the paper's rules are read another way?",
        [text for _, text in changes],
        tr(answer, moved=sum(size > 0 for size, _ in changes), count=len(changes)),
        plots={"readings": partial(_plot, part)},
        details=[table, differences(part, "readings-differences")],
    )


def by_skill(result: PaperResult) -> Section:
    """Set the planner's conclusions beside those of the strongest player that played the readings."""
    both = [Readings.of(part) for name, part in result.parts.items() if name.endswith("readings")]
    before, after = (
        next(part for player in players for part in both if part.players == [player])
        for players in (["planner"], [RETRAINED, "learned"])
    )
    survival = Survival(before, after, before.lines)
    other = before if after.quoted == result.main else after
    table = _table(other, N_("Headline results under each reading, with another player"), "readings-by-skill")
    return Section(
        "Does what a reading changes depend on the players?",
        survival.points(SURVIVES, UNCONFIRMED),
        survival.headline(),
        details=[survival.table("readings-survival"), table],
    )

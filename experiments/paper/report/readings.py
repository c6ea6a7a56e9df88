"""How the headline results move under each reading of the paper's rules."""

from experiments.comparison import page as comparison_page
from experiments.comparison.lookup import Line, Scores, is_small
from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.paper.evidence import READINGS
from experiments.render.document import Column, Section, Table
from experiments.render.i18n import Verbatim, listing, paragraph, tr, translate

_TITLE = N_("Headline results under each reading of the paper")


class _Readings(Scores):
    def label(self, variant: str) -> str:
        return Verbatim(variant.partition(" ")[2]) or tr("the default")

    def short_label(self, line: Line) -> str:
        return line.label


def _moves(scores: _Readings, variant: str) -> str:
    """What a reading is, and which figures it really moves."""
    higher: list[str] = []
    lower: list[str] = []
    for line in scores.lines:
        row = scores.difference(line, variant, scores.players[0])
        if row and row.more["real"]:
            name = tr("{title} (slightly)", title=line.label) if is_small(row) else line.label
            (higher if row.estimate > 0 else lower).append(name)
    reading = scores.label(variant)
    return paragraph(
        tr("{subject}: {text}", subject=reading, text=translate(READINGS.get(reading, ""))),
        tr("Higher: {names}.", names=listing(higher)) if higher else "",
        tr("Lower: {names}.", names=listing(lower)) if lower else "",
        "" if higher or lower else N_("No headline figure clearly moves."),
    )


def finding(result: Estimates) -> Section:
    scores = _Readings(result)
    return Section(
        tr("What changes if the paper's rules are read another way"),
        [_moves(scores, variant) for variant in scores.others],
    )


def table(result: Estimates) -> Table:
    scores = _Readings(result)
    full = comparison_page.variants_down(scores, _TITLE, scores.lines)
    notes = [
        *(_moves(scores, variant) for variant in scores.others),
        N_("Higher and lower are against the default, on the same deals, after Holm's correction."),
        *full.notes,
    ]
    lines = [[line[0], *line[2:]] for line in full.lines]
    return Table(full.title, [Column("reading", N_("Reading")), *full.columns[2:]], lines, notes)


def differences(result: Estimates) -> Table:
    return comparison_page.differences(_Readings(result))

"""Which conclusions of a comparison survive when a player is trained for each variant."""

from collections.abc import Sequence
from typing import NamedTuple

from experiments.comparison.differences import is_real, is_small
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.document import Cell, Section, Table, TableColumn, plain_columns
from experiments.render.i18n import listing, paragraph, player_text, tr, translate
from experiments.render.numbers import bases_text, count_text, figure_text
from experiments.reports.comparison.findings import foremost
from experiments.reports.comparison.result import ComparisonResult, Line
from experiments.training.runner import RETRAINED

# From the most worrying to the least.
REVERSED, VANISHES, NEW, UNCONFIRMED, SURVIVES = FATES = (
    N_("is reversed"),
    N_("does not survive"),
    N_("is new"),
    N_("is not confirmed"),
    N_("survives"),
)
# For the retrained player this is its edge over the planner, which is another question.
_SKILL = "skill_edge"
_RULE = N_(
    "A conclusion is a difference that is real and not small. It survives if the retrained players show one "
    "in the same direction, and is reversed if in the other. Otherwise it does not survive if their interval "
    "leaves out the earlier figure, and is not confirmed if their sample cannot tell."
)
ONE_TRAINING = N_(
    "Each variant has one training, and intervals cover the sampling of deals only. Another seed trains "
    "other networks, which play a little differently."
)


class Conclusion(NamedTuple):
    variant: str
    line: Line
    before: ResultRow
    after: ResultRow
    fate: str


def _is_firm(difference: ResultRow) -> bool:
    return is_real(difference) and not is_small(difference)


def fate_of(before: ResultRow, after: ResultRow) -> str | None:
    """Judge a difference from the first variant by the same one with retrained players."""
    if not _is_firm(before):
        return NEW if _is_firm(after) else None
    if _is_firm(after):
        return SURVIVES if (before.estimate > 0) == (after.estimate > 0) else REVERSED
    if after.low is None or after.high is None or after.low <= before.estimate <= after.high:
        return UNCONFIRMED
    return VANISHES


def conclusions_of(
    before: ComparisonResult, after: ComparisonResult, lines: Sequence[Line]
) -> list[Conclusion]:
    """List the conclusions of either player, the most worrying first."""
    found = []
    for variant in before.others:
        for line in lines:
            ours, theirs = (
                before.difference(line, variant, before.quoted),
                after.difference(line, variant, RETRAINED),
            )
            if line.metric != _SKILL and ours and theirs and (fate := fate_of(ours, theirs)):
                found.append(Conclusion(variant, line, ours, theirs, fate))
    return sorted(found, key=lambda each: FATES.index(each.fate))


def headline(result: ComparisonResult, found: Sequence[Conclusion]) -> str:
    fates, player = [each.fate for each in found], player_text(result.quoted)
    if not (earlier := len(fates) - fates.count(NEW)):
        wording = N_("With {player} no difference is both real and large. After retraining: {new}.")
        return translate(wording, player=player, new=len(fates))
    return tr(
        "Conclusions with {player} that survive retraining: {kept} of {count}. "
        "Reversed: {reversed}. New: {new}.",
        player=player,
        kept=fates.count(SURVIVES),
        count=earlier,
        reversed=fates.count(REVERSED),
        new=fates.count(NEW),
    )


def conclusion_text(result: ComparisonResult, each: Conclusion) -> str:
    return tr(
        "{measure} in {variant}: the difference {fate}. It is {before} with {player}, and {after} after "
        "retraining.",
        measure=each.line.label,
        variant=result.label(each.variant),
        fate=translate(each.fate),
        before=figure_text(each.before),
        player=player_text(result.quoted),
        after=figure_text(each.after),
    )


def _budget_text(after: ComparisonResult) -> str:
    return tr(
        "In each variant, the retrained player is the learned player after a further {games} of self-play "
        "under those rules.",
        games=count_text(after.run["training_games"], "games"),
    )


def table(before: ComparisonResult, after: ComparisonResult, found: Sequence[Conclusion]) -> Table:
    lines: list[list[Cell]] = [
        [before.label(each.variant), each.line.label, each.before, each.after, each.fate] for each in found
    ]
    columns = [
        *plain_columns(N_("Variant"), N_("Measure")),
        TableColumn("before", player_text(before.quoted)),
        TableColumn("retrained", player_text(RETRAINED)),
        *plain_columns(N_("Verdict")),
    ]
    bases = bases_text(row for each in found for row in (each.before, each.after))
    notes = [_RULE, paragraph(_budget_text(after), ONE_TRAINING), bases]
    title = tr("Differences from {first}, before and after retraining", first=before.label(before.first))
    return Table(title, columns, lines, notes)


def _edge_text(result: ComparisonResult) -> list[str]:
    """Say how far the retrained player is ahead of the planner, which shows where the planner misplays."""
    rows = [row for line in result.lines if line.metric == _SKILL for row in result.figures(line, RETRAINED)]
    each = (
        tr("{figure} in {variant}", figure=figure_text(row), variant=result.label(row.variant))
        for row in rows
    )
    wording = N_("The retrained player's edge over the planner: {figures} ({sample}).")
    return (
        [translate(wording, figures=listing(each), sample=count_text(rows[0].n, rows[0].unit))]
        if rows
        else []
    )


class Survival(NamedTuple):
    summary: list[str]  # for the first screen
    section: Section
    table: Table


def survival(result: ComparisonResult) -> Survival:
    """Set the retrained player's differences beside those of the player that the findings quote."""
    found = conclusions_of(result, result, foremost(result))
    texts, listed = [conclusion_text(result, each) for each in found], table(result, result, found)
    section = Section(
        tr("Which conclusions survive retraining?"),
        [*_edge_text(result), *texts, paragraph(_budget_text(result), ONE_TRAINING)],
        headline(result, found),
        details=[listed] if found else [],
    )
    changed = [text for text, each in zip(texts, found, strict=True) if each.fate != SURVIVES]
    return Survival([section.answer, *changed[:1]], section, listed)

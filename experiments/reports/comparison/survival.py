"""Which conclusions of a comparison survive better play."""

from collections.abc import Sequence
from typing import NamedTuple

from experiments.core.estimates import ResultRow, Run
from experiments.core.marks import N_
from experiments.render.document import Heading, ReportTable, Section
from experiments.render.i18n import keyed, paragraph, player_text, some_of, tr
from experiments.render.numbers import bases_text, count_text
from experiments.reports.comparison.findings import foremost, is_firm
from experiments.reports.comparison.result import ComparisonResult

# From the most worrying to the least.
REVERSED, VANISHES, NEW, UNCONFIRMED, SURVIVES = FATES = (
    N_("is reversed"),
    N_("does not survive"),
    N_("is new"),
    N_("is not confirmed"),
    N_("survives"),
)
_NAMED = {
    REVERSED: N_("Reversed: {names}."),
    VANISHES: N_("Gone: {names}."),
    NEW: N_("New with better play: {names}."),
    UNCONFIRMED: N_("Not confirmed: {names}."),
}
_SKILL = "skill_edge"  # Each kind of player has another opponent in it.
_RULE = N_(
    "A conclusion is a difference that is real and not small. It survives if the better players show one "
    "in the same direction, and is reversed if in the other. Otherwise it does not survive if their interval "
    "leaves out the earlier figure, and is not confirmed if their sample cannot tell."
)


class Conclusion(NamedTuple):
    variant: str
    measure: str
    before: ResultRow
    after: ResultRow
    fate: str


def fate_of(before: ResultRow, after: ResultRow) -> str | None:
    """Judge a difference from the first variant by the same one with better players."""
    if not is_firm(before):
        return NEW if is_firm(after) else None
    if is_firm(after):
        return SURVIVES if (before.estimate > 0) == (after.estimate > 0) else REVERSED
    if after.low is None or after.high is None or after.low <= before.estimate <= after.high:
        return UNCONFIRMED
    return VANISHES


def _headline(result: ComparisonResult, found: Sequence[Conclusion], **players: str) -> str:
    """Count the conclusions that survive, and name the others."""
    names: dict[str, list[str]] = {fate: [] for fate in FATES}
    for variant, measure, _, _, fate in found:
        names[fate].append(keyed(measure, variant) if result.others[1:] else measure)
    wording = N_(
        "{kept} of {count} differences with {player} players survive with {better} ones."
        if (earlier := len(found) - len(names[NEW]))
        else "With {player} players no difference is both real and large."
    )
    others = (tr(text, names=some_of(names[fate], 2)) for fate, text in _NAMED.items() if names[fate])
    return paragraph(tr(wording, **players, count=earlier, kept=len(names[SURVIVES])), *others)


def section(result: ComparisonResult) -> Section:
    """Set the retrained player's differences beside the quoted player's, the most worrying first."""
    found = [
        Conclusion(result.label(variant), line.label, before, after, fate)
        for variant in result.others
        for line in foremost(result)
        if line.metric != _SKILL
        and (before := result.difference(line, variant, result.quoted))
        and (after := result.difference(line, variant, result.players[-1]))
        and (fate := fate_of(before, after))
    ]
    found.sort(key=lambda each: FATES.index(each.fate))
    player, better = player_text(result.quoted), player_text(result.players[-1])
    title = tr("Differences from {first}, by player", first=result.label(result.first))
    columns = Heading("before", player), Heading("retrained", better)
    notes = _RULE, bases_text(row for each in found for row in (each.before, each.after))
    table = ReportTable(title, ["Variant", "Measure", *columns, "Verdict"], found, *notes, file="survival")
    answer, note = _headline(result, found, player=player, better=better), retraining_note(result.run)
    return Section("Which conclusions survive retraining?", [note], answer, tables=[table])


def retraining_note(run: Run) -> str:
    return tr(
        "Each network of the retrained player is one of the learned player's, after a further {games} of "
        "self-play under its own rules.",
        games=count_text(run["training_games"], "games"),
    )

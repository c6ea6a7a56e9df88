"""Which conclusions of a comparison survive better play."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from experiments.core.estimates import ResultRow, Run
from experiments.core.marks import N_
from experiments.render.document import Heading, ReportTable, Section
from experiments.render.i18n import paragraph, player_text, some_of, tr
from experiments.render.numbers import bases_text, count_text, rough_text
from experiments.reports.comparison.findings import is_firm
from experiments.reports.comparison.result import ComparisonResult, Line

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


class Survival:
    """Sets the last player's differences beside those of the player that the findings quote.

    Its `conclusions` are those of either player, the most worrying first.
    """

    def __init__(self, before: ComparisonResult, after: ComparisonResult, lines: Sequence[Line]) -> None:
        self._before, self._after = before, after
        self._players = {"player": player_text(before.quoted), "better": player_text(after.players[-1])}
        found = [
            Conclusion(before.label(variant), line.label, ours, theirs, fate)
            for variant in before.others
            for line in lines
            if line.metric != _SKILL
            and (ours := before.difference(line, variant, before.quoted))
            and (theirs := after.difference(line, variant, after.players[-1]))
            and (fate := fate_of(ours, theirs))
        ]
        self.conclusions = sorted(found, key=lambda each: FATES.index(each.fate))

    def headline(self) -> str:
        """Count the conclusions that survive, and name the others."""
        fates = Counter(each.fate for each in self.conclusions)
        wording = N_(
            "{kept} of {count} differences with {player} players survive with {better} ones."
            if (earlier := fates.total() - fates[NEW])
            else "With {player} players no difference is both real and large."
        )
        named = (
            tr(text, names=some_of((self._name(each) for each in self.conclusions if each.fate == fate), 2))
            for fate, text in _NAMED.items()
            if fates[fate]
        )
        return paragraph(tr(wording, **self._players, count=earlier, kept=fates[SURVIVES]), *named)

    def _name(self, conclusion: Conclusion) -> str:
        named = tr("{title} ({key})", title=conclusion.measure, key=conclusion.variant)
        return named if self._before.others[1:] else conclusion.measure

    def points(self, *left_out: str) -> list[str]:
        """Put the conclusions into words, but for those with these fates."""
        wording = N_(
            "{measure} in {variant}: the difference {fate}. It is {before} with {player}, and {after} with "
            "{better}."
        )
        return [
            tr(
                wording,
                **self._players,
                variant=variant,
                measure=measure,
                fate=tr(fate),
                before=rough_text(before),
                after=rough_text(after),
            )
            for variant, measure, before, after, fate in self.conclusions
            if fate not in left_out
        ]

    def table(self, file: str) -> ReportTable:
        first, found = self._before.label(self._before.first), self.conclusions
        title = tr("Differences from {first}, by player", first=first)
        players = map(Heading, ("before", "retrained"), self._players.values())
        notes = _RULE, bases_text(row for c in found for row in (c.before, c.after))
        return ReportTable(title, ["Variant", "Measure", *players, "Verdict"], found, *notes, file=file)

    def section(self) -> Section:
        points = [retraining_note(self._after.run)]
        question = N_("Which conclusions survive retraining?")
        return Section(question, points, self.headline(), tables=[self.table("survival")])


def retraining_note(run: Run) -> str:
    return tr(
        "Each network of the retrained player is one of the learned player's, after a further {games} of "
        "self-play under its own rules.",
        games=count_text(run["training_games"], "games"),
    )

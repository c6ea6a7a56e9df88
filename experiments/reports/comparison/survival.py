"""Which conclusions of a comparison survive when a player is trained for each variant."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.document import Heading, ReportTable, Section
from experiments.render.i18n import paragraph, player_text, tr
from experiments.render.numbers import bases_text, count_text, size_text
from experiments.reports.comparison.findings import in_variants, is_firm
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
    measure: str
    before: ResultRow
    after: ResultRow
    fate: str


def fate_of(before: ResultRow, after: ResultRow) -> str | None:
    """Judge a difference from the first variant by the same one with retrained players."""
    if not is_firm(before):
        return NEW if is_firm(after) else None
    if is_firm(after):
        return SURVIVES if (before.estimate > 0) == (after.estimate > 0) else REVERSED
    if after.low is None or after.high is None or after.low <= before.estimate <= after.high:
        return UNCONFIRMED
    return VANISHES


class Survival:
    """Sets the retrained player's differences beside those of the player that the findings quote.

    Its `conclusions` are those of either player, the most worrying first.
    """

    def __init__(self, before: ComparisonResult, after: ComparisonResult, lines: Sequence[Line]) -> None:
        self._before, self._after, self._player = before, after, player_text(before.quoted)
        found = [
            Conclusion(before.label(variant), line.label, ours, theirs, fate)
            for variant in before.others
            for line in lines
            if line.metric != _SKILL
            and (ours := before.difference(line, variant, before.quoted))
            and (theirs := after.difference(line, variant, RETRAINED))
            and (fate := fate_of(ours, theirs))
        ]
        self.conclusions = sorted(found, key=lambda each: FATES.index(each.fate))

    def headline(self) -> str:
        fates = Counter(each.fate for each in self.conclusions)
        earlier = fates.total() - fates[NEW]
        wording = N_(
            "Conclusions with {player} that survive retraining: {kept} of {count}. "
            "Reversed: {reversed}. New: {new}."
            if earlier
            else "With {player} no difference is both real and large. After retraining: {new}."
        )
        counts = {"kept": fates[SURVIVES], "reversed": fates[REVERSED], "new": fates[NEW]}
        return tr(wording, player=self._player, count=earlier, **counts)

    def points(self, *left_out: str) -> list[str]:
        """Put the conclusions into words, but for those with these fates."""
        wording = N_(
            "{measure} in {variant}: the difference {fate}. It is {before} with {player}, and {after} after "
            "retraining."
        )
        kept = (each._replace(fate=tr(each.fate)) for each in self.conclusions if each.fate not in left_out)
        return [tr(wording, player=self._player, **each._asdict()) for each in kept]

    def _training_note(self) -> str:
        budget = tr(
            "In each variant, the retrained player is the learned player after a further {games} of "
            "self-play under those rules.",
            games=count_text(self._after.run["training_games"], "games"),
        )
        return paragraph(budget, ONE_TRAINING)

    def table(self, file: str) -> ReportTable:
        first, found = self._before.label(self._before.first), self.conclusions
        title = tr("Differences from {first}, before and after retraining", first=first)
        players = Heading("before", self._player), Heading("retrained", player_text(RETRAINED))
        notes = _RULE, self._training_note(), bases_text(row for c in found for row in (c.before, c.after))
        return ReportTable(title, ["Variant", "Measure", *players, "Verdict"], found, *notes, file=file)

    def section(self) -> Section:
        """It begins with the retrained player's edge over the planner, which shows where that misplays."""
        rows = self._after.rows_of(_SKILL, player=RETRAINED)
        wording = N_("The retrained player's edge over the planner: {figures} ({sample}).")
        edge = tr(wording, figures=in_variants(self._after, rows), sample=size_text(rows[0])) if rows else ""
        points, question = (
            [edge, *self.points(), self._training_note()],
            N_("Which conclusions survive retraining?"),
        )
        return Section(question, points, self.headline(), details=[self.table("survival")])

"""What the full run finds with retrained players: whether the green ban bluffs, and which readings matter."""

from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.paper.claims import FAILS, HOLDS
from experiments.paper.experiment import Reproduction
from experiments.render.document import Cell, Column, Section, Table
from experiments.render.i18n import paragraph, player_text, tr, translate
from experiments.render.numbers import basis_text, count_text, figure_text
from experiments.reports.comparison import survival
from experiments.reports.paper import claim_tables
from experiments.reports.paper.readings import Readings
from experiments.training.runner import RETRAINED

_BLUFF = {
    HOLDS: N_("A green ban is worth more when it can bluff: the difference is {figure} ({basis})."),
    FAILS: N_("A green ban is worth less when it can bluff: the difference is {figure} ({basis})."),
}
_NO_EFFECT = N_("No effect found: being able to bluff changes a green ban's worth by {figure} ({basis}).")


def bluffing_section(done: Reproduction, bluffing: Estimates) -> Section:
    (part,) = claim_tables.parts_of_claim(done, "claim_7")
    wording = _BLUFF.get(part.verdict, _NO_EFFECT)
    points = [
        translate(wording, figure=figure_text(part.difference), basis=basis_text(part.difference)),
        tr(
            "In place of a base card, it changes the chance of winning by {hidden} with function cards "
            "hidden, and by {shown} with them face up, where nothing can bluff. The deals are the same.",
            hidden=part.found,
            shown=figure_text(part.reference),
        ),
        tr(
            "For each of the two rules, the learned player had a further {games} of self-play. "
            "A longer training might learn more, and people may take fright where it does not.",
            games=count_text(bluffing.run["training_games"], "games"),
        ),
        translate(survival.ONE_TRAINING),
    ]
    return Section(tr("Does the green ban deter?"), points, claim_tables.heading(done, 7))


def edges(shipped: Estimates, retrained: Estimates) -> Table:
    scores = Readings.of(retrained)
    before, after = (result.rows_of("skill_edge") for result in (shipped, retrained))
    lines: list[list[Cell]] = [
        [scores.label(old.variant), old, new] for old, new in zip(before, after, strict=True)
    ]
    columns = [
        Column("reading", N_("Reading")),
        *(Column(name, player_text(name)) for name in ("learned", RETRAINED)),
    ]
    note = paragraph(
        N_("The edge is the share of wins above 50%. The learned player was trained under the default only."),
        tr("Samples: {samples}.", samples=count_text(after[0].n, after[0].unit)),
    )
    return Table(N_("The edge over the planner under each reading"), columns, lines, [note])


def _conclusions(
    done: Reproduction, retrained: Estimates
) -> tuple[Readings, Readings, list[survival.Conclusion]]:
    before, after = Readings.of(done.readings), Readings.of(retrained)
    return before, after, survival.conclusions_of(before, after, before.lines)


def survival_table(done: Reproduction, retrained: Estimates) -> Table:
    return survival.table(*_conclusions(done, retrained))


def readings_section(done: Reproduction, retrained: Estimates, tables: list[Table]) -> Section:
    before, _, found = _conclusions(done, retrained)
    default, *others = retrained.rows_of("skill_edge")
    largest = max(others, key=lambda row: row.estimate)
    edge = tr(
        "Of the other readings, the retrained player's edge over the planner is largest under {reading}: "
        "{largest}, against {default} under the default ({sample}).",
        reading=before.label(largest.variant),
        largest=figure_text(largest),
        default=figure_text(default),
        sample=count_text(default.n, default.unit),
    )
    changed = [each for each in found if each.fate not in (survival.SURVIVES, survival.UNCONFIRMED)]
    return Section(
        tr("Do the readings matter as much to a player who has learned them?"),
        [edge, *(survival.conclusion_text(before, each) for each in changed)],
        survival.headline(before, found),
        details=tables,
    )

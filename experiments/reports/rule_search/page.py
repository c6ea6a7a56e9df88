"""A result of `design`: its sections, tables, plots and variant files."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from experiments.comparison.experiment import DIFFERENCE
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render.document import Cell, Column, Document, Page, Section, Table, plain_columns
from experiments.render.i18n import Verbatim, listing, paragraph, player_text, tr, translate, variant_text
from experiments.render.numbers import HOW_TO_READ, POINTS, basis_text
from experiments.reports.comparison.page import verdict_text
from experiments.reports.rule_search import findings
from experiments.reports.rule_search.lookup import Outcome, setting_text
from experiments.rule_search.experiment import EFFECT
from variants import files, load

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_METHOD = (
    N_(
        "The rule sets race on the same deals, and after each round the less promising half drops out. The "
        "best of many noisy results is lucky, so the finalists then play fresh deals, and no figure of the "
        "race is reported."
    ),
    N_(
        "A requirement is met only if it holds wherever each of its measures lies within its interval. It "
        "fails if it then never holds."
    ),
    N_(
        "Differences are paired by deal. Two finalists are told apart, and a difference from the base is "
        "called real, only if it passes Holm's correction at 5%. Among finalists that cannot be told from "
        "the best, the one with the fewest changes wins, and after that the one that did best in the race."
    ),
    N_(
        "With several aims, the best is the finalist that gives up least in its worst aim, as a share of the "
        "range of the finalists that no other beats in every aim."
    ),
    N_(
        "A finalist's merit holds with another player if it still meets the requirements that it met, and "
        "each of its real gains over the base is still real. It shrinks if clearly less than half of "
        "such a gain is left. It vanishes if that rest is not real, or if such a requirement fails."
    ),
)
_VERDICTS = {"met": N_("met"), "unclear": N_("unclear"), "failed": N_("not met")}
_MERITS = {
    "holds": N_("holds up"),
    "unclear": N_("unclear"),
    "shrinks": N_("shrinks"),
    "vanishes": N_("vanishes"),
    None: None,
}


def _measure_columns(outcome: Outcome) -> list[Column]:
    return [Column(measure, outcome.title(measure)) for measure in outcome.measures]


def _samples(lines: Iterable[Iterable[Cell]]) -> str:
    bases = dict.fromkeys(basis_text(cell) for line in lines for cell in line if isinstance(cell, ResultRow))
    return tr("Samples: {samples}.", samples=tr("; ").join(bases)) if bases else ""


def _table(
    outcome: Outcome, title: str, columns: list[Column], lines: list[list[Cell]], *notes: str
) -> Table:
    """Make a table whose last column is about the requirements, and is left out if there are none."""
    if outcome.run["require"]:
        return Table(
            title, [*columns, Column("requirements", N_("Requirements"))], lines, [*notes, _samples(lines)]
        )
    return Table(title, columns, [line[:-1] for line in lines], [*notes, _samples(lines)])


def _figures(outcome: Outcome, finalist: dict[str, Any] | None, player: str) -> list[Cell]:
    """Return the cells of a finalist's measures and requirements, or else the base's."""
    figures = [
        outcome.row(m, finalist["variant"] if finalist else outcome.base, player) for m in outcome.measures
    ]
    if finalist is None:
        return [*figures, None]
    return [*figures, findings.unmet(outcome, finalist, player) or _VERDICTS["met"]]


def _finalists(outcome: Outcome) -> Table:
    player = outcome.players[0]
    lines: list[list[Cell]] = [[outcome.label(outcome.base), None, *_figures(outcome, None, player)]]
    for finalist in outcome.finalists:
        changes = Verbatim(" ".join(f"{option}={value}" for option, value in finalist["changes"].items()))
        lines.append(
            [
                outcome.label(finalist["variant"]),
                changes or N_("no change"),
                *_figures(outcome, finalist, player),
            ]
        )
    meanings = (
        tr("{subject}: {text}", subject=translate(about["title"]), text=translate(about["meaning"]))
        for about in outcome.run["metrics"].values()
        if about["meaning"]
    )
    columns = [*plain_columns(N_("Variant"), N_("Changes")), *_measure_columns(outcome)]
    return _table(outcome, N_("The finalists, on fresh deals"), columns, lines, *dict.fromkeys(meanings))


def _checks(outcome: Outcome) -> Table:
    lines: list[list[Cell]] = [
        [
            player_text(player),
            outcome.label(name),
            _MERITS[finalist["merit"][player]] if finalist else None,
            *_figures(outcome, finalist, player),
        ]
        for player in outcome.players[1:]
        for name, finalist in zip(outcome.variants, [None, *outcome.finalists], strict=True)
    ]
    columns = [*plain_columns(N_("Players"), N_("Variant"), N_("Merit")), *_measure_columns(outcome)]
    return _table(outcome, N_("The finalists with other players"), columns, lines)


def _differences(outcome: Outcome) -> Table:
    lines: list[list[Cell]] = [
        [outcome.label(name), outcome.title(measure), basis_text(row), row, verdict_text(row)]
        for player in outcome.players
        for name in outcome.variants
        for measure in outcome.measures
        if (row := outcome.row(measure + DIFFERENCE, name, player))
    ]
    columns = plain_columns(N_("Variant"), N_("Measure"), N_("Sample"), N_("Difference"), N_("Verdict"))
    return Table(tr("Differences from {first}", first=outcome.label(outcome.base)), columns, lines)


def _effects(outcome: Outcome) -> Table:
    tried = {row.variant: row for measure in outcome.measures for row in outcome.effects(measure)}
    lines: list[list[Cell]] = [
        [
            setting_text(row),
            *(outcome.row(m + EFFECT, name) for m in outcome.measures),
            _VERDICTS[row.more["verdict"]],
        ]
        for name, row in tried.items()
    ]
    columns = [*plain_columns(N_("Setting")), *_measure_columns(outcome)]
    return _table(outcome, N_("What changing one option of finalist 1 does"), columns, lines)


def _rounds(outcome: Outcome) -> Table:
    lines = [[n, each["candidates"], each["games"]] for n, each in enumerate(outcome.run["rounds"], 1)]
    return Table(N_("The race"), plain_columns(N_("Heat"), N_("Rule sets"), N_("Games each")), lines)


def _space(outcome: Outcome) -> Table:
    lines = [
        [Verbatim(option), Verbatim(" / ".join(values))] for option, values in outcome.run["vary"].items()
    ]
    return Table(N_("What was varied"), plain_columns(N_("Option"), N_("Value")), lines)


def _variant_file(outcome: Outcome, finalist: dict[str, Any]) -> str:
    origin = tr("{finalist} of this search:", finalist=outcome.label(finalist["variant"]))
    unmet = "" if finalist["is_met"] else tr("These rules were NOT shown to meet the requirements.")
    lines = (unmet, findings.retraining_warning(finalist), origin, *outcome.run["repeat"].splitlines())
    comments = "".join(f"# {line}\n" for line in lines if line)
    return comments + files.template(load(finalist["spec"]), tr)


def _plot(kind: str, *arguments: Any) -> "Figure":
    from experiments.reports.rule_search import plots

    draw: Callable[..., Figure] = getattr(plots, kind)
    return draw(*arguments)


def _plots(outcome: Outcome) -> list[dict[str, Callable[[], "Figure"]]]:
    """Return the plots of the trade-off, of the finalists and of the options, each by its file's name.

    A measure that is zero in every figure has no plot, unless it is the first aim.
    """
    aim, *rest = outcome.measures
    others = [measure for measure in rest if not outcome.is_always_zero(measure)]
    names = {measure: re.sub(r"\W+", "_", measure).strip("_") for measure in (aim, *others)}
    found = [m for m in names if outcome.row(m, outcome.winner["variant"])]
    return [
        {
            f"trade-off-{names[m]}": partial(_plot, "plot_trade_off", outcome, aim, m)
            for m in others
            if {aim, m} <= {*found}
        },
        {names[m]: partial(_plot, "plot_finalists", outcome, m) for m in found},
        {
            f"options-{names[m]}": partial(_plot, "plot_effects", outcome, m)
            for m in names
            if outcome.effects(m)
        },
    ]


def _question(outcome: Outcome) -> str:
    run = outcome.run
    parts = (
        (N_("To minimize: {names}."), list(map(outcome.title, run["minimize"]))),
        (N_("To maximize: {names}."), list(map(outcome.title, run["maximize"]))),
        (N_("Required: {names}."), run["require"]),
    )
    figures = [outcome.row(measure, outcome.winner["variant"]) for measure in outcome.measures]
    return paragraph(
        *(translate(text, names=listing(names)) for text, names in parts if names), _samples([figures])
    )


def page(result: Estimates) -> Page:
    outcome = Outcome(result)
    trade_offs, by_player, by_option = _plots(outcome)
    plots = trade_offs | by_player | by_option
    lead = next(iter(plots), None)
    makers = {"finalists": _finalists, "differences": _differences, "checks": _checks, "options": _effects}
    tables = {
        name: table for name, make in (makers | {"race": _rounds}).items() if (table := make(outcome)).lines
    }

    def some(*names: str) -> list[Table]:
        return [tables[name] for name in names if name in tables]

    sections = [
        Section(
            tr("Which rules did best?"),
            plots=[name for name in trade_offs if name != lead],
            tables=some("finalists"),
            details=some("differences"),
        ),
        Section(
            tr("Do they hold up with other players?"),
            plots=[name for name in by_player if name != lead],
            tables=some("checks"),
        ),
        Section(tr("How much does each option matter?"), plots=list(by_option), details=some("options")),
        Section(
            tr("What was searched?"),
            list(findings.search_points(outcome)),
            details=[_space(outcome), *some("race")],
        ),
    ]
    title = tr("A search of the rules of {variant}", variant=variant_text(result.run["variant"]))
    notes = [_question(outcome), paragraph(HOW_TO_READ, POINTS)]
    whole = Document(title, notes, [], sections, summary=findings.summary(outcome))
    brief = replace(
        whole,
        notes=[*notes, paragraph(*findings.search_points(outcome))],
        sections=[],
        tables=[Table(t.title, t.columns, t.lines, t.notes[-1:]) for t in some("finalists", "checks")],
    )
    texts = {outcome.file_of(finalist): _variant_file(outcome, finalist) for finalist in outcome.finalists}
    return Page(whole, brief, plots, _METHOD, tables, files=texts, lead=lead)

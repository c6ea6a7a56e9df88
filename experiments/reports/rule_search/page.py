"""A result of `design`: its sections, tables, plots and variant files."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.render.document import Document, Page, Section, Table
from experiments.render.i18n import (
    listing,
    paragraph,
    tr,
    translate,
    variant_text,
)
from experiments.render.numbers import HOW_TO_READ, POINTS, bases_text
from experiments.reports.comparison.findings import match_note
from experiments.reports.rule_search import findings, tables
from experiments.reports.rule_search.result import DesignResult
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


def _variant_file(result: DesignResult, finalist: dict[str, Any]) -> str:
    origin = tr("{finalist} of this search:", finalist=result.label(finalist["variant"]))
    unmet = "" if finalist["is_met"] else tr("These rules were NOT shown to meet the requirements.")
    lines = (unmet, findings.retraining_warning(finalist), origin, *result.run["repeat"].splitlines())
    comments = "".join(f"# {line}\n" for line in lines if line)
    return comments + files.template(load(finalist["spec"]), tr)


def _plot(kind: str, *arguments: Any) -> "Figure":
    from experiments.reports.rule_search import plots

    draw: Callable[..., Figure] = getattr(plots, kind)
    return draw(*arguments)


def _plots(result: DesignResult) -> list[dict[str, Callable[[], "Figure"]]]:
    """Return the plots of the trade-off, of the finalists and of the options, each by its file's name.

    A measure that is zero in every figure has no plot, unless it is the first aim.
    """
    aim, *rest = result.measures
    others = [measure for measure in rest if not result.is_always_zero(measure)]
    names = {measure: re.sub(r"\W+", "_", measure).strip("_") for measure in (aim, *others)}
    found = [m for m in names if result.row(m, result.winner["variant"])]
    return [
        {
            f"trade-off-{names[m]}": partial(_plot, "plot_trade_off", result, aim, m)
            for m in others
            if {aim, m} <= {*found}
        },
        {names[m]: partial(_plot, "plot_finalists", result, m) for m in found},
        {
            f"options-{names[m]}": partial(_plot, "plot_effects", result, m)
            for m in names
            if result.effects(m)
        },
    ]


def _question(result: DesignResult) -> str:
    run = result.run
    parts = (
        (N_("To minimize: {names}."), list(map(result.title, run["minimize"]))),
        (N_("To maximize: {names}."), list(map(result.title, run["maximize"]))),
        (N_("Required: {names}."), run["require"]),
    )
    figures = [result.row(measure, result.winner["variant"]) for measure in result.measures]
    return paragraph(
        *(translate(text, names=listing(names)) for text, names in parts if names),
        bases_text(filter(None, figures)),
    )


def page(estimates: Estimates) -> Page:
    result = DesignResult.of(estimates)
    trade_offs, by_player, by_option = _plots(result)
    plots = trade_offs | by_player | by_option
    lead = next(iter(plots), None)
    makers = {
        "finalists": tables.finalists,
        "differences": tables.differences,
        "checks": tables.checks,
        "options": tables.effects,
        "race": tables.rounds,
    }
    made = {name: table for name, make in makers.items() if (table := make(result)).lines}

    def some(*names: str) -> list[Table]:
        return [made[name] for name in names if name in made]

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
            list(findings.search_points(result)),
            details=[tables.space(result), *some("race")],
        ),
    ]
    title = tr("A search of the rules of {variant}", variant=variant_text(result.run["variant"]))
    notes = [_question(result), *match_note(result.run), paragraph(HOW_TO_READ, POINTS)]
    whole = Document(title, notes, [], sections, summary=findings.summary(result))
    brief = replace(
        whole,
        notes=[*notes, paragraph(*findings.search_points(result))],
        sections=[],
        tables=[Table(t.title, t.columns, t.lines, t.notes[-1:]) for t in some("finalists", "checks")],
    )
    texts = {
        result.file_of(finalist): _variant_file(result, finalist) for finalist in result.run["finalists"]
    }
    wider = N_(
        "Any finalist might meet a requirement by luck, so those intervals are {times:.2f} times as wide."
    )
    widened = [translate(wider, times=result.run["widening"])] if result.run.get("widening", 1) > 1 else []
    return Page(whole, brief, plots, [*_METHOD[:2], *widened, *_METHOD[2:]], made, files=texts, lead=lead)

"""Lays out a result of `design`, with its tables and its variant files."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, product

from experiments.comparison.differences import DIFFERENCE
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.experiment import command_line
from experiments.core.marks import N_
from experiments.render.document import Cell, Document, Heading, Page, ReportTable, Section
from experiments.render.i18n import Verbatim, paragraph, player_text, tr, variant_text
from experiments.render.numbers import bases_text, basis_text
from experiments.reports.comparison.findings import match_note, verdict_text
from experiments.reports.comparison.result import meanings, settings_text
from experiments.reports.rule_search import findings, plots, requirements
from experiments.reports.rule_search.result import DesignResult, Finalist, setting_text
from experiments.rule_search.experiment import EFFECT
from variants import files, load

_VERDICTS = {"met": N_("met"), "unclear": N_("unclear"), "failed": N_("not met")}
_WITH_OTHER_PLAYER = {
    "holds": N_("holds up"),
    "unclear": N_("unclear"),
    "shrinks": N_("shrinks"),
    "vanishes": N_("vanishes"),
}
_WIDER = N_(
    "Any finalist might meet a requirement by luck, so those intervals are {times:.2f} times as wide."
)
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


def _with_measures(result: DesignResult, table: ReportTable) -> ReportTable:
    """Head the rest of a table, whose lines end with the measures and a verdict on any requirements."""
    columns = list(map(Heading, table.names, table.headings))
    columns += [Heading(measure, result.title(measure)) for measure in result.measures]
    columns += [Heading("requirements", "Requirements")] if result.run["require"] else []
    lines = [line[: len(columns)] for line in table.lines]
    bases = bases_text(cell for line in lines for cell in line if isinstance(cell, ResultRow))
    return ReportTable(table.title, columns, lines, *table.notes, bases, file=table.file)


def _lines(result: DesignResult, player: str, about: Callable[[Finalist], Cell]) -> Iterator[list[Cell]]:
    """Yield a line for the base and for each finalist, with a cell about it before its figures."""
    for name, finalist in zip(result.variants, [None, *result.run["finalists"]], strict=True):
        verdict = requirements.unmet(result, finalist, player) or _VERDICTS["met"] if finalist else None
        figures = (result.row(measure, name, player) for measure in result.measures)
        yield [result.label(name), about(finalist) if finalist else None, *figures, verdict]


def _finalists(result: DesignResult) -> ReportTable:
    lines = _lines(result, result.players[0], lambda each: settings_text(each["changes"]) or N_("no change"))
    title, notes = N_("The finalists, on fresh deals"), meanings(map(result.about, result.measures))
    return _with_measures(result, ReportTable(title, ["Variant", "Changes"], lines, *notes, file="finalists"))


def _checks(result: DesignResult) -> ReportTable:
    def lines(player: str) -> Iterator[list[Cell]]:
        for line in _lines(result, player, lambda each: _WITH_OTHER_PLAYER.get(each["merit"][player])):
            yield [player_text(player), *line]

    title, body = N_("The finalists with other players"), chain(*map(lines, result.players[1:]))
    return _with_measures(result, ReportTable(title, ["Players", "Variant", "Merit"], body, file="checks"))


def _effects(result: DesignResult) -> ReportTable:
    tried, lines = {row.variant: row for measure in result.measures for row in result.effects(measure)}, []
    for name, row in tried.items():
        changes = (result.row(measure + EFFECT, name) for measure in result.measures)
        lines.append((setting_text(row), *changes, _VERDICTS[row.more["verdict"]]))
    title = N_("What changing one option of the best rules does")
    return _with_measures(result, ReportTable(title, ["Setting"], lines, file="options"))


def _differences(result: DesignResult) -> ReportTable:
    lines = (
        (result.label(name), result.title(measure), basis_text(row), row, verdict_text(row))
        for player, name, measure in product(result.players, result.variants, result.measures)
        if (row := result.row(measure + DIFFERENCE, name, player))
    )
    title = tr("Differences from {first}", first=result.label(result.base))
    return ReportTable(
        title, ["Variant", "Measure", "Sample", "Difference", "Verdict"], lines, file="differences"
    )


def _search(result: DesignResult) -> Section:
    space = ([Verbatim(name), Verbatim(" / ".join(values))] for name, values in result.run["vary"].items())
    heats = ([n, each["candidates"], each["games"]] for n, each in enumerate(result.run["rounds"], 1))
    details = [
        ReportTable("What was varied", ["Option", "Value"], space),
        ReportTable("The race", ["Heat", "Rule sets", "Games each"], heats, file="race"),
    ]
    return Section("What was searched?", list(findings.search_points(result)), details=details)


def _variant_file(result: DesignResult, finalist: Finalist) -> str:
    origin = tr("{finalist} of this search:", finalist=result.label(finalist["variant"]))
    unmet = "" if finalist["is_met"] else tr("These rules were NOT shown to meet the requirements.")
    lines = (unmet, findings.retraining_warning(finalist), origin, *result.run["repeat"].splitlines())
    comments = "".join(f"# {line}\n" for line in lines if line)
    return comments + files.template(load(finalist["spec"]), tr)


def _next_steps(result: DesignResult) -> dict[str, str]:
    if result.winner["is_met"]:
        return {tr("To play these rules"): command_line("play", result.winner["spec"])}
    advice = tr("Loosen --require, vary more, or narrow the intervals with")
    return {advice: f"--budget {4 * result.run['budget']}"}


def page(estimates: Estimates) -> Page:
    """A measure that is zero in every figure has no plot, unless it is the first aim."""
    result, run = DesignResult.of(estimates), estimates.run
    aim, *rest = result.measures
    others = [m for m in rest if any(row.estimate for row in (*result.rows_of(m), *result.effects(m)))]
    names = {measure: re.sub(r"\W+", "_", measure).strip("_") for measure in (aim, *others)}
    found = [measure for measure in names if result.row(measure, result.best)]
    traded = found[1:] if aim in found else []
    trade_offs = {f"trade-off-{names[m]}": partial(plots.trade_off, result, aim, m) for m in traded}
    by_player = {names[m]: partial(plots.finalists, result, m) for m in found}
    by_option = {f"options-{names[m]}": partial(plots.effects, result, m) for m in names if result.effects(m)}
    every = by_player | trade_offs | by_option
    lead = next(iter(every), "")
    by_player.pop(lead, None)
    search, standing = _search(result), paragraph(*findings.standing(result))
    shown, folded = [_finalists(result)], [_differences(result)]
    sections = [
        Section("Which rules did best?", [], standing, plots=trade_offs, tables=shown, details=folded),
        Section("Do they hold up with other players?", plots=by_player, tables=[_checks(result)]),
        Section("How much does each option matter?", plots=by_option, details=[_effects(result)]),
        search,
    ]
    brief = Document(
        tr("A search of the rules of {variant}", variant=variant_text(run["variant"])),
        [*match_note(run), paragraph(*search.points, standing), findings.basis(result)],
        summary=findings.summary(result),
        glance=findings.glance(result),
        next_steps=_next_steps(result),
    )
    whole = replace(brief, sections=sections).with_legend(N_("`--out` saves the best rules as best.toml."))
    texts = {
        "best.toml" if number == 1 else f"finalist-{number}.toml": _variant_file(result, finalist)
        for number, finalist in enumerate(run["finalists"], 1)
    }
    widened = [tr(_WIDER, times=run["widening"])] if run.get("widening", 1) > 1 else []
    method = [*_METHOD[:2], *widened, *_METHOD[2:]]
    return Page(whole, brief, method, lead=lead, other_plots=every, files=texts, label=result.label)

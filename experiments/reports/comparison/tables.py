"""The tables of a comparison or a sweep."""

import re
from collections.abc import Sequence
from itertools import product

from experiments.comparison.distributions import DISTRIBUTIONS
from experiments.comparison.scorecard import FAIRNESS, GROUPS
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.document import Cell, Heading, ReportTable
from experiments.render.i18n import Verbatim, player_text, players_text, some_of, tr
from experiments.render.numbers import bases_text, basis_text, size_text
from experiments.reports.comparison import best_settings, findings
from experiments.reports.comparison.result import ComparisonResult, Line, meanings
from experiments.reports.simulation import QUANTILE_COLUMNS, QUANTILE_NOTE, quantile_cells


def _cell(result: ComparisonResult, line: Line, variant: str, player: str) -> Cell:
    return result.figure(line, variant, player) if result.applies(line, variant) else N_("n/a")


def _basis(row: ResultRow) -> tuple[str, str]:
    return players_text(str(row.players)), size_text(row)


def _naming(wording: str, names: list[str]) -> str:
    """Return a note that lists some names, or nothing if there are none."""
    return tr(wording, names=names) if names else ""


def _file(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())


def variants_across(result: ComparisonResult, title: str, lines: Sequence[Line]) -> ReportTable:
    body: list[list[Cell]] = []
    for line in lines:
        for player in result.players:
            if rows := result.figures(line, player):
                cells = (_cell(result, line, variant, player) for variant in result.variants)
                body.append([result.short_label(line), *_basis(rows[0]), *cells])
        if not result.figures(line):
            body.append([line.label, None, None, *(_cell(result, line, v, "") for v in result.variants)])
    evens = [f"{result.label(name)} {variant['even']:.1%}" for name, variant in result.variants.items()]
    unlike = [line.label for line in lines if line.about["group"] in GROUPS and not result.is_alike(line)]
    return ReportTable(
        title,
        ["Measure", "Players", "Sample", *(Heading(v, result.label(v)) for v in result.variants)],
        body,
        *meanings(line.about for line in lines),
        tr("An even share of the wins: {shares}.", shares=evens) if title == FAIRNESS else "",
        _naming(N_("Not like with like across these variants: {names}."), unlike),
        file=_file(title),
    )


def variants_down(result: ComparisonResult, title: str, lines: Sequence[Line]) -> ReportTable:
    kept = [line for line in lines if result.figures(line)]
    body = (
        (result.label(variant), player_text(player), *(_cell(result, line, variant, player) for line in kept))
        for player, variant in product(result.players, result.variants)
    )
    columns = (Heading(f"{line.metric} {line.key or ''}".strip(), result.short_label(line)) for line in kept)
    notes = [
        *meanings(line.about for line in kept),
        bases_text(row for line in kept for row in result.figures(line)),
        _naming(N_("Not measured here: {names}."), [line.label for line in lines if line not in kept]),
    ]
    return ReportTable(title, ["Variant", "Players", *columns], body, *notes, file=_file(title))


def differences(result: ComparisonResult) -> ReportTable:
    body = []
    for variant, line in product(result.others, result.lines):
        for row in result.differences(line, variant).values():
            p = Verbatim("< 0.001" if row.more["p_holm"] < 0.001 else f"{row.more['p_holm']:.3f}")
            body.append((result.label(variant), line.label, *_basis(row), row, p, findings.verdict_text(row)))
    rule = N_(
        "A difference is called real if it passes Holm's correction for all {count} comparisons here, which "
        "keeps the chance of any false one below 5%. It is small if under one percentage point, or 2% of a "
        "mean."
    )
    paired = [result.label(name) for name in result.others if result.variants[name]["paired"]]
    return ReportTable(
        tr("Differences from {first}", first=result.label(result.first)),
        ["Variant", "Measure", "Players", "Sample", "Difference", "Corrected p", "Verdict"],
        body,
        tr(rule, count=len(body)),
        _naming(N_("On the same deals: {names}."), paired),
        file="differences",
    )


def best(result: ComparisonResult) -> ReportTable:
    flat = [line for line in findings.foremost(result) if best_settings.is_flat(result, line)]
    same = [line.label for line in flat if best_settings.has_same_games(result, line)]
    close = [line.label for line in flat if line.label not in same]
    body = (
        (
            line.label,
            tr("best: {aim}", aim=tr(extreme.aim)) if extreme.is_best else extreme.aim,
            result.label(extreme.row.variant),
            extreme.row,
            some_of((result.label(row.variant) for row in extreme.ties), 2) or None
            if result.is_alike(line)
            else N_("no verdict"),
        )
        for line in findings.foremost(result)
        if "phrases" in line.about and line not in flat
        for extreme in best_settings.extremes(result, line)
    )
    return ReportTable(
        "Each measure's best setting",
        ["Measure", "Which", "Setting", "Figure", "Too close to tell from"],
        body,
        _naming(N_("The settings cannot be told apart in: {names}."), close),
        _naming(N_("Every setting played the very same games for: {names}."), same),
        best_settings.RULE,
        file="best-settings",
    )


def quantiles(result: ComparisonResult, metrics: Sequence[str]) -> ReportTable:
    body = (
        (DISTRIBUTIONS[metric].title, result.label(variant), basis_text(rows[0]), *quantile_cells(rows))
        for metric, player in product(metrics, result.players)
        for variant, rows in result.distributions(metric, player).items()
    )
    return ReportTable(
        "Quantiles",
        ["Measure", "Variant", "Sample", *QUANTILE_COLUMNS],
        body,
        QUANTILE_NOTE,
        file="quantiles",
    )

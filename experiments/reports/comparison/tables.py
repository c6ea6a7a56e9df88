"""The tables of a comparison or a sweep."""

from collections.abc import Sequence

from experiments.comparison.differences import is_of_same_games, is_real, is_small
from experiments.comparison.distributions import DISTRIBUTIONS
from experiments.comparison.scorecard import FAIRNESS, GROUPS
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.document import (
    NOT_APPLICABLE,
    Cell,
    Table,
    TableColumn,
    plain_columns,
)
from experiments.render.i18n import (
    Verbatim,
    listing,
    player_text,
    players_text,
    titled,
    tr,
    translate,
)
from experiments.render.numbers import bases_text, basis_text, count_text
from experiments.reports.comparison import best_settings, findings
from experiments.reports.comparison.result import ComparisonResult, Line
from experiments.reports.simulation.tables import QUANTILE_COLUMNS, QUANTILE_NOTE, quantile_cells

_REAL = N_(
    "A difference is called real if it passes Holm's correction for all {count} comparisons here, which "
    "keeps the chance of any false one below 5%. It is small if under one percentage point, or 2% of a mean."
)


def _cell(result: ComparisonResult, line: Line, variant: str, player: str) -> Cell:
    return result.figure(line, variant, player) if result.applies(line, variant) else NOT_APPLICABLE


def _meanings(lines: Sequence[Line]) -> list[str]:
    texts = (titled(translate(line.about["title"]), translate(line.about["meaning"])) for line in lines)
    return list(dict.fromkeys(texts))


def variants_across(result: ComparisonResult, title: str, lines: Sequence[Line]) -> Table:
    body: list[list[Cell]] = []
    for line in lines:
        for player in result.players:
            cells = [_cell(result, line, variant, player) for variant in result.variants]
            if rows := result.figures(line, player):
                basis = players_text(str(rows[0].players)), count_text(rows[0].n, rows[0].unit)
                body.append([result.short_label(line), *basis, *cells])
        if not result.figures(line):
            body.append([line.label, None, None, *(_cell(result, line, v, "") for v in result.variants)])
    notes = _meanings(lines)
    if title == FAIRNESS:
        evens = (f"{result.label(name)} {variant['even']:.1%}" for name, variant in result.variants.items())
        notes.append(tr("An even share of the wins: {shares}.", shares=listing(evens)))
    if unlike := [
        line.label for line in lines if line.about["group"] in GROUPS and not result.is_alike(line)
    ]:
        notes.append(tr("Not like with like across these variants: {names}.", names=listing(unlike)))
    columns = [
        *plain_columns(N_("Measure"), N_("Players"), N_("Sample")),
        *(TableColumn(v, result.label(v)) for v in result.variants),
    ]
    return Table(title, columns, body, notes)


def variants_down(result: ComparisonResult, title: str, lines: Sequence[Line]) -> Table:
    kept = [line for line in lines if result.figures(line)]
    body: list[list[Cell]] = [
        [result.label(variant), player_text(player), *(_cell(result, line, variant, player) for line in kept)]
        for player in result.players
        for variant in result.variants
    ]
    columns = [
        TableColumn(f"{line.metric} {line.key or ''}".strip(), result.short_label(line)) for line in kept
    ]
    notes = [*_meanings(kept), bases_text(row for line in kept for row in result.figures(line))]
    if lacking := [line.label for line in lines if line not in kept]:
        notes.append(tr("Not measured here: {names}.", names=listing(lacking)))
    return Table(title, [*plain_columns(N_("Variant"), N_("Players")), *columns], body, notes)


def verdict_text(row: ResultRow) -> str:
    if is_of_same_games(row):
        return findings.SAME_GAMES
    if not is_real(row):
        return N_("no clear difference")
    return N_("real, but small") if is_small(row) else N_("real")


def differences(result: ComparisonResult) -> Table:
    body: list[list[Cell]] = []
    for variant in result.others:
        for line in result.lines:
            for player in result.players:
                if row := result.difference(line, variant, player):
                    p = Verbatim("< 0.001" if row.more["p_holm"] < 0.001 else f"{row.more['p_holm']:.3f}")
                    basis = players_text(str(row.players)), count_text(row.n, row.unit)
                    body.append([result.label(variant), line.label, *basis, row, p, verdict_text(row)])
    columns = plain_columns(
        N_("Variant"),
        N_("Measure"),
        N_("Players"),
        N_("Sample"),
        N_("Difference"),
        N_("Corrected p"),
        N_("Verdict"),
    )
    notes = [translate(_REAL, count=len(body))]
    if paired := [result.label(name) for name in result.others if result.variants[name]["paired"]]:
        notes.append(tr("On the same deals: {names}.", names=listing(paired)))
    return Table(tr("Differences from {first}", first=result.label(result.first)), columns, body, notes)


def best_settings_table(result: ComparisonResult) -> Table:
    body: list[list[Cell]] = [
        [
            line.label,
            tr("best: {aim}", aim=translate(extreme.aim)) if extreme.is_best else extreme.aim,
            result.label(extreme.row.variant),
            extreme.row,
            best_settings.ties_text(result, extreme) or None if result.is_alike(line) else N_("no verdict"),
        ]
        for line in findings.foremost(result)
        if "phrases" in line.about and not best_settings.is_flat(result, line)
        for extreme in best_settings.extremes(result, line)
    ]
    flat = [line for line in findings.foremost(result) if best_settings.is_flat(result, line)]
    same = [line for line in flat if best_settings.has_same_games(result, line)]
    lists = {
        N_("The settings cannot be told apart in: {names}."): [line for line in flat if line not in same],
        N_("Every setting played the very same games for: {names}."): same,
    }
    notes = [
        translate(text, names=listing(line.label for line in some)) for text, some in lists.items() if some
    ]
    headings = N_("Measure"), N_("Which"), N_("Setting"), N_("Figure"), N_("Too close to tell from")
    return Table(
        N_("Each measure's best setting"), plain_columns(*headings), body, [*notes, best_settings.RULE]
    )


def quantiles(result: ComparisonResult, metrics: Sequence[str]) -> Table:
    body: list[list[Cell]] = [
        [DISTRIBUTIONS[metric].title, result.label(variant), basis_text(rows[0]), *quantile_cells(rows)]
        for metric in metrics
        for player in result.players
        for variant, rows in result.distributions(metric, player).items()
    ]
    columns = [*plain_columns(N_("Measure"), N_("Variant"), N_("Sample")), *QUANTILE_COLUMNS]
    return Table(N_("Quantiles"), columns, body, [QUANTILE_NOTE])

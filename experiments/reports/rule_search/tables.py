"""The tables of a search."""

from typing import Any

from experiments.comparison.differences import DIFFERENCE
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.document import Cell, Table, TableColumn, plain_columns
from experiments.render.i18n import Verbatim, player_text, titled, tr, translate
from experiments.render.numbers import bases_text, basis_text
from experiments.reports.comparison.tables import verdict_text
from experiments.reports.rule_search import findings
from experiments.reports.rule_search.result import DesignResult, setting_text
from experiments.rule_search.experiment import EFFECT

_VERDICTS = {"met": N_("met"), "unclear": N_("unclear"), "failed": N_("not met")}
_ROBUSTNESS = {
    "holds": N_("holds up"),
    "unclear": N_("unclear"),
    "shrinks": N_("shrinks"),
    "vanishes": N_("vanishes"),
    None: None,
}


def _measure_columns(result: DesignResult) -> list[TableColumn]:
    return [TableColumn(measure, result.title(measure)) for measure in result.measures]


def _table(
    result: DesignResult, title: str, columns: list[TableColumn], lines: list[list[Cell]], *notes: str
) -> Table:
    """Make a table whose last column is about the requirements, and is left out if there are none."""
    bases = bases_text(cell for line in lines for cell in line if isinstance(cell, ResultRow))
    if result.run["require"]:
        return Table(
            title, [*columns, TableColumn("requirements", N_("Requirements"))], lines, [*notes, bases]
        )
    return Table(title, columns, [line[:-1] for line in lines], [*notes, bases])


def _figures(result: DesignResult, finalist: dict[str, Any] | None, player: str) -> list[Cell]:
    """Return the cells of a finalist's measures and requirements, or else the base's."""
    figures = [
        result.row(m, finalist["variant"] if finalist else result.base, player) for m in result.measures
    ]
    if finalist is None:
        return [*figures, None]
    return [*figures, findings.unmet(result, finalist, player) or _VERDICTS["met"]]


def finalists(result: DesignResult) -> Table:
    player = result.players[0]
    lines: list[list[Cell]] = [[result.label(result.base), None, *_figures(result, None, player)]]
    for finalist in result.run["finalists"]:
        changes = Verbatim(" ".join(f"{option}={value}" for option, value in finalist["changes"].items()))
        lines.append(
            [
                result.label(finalist["variant"]),
                changes or N_("no change"),
                *_figures(result, finalist, player),
            ]
        )
    meanings = (
        titled(translate(about["title"]), translate(about["meaning"]))
        for about in result.run["metrics"].values()
        if about["meaning"]
    )
    columns = [*plain_columns(N_("Variant"), N_("Changes")), *_measure_columns(result)]
    return _table(result, N_("The finalists, on fresh deals"), columns, lines, *dict.fromkeys(meanings))


def checks(result: DesignResult) -> Table:
    lines: list[list[Cell]] = [
        [
            player_text(player),
            result.label(name),
            _ROBUSTNESS[finalist["merit"][player]] if finalist else None,
            *_figures(result, finalist, player),
        ]
        for player in result.players[1:]
        for name, finalist in zip(result.variants, [None, *result.run["finalists"]], strict=True)
    ]
    columns = [*plain_columns(N_("Players"), N_("Variant"), N_("Merit")), *_measure_columns(result)]
    return _table(result, N_("The finalists with other players"), columns, lines)


def differences(result: DesignResult) -> Table:
    lines: list[list[Cell]] = [
        [result.label(name), result.title(measure), basis_text(row), row, verdict_text(row)]
        for player in result.players
        for name in result.variants
        for measure in result.measures
        if (row := result.row(measure + DIFFERENCE, name, player))
    ]
    columns = plain_columns(N_("Variant"), N_("Measure"), N_("Sample"), N_("Difference"), N_("Verdict"))
    return Table(tr("Differences from {first}", first=result.label(result.base)), columns, lines)


def effects(result: DesignResult) -> Table:
    tried = {row.variant: row for measure in result.measures for row in result.effects(measure)}
    lines: list[list[Cell]] = [
        [
            setting_text(row),
            *(result.row(m + EFFECT, name) for m in result.measures),
            _VERDICTS[row.more["verdict"]],
        ]
        for name, row in tried.items()
    ]
    columns = [*plain_columns(N_("Setting")), *_measure_columns(result)]
    return _table(result, N_("What changing one option of finalist 1 does"), columns, lines)


def rounds(result: DesignResult) -> Table:
    lines = [[n, each["candidates"], each["games"]] for n, each in enumerate(result.run["rounds"], 1)]
    return Table(N_("The race"), plain_columns(N_("Heat"), N_("Rule sets"), N_("Games each")), lines)


def space(result: DesignResult) -> Table:
    lines = [
        [Verbatim(option), Verbatim(" / ".join(values))] for option, values in result.run["vary"].items()
    ]
    return Table(N_("What was varied"), plain_columns(N_("Option"), N_("Value")), lines)

"""Any result of `odds` or `simulate`: exact and simulated figures side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from experiments.core.distributions import MOST_BINS, bin_edges, binned, value_of
from experiments.core.estimates import Estimates, Method
from experiments.core.marks import N_
from experiments.render.document import (
    MOST_FINDINGS,
    Cell,
    Column,
    Document,
    Page,
    Section,
    Table,
    plain_columns,
)
from experiments.render.i18n import Verbatim, tr, translate, variant_text
from experiments.render.numbers import HOW_TO_READ, samples_text
from experiments.reports.simulation.labels import finding, key_text, keyed_rows, title_of, understated_notes
from experiments.reports.simulation.spread import QUANTILE_COLUMNS, QUANTILE_NOTE, quantile_cells

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METHOD = (
    N_(
        "Each game depends only on the seed and its number, so the same command always gives the same "
        "figures."
    ),
    N_(
        "The independent unit is the deal, with all its hands and seatings, or the whole match. Intervals "
        "cover sampling error only: figures of play also depend on the scripted players. Of twenty "
        "intervals, expect one to miss."
    ),
)
_BRIEF_LINES = 14
# The metrics that the first screen takes first, where a result has them.
_FOREMOST = (
    *("player_match_win_rate", "player_win_rate", "match_length", "turns", "leader_win_rate", "finish"),
    *("bombs_played", "payment", "natural_bombs"),
)


def _methods(result: Estimates) -> list[Method]:
    return ["exact", "simulated"] if any(row.method == "exact" for row in result.rows) else ["simulated"]


def _figure_columns(result: Estimates) -> list[Column]:
    return plain_columns(*(method.title() for method in _methods(result)))


def _single_figures(result: Estimates, names: Sequence[str]) -> list[Table]:
    methods, lines = _methods(result), list[list[Cell]]()
    for name in names:
        title = title_of(result, name)
        if result.run["metrics"][name]["form"] == "distribution":
            title = tr("{title} (mean)", title=title)
        if result.find(name):
            lines.append([title, Verbatim(name), *(result.find(name, None, method) for method in methods)])
    columns = [*plain_columns(N_("Figure"), N_("Metric")), *_figure_columns(result)]
    return [Table(N_("Single figures"), columns, lines)] if lines else []


def _every_value(result: Estimates, name: str) -> Table:
    about, methods = result.run["metrics"][name], _methods(result)
    whole = N_("mean") if about["form"] == "distribution" else N_("all")
    lines: list[list[Cell]] = [
        [key_text(result, name, key) if key else whole, *(result.find(name, key, m) for m in methods)]
        for key in (row.key for row in result.rows_of(name, "simulated"))
    ]
    title = Verbatim(f"{title_of(result, name)} ({name})")
    return Table(title, [Column("key", about["axis"]), *_figure_columns(result)], lines)


def _in_short(result: Estimates, name: str) -> list[Table]:
    """Return the quantiles and the bins of a wide distribution. Any other metric needs none."""
    about, rows, title = result.run["metrics"][name], keyed_rows(result, name), title_of(result, name)
    if about["form"] != "distribution" or value_of(rows[-1]) - value_of(rows[0]) < MOST_BINS:
        return []
    bins: list[list[Cell]] = [[each.row.key, each.row] for each in binned(rows, bin_edges([rows]))]
    columns = [Column("key", about["axis"]), *plain_columns(N_("Simulated"))]
    return [
        Table(
            tr("{title}: quantiles", title=title), QUANTILE_COLUMNS, [quantile_cells(rows)], [QUANTILE_NOTE]
        ),
        Table(tr("{title}, in bins", title=title), columns, bins),
    ]


def document(result: Estimates, *, brief: bool = False) -> Document:
    """Make the result's tables. If brief, long distributions show only their means."""
    run, metrics = result.run, result.run["metrics"]
    counts = {name: len(keyed_rows(result, name)) for name in metrics}
    listed = [name for name, count in counts.items() if count and not (brief and count >= _BRIEF_LINES)]
    tables = [
        *_single_figures(result, [name for name in metrics if name not in listed]),
        *(_every_value(result, name) for name in listed),
    ]
    notes = [
        samples_text(result),
        translate(HOW_TO_READ),
        *(translate(text, **fields) for text, fields in run.get("notes", ())),
        *understated_notes(result),
    ]
    if unmeasured := [name for name in metrics if not result.rows_of(name)]:
        notes.append(tr("Nothing arose to measure for: {names}.", names=", ".join(unmeasured)))
    wording = (
        N_("{variant}: what is dealt") if run["players"] is None else N_("{variant}: what happens in play")
    )
    return Document(translate(wording, variant=variant_text(run["variant"])), notes, tables)


def _exact_check(result: Estimates) -> list[str]:
    pairs = [(row, result.find(row.metric, row.key)) for row in result.rows if row.method == "exact"]
    covered = sum(bool(s and (s.low or 0) <= e.estimate <= (s.high or e.estimate)) for e, s in pairs)
    wording = N_("{covered} of the {count} exact values lie within the simulated interval.")
    return [translate(wording, covered=covered, count=len(pairs))] if pairs else []


def plot(result: Estimates, metrics: list[str], across: int = 3) -> "Figure":
    from experiments.reports.simulation.plots import plot_result

    return plot_result(result, metrics, across)


def page(result: Estimates) -> Page:
    """Plots are of each metric that has several values; of plain figures only if there is none."""
    metrics, is_narrowed = result.run["metrics"], result.run["is_narrowed"]
    plotted = [name for name, about in metrics.items() if about["form"] != "figure"] or list(metrics)
    measured = [name for name in dict.fromkeys([*_FOREMOST, *metrics]) if result.rows_of(name, "simulated")]
    findings = {name: tr("{text}.", text=finding(result, name)) for name in measured}
    check = _exact_check(result)
    summary = [*list(findings.values())[: MOST_FINDINGS - len(check)], *check]
    keyed = [name for name in measured if keyed_rows(result, name)]
    short = {name: _in_short(result, name) for name in keyed}
    every = {name: _every_value(result, name) for name in keyed}
    singles = _single_figures(result, [name for name in metrics if name not in keyed])
    sections = [
        *(Section(table.title, tables=[table]) for table in singles),
        *(
            Section(
                title_of(result, name), [findings[name]], plots=[name], details=[*short[name], every[name]]
            )
            for name in keyed
        ),
    ]
    brief = replace(document(result, brief=True), summary=summary)
    if is_narrowed:
        brief = replace(
            brief, tables=[*singles, *(t for name in keyed for t in short[name] or [every[name]])]
        )
    return Page(
        replace(brief, tables=[], sections=sections),
        brief,
        {name: partial(plot, result, [name]) for name in plotted},
        METHOD,
        lead=next((name for name in measured if name in plotted), None),
        one_screen=not is_narrowed,
    )

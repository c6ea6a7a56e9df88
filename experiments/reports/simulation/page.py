"""Lays out a result of `odds` or `simulate`."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.render.document import MOST_FINDINGS, Document, Page, Section
from experiments.render.i18n import tr, translate, variant_text
from experiments.render.numbers import HOW_TO_READ, samples_text
from experiments.reports.simulation.findings import (
    exact_check,
    finding,
    keyed_rows,
    title_of,
    understated_notes,
)
from experiments.reports.simulation.tables import every_value, in_short, single_figures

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


def document(result: Estimates, *, brief: bool = False) -> Document:
    """Make the result's tables. If brief, long distributions show only their means."""
    run, metrics = result.run, result.run["metrics"]
    counts = {name: len(keyed_rows(result, name)) for name in metrics}
    listed = [name for name, count in counts.items() if count and not (brief and count >= _BRIEF_LINES)]
    tables = [
        *single_figures(result, [name for name in metrics if name not in listed]),
        *(every_value(result, name) for name in listed),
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


def plot(result: Estimates, metrics: list[str], across: int = 3) -> "Figure":
    from experiments.reports.simulation.plots import plot_result

    return plot_result(result, metrics, across)


def page(result: Estimates) -> Page:
    """Plots are of each metric that has several values; of plain figures only if there is none."""
    metrics, is_narrowed = result.run["metrics"], result.run["is_narrowed"]
    plotted = [name for name, about in metrics.items() if about["form"] != "figure"] or list(metrics)
    measured = [name for name in dict.fromkeys([*_FOREMOST, *metrics]) if result.rows_of(name, "simulated")]
    findings = {name: tr("{text}.", text=finding(result, name)) for name in measured}
    check = exact_check(result)
    summary = [*list(findings.values())[: MOST_FINDINGS - len(check)], *check]
    keyed = [name for name in measured if keyed_rows(result, name)]
    short = {name: in_short(result, name) for name in keyed}
    every = {name: every_value(result, name) for name in keyed}
    singles = single_figures(result, [name for name in metrics if name not in keyed])
    sections = [Section(table.title, tables=[table]) for table in singles]
    for name in keyed:
        details = [*short[name], every[name]]
        sections.append(Section(title_of(result, name), [findings[name]], plots=[name], details=details))
    brief = replace(document(result, brief=True), summary=summary)
    if is_narrowed:
        shortest = (table for name in keyed for table in short[name] or [every[name]])
        brief = replace(brief, tables=[*singles, *shortest])
    return Page(
        replace(brief, tables=[], sections=sections),
        brief,
        {name: partial(plot, result, [name]) for name in plotted},
        METHOD,
        lead=next((name for name in measured if name in plotted), None),
        one_screen=not is_narrowed,
    )

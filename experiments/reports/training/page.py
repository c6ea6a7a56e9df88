"""Lays out a result of `train`: the player's strength, its learning curve and any exploit that it found."""

from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.render.document import Document, Page, Section, Table
from experiments.render.i18n import paragraph, tr, variant_text
from experiments.render.numbers import HOW_TO_READ, POINTS, count_text
from experiments.reports.simulation import page as simulation_page
from experiments.reports.training import tables
from experiments.reports.training.findings import (
    example_of,
    gain_text,
    habit_text,
    shown_habits,
    strength_text,
    training_text,
)
from experiments.training.habits import DIFFERENCE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ONE_TRAINING = N_(
    "Intervals cover the sampling of deals only. Another seed trains another network, whose strength differs "
    "a little."
)
_METHOD = (
    N_(
        "A small network scores each candidate move from what its seat may see, and learns by policy "
        "gradient. Training uses game numbers that no other run can reach, so it has seen none of these "
        "deals. Each is played in every seating."
    ),
    _ONE_TRAINING,
    *simulation_page.METHOD,
)


def _habit_section(result: Estimates, table: Table) -> Section:
    shown, tested = shown_habits(result), result.rows_of(DIFFERENCE)
    examples = [
        example_of(habit, each["example"])
        for habit, each in zip(shown, result.run["habits"], strict=True)
        if each["example"]
    ]
    answer = tr("No habit clearly differs by much.")
    if shown:
        answer = tr(
            "{real} of {count} habits clearly differ, over {sample} of each player against itself. "
            "The largest differences follow.",
            real=sum(row.more["real"] for row in tested),
            count=len(tested),
            sample=count_text(tested[0].n, tested[0].unit),
        )
    return Section(
        tr("What does the learner do differently?"),
        [habit_text(habit) for habit in shown],
        answer,
        plots=["habits"] if shown else [],
        positions=examples,
        details=[table] if tested else [],
    )


def _draw(function: str, result: Estimates) -> "Figure":
    """The function is named, since importing it loads matplotlib."""
    figure: Figure = resolve_name(f"{__package__}.plots:{function}")(result)
    return figure


def page(result: Estimates) -> Page:
    summary = [strength_text(result, row) for row in result.rows_of("win_rate")]
    made, plotted, notes = {"curve": tables.curve(result)}, ["curve"], [HOW_TO_READ]
    sections = [Section(tr("How did it improve?"), tables=[made["curve"]])]
    if result.run["training"]["against"]:
        made["habits"] = tables.habits(result)
        habits = _habit_section(result, made["habits"])
        sections.insert(0, habits)
        summary.append(gain_text(result))
        plotted, notes = [*plotted, *habits.plots], [HOW_TO_READ, POINTS, _ONE_TRAINING]
    title = tr(
        "{player}, trained for {variant}",
        player=result.run["players"],
        variant=variant_text(result.run["variant"]),
    )
    whole = Document(title, [training_text(result), paragraph(*notes)], [], sections, summary=summary)
    return Page(
        replace(whole, summary=[*summary, *sections[0].points[:1]]),
        replace(whole, sections=[replace(section, details=[]) for section in sections]),
        {name: partial(_draw, name, result) for name in plotted},
        _METHOD,
        {name: table for name, table in made.items() if table.lines},
        lead="curve",
    )

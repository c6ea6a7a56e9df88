"""A result of `train`: the player's strength, its learning curve and any exploit that it found."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render.document import (
    Cell,
    Column,
    Document,
    Page,
    Position,
    Section,
    Table,
    plain_columns,
)
from experiments.render.i18n import Verbatim, paragraph, player_text, tr, translate, variant_text
from experiments.render.numbers import HOW_TO_READ, POINTS, count_text, figure_text
from experiments.reports.simulation import page as simulation_page
from experiments.reports.training.findings import Compared, compared_habits, shown_habits
from experiments.training.experiment import TITLES
from experiments.training.habits import DIFFERENCE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CLEARLY_MORE = 0.02  # The difference of the gains must surely exceed this, since two trainings also differ.
_ONE_TRAINING = N_(
    "Intervals cover the sampling of deals only. Another seed trains another network, whose strength differs "
    "a little."
)
_HABITS = N_(
    "For habits, each player takes every seat on the same deals, and shares are of the turns in a situation. "
    "Plays and passes count only where there is a legal play. A card that is played before a turn counts "
    "if either partner plays it. "
    "The two reach different positions, so a difference describes their play, and does not show that the "
    "habit is what wins. Differences are called real after Holm's correction."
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


def _sample(row: ResultRow) -> str:
    return count_text(row.n, row.unit)


def _strength_text(result: Estimates, row: ResultRow) -> str:
    wins = tr(
        "Against {opponent} it wins {figure} of games, where {even:.0%} is even "
        "({sample} that it never saw).",
        opponent=player_text(str(row.key)),
        figure=figure_text(row),
        even=result.run["training"]["even"],
        sample=_sample(row),
    )
    payoffs = (
        tr("{measure}: {figure}.", measure=translate(TITLES[metric]), figure=figure_text(payoff))
        for metric in ("levels", "payment")
        if (payoff := result.find(metric, row.key))
    )
    return paragraph(wins, *payoffs)


def _training_text(result: Estimates) -> str:
    training = result.run["training"]
    wording = (
        N_("It started as {start}, learned from {games} against {opponent}, and is saved as {path}.")
        if training["against"]
        else N_("It started as {start}, learned from {games} of self-play, and is saved as {path}.")
    )
    return translate(
        wording,
        start=player_text(training["start"]),
        games=count_text(result.run["count"], "games"),
        opponent=player_text(training["against"] or ""),
        path=training["save"],
    )


def _curve_table(result: Estimates) -> Table:
    lines: list[list[Cell]] = [[int(str(row.key)), row, row.n] for row in result.rows_of("curve")]
    columns = plain_columns(N_("Games of training"), N_("Wins"), N_("Deals"))
    return Table(N_("The learning curve"), columns, lines, [N_("Every stage plays the same deals.")])


def _gain_text(result: Estimates) -> str:
    """Set the learner's gain beside that of a learner under the base preset, and judge the difference."""
    training, ours, theirs = (
        result.run["training"],
        result.find("gain", "variant"),
        result.find("gain", "base"),
    )
    if not (ours and theirs):
        return tr(
            "Any learner gains something, and these rules are just the preset's, so there is no base to set "
            "the gain against. Change an option to ask whether the change opens an exploit."
        )
    gains = tr(
        "It gains {ours} over an even share, and a learner with the same budget under {base} gains {theirs}.",
        ours=figure_text(ours),
        theirs=figure_text(theirs),
        base=variant_text(training["base"]),
    )
    if not (difference := result.find("gain_difference")):
        return paragraph(gains, N_("The two have different seats, so the gains get no verdict."))
    if difference.low is not None and difference.low > _CLEARLY_MORE:
        wording = N_("These rules open an exploit of {opponent}: the difference is {figure}.")
    elif difference.high is not None and difference.high <= _CLEARLY_MORE:
        wording = N_("This budget found no exploit that the change opens: the difference is {figure}.")
    else:
        wording = N_("Whether the change opens an exploit is not settled: the difference is {figure}.")
    return paragraph(
        gains, translate(wording, opponent=player_text(training["against"]), figure=figure_text(difference))
    )


def _habit_text(habit: Compared) -> str:
    return tr(
        "{situation}, the learner {action} {ours} of the time, and {opponent} {theirs}.",
        situation=habit.situation,
        action=habit.action,
        ours=figure_text(habit.ours),
        theirs=figure_text(habit.theirs),
        opponent=player_text(str(habit.theirs.players)),
    )


def _example(habit: Compared, example: Mapping[str, Any]) -> Position:
    wording = (
        N_("{habit}: for an example, see turn {turn} of game {game}.")
        if habit.difference.estimate > 0
        else N_("{habit}: for a case in which the learner does not, see turn {turn} of game {game}.")
    )
    return Position([], translate(wording, habit=habit.label, **example), example["repeat"])


def _habit_table(result: Estimates) -> Table:
    habits = sorted(compared_habits(result).values(), key=lambda habit: -abs(habit.difference.estimate))
    lines: list[list[Cell]] = [
        [
            habit.label,
            habit.ours,
            habit.theirs,
            habit.difference,
            N_("real") if habit.difference.more["real"] else N_("no clear difference"),
            *(Verbatim(habit.difference.more[part]) for part in ("given", "event")),
        ]
        for habit in habits
    ]
    columns = [
        *plain_columns(N_("Habit"), N_("Learner")),
        Column("opponent", player_text(result.run["training"]["against"])),
        *plain_columns(N_("Difference"), N_("Verdict"), N_("Condition"), N_("Event")),
    ]
    note = N_("`cardlab simulate --per turn` takes each condition as --given, and each event as --event.")
    return Table(N_("Every habit that was compared"), columns, lines, [_HABITS, note])


def _habit_section(result: Estimates, table: Table) -> Section:
    shown, tested = shown_habits(result), result.rows_of(DIFFERENCE)
    examples = [
        _example(habit, each["example"])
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
            sample=_sample(tested[0]),
        )
    return Section(
        tr("What does the learner do differently?"),
        [_habit_text(habit) for habit in shown],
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
    summary = [_strength_text(result, row) for row in result.rows_of("win_rate")]
    tables, plotted, notes = {"curve": _curve_table(result)}, ["curve"], [HOW_TO_READ]
    sections = [Section(tr("How did it improve?"), tables=[tables["curve"]])]
    if result.run["training"]["against"]:
        tables["habits"] = _habit_table(result)
        habits = _habit_section(result, tables["habits"])
        sections.insert(0, habits)
        summary.append(_gain_text(result))
        plotted, notes = [*plotted, *habits.plots], [HOW_TO_READ, POINTS, _ONE_TRAINING]
    title = tr(
        "{player}, trained for {variant}",
        player=result.run["players"],
        variant=variant_text(result.run["variant"]),
    )
    whole = Document(title, [_training_text(result), paragraph(*notes)], [], sections, summary=summary)
    return Page(
        replace(whole, summary=[*summary, *sections[0].points[:1]]),
        replace(whole, sections=[replace(section, details=[]) for section in sections]),
        {name: partial(_draw, name, result) for name in plotted},
        _METHOD,
        {name: table for name, table in tables.items() if table.lines},
        lead="curve",
    )

"""The tables of `train`."""

from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.render.document import Cell, Table, TableColumn, plain_columns
from experiments.render.i18n import Verbatim, player_text
from experiments.reports.training.findings import compared_habits

_HABITS = N_(
    "For habits, each player takes every seat on the same deals, and shares are of the turns in a situation. "
    "Plays and passes count only where there is a legal play. A card that is played before a turn counts "
    "if either partner plays it. "
    "The two reach different positions, so a difference describes their play, and does not show that the "
    "habit is what wins. Differences are called real after Holm's correction."
)


def curve(result: Estimates) -> Table:
    lines: list[list[Cell]] = [[int(str(row.key)), row, row.n] for row in result.rows_of("curve")]
    columns = plain_columns(N_("Games of training"), N_("Wins"), N_("Deals"))
    return Table(N_("The learning curve"), columns, lines, [N_("Every stage plays the same deals.")])


def habits(result: Estimates) -> Table:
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
        TableColumn("opponent", player_text(result.run["training"]["against"])),
        *plain_columns(N_("Difference"), N_("Verdict"), N_("Condition"), N_("Event")),
    ]
    note = N_("`cardlab simulate --per turn` takes each condition as --given, and each event as --event.")
    return Table(N_("Every habit that was compared"), columns, lines, [_HABITS, note])

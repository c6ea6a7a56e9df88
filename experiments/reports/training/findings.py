"""Puts a result of `train` into words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render.document import Diagram
from experiments.render.i18n import paragraph, player_text, term, tr, translate, variant_text
from experiments.render.numbers import count_text, figure_text
from experiments.render.titles import CardTitles
from experiments.training.experiment import TITLES
from experiments.training.habits import ACTIONS, DIFFERENCE, HABIT, LEADS, SITUATIONS, USES

_CLEARLY_MORE = 0.02  # The difference of the gains must surely exceed this, since two trainings also differ.


class Compared(NamedTuple):
    """One habit of the learner and of its opponent."""

    situation: str
    action: str
    ours: ResultRow
    theirs: ResultRow
    difference: ResultRow

    @property
    def label(self) -> str:
        return tr("{situation}, {action}", situation=self.situation, action=self.action)


def _action_text(action: str, titles: CardTitles) -> str:
    if action.startswith(USES):
        return tr("plays a {card} card", card=titles.of_row(action.removeprefix(USES)))
    if action.startswith(LEADS):
        return tr("plays a {kind}", kind=term(action.removeprefix(LEADS)))
    return translate(ACTIONS[action])


def compared_habits(result: Estimates) -> dict[str, Compared]:
    shares, titles, found = result.rows_of(HABIT), CardTitles(result.run), {}
    for ours, theirs, difference in zip(shares[::2], shares[1::2], result.rows_of(DIFFERENCE), strict=True):
        situation, _, action = str(ours.key).partition("/")
        words = translate(SITUATIONS[situation]), _action_text(action, titles)
        found[str(ours.key)] = Compared(*words, ours, theirs, difference)
    return found


def shown_habits(result: Estimates) -> list[Compared]:
    """Return the habits that differ most."""
    found = compared_habits(result)
    return [found[habit["key"]] for habit in result.run["habits"]]


def strength_text(result: Estimates, row: ResultRow) -> str:
    wins = tr(
        "Against {opponent} it wins {figure} of games, where {even:.0%} is even "
        "({sample} that it never saw).",
        opponent=player_text(str(row.key)),
        figure=figure_text(row),
        even=result.run["training"]["even"],
        sample=count_text(row.n, row.unit),
    )
    payoffs = (
        tr("{measure}: {figure}.", measure=translate(TITLES[metric]), figure=figure_text(payoff))
        for metric in ("levels", "payment")
        if (payoff := result.find(metric, row.key))
    )
    return paragraph(wins, *payoffs)


def training_text(result: Estimates) -> str:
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


def gain_text(result: Estimates) -> str:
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


def habit_text(habit: Compared) -> str:
    return tr(
        "{situation}, the learner {action} {ours} of the time, and {opponent} {theirs}.",
        situation=habit.situation,
        action=habit.action,
        ours=figure_text(habit.ours),
        theirs=figure_text(habit.theirs),
        opponent=player_text(str(habit.theirs.players)),
    )


def example_of(habit: Compared, example: Mapping[str, Any]) -> Diagram:
    wording = (
        N_("{habit}: for an example, see turn {turn} of game {game}.")
        if habit.difference.estimate > 0
        else N_("{habit}: for a case in which the learner does not, see turn {turn} of game {game}.")
    )
    return Diagram([], translate(wording, habit=habit.label, **example), example["repeat"])

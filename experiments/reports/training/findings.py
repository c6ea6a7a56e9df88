"""Puts the habits in a result of `train` into words."""

from typing import NamedTuple

from experiments.core.estimates import Estimates, ResultRow
from experiments.render.i18n import term, tr, translate
from experiments.render.titles import CardTitles
from experiments.training.habits import ACTIONS, DIFFERENCE, HABIT, LEADS, SITUATIONS, USES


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

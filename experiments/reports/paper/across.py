"""A figure of play as the default player gives it, beside what the other players give."""

from collections.abc import Sequence
from typing import NamedTuple

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.paper.experiment import PLAYERS, Reproduction
from experiments.render.document import Cell, Column
from experiments.render.i18n import Verbatim, listing, player_text, tr
from experiments.render.numbers import count_text, figure_text, value_text

FEWEST_CASES = 100
RANGE = N_(
    "A range across players runs from the lowest to the highest of their estimates. It leaves out another "
    "player's figure if that rests on fewer than 100 cases."
)
MEANINGS = N_(
    "Unable: the player has no legal play. Restricted: of the players who would have had a legal play "
    "without the restriction, those who have none."
)


class Across(NamedTuple):
    rows: Sequence[ResultRow | None]  # for each player, with the default one first

    @property
    def main(self) -> ResultRow | None:
        return self.rows[0]

    @property
    def others(self) -> list[ResultRow]:
        return [row for row in self.rows[1:] if row and (row.trials or 0) >= FEWEST_CASES]

    @property
    def ends(self) -> tuple[float, float] | None:
        """The lowest and highest estimates, if there are several."""
        if not (self.main and self.others):
            return None
        estimates = [row.estimate for row in (self.main, *self.others)]
        return min(estimates), max(estimates)

    @property
    def range_text(self) -> str | None:
        if not (self.main and self.ends):
            return None
        low, high = self.ends
        if self.main.scale == "gap":
            first, last = (f"{100 * end:+z.0f}" for end in self.ends)
            return tr("{low} to {high}", low=first, high=last)
        first, last = f"{low:.0%}", f"{high:.0%}"
        return Verbatim(last if first == last else f"{first[:-1]}–{last}")

    @property
    def value(self) -> str:
        """The default player's estimate alone, for a plot that draws the rest."""
        return rounded(self.main) if self.main else "–"

    @property
    def brief(self) -> str:
        """That estimate and the range, for a text that gives the intervals elsewhere."""
        return self._with_range(self.value)

    @property
    def cells(self) -> list[Cell]:
        return [self.main, self.range_text]

    def _with_range(self, text: str) -> str:
        return tr("{figure} ({range} by strategy)", figure=text, range=self.range_text) if self.ends else text

    def __str__(self) -> str:
        return self._with_range(figure_text(self.main))


def rounded(row: ResultRow) -> str:
    """Write a share or a difference of shares in whole points, unless it is a share of under one."""
    if row.scale == "gap":
        points = f"{100 * row.estimate:+z.0f}"
        return tr("{figure} pts", figure=points)
    return Verbatim(f"{row.estimate:.0%}") if row.estimate >= 0.01 else value_text(row)


def across(done: Reproduction, study: str, metric: str, key: str | None = None) -> Across:
    parts = (done.parts.get(f"{study} {player}") for player in done.players)
    return Across([part.find(metric, key) if part else None for part in parts])


def with_range(name: str, heading: str) -> list[Column]:
    """Return the columns that `Across.cells` fill."""
    return [Column(name, heading), Column(f"{name}_range", N_("By player"))]


def samples_note(done: Reproduction, study: str) -> str:
    """Say who played how many games in a study, and whose figures come first."""
    parts = (done.parts.get(f"{study} {player}") for player in PLAYERS)
    samples = [
        listing([player_text(str(part.run["players"])), count_text(part.run["count"], "games")])
        for part in parts
        if part
    ]
    return tr(
        "Samples: {samples}; seed {seed}. The main figures are the planner's.",
        samples=tr("; ").join(samples),
        seed=done.seed,
    )

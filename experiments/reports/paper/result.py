"""A result of `reproduce`, split into its parts. A figure of play is shown across the players."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from experiments.core.estimates import Estimates, ResultRow, parts_of
from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.claims import judge_claims
from experiments.paper.experiment import GAMES, PLAYERS
from experiments.render.document import Cell, Table, TableColumn
from experiments.render.i18n import Verbatim, listing, player_text, tr, translate
from experiments.render.numbers import count_text, figure_text, value_text
from experiments.reports.comparison.result import ComparisonResult, Line
from experiments.reports.comparison.survival import Conclusion, conclusions_of

Named = Callable[..., list[Table]]  # returns those of the named tables that a result has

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


def with_range(name: str, heading: str) -> list[TableColumn]:
    """Return the columns that `Across.cells` fill."""
    return [TableColumn(name, heading), TableColumn(f"{name}_range", N_("By player"))]


class Readings(ComparisonResult):
    """A comparison in which a variant is named by its reading."""

    def label(self, variant: str) -> str:
        return Verbatim(variant.partition(" ")[2]) or tr("the default")

    def short_label(self, line: Line) -> str:
        return line.label


class PaperResult:
    def __init__(self, whole: Estimates) -> None:
        self.parts = parts = parts_of(whole)
        self.seed, self.paper = whole.run["seed"], parts["paper"]
        self.claims = {player: judge_claims(parts, player) for player in PLAYERS}
        self.players = [player for player in PLAYERS if f"turns {player}" in parts] or PLAYERS[:1]
        self.draws, self.colours, self.evidence = parts["draws"], parts["colours"], parts["evidence"]
        self.readings = Readings.of(parts["readings"])
        self.deals, self.games, self.matches = (
            {game: parts[f"{game} {unit}"] for game in GAMES} for unit in ("deals", "games", "matches")
        )
        both = self.games[formulas.VARIANT], parts["long bans"]
        self.by_ban_turns: dict[int, Estimates] = {part.run["options"]["ban_turns"]: part for part in both}
        self.ladders: dict[str, list[Estimates]] = {}
        for name, part in parts.items():
            if " ladder " in name:
                self.ladders.setdefault(part.run["variant"], []).append(part)

    def has(self, study: str) -> bool:
        """Say whether any part has these words in its name."""
        return any(f" {study} " in f" {name} " for name in self.parts)

    @property
    def retrained(self) -> Readings:
        return Readings.of(self.parts["retrained readings"])

    @property
    def conclusions(self) -> list[Conclusion]:
        """What retraining does to each conclusion about the readings."""
        return conclusions_of(self.readings, self.retrained, self.readings.lines)

    def across(self, study: str, metric: str, key: str | None = None) -> Across:
        parts = (self.parts.get(f"{study} {player}") for player in self.players)
        return Across([part.find(metric, key) if part else None for part in parts])

    def samples_note(self, study: str) -> str:
        """Say who played how many games in a study, and whose figures come first."""
        runs = (part.run for player in PLAYERS if (part := self.parts.get(f"{study} {player}")))
        samples = (
            listing([player_text(str(run["players"])), count_text(run["count"], "games")]) for run in runs
        )
        wording = N_("Samples: {samples}; seed {seed}. The main figures are the planner's.")
        return translate(wording, samples=tr("; ").join(samples), seed=self.seed)

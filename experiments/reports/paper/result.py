"""A result of `reproduce`, split into its parts. A figure of play is shown across the players."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from experiments.core.estimates import Estimates, ResultRow, parts_of
from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.claims import ban_formula_at, judge_claims
from experiments.paper.experiment import GAMES, PLAYERS
from experiments.paper.restrictions import COLOUR, HAND_SIZES, KIND, RESTRICTED, UNABLE
from experiments.render.document import Cell, Heading
from experiments.render.i18n import Verbatim, clauses, listing, player_text, tr
from experiments.render.numbers import count_text, figure_text, value_text

LONG_BANS = f"bans {formulas.BAN_TURNS[-1]}"  # the study of bans that last four rounds
SHARES = {UNABLE: N_("Unable"), RESTRICTED: N_("Restricted")}
FEWEST_CASES = 100
RANGE = N_(
    "A range across players runs from the lowest to the highest of their estimates. It leaves out another "
    "player's figure if that rests on fewer than 100 cases."
)
MEANINGS = N_(
    "Unable: the player has no legal play. Restricted: of the players who would have had a legal play "
    "without the restriction, those who have none."
)


class AcrossPlayers(NamedTuple):
    rows: Sequence[ResultRow | None]  # for each player, with the default one first

    @property
    def main(self) -> ResultRow | None:
        return self.rows[0]

    @property
    def ends(self) -> tuple[float, float] | None:
        """The lowest and highest estimates, if there are several."""
        others = [row.estimate for row in self.rows[1:] if row and (row.trials or 0) >= FEWEST_CASES]
        if not (self.main and others):
            return None
        return min(self.main.estimate, *others), max(self.main.estimate, *others)

    @property
    def range_text(self) -> str | None:
        if not (self.main and self.ends):
            return None
        low, high = (f"{100 * end:+z.0f}" if self.main.scale == "gap" else f"{end:.0%}" for end in self.ends)
        if self.main.scale == "gap":
            return tr("{low} to {high}", low=low, high=high)
        return Verbatim(high if low == high else f"{low[:-1]}–{high}")

    @property
    def value(self) -> str:
        """The default player's estimate alone, for a plot that draws the rest."""
        return rounded(self.main)

    @property
    def brief(self) -> str:
        """That estimate and the range, for a text that gives the intervals elsewhere."""
        return self._with_range(self.value)

    def _with_range(self, text: str) -> str:
        return tr("{figure} ({range} by strategy)", figure=text, range=self.range_text) if self.ends else text

    def __str__(self) -> str:
        return self._with_range(figure_text(self.main))


def rounded(row: ResultRow | None) -> str:
    """Write a share or a difference of shares in whole points, unless it is a share of under one."""
    if row is None:
        return "–"
    if row.scale == "gap":
        return tr("{figure} pts", figure=f"{100 * row.estimate:+z.0f}")
    return Verbatim(f"{row.estimate:.0%}") if row.estimate >= 0.01 else value_text(row)


def with_ranges(figures: Iterable[AcrossPlayers]) -> list[Cell]:
    return [cell for figure in figures for cell in (figure.main, figure.range_text)]


def range_columns(headings: dict[str, str]) -> list[Heading]:
    """Return the columns that `with_ranges` fills."""
    pairs = ((Heading(name, text), Heading(f"{name}_range", "By player")) for name, text in headings.items())
    return [column for pair in pairs for column in pair]


class PaperResult:
    def __init__(self, whole: Estimates) -> None:
        self.parts = parts = parts_of(whole)
        self.seed, self.paper = whole.run["seed"], parts["paper"]
        self.claims = {player: judge_claims(parts, player) for player in PLAYERS}
        self.players = [player for player in PLAYERS if f"turns {player}" in parts] or PLAYERS[:1]
        self.draws, self.colours = parts["draws"], parts["colours"]
        self.deals, self.games, self.matches = (
            {game: parts[f"{game} {unit}"] for game in GAMES} for unit in ("deals", "games", "matches")
        )
        both = self.games[formulas.VARIANT], parts["long bans"]
        self.by_ban_turns: dict[int, Estimates] = {part.run["options"]["ban_turns"]: part for part in both}

    def has(self, study: str) -> bool:
        """Say whether any part has these words in its name."""
        return any(f" {study} " in f" {name} " for name in self.parts)

    def across(self, study: str, metric: str, key: str | None = None) -> AcrossPlayers:
        parts = (self.parts.get(f"{study} {player}") for player in self.players)
        return AcrossPlayers([part.find(metric, key) if part else None for part in parts])

    def turns(self, metric: str, key: str | None = None) -> AcrossPlayers:
        return self.across("turns", metric, key)

    def shares(self, step: str, key: str | None = None) -> list[AcrossPlayers]:
        """Return the shares of turns that are unable and restricted."""
        return [self.turns(f"{step}_{share}", key) for share in SHARES]

    def reverse_risks(self) -> dict[str, AcrossPlayers]:
        """Return the shares unable to answer a real reverse: of all hands, the longest and the shortest."""
        few, *_, many = (self.turns("in_play_unable", band) for band in HAND_SIZES)
        return {"found": self.turns("in_play_unable"), "many": many, "few": few}

    def ban_risks(self, rounds: int = formulas.FORMULA_TURNS) -> dict[str, AcrossPlayers]:
        """Return one player's risks of being unable and restricted, in the first rounds of a long ban."""
        return {share: self.across(LONG_BANS, f"player_{share}", f"{rounds}/{COLOUR}") for share in SHARES}

    def table_2(self, kind: str = KIND, colour: str = COLOUR) -> ResultRow | None:
        return self.paper.find("draw_lacks_colour", f"{formulas.KIND_SIZES[kind]}/{colour}", "formula")

    def ban_formula(self, rounds: int = formulas.FORMULA_TURNS) -> ResultRow:
        (pace,) = self.by_ban_turns[formulas.BAN_TURNS[-1]].rows_of("cards_per_turn")
        return ban_formula_at(pace, COLOUR, rounds)

    def samples_note(self, study: str) -> str:
        """Say who played how many games in a study, and whose figures come first."""
        runs = (part.run for player in PLAYERS if (part := self.parts.get(f"{study} {player}")))
        samples = (listing([player_text(str(r["players"])), count_text(r["count"], "games")]) for r in runs)
        wording = N_("Samples: {samples}; seed {seed}. The main figures are the planner's.")
        return tr(wording, samples=clauses(samples), seed=self.seed)

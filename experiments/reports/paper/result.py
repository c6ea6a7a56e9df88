"""A result of `reproduce`, split into its parts. A figure of play is shown across the players."""

from collections.abc import Sequence
from string import Formatter
from typing import NamedTuple

from experiments.core.estimates import Estimates, ResultRow, parts_of
from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.claims import ban_formula_at, judge_claims
from experiments.paper.experiment import GAMES, PLAYERS
from experiments.paper.restrictions import COLOUR, KIND, RESTRICTED, UNABLE
from experiments.render.document import Cell, Heading
from experiments.render.i18n import Verbatim, clauses, listing, player_text, tr
from experiments.render.numbers import count_text, figure_text, value_text

LONG_BANS = f"bans {formulas.BAN_TURNS[-1]}"  # the study of bans that last four rounds
_STUDIES = ("turns", "choices", LONG_BANS)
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
    def cells(self) -> list[Cell]:
        return [self.main, self.range_text]

    @staticmethod
    def columns(name: str, heading: str) -> list[Heading]:
        """Return the columns that `cells` fill."""
        return [Heading(name, heading), Heading(f"{name}_range", "By player")]

    def __format__(self, form: str) -> str:
        """Write the default player's figure with its interval, and the range.

        The form `brief` leaves out the interval, and `value` the range too, for a plot that draws both.
        """
        text = _rounded(self.main) if form else figure_text(self.main)
        has_range = self.ends and form != "value"
        return tr("{figure} ({range} by strategy)", figure=text, range=self.range_text) if has_range else text


def _rounded(row: ResultRow | None) -> str:
    """Write a share or a difference of shares in whole points, unless it is a share of under one."""
    if row is None:
        return "–"
    if row.scale == "gap":
        return tr("{figure} pts", figure=f"{100 * row.estimate:+z.0f}")
    return Verbatim(f"{row.estimate:.0%}") if row.estimate >= 0.01 else value_text(row)


def fields_of(text: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(text) if name]


class PaperResult:
    def __init__(self, whole: Estimates) -> None:
        self.parts = parts = parts_of(whole)
        self.seed, self.paper = whole.run["seed"], parts["paper"]
        self.main = str(parts["guandan games"].run["players"])  # the player that verdicts go by
        self.players = [self.main, *(p for p in PLAYERS if p != self.main and f"turns {p}" in parts)]
        self.claims = {player: judge_claims(parts, player) for player in self.players}
        self.draws, self.colours = parts["draws"], parts["colours"]
        self.deals, self.games, self.matches = (
            {game: parts[f"{game} {unit}"] for game in GAMES} for unit in ("deals", "games", "matches")
        )
        both = self.games[formulas.VARIANT], parts["long bans"]
        self.by_ban_turns: dict[int, Estimates] = {part.run["options"]["ban_turns"]: part for part in both}

    def has(self, study: str) -> bool:
        """Say whether any part has these words in its name."""
        return any(f" {study} " in f" {name} " for name in self.parts)

    def figure(self, name: str) -> AcrossPlayers:
        """Return a figure of play by its metric and any key, as in `in_play_unable/21+`."""
        metric, _, key = name.partition("/")
        studies = ([self.parts.get(f"{study} {player}") for player in self.players] for study in _STUDIES)
        parts = next((each for each in studies if any(part and part.rows_of(metric) for part in each)), [])
        rows = [part.find(metric, key or None) if part else None for part in parts]
        return AcrossPlayers(rows or [None] * len(self.players))

    def shares(self, step: str, key: str = "") -> list[AcrossPlayers]:
        """Return the shares that are unable and restricted."""
        return [self.figure(f"{step}_{share}/{key}") for share in SHARES]

    def say(self, text: str, **given: ResultRow | None) -> str:
        """Translate a text whose fields name figures of play, or else are given."""
        names = fields_of(text)
        return tr(text, **{n: AcrossPlayers([given[n]]) if n in given else self.figure(n) for n in names})

    def points(self, *texts: str, **given: ResultRow | None) -> list[str]:
        return [self.say(text, **given) for text in texts]

    def table_2(self, kind: str = KIND, colour: str = COLOUR) -> ResultRow | None:
        return self.paper.find("draw_lacks_colour", f"{formulas.KIND_SIZES[kind]}/{colour}", "formula")

    def ban_formula(self, rounds: int = formulas.FORMULA_TURNS) -> ResultRow:
        (pace,) = self.by_ban_turns[formulas.BAN_TURNS[-1]].rows_of("cards_per_turn")
        return ban_formula_at(pace, COLOUR, rounds)

    def samples_note(self, study: str) -> str:
        """Say who played how many games in a study, and whose figures come first."""
        runs = (part.run for player in self.players if (part := self.parts.get(f"{study} {player}")))
        samples = (listing([player_text(str(r["players"])), count_text(r["count"], "games")]) for r in runs)
        wording = N_("Samples: {samples}; seed {seed}. The main figures are the first player's.")
        return tr(wording, samples=clauses(samples), seed=self.seed)

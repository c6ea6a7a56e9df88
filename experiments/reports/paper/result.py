"""A result of `reproduce`, split into its parts, and how its figures go into sentences."""

from collections.abc import Iterable, Sequence
from itertools import chain
from string import Formatter

from experiments.core.estimates import Estimates, ResultRow, parts_of
from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.claims import ban_formula_at, judge_claims
from experiments.paper.restrictions import COLOUR, KIND, RESTRICTED, UNABLE
from experiments.render.document import Cell, Heading, ReportTable
from experiments.render.i18n import tr
from experiments.render.numbers import bases_text, rough_text, spelt

_STUDIES = ("turns", "choices", f"bans {formulas.BAN_TURNS[-1]}")  # No two of them share a metric.
SHARES = (
    Heading(UNABLE, "Unable to play", "The player has no legal play, for whatever reason."),
    Heading(
        RESTRICTED, "Restricted", "Of the players who could have played without the card, those who cannot."
    ),
)
WHY_REBUILT = N_("The paper's printed numbers are not available, so its tables are rebuilt from its method.")


def rounded(row: ResultRow) -> str:
    """Write a figure for a sentence, with no abbreviation. Its table has the interval."""
    return spelt(rough_text(row, 3 if row.scale == "count" else 2))


def table_2(paper: Estimates, kind: str = KIND, colour: str = COLOUR) -> ResultRow | None:
    return paper.find("draw_lacks_colour", f"{formulas.KIND_SIZES[kind]}/{colour}", "formula")


class PaperResult:
    def __init__(self, whole: Estimates) -> None:
        self.parts = parts = parts_of(whole)
        self.seed, self.paper = whole.run["seed"], parts["paper"]
        self.main = str(parts["guandan games"].run["players"])  # the player that verdicts go by
        self.players = [name.removeprefix("turns ") for name in parts if name.startswith("turns ")]
        self.claims = judge_claims(parts, self.main)
        self.deals, self.games = (
            {game: parts[f"{game} {unit}"] for game in formulas.GAMES} for unit in ("deals", "games")
        )
        (self.pace,) = parts["long bans"].rows_of("cards_per_turn")

    def figure(self, name: str, player: str | None = None) -> ResultRow | None:
        """Return a figure of play by its metric and any key, as in `in_play_unable/21+`."""
        metric, _, key = name.partition("/")
        parts = (self.parts.get(f"{study} {player or self.main}") for study in _STUDIES)
        return next((row for part in parts if part and (row := part.find(metric, key or None))), None)

    def risks(self, kind: str, colour: str = COLOUR) -> list[ResultRow | None]:
        """Return the shares of players that are unable and restricted under a reverse."""
        restricted = self.games[formulas.VARIANT].find("demand_restricted", f"{kind}/{colour}")
        return [self.figure(f"reverse_unable/{kind}/{colour}"), restricted]

    def ban_formula(self, colour: str = COLOUR) -> ResultRow:
        return ban_formula_at(self.pace, colour)

    def say(self, text: str, **given: ResultRow | None) -> str:
        """Translate a text whose fields name figures of play, or else are given. It is empty if one lacks."""
        names = (name for _, name, _, _ in Formatter().parse(text) if name)
        rows = {name: given.get(name) or self.figure(name) for name in names}
        texts = {name: rounded(row) for name, row in rows.items() if row}
        return tr(text, **texts) if len(texts) == len(rows) else ""

    def samples(self, *cells: object) -> str:
        """Say who played how many games for the simulated figures among these."""
        rows = (cell for cell in cells if isinstance(cell, ResultRow) and cell.method == "simulated")
        return bases_text(found, self.seed) if (found := list(rows)) else ""

    def tabulate(
        self,
        title: str,
        columns: Iterable[Heading | str],
        lines: Iterable[Sequence[Cell]],
        *notes: str,
        file: str = "",
    ) -> ReportTable:
        """Make a table of the lines that have any figure, with their samples beneath."""
        kept = [line for line in lines if any(isinstance(cell, ResultRow) for cell in line)]
        return ReportTable(title, columns, kept, *notes, self.samples(*chain(*kept)), file=file)

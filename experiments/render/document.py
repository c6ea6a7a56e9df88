"""Tables and findings for people, written once for every format."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render.i18n import language, term, translate
from experiments.render.numbers import figure_text
from experiments.render.titles import NO_TITLES, CardTitles

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure


class Term(NamedTuple):
    """A key such as `full_house`, which people are shown in words and a CSV file keeps."""

    key: str


Cell = ResultRow | Term | str | int | float | None
MOST_FINDINGS = 5  # that fit a phone's first screen above a plot
NOT_APPLICABLE = N_("n/a")
_SUFFIXES = {
    "low": N_("_low"),
    "high": N_("_high"),
    "n": N_("_n"),
    "trials": N_("_trials"),
    "players": N_("_players"),
}


class TableColumn(NamedTuple):
    name: str  # in CSV
    heading: str
    question: str = ""  # that the column answers


class Table:
    """A titled table with notes. Its texts are put into the current language as it is made."""

    def __init__(
        self,
        title: str,
        columns: Sequence[TableColumn],
        lines: Sequence[Sequence[Cell]],
        notes: Sequence[str] = (),
    ) -> None:
        self.title, self.notes = translate(title), [translate(note) for note in notes]
        self.columns = [
            TableColumn(name, translate(heading), translate(question)) for name, heading, question in columns
        ]
        self.lines = [[translate(cell) if isinstance(cell, str) else cell for cell in line] for line in lines]

    @property
    def is_simulated(self) -> bool:
        cells = (cell for line in self.lines for cell in line)
        return any(isinstance(cell, ResultRow) and cell.method == "simulated" for cell in cells)

    def texts(self) -> list[list[str]]:
        return [[_text(cell) for cell in line] for line in self.lines]

    def frame(self) -> "pl.DataFrame":
        """Return the table with unrounded numbers, and columns for intervals, samples and players."""
        import polars as pl

        columns: dict[str, list[object]] = {}
        for column, cells in zip(self.columns, zip(*self.lines, strict=True), strict=False):
            name = column.name if language() == "en" else column.heading
            while name in columns:
                name += "_"
            values = [_value(cell) for cell in cells]
            has_figures = any(isinstance(cell, ResultRow) for cell in cells)
            columns[name] = [None if has_figures and isinstance(value, str) else value for value in values]
            rows = [
                cell if isinstance(cell, ResultRow) and cell.method == "simulated" else None for cell in cells
            ]
            for part, suffix in _SUFFIXES.items():
                values = [getattr(row, part, None) for row in rows]
                if any(value is not None for value in values):
                    columns[name + translate(suffix)] = list(values)
        return pl.DataFrame(columns, strict=False)


class CardRow(NamedTuple):
    """Some cards of a position, such as a hand or the play on the table."""

    label: str
    cards: Sequence[str]  # named as in transcripts: S10, JOKER_B, BAN_RED
    hidden: int = 0  # how many more lie face down
    titles: CardTitles = NO_TITLES


class Diagram(NamedTuple):
    """A moment of a game. A page draws its cards, and other formats name them."""

    rows: Sequence[CardRow]
    caption: str = ""
    command: str = ""  # that replays it


@dataclass(frozen=True)
class Section:
    """One question and its answer. Its texts are already in the current language.

    A page shows the heading, the answer, the first plot, the points, the positions and the `tables`. It folds
    away the other plots and the `details`.
    """

    heading: str
    points: Sequence[str] = ()
    answer: str = ""
    _: KW_ONLY
    plots: Sequence[str] = ()  # keys of `Page.plots`
    positions: Sequence[Diagram] = ()
    tables: Sequence[Table] = ()
    details: Sequence[Table] = ()


@dataclass(frozen=True)
class Document:
    title: str
    notes: Sequence[str]
    tables: Sequence[Table]  # those that belong to no section
    sections: Sequence[Section] = ()
    _: KW_ONLY
    summary: Sequence[str] = ()  # up to `MOST_FINDINGS` short findings with their numbers, which come first
    position: Diagram | None = None  # what the findings are about

    @property
    def all_tables(self) -> list[Table]:
        inside = (table for section in self.sections for table in (*section.tables, *section.details))
        return [*inside, *self.tables]


@dataclass(frozen=True)
class Page:
    """All that is shown of a result."""

    whole: Document
    brief: Document  # for a terminal
    plots: Mapping[str, Callable[[], "Figure"]]  # by file name
    method: Sequence[str]
    exports: Mapping[str, Table | Estimates] = field(default_factory=dict)  # saved as files of these names
    _: KW_ONLY
    files: Mapping[str, str] = field(default_factory=dict)  # texts that are saved beside the report, by name
    lead: str | None = None  # the plot that stands beside the summary
    one_screen: bool = True  # whether a terminal leaves out the parts of `brief` that would overflow a screen


def plain_columns(*headings: str) -> list[TableColumn]:
    return [TableColumn(heading.lower().replace(" ", "_"), heading) for heading in headings]


def _value(cell: Cell) -> object:
    if isinstance(cell, Term):
        return translate(cell.key)
    return cell.estimate if isinstance(cell, ResultRow) else cell


def _text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Term):
        return term(cell.key)
    return f"{cell:,}" if isinstance(cell, int | float) else figure_text(cell)

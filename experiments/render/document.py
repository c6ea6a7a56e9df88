"""Tables and findings for people, written once for every format."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.i18n import language, term, titled, tr, variant_text
from experiments.render.numbers import figure_text, legend
from experiments.render.titles import NO_TITLES, Titles

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure


class Term(NamedTuple):
    """A key such as `full_house`, which people are shown in words and a CSV file keeps."""

    key: str


Cell = ResultRow | Term | str | int | float | None
Plot: TypeAlias = "Figure"  # Loading matplotlib takes a second, so it waits until a plot is drawn.
Plots = Mapping[str, Callable[[], Plot]]  # by file name
_SUFFIXES = (N_("_low"), N_("_high"), N_("_n"), N_("_trials"), N_("_players"))  # each is a field of a row


class Heading(NamedTuple):
    """The head of a table's column. A plain text will do where the name is that text in snake case."""

    name: str  # in CSV
    text: str
    meaning: str = ""  # which becomes a note


class ReportTable:
    """A titled table with notes. Its texts are put into the current language as it is made.

    One that has a `file` is also saved on its own, under that name.
    """

    def __init__(
        self,
        title: str,
        columns: Iterable[Heading | str],
        lines: Iterable[Iterable[Cell]],
        *notes: str,
        file: str = "",
    ) -> None:
        named = [Heading(c.lower().replace(" ", "_"), c) if isinstance(c, str) else c for c in columns]
        self.title, self.file = tr(title), file
        self.names, self.headings = [each.name for each in named], [tr(each.text) for each in named]
        self.lines = [[tr(cell) if isinstance(cell, str) else cell for cell in line] for line in lines]
        self.notes = _translated([*(titled(tr(c.text), tr(c.meaning)) for c in named if c.meaning), *notes])

    @property
    def rows(self) -> list[ResultRow]:
        return [cell for line in self.lines for cell in line if isinstance(cell, ResultRow)]

    def texts(self) -> list[list[str]]:
        return [[_text(cell) for cell in line] for line in self.lines]

    def frame(self) -> "pl.DataFrame":
        """Return the table with unrounded numbers, and columns for intervals, samples and players."""
        import polars as pl

        columns: dict[str, list[object]] = {}
        names = self.names if language() == "en" else self.headings
        for name, cells in zip(names, zip(*self.lines, strict=True), strict=False):
            while name in columns:
                name += "_"
            rows = [cell if isinstance(cell, ResultRow) else None for cell in cells]
            columns[name] = [_value(cell, is_among_figures=any(rows)) for cell in cells]
            for suffix in _SUFFIXES:
                values = [getattr(r, suffix[1:]) if r and r.method == "simulated" else None for r in rows]
                if any(value is not None for value in values):
                    columns[name + tr(suffix)] = values
        return pl.DataFrame(columns, strict=False)


class ShownCards(NamedTuple):
    """Some cards of a position, such as a hand or the play on the table."""

    label: str
    cards: Sequence[str]  # named as in transcripts: S10, JOKER_B, BAN_RED
    hidden: int = 0  # how many more lie face down
    titles: Titles = NO_TITLES


class Diagram(NamedTuple):
    """A moment of a game. A page draws its cards, and other formats name them."""

    rows: Sequence[ShownCards]
    caption: str = ""
    command: str = ""  # that replays it


@dataclass
class Section:
    """One question and its answer. It translates its texts, and leaves out empty points and tables.

    A page shows the heading, the answer, the first plot, the points, the positions and the `tables`. It folds
    away the other plots and the `details`.
    """

    heading: str
    points: Sequence[str] = ()
    answer: str = ""
    _: KW_ONLY
    plots: Plots = field(default_factory=dict)
    positions: Sequence[Diagram] = ()
    tables: Sequence[ReportTable] = ()
    details: Sequence[ReportTable] = ()

    def __post_init__(self) -> None:
        self.heading, self.points, self.answer = tr(self.heading), _translated(self.points), tr(self.answer)
        self.tables = [table for table in self.tables if table.lines]
        self.details = [table for table in self.details if table.lines]


@dataclass
class Document:
    title: str
    notes: Sequence[str] = ()
    tables: Sequence[ReportTable] = ()  # those that belong to no section
    sections: Sequence[Section] = ()
    _: KW_ONLY
    summary: Sequence[str] = ()  # a few short findings, which come first
    links: Sequence[str] = ()  # for each finding, the `file` of the table that has its figures
    position: Diagram | None = None  # what the findings are about
    glance: ReportTable | None = None  # one small table under the findings, which a terminal may cut short
    next_steps: Mapping[str, str] = field(default_factory=dict)  # what to type next, by what it is for
    footnotes: Sequence[str] = ()  # notes that a page keeps off its first screen

    def __post_init__(self) -> None:
        self.title, self.notes = tr(self.title), _translated(self.notes)
        self.summary, self.tables = _translated(self.summary), [each for each in self.tables if each.lines]

    @property
    def all_tables(self) -> list[ReportTable]:
        inside = (table for section in self.sections for table in (*section.tables, *section.details))
        return [*inside, *self.tables]

    def with_legend(self, *footnotes: str) -> "Document":
        """Add footnotes, of which the last explains the signs in its tables."""
        tables = [*self.all_tables, *filter(None, [self.glance])]
        return replace(self, footnotes=_translated([*footnotes, legend(r for t in tables for r in t.rows)]))


@dataclass(frozen=True)
class Page:
    """All that is shown of a result."""

    whole: Document
    brief: Document  # for one screen of a terminal, so it has no sections
    method: Sequence[str] = ()  # `page_of` puts a paragraph that an author can paste before these
    _: KW_ONLY
    lead: str | None = None  # the name of the plot that stands beside the summary
    other_plots: Plots = field(default_factory=dict)  # which need be in no section
    files: Mapping[str, str] = field(default_factory=dict)  # texts that are saved beside the report, by name
    label: Callable[[str], str] = variant_text  # gives a variant's name, or a short one for it

    @property
    def plots(self) -> Plots:
        """Every plot, with the lead first."""
        groups = (*(section.plots for section in self.whole.sections), self.other_plots)
        named = (pair for plots in groups for pair in plots.items())
        return dict(sorted(named, key=lambda pair: pair[0] != self.lead))

    @property
    def exports(self) -> dict[str, ReportTable]:
        """The tables that are saved on their own, by file name."""
        return {table.file: table for table in self.whole.all_tables if table.file}


def _translated(texts: Iterable[str]) -> list[str]:
    return [tr(text) for text in texts if text]


def _value(cell: Cell, *, is_among_figures: bool) -> object:
    if isinstance(cell, Term | str):
        return None if is_among_figures else tr(cell.key) if isinstance(cell, Term) else cell
    return cell.estimate if isinstance(cell, ResultRow) else cell


def _text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Term):
        return term(cell.key)
    return f"{cell:,}" if isinstance(cell, int | float) else figure_text(cell)

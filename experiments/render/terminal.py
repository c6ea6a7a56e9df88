"""Prints documents on standard output."""

import codecs
import json
import sys
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from experiments.render.cards import cards_text
from experiments.render.document import Diagram, Document, ReportTable, Section
from experiments.render.i18n import titled, tr
from experiments.render.markup import markdown

SCREEN_LINES = 40
_PIPED_WIDTH = 200
_STAND_INS = {"±": "+/-", "−": "-", "–": "-", "×": "x", "♠": "S", "♥": "H", "♦": "D", "♣": "C"}


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(_STAND_INS.get(sign, "?") for sign in error.object[error.start : error.end]), error.end


def _allow_any_encoding() -> None:
    """Write ASCII in place of the signs that a terminal lacks."""
    codecs.register_error("cardlab", _stand_in)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="cardlab")


def terminal() -> Console:
    _allow_any_encoding()
    return Console(
        width=None if sys.stdout.isatty() else _PIPED_WIDTH, markup=False, highlight=False, emoji=False
    )


def _points(texts: Sequence[str]) -> Iterator[Table]:
    points = Table.grid("", "", padding=(0, 1))
    points.columns[1].overflow = "fold"
    for text in texts:
        points.add_row(" -", text)
    if texts:
        yield points


def _position(position: Diagram) -> Iterator[RenderableType]:
    for row in position.rows:
        hidden = f" ?{row.hidden}" if row.hidden else ""
        yield Text.assemble(titled(row.label, ""), cards_text(row.cards, row.titles), hidden)
    yield from filter(None, (position.caption, position.command))


def _opening(document: Document) -> Group:
    position = _position(document.position) if document.position else ()
    summary: list[RenderableType] = ["", *_points(document.summary), ""] if document.summary else []
    return Group(Text(document.title, "bold"), *position, *summary, *document.notes)


def _section(section: Section, encoding: str) -> Group:
    return Group(
        Text(f"\n{section.heading}", "bold"),
        *filter(None, [section.answer]),
        *_points(section.points),
        *(line for position in section.positions for line in _position(position)),
        *(_table(table, encoding) for table in (*section.tables, *section.details)),
    )


def _table(table: ReportTable, encoding: str) -> Group:
    asked = (Text.assemble((f"  {c.text}: ", "bold"), c.question) for c in table.columns if c.question)
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in table.headings:
        grid.add_column(heading, overflow="fold")
    for line in table.texts():
        # Stand-ins go in first, so that the columns allow for their width.
        grid.add_row(*(text.encode(encoding, "cardlab").decode(encoding) for text in line))
    return Group(Text(f"\n{table.title}", "bold"), *asked, grid, *(Text(note, "dim") for note in table.notes))


def _parts(document: Document, encoding: str) -> Iterator[Group]:
    """Yield each part that follows the opening."""
    yield from (_section(section, encoding) for section in document.sections)
    yield from (_table(table, encoding) for table in document.tables)


def show_screen(document: Document, *, limited: bool = True, has_report: bool = False) -> None:
    """Print a document's opening, then each part that still fits one screen, and say where the rest is."""
    rest = tr(
        "For everything, add --format full."
        if has_report
        else "For everything, add --format full. For a report with plots, add --out DIR."
    )
    console, opening, closing = terminal(), _opening(document), Text(f"\n{rest}", "dim")
    room = SCREEN_LINES - len(console.render_lines(Group(opening, closing)))
    console.print(opening)
    for part in _parts(document, console.encoding):
        if (height := len(console.render_lines(part))) <= room or not limited:
            console.print(part)
            room -= height
    console.print(closing)


def show(document: Document, style: str) -> None:
    """Print all of a document."""
    console = terminal()
    if style == "markdown":
        sys.stdout.write(markdown(document))
    elif style == "json":
        by_title = {table.title.lower(): table.frame().to_dicts() for table in document.all_tables}
        print(json.dumps(by_title, ensure_ascii=False, indent=1))
    else:
        console.print(_opening(document), *_parts(document, console.encoding))

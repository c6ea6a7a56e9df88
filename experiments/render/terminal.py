"""Prints documents on standard output."""

import codecs
import json
import sys
from collections.abc import Callable, Sequence
from functools import partial

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from experiments.render.cards import cards_text
from experiments.render.document import Diagram, Document, Section, Table
from experiments.render.i18n import tr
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


def _print_points(console: Console, texts: Sequence[str]) -> None:
    points = RichTable.grid("", "", padding=(0, 1))
    points.columns[1].overflow = "fold"
    for text in texts:
        points.add_row(" -", text)
    if texts:
        console.print(points)


def _print_position(console: Console, position: Diagram) -> None:
    for row in position.rows:
        hidden = f" ?{row.hidden}" if row.hidden else ""
        label = tr("{subject}: {text}", subject=row.label, text="")
        console.print(Text.assemble(label, cards_text(row.cards, row.titles), hidden))
    for text in filter(None, (position.caption, position.command)):
        console.print(text)


def _print_opening(console: Console, document: Document) -> None:
    console.print(document.title, style="bold")
    if document.position:
        _print_position(console, document.position)
    if document.summary:
        console.print()
        _print_points(console, document.summary)
        console.print()
    for note in document.notes:
        console.print(note)


def _print_section(console: Console, section: Section) -> None:
    console.print(f"\n{section.heading}", style="bold")
    if section.answer:
        console.print(section.answer)
    _print_points(console, section.points)
    for position in section.positions:
        _print_position(console, position)
    for table in (*section.tables, *section.details):
        _print_table(console, table)


def _print_table(console: Console, table: Table) -> None:
    console.print(f"\n{table.title}", style="bold")
    for column in table.columns:
        if column.question:
            console.print(Text.assemble((f"  {column.heading}: ", "bold"), column.question))
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in table.columns:
        grid.add_column(column.heading, overflow="fold")
    for line in table.texts():
        # Stand-ins go in first, so that the columns allow for their width.
        grid.add_row(*(text.encode(console.encoding, "cardlab").decode(console.encoding) for text in line))
    console.print(grid)
    for note in table.notes:
        console.print(note, style="dim")


def _parts(console: Console, document: Document) -> list[Callable[[], None]]:
    """Return a call that prints each part that follows the opening."""
    return [
        *(partial(_print_section, console, section) for section in document.sections),
        *(partial(_print_table, console, table) for table in document.tables),
    ]


def _height(console: Console, part: Callable[[], None]) -> int:
    with console.capture() as captured:
        part()
    return captured.get().count("\n")


def show_screen(document: Document, *, limited: bool = True, has_report: bool = False) -> None:
    """Print a document's opening, then each part that still fits one screen, and say where the rest is."""
    console = terminal()
    rest = (
        tr("For everything, add --format full.")
        if has_report
        else tr("For everything, add --format full. For a report with plots, add --out DIR.")
    )
    opening = partial(_print_opening, console, document)
    closing = partial(console.print, f"\n{rest}", style="dim")
    room = SCREEN_LINES - _height(console, opening) - _height(console, closing)
    opening()
    for part in _parts(console, document):
        height = _height(console, part)
        if height <= room or not limited:
            part()
            room -= height
    closing()


def show(document: Document, style: str) -> None:
    """Print all of a document."""
    console = terminal()
    if style == "markdown":
        sys.stdout.write(markdown(document))
    elif style == "json":
        by_title = {table.title.lower(): table.frame().to_dicts() for table in document.all_tables}
        print(json.dumps(by_title, ensure_ascii=False, indent=1))
    else:
        _print_opening(console, document)
        for part in _parts(console, document):
            part()

"""Prints documents on standard output."""

import codecs
import json
import sys
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from itertools import starmap

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from experiments.render.cards import row_text
from experiments.render.document import Diagram, Document, ReportTable, Section
from experiments.render.i18n import paragraph, titled, tr, wrapped
from experiments.render.markup import markdown

SCREEN_LINES, SCREEN_WIDTH = 30, 100
_PIPED_WIDTH = 200
_STAND_INS = {"±": "+/-", "→": "->", "…": "..."} | dict(zip("−–×♠♥♦♣", "--xSHDC", strict=True))


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(_STAND_INS.get(sign, "?") for sign in error.object[error.start : error.end]), error.end


def terminal(*, one_screen: bool = False) -> Console:
    """Return a console that writes ASCII in place of the signs that the terminal lacks."""
    codecs.register_error("cardlab", _stand_in)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="cardlab")
    width = Console().width if sys.stdout.isatty() else _PIPED_WIDTH
    return Console(
        width=min(width, SCREEN_WIDTH) if one_screen else width, markup=False, highlight=False, emoji=False
    )


def _lines(console: Console, texts: Iterable[str], style: str = "", bullet: str = "") -> Iterator[Text]:
    """Wrap texts. Rich would break Chinese only at spaces."""
    for text in filter(None, texts):
        for number, line in enumerate(wrapped(text, console.width - len(bullet))):
            yield Text((" " * len(bullet) if number else bullet) + line, style)


def _position(console: Console, position: Diagram) -> Iterator[Text]:
    yield from (Text.assemble(titled(row.label, ""), row_text(row)) for row in position.rows)
    yield from _lines(console, [position.caption, position.command])


def _table(console: Console, table: ReportTable) -> Iterator[Text | Table]:
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in table.headings:
        grid.add_column(heading, overflow="fold")
    for line in table.texts():
        # Stand-ins go in first, so that the columns allow for their width.
        grid.add_row(*(text.encode(console.encoding, "cardlab").decode(console.encoding) for text in line))
    yield from (Text(), *_lines(console, [table.title], "bold"))
    yield grid
    yield from _lines(console, table.notes)


def _section(console: Console, section: Section) -> Iterator[Text | Table]:
    yield from (Text(), Text(section.heading, "bold"), *_lines(console, [section.answer]))
    yield from _lines(console, section.points, bullet=" - ")
    yield from (line for position in section.positions for line in _position(console, position))
    yield from (line for table in (*section.tables, *section.details) for line in _table(console, table))


def _parts(console: Console, document: Document) -> Iterator[Group]:
    """Yield the answer, each section and table, and the notes."""
    yield Group(
        *_lines(console, [document.title], "bold"),
        *(_position(console, document.position) if document.position else ()),
        *([Text(), *_lines(console, document.summary, bullet=" - ")] if document.summary else ()),
        *(_table(console, document.glance) if document.glance else ()),
    )
    yield from (Group(*_section(console, section)) for section in document.sections)
    yield from (Group(*_table(console, table)) for table in document.tables)
    notes = list(_lines(console, [*document.notes, *document.footnotes]))
    yield Group(*([Text(), *notes] if notes else ()))


def _shorter(document: Document) -> Iterator[Document]:
    """Yield a document with less and less of its first table, and then of its findings."""
    yield document
    table = document.glance or ReportTable("", [], [])
    for kept in range(min(len(table.lines) - 1, SCREEN_LINES), 2, -1):
        cut = copy(table)
        cut.lines = table.lines[:kept]
        cut.notes = [tr("… and {count} more.", count=len(table.lines) - kept), *table.notes]
        yield (document := replace(document, glance=cut))
    for kept in range(len(document.summary) - 1, 0, -1):
        rest = tr("… and {count} more.", count=len(document.summary) - kept)
        yield replace(document, summary=[*document.summary[:kept], rest])


def show_screen(document: Document, *, offers_report: bool = False) -> None:
    """Print the answer, each further part that still fits one screen, the notes, and what to type next."""
    console, steps = terminal(one_screen=True), document.next_steps
    rest = paragraph(
        "" if "--format full" in steps.values() else "For everything, add --format full.",
        "For a report with plots, add --out DIR." if offers_report else "",
    )
    closing = ["", *starmap(titled, steps.items()), *filter(None, [rest])]

    def height(*parts: RenderableType) -> int:
        return len(console.render_lines(Group(*parts)))

    for shown in _shorter(document):
        answer, *others, notes = _parts(console, shown)
        if (room := SCREEN_LINES - height(answer, notes, *closing)) >= 0:
            break
    console.print(answer)
    for part in others:
        if height(part) <= room:
            console.print(part)
            room -= height(part)
    console.print(notes)
    # A terminal folds a command itself, which can then be copied.
    console.print("\n".join(closing), soft_wrap=console.is_terminal)


def show_tables(tables: Iterable[ReportTable]) -> None:
    """Print the tables that a screen begins with."""
    console = terminal(one_screen=True)
    _, *lines = (line for table in tables for line in _table(console, table))
    console.print(Group(*lines, Text()))


def show(document: Document, style: str) -> None:
    """Print all of a document."""
    console = terminal(one_screen=style == "table")
    if style == "markdown":
        sys.stdout.write(markdown(document))
    elif style == "json":
        by_title = {table.title.lower(): table.frame().to_dicts() for table in document.all_tables}
        print(json.dumps(by_title, ensure_ascii=False, indent=1))
    else:
        console.print(Group(*_parts(console, document)))

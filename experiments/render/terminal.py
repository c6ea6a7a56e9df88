"""Prints documents on standard output."""

import codecs
import json
import sys

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from experiments.render.document import Document, Finding, Table
from experiments.render.markup import csv_text, markdown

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


def _print_finding(console: Console, finding: Finding) -> None:
    console.print(f"\n{finding.heading}", style="bold")
    if finding.lead:
        console.print(finding.lead)
    points = RichTable.grid("", "", padding=(0, 1))
    points.columns[1].overflow = "fold"
    for point in finding.points:
        points.add_row(" -", point)
    if finding.points:
        console.print(points)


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


def show(document: Document, style: str) -> None:
    """Print a document. CSV can hold only its first table."""
    console = terminal()
    if style == "markdown":
        sys.stdout.write(markdown(document))
    elif style == "csv":
        sys.stdout.write(csv_text(document.tables[0].frame()))
    elif style == "json":
        by_title = {table.title.lower(): table.frame().to_dicts() for table in document.tables}
        print(json.dumps(by_title, ensure_ascii=False, indent=1))
    else:
        console.print(document.title, style="bold")
        for note in document.notes:
            console.print(note)
        for finding in document.findings:
            _print_finding(console, finding)
        for table in document.tables:
            _print_table(console, table)

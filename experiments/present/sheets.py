"""Tables for people, written once and shown in a terminal, as Markdown or as CSV."""

import codecs
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from experiments.present.numbers import figure_text
from experiments.result import Row

if TYPE_CHECKING:
    import polars as pl

Cell = Row | str | int | float | None
_PIPED_WIDTH = 200
_STAND_INS = {"±": "+/-", "−": "-", "×": "x", "♠": "S", "♥": "H", "♦": "D", "♣": "C"}


class Column(NamedTuple):
    name: str  # in CSV
    heading: str
    question: str = ""  # that the column answers


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[Column]
    lines: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()

    def texts(self) -> list[list[str]]:
        return [[_text(cell) for cell in line] for line in self.lines]

    def frame(self) -> "pl.DataFrame":
        """Numbers in full. A simulated figure spreads over columns for its interval, sample and players."""
        import polars as pl

        columns: dict[str, list[object]] = {}
        for column, cells in zip(self.columns, zip(*self.lines, strict=True), strict=False):
            columns[column.name] = [cell.estimate if isinstance(cell, Row) else cell for cell in cells]
            simulated = [
                cell if isinstance(cell, Row) and cell.method == "simulated" else None for cell in cells
            ]
            for field in ("low", "high", "n", "trials", "players"):
                values = [getattr(row, field, None) for row in simulated]
                if any(value is not None for value in values):
                    columns[f"{column.name}_{field}"] = values
        return pl.DataFrame(columns, strict=False)


@dataclass(frozen=True)
class Document:
    title: str
    notes: Sequence[str]
    sheets: Sequence[Sheet]


def plain_columns(*headings: str) -> list[Column]:
    return [Column(heading.lower().replace(" ", "_"), heading) for heading in headings]


def _text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,}" if isinstance(cell, int | float) else figure_text(cell)


def _escaped(text: str) -> str:
    return text.replace("|", "\\|").replace("<", "&lt;")


def _sheet_markdown(sheet: Sheet) -> Iterator[str]:
    yield f"## {_escaped(sheet.title)}"
    if questions := [f"- **{c.heading}:** {_escaped(c.question)}" for c in sheet.columns if c.question]:
        yield "\n".join(questions)
    lines = [[column.heading for column in sheet.columns], ["---"] * len(sheet.columns), *sheet.texts()]
    yield "\n".join(f"| {' | '.join(map(_escaped, line))} |" for line in lines)
    yield from map(_escaped, sheet.notes)


def markdown(document: Document) -> str:
    blocks = [f"# {document.title}", *map(_escaped, document.notes)]
    return (
        "\n\n".join(blocks + [block for sheet in document.sheets for block in _sheet_markdown(sheet)]) + "\n"
    )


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


def _print(document: Document) -> None:
    console = terminal()
    console.print(document.title, style="bold")
    for note in document.notes:
        console.print(note)
    for sheet in document.sheets:
        console.print(f"\n{sheet.title}", style="bold")
        for column in sheet.columns:
            if column.question:
                console.print(Text.assemble((f"  {column.heading}: ", "bold"), column.question))
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for column in sheet.columns:
            table.add_column(column.heading, overflow="fold")
        for line in sheet.texts():
            # Stand-ins go in first, so that the columns allow for their width.
            table.add_row(
                *(text.encode(console.encoding, "cardlab").decode(console.encoding) for text in line)
            )
        console.print(table)
        for note in sheet.notes:
            console.print(note, style="dim")


def show(document: Document, style: str) -> None:
    """Print a document. CSV can hold only its first sheet."""
    _allow_any_encoding()
    if style == "markdown":
        sys.stdout.write(markdown(document))
    elif style == "csv":
        sys.stdout.write(document.sheets[0].frame().write_csv())
    elif style == "json":
        tables = {sheet.title.lower(): sheet.frame().to_dicts() for sheet in document.sheets}
        print(json.dumps(tables, ensure_ascii=False, indent=1))
    else:
        _print(document)

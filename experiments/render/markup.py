"""Documents as Markdown and LaTeX, and tables as CSV. In each, whatever is text stays text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from math import floor
from textwrap import indent
from typing import TYPE_CHECKING

from rich.cells import cell_len

from experiments.render.cards import row_text
from experiments.render.document import Diagram, Document, ReportTable
from experiments.render.i18n import language, titled

if TYPE_CHECKING:
    import polars as pl
    from jinja2 import Template

BYTE_ORDER_MARK = "\ufeff"  # without which Excel misreads UTF-8
_LATEX = {sign: f"\\{sign}" for sign in "&%$#{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    "−": "$-$",
    "×": r"$\times$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "≠": r"$\neq$",
    "→": r"$\rightarrow$",
    "·": r"$\cdot$",
    "Σ": r"$\Sigma$",
    "²": "$^2$",
    "⁴": "$^4$",
    "ⁿ": "$^n$",
    **dict.fromkeys("♠♤", r"$\spadesuit$"),
    **dict.fromkeys("♥♡", r"$\heartsuit$"),
    **dict.fromkeys("♦♢", r"$\diamondsuit$"),
    **dict.fromkeys("♣♧", r"$\clubsuit$"),
    "§": r"\S{}",
    "…": r"\ldots{}",
    "—": "---",
    "–": "--",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "`": r"\textasciigrave{}",
    "_": r"\_\allowbreak{}",
    "=": r"=\allowbreak{}",
}
_BEYOND_PDFLATEX = re.compile("[^\x00-\x7fÀ-ÏÑ-Ýß-ïñ-ýÿ]+")
_MARKDOWN = re.compile(
    r"(?P<command>`cardlab [\w -]+`)|[\\|*~$`]|(?<![^\W_])_|_(?![^\W_])|\](?=[(:\[])|^[#>]|^[+-](?=\s)|#$"
)
# What is set as mathematics: a power such as 1 − (1 − p)^(4n), a lone k, n or p, and a number's minus sign.
_MATHS = re.compile(
    r"((?:\d+ [−+] )?\([\da-z −+/]+\)\^(?:\(\w+\)|\w)"
    r"|(?<![\w'’=.\\{-])\d*[knp](?![\w/'’=-])"
    r"|(?<![^\s\[(])-(?=\d))",
    re.ASCII,
)
_OWN_NUMBER = re.compile(r"^(Table \d+\.|表 ?\d+[.．：:\s])\s*")  # LaTeX numbers a caption itself.
_LONGEST_FLOAT = 30  # lines
_LETTERS_A_LINE = 75  # of a LaTeX table, beyond which its columns wrap
_LONGEST_WORD = 14


def csv_text(frame: "pl.DataFrame", *, for_spreadsheets: bool = False) -> str:
    """Write CSV in which a spreadsheet takes no text for a formula, nor a key such as 1-2 for a date."""
    import polars as pl

    texts = pl.col(pl.String).str.replace(r"^(\s*[=@]|\s*[+-].*[^\d.])", "'$1")
    if for_spreadsheets:
        texts = texts.str.replace(r"^(\d+)-(\d+)$", "${1}–${2}")
    safe = frame.with_columns(texts).rename(lambda name: re.sub(r"^(?=\s*[=+@-])", "'", name))
    text = safe.write_csv()
    return BYTE_ORDER_MARK + text if for_spreadsheets or not text.isascii() else text


def escaped(text: str) -> str:
    """Escape text for Markdown. Signs that are harmless where they stand are left, so it reads well raw."""
    text = _MARKDOWN.sub(lambda found: found["command"] or f"\\{found[0]}", text)
    text = re.sub(r"^(\d+)([.)]\s)", r"\1\\\2", text)
    return re.sub(r"<(?=\S)", "&lt;", re.sub(r"&(?=\S)", "&amp;", text))


def _table_markdown(table: ReportTable, level: str = "##") -> Iterator[str]:
    yield table.title and f"{level} {escaped(table.title)}"
    lines = [table.headings, ["---"] * len(table.headings), *table.texts()]
    yield "\n".join(f"| {' | '.join(map(escaped, line))} |" for line in lines)
    yield from map(escaped, table.notes)


def _points_markdown(points: Sequence[str]) -> str:
    return "\n".join(f"- {escaped(point)}" for point in points)


def _position_markdown(position: Diagram) -> Iterator[str]:
    yield _points_markdown([titled(row.label, row_text(row).plain) for row in position.rows])
    yield escaped(position.caption)
    yield indent(position.command, "    ")


def markdown(document: Document) -> str:
    blocks = [f"# {escaped(document.title)}"]
    if document.position:
        blocks += _position_markdown(document.position)
    blocks.append(_points_markdown(document.summary))
    blocks += _table_markdown(document.glance) if document.glance else ()
    blocks += map(escaped, [*document.notes, *document.footnotes])
    for section in document.sections:
        blocks += [f"## {escaped(section.heading)}", escaped(section.answer)]
        blocks.append(_points_markdown(section.points))
        for position in section.positions:
            blocks += _position_markdown(position)
        for table in (*section.tables, *section.details):
            blocks += _table_markdown(table, "###")
    blocks += [block for table in document.tables for block in _table_markdown(table)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _maths(formula: str) -> str:
    return "$" + re.sub(r"\^\((\w+)\)", r"^{\1}", formula.replace("−", "-")) + "$"


def _tex(text: str) -> str:
    """English compiles with pdflatex, even where users' own names and conditions are in Chinese."""
    signs = str.maketrans(_LATEX)
    # Splitting on a group puts the formulas at the odd places.
    pieces = enumerate(_MATHS.split(text))
    text = "".join(_maths(piece) if place % 2 else piece.translate(signs) for place, piece in pieces)
    return _BEYOND_PDFLATEX.sub(_letters_or_codes, text) if language() == "en" else text


def _letters_or_codes(letters: re.Match[str]) -> str:
    """A document that is set up for Chinese shows the letters. Any other shows their codes, as plots do."""
    codes = r"\allowbreak".join(f"{{[}}{ord(letter):X}]" for letter in letters[0])
    return rf"\ifdefined\CJKfamily{{}}{letters[0]}\else{codes}\fi{{}}"


def _column_layout(table: ReportTable) -> tuple[list[float], bool]:
    """Return each column's share of the line, and whether the table needs the smallest type.

    A table that is narrow enough not to wrap gets no shares.
    """
    columns = list(zip(table.headings, *table.texts(), strict=True))
    if sum(max(map(cell_len, column)) + 2 for column in columns) <= _LETTERS_A_LINE:
        return [], False
    needs = []
    for heading, *cells in columns:
        word = max(len(word) for text in (heading, *cells) for word in re.split(r"[\s_=]", text))
        whole = max(map(cell_len, cells), default=0)
        needs.append(3 + max(min(word, _LONGEST_WORD), min(whole, 2 * _LONGEST_WORD) * 0.6))
    return [floor(1000 * need / sum(needs)) / 1000 for need in needs], sum(needs) > _LETTERS_A_LINE


@cache
def _latex_template() -> "Template":
    """Jinja's usual delimiters are braces, which LaTeX is full of, so this template has angle brackets."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    delimiters, loader = ("<%", "%>", "<<", ">>", "<#", "#>"), PackageLoader(__package__)
    environment = Environment(*delimiters, trim_blocks=True, undefined=StrictUndefined, loader=loader)
    environment.filters["tex"] = _tex
    environment.filters["unnumbered"] = lambda title: _OWN_NUMBER.sub("", title)
    return environment.get_template("tables.tex")


def _height(table: ReportTable) -> int:
    """Estimate how many lines a table takes once its long cells have wrapped."""
    return sum(1 + sum(map(cell_len, line)) // (2 * _LETTERS_A_LINE) for line in table.texts())


def latex(document: Document) -> str:
    """Return the tables and their notes, to be input into a LaTeX document.

    One short table is an ordinary float. Longer ones, or several, stay in place and may break across pages.
    """
    tables, notes = document.all_tables, [*document.notes, *document.footnotes]
    floats = len(tables) == 1 and _height(tables[0]) <= _LONGEST_FLOAT
    return _latex_template().render(tables=tables, notes=notes, floats=floats, column_layout=_column_layout)

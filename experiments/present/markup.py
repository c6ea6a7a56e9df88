"""Documents as Markdown and LaTeX, and tables as CSV. In each, whatever is text stays text."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from experiments.present.sheets import Document, Sheet

if TYPE_CHECKING:
    import polars as pl

BYTE_ORDER_MARK = "\ufeff"  # without which Excel misreads UTF-8
_LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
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
    "–": "--",
}
_LONG_CELL = 36  # letters, beyond which a column of LaTeX wraps


def csv_text(frame: "pl.DataFrame", *, for_spreadsheets: bool = False) -> str:
    """Text that would pass for a formula gets an apostrophe; in a file, 1-2 gets a dash, to be no date."""
    import polars as pl

    texts = pl.col(pl.String).str.replace(r"^(\s*[=@]|\s*[+-].*[^\d.])", "'$1")
    if for_spreadsheets:
        texts = texts.str.replace(r"^(\d+)-(\d+)$", "${1}–${2}")
    safe = frame.with_columns(texts).rename(lambda name: "'" * bool(re.match(r"\s*[=+@-]", name)) + name)
    text = safe.write_csv()
    return BYTE_ORDER_MARK * (for_spreadsheets or not text.isascii()) + text


def escaped(text: str) -> str:
    """For Markdown. An underscore inside a word, and a bracket that opens no link, mean nothing there."""
    return (
        re.sub(r"[\\|*~$]|(?<!\w)_|\](?=[(:])", r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")
    )


def _sheet_markdown(sheet: Sheet) -> Iterator[str]:
    yield f"## {escaped(sheet.title)}"
    if questions := [
        f"- **{escaped(c.heading)}:** {escaped(c.question)}" for c in sheet.columns if c.question
    ]:
        yield "\n".join(questions)
    lines = [[column.heading for column in sheet.columns], ["---"] * len(sheet.columns), *sheet.texts()]
    yield "\n".join(f"| {' | '.join(map(escaped, line))} |" for line in lines)
    yield from map(escaped, sheet.notes)


def markdown(document: Document) -> str:
    blocks = [f"# {escaped(document.title)}", *map(escaped, document.notes)]
    for heading, points, lead in document.findings:
        blocks += [
            f"## {escaped(heading)}",
            escaped(lead),
            "\n".join(f"- {escaped(point)}" for point in points),
        ]
    blocks += [block for sheet in document.sheets for block in _sheet_markdown(sheet)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _tex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))


def _sheet_latex(sheet: Sheet) -> Iterator[str]:
    lines = [[column.heading for column in sheet.columns], *sheet.texts()]
    long = [max(map(len, column)) > _LONG_CELL for column in zip(*lines, strict=True)]
    shape = "".join(f"p{{{0.5 / sum(long):.2f}\\linewidth}}" if is_long else "l" for is_long in long)
    heading, *body = (" & ".join(map(_tex, line)) + r" \\" for line in lines)
    yield from (r"{\small", f"\\begin{{longtable}}{{{shape}}}", f"\\caption{{{_tex(sheet.title)}}} \\\\")
    yield from (r"\toprule", heading, r"\midrule", r"\endhead", *body, r"\bottomrule", r"\end{longtable}")
    notes = [f"{column.heading}: {column.question}" for column in sheet.columns if column.question]
    yield from (f"\\noindent {_tex(note)}\\par" for note in [*notes, *sheet.notes])
    yield "}\n"


def latex(document: Document) -> str:
    """Tables to be input into a document."""
    lines = [r"% Needs \usepackage{booktabs,longtable}. For Chinese, also \usepackage{ctex} and XeLaTeX."]
    lines += [f"\\noindent {_tex(text)}\\par" for text in (document.title, *document.notes)]
    return "\n".join([*lines, *(line for sheet in document.sheets for line in _sheet_latex(sheet))])

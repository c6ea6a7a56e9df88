"""Documents as Markdown and LaTeX, and tables as CSV. In each, whatever is text stays text."""

import re
from collections.abc import Iterator, Sequence
from math import floor
from typing import TYPE_CHECKING

from rich.cells import cell_len

from experiments.render.document import Document, Table
from experiments.render.i18n import language

if TYPE_CHECKING:
    import polars as pl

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
_LETTERS_A_LINE = 75  # of a LaTeX table, beyond which its columns wrap
_LONGEST_WORD = 14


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
    """For Markdown. Signs that can mean nothing where they stand are left, so that it reads well raw."""
    text = _MARKDOWN.sub(lambda found: found["command"] or f"\\{found[0]}", text)
    text = re.sub(r"^(\d+)([.)]\s)", r"\1\\\2", text)
    return re.sub(r"<(?=\S)", "&lt;", re.sub(r"&(?=\S)", "&amp;", text))


def _sheet_markdown(sheet: Table) -> Iterator[str]:
    yield f"## {escaped(sheet.title)}"
    if questions := [
        f"- **{escaped(c.heading)}:** {escaped(c.question)}" for c in sheet.columns if c.question
    ]:
        yield "\n".join(questions)
    lines = [[column.heading for column in sheet.columns], ["---"] * len(sheet.columns), *sheet.texts()]
    yield "\n".join(f"| {' | '.join(map(escaped, line))} |" for line in lines)
    yield from map(escaped, sheet.notes)


def markdown(document: Document) -> str:
    batches = [f"# {escaped(document.title)}", *map(escaped, document.notes)]
    for heading, points, lead in document.findings:
        batches += [
            f"## {escaped(heading)}",
            escaped(lead),
            "\n".join(f"- {escaped(point)}" for point in points),
        ]
    batches += [block for sheet in document.sheets for block in _sheet_markdown(sheet)]
    return "\n\n".join(filter(None, batches)) + "\n"


def _tex(text: str) -> str:
    """English compiles with pdflatex, even where users' own names and conditions are in Chinese."""
    text = text.translate(str.maketrans(_LATEX))
    return _BEYOND_PDFLATEX.sub(_letters_or_codes, text) if language() == "en" else text


def _letters_or_codes(letters: re.Match[str]) -> str:
    """A document that is set up for Chinese shows the letters. Any other shows their codes, as plots do."""
    codes = "".join(f"{{[}}{ord(letter):X}]" for letter in letters[0])
    return rf"\ifdefined\CJKfamily{{}}{letters[0]}\else{codes}\fi{{}}"


def _latex_columns(lines: Sequence[Sequence[str]]) -> tuple[str, str]:
    """The size of type and the columns. A wide table shares out the line, and wraps."""
    columns = list(zip(*lines, strict=True))
    if sum(max(map(cell_len, column)) + 2 for column in columns) <= _LETTERS_A_LINE:
        return r"\small", "l" * len(columns)
    needs = []
    for heading, *cells in columns:
        word = max(len(word) for text in (heading, *cells) for word in re.split(r"[\s_=]", text))
        whole = max(map(cell_len, cells), default=0)
        needs.append(3 + max(min(word, _LONGEST_WORD), min(whole, 2 * _LONGEST_WORD) * 0.6))
    size = r"\scriptsize" if sum(needs) > _LETTERS_A_LINE else r"\footnotesize"
    widths = (f"\\dimexpr{floor(1000 * need / sum(needs)) / 1000}\\linewidth-2\\tabcolsep" for need in needs)
    shape = "".join(f">{{\\raggedright\\arraybackslash}}p{{{width}}}" for width in widths)
    return size + r"\setlength{\tabcolsep}{2pt}", shape


def _sheet_latex(sheet: Table) -> Iterator[str]:
    lines = [[column.heading for column in sheet.columns], *sheet.texts()]
    size, shape = _latex_columns(lines)
    heading, *body = (" & ".join(map(_tex, line)) + r" \\" for line in lines)
    head = r"\toprule", heading, r"\midrule"
    yield from ("{" + size, f"\\begin{{longtable}}{{{shape}}}", f"\\caption{{{_tex(sheet.title)}}} \\\\")
    yield from (*head, r"\endfirsthead", *head, r"\endhead", *body, r"\bottomrule", r"\end{longtable}")
    notes = [f"{column.heading}: {column.question}" for column in sheet.columns if column.question]
    yield from (f"\\noindent {_tex(note)}\\par" for note in [*notes, *sheet.notes])
    yield "}\n"


def latex(document: Document) -> str:
    """Tables to be input into a document."""
    lines = [r"% Needs \usepackage{array,booktabs,longtable}. For Chinese, also ctex and XeLaTeX."]
    lines += [f"\\noindent {_tex(text)}\\par" for text in (document.title, *document.notes)]
    return "\n".join([*lines, *(line for sheet in document.sheets for line in _sheet_latex(sheet))])

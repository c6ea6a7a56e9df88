"""Parses what a user typed as a SQL expression, with sqlglot.

People type `≥`, `且`, `2k` and `natural-bombs`, so each word and sign is first put into SQL's spelling.
Every word that is not listed here becomes a quoted name, so the rest of SQL cannot be reached.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import accumulate
from typing import TYPE_CHECKING

from sim.errors import InputError
from sim.parsing import CHINESE_DIGITS, CHINESE_UNITS, DASHES, TRUTHS, find_name, read_number

if TYPE_CHECKING:
    from sqlglot import exp

MAX_LENGTH, MAX_OPERATORS, MAX_DEPTH, MAX_DIGITS = 10_000, 200, 25, 38
OUT_OF_PLACE = "A value, a comparison or an AND is missing or out of place."

_QUOTED = 60  # how many characters of an expression a message repeats
_FUNCTIONS = "ABS CAST CEIL COALESCE FLOOR GREATEST IF LEAST MOD NULLIF ROUND SIGN".split()  # noqa: SIM905
_OPERATORS = "AND OR XOR NOT WHEN THEN ELSE = <> < <= > >= BETWEEN IN LIKE IS + - * / % ::".split()  # noqa: SIM905
_KEYWORDS = {*_OPERATORS, "CASE", "END", "TRUE", "FALSE", "NULL", "AS", ",", "(", ")"}
_TYPES = ("INT", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "BOOLEAN", "TEXT")
_NESTING = {"(": 1, "CASE": 1, ")": -1, "END": -1}
_SPELLINGS = {
    spelling: meant
    for meant, spellings in {
        "AND": "&& & 且 并且 而且 和",
        "OR": "|| | 或 或者",
        "NOT": "! ~ 非",
        "=": "==",
        "<>": "!= ≠",
        ">=": "≥ =>",
        "<=": "≤ =<",
        ",": "、",
    }.items()
    for spelling in spellings.split()
} | {spelling: str(truth).upper() for spelling, truth in TRUTHS.items()}

_NUMERALS = "".join([*CHINESE_DIGITS, *CHINESE_UNITS])
_COUNT = rf"[\d.]*+[{_NUMERALS}][\d{_NUMERALS}]*|\d[\d.]*+[kwmbKWMB]\b|\d+(?:_\d+)+\b"  # as in 1万 or 20k
_DECIMAL = r"(?:\d++\.?+\d*+|\.\d++)(?:[eE][+-]?\d{1,3})?(?![\w.])"
_SIGNS = "|".join(map(re.escape, sorted([*_SPELLINGS, "<>", "<=", ">=", "::"], key=len, reverse=True)))
_WORD = re.compile(rf"""{_COUNT}|{_DECIMAL}|'[^']*'|"[^"]*"|\w+(?:-[a-zA-Z]\w*)*|{_SIGNS}|\S""", re.ASCII)


@contextmanager
def reading(what: str, given: object, example: str = "wilds >= 1") -> Iterator[str]:
    """Give the tidied text of an expression. A refusal within the block then quotes it."""
    text = str(given)
    if len(text) > MAX_LENGTH:
        raise InputError(f"The {what} has {len(text):,} characters, but may have at most {MAX_LENGTH:,}.")
    text = " ".join(unicodedata.normalize("NFKC", text).translate(str.maketrans("‘’“”", "''\"\"")).split())
    if len(text) > 1 and text[0] == text[-1] in "'\"" and text.count(text[0]) == 2:
        text = text[1:-1].strip()  # Quotes that the shell left on.
    text = text.removesuffix("。")
    if not text:
        raise InputError(f"The {what} is empty. Give a condition, such as {example}.")
    try:
        yield text
    except InputError as error:
        shown = text if len(text) <= _QUOTED else text[:_QUOTED] + "..."
        raise InputError(f'In the {what} "{shown}": {error}') from None


def parse(text: str, names: Collection[str]) -> "exp.Expr":
    """Return the syntax tree. A hyphen is a minus sign, unless it joins the words of one of these names."""
    import sqlglot

    words = [_SPELLINGS.get(word, word) for word in _words(text.translate(DASHES), names)]
    sql = list(map(_as_sql, ["", *words], words, [*words[1:], ""]))
    depths = list(accumulate(_NESTING.get(word, 0) for word in sql))
    if min(depths) < 0 or depths[-1]:
        raise InputError("Its brackets do not match, or a CASE lacks its END.")
    if max(depths) > MAX_DEPTH:
        raise InputError(f"It has brackets or CASEs over {MAX_DEPTH} deep.")
    if sum(word.upper() in _OPERATORS for word in words) > MAX_OPERATORS:
        raise InputError(f"It has over {MAX_OPERATORS} operators. For a long list, write x IN (1, 2, 3).")
    try:
        return sqlglot.condition(" ".join(sql), dialect="mysql")  # This dialect has XOR.
    except sqlglot.errors.SqlglotError as error:
        is_deep = isinstance(error.__cause__, RecursionError)
        raise InputError("Its signs are nested too deeply." if is_deep else OUT_OF_PLACE) from None


def _words(text: str, names: Collection[str]) -> Iterator[str]:
    for word in _WORD.findall(text):
        if "-" in word and re.fullmatch(r"\w+(-[a-zA-Z]\w*)+", word) and not find_name(word, names):
            yield from _WORD.findall(word.replace("-", " - "))
        else:
            yield word


def _as_sql(before: str, word: str, after: str) -> str:
    before, upper, after = before.upper(), word.upper(), after.upper()
    if upper == "NOT" and before != "IS" and after not in ("IN", "BETWEEN", "LIKE"):
        # sqlglot gives `NOT x IN (1)` the tree of `x NOT IN (1)`, but they differ if x is unknown.
        return "NOT NOT NOT"
    if upper in _TYPES and before in ("AS", "::") and after != "(":
        return upper
    if upper in _KEYWORDS or (upper in _FUNCTIONS and after == "("):
        return upper
    if re.fullmatch(f"{_DECIMAL}|{_COUNT}", word, re.ASCII):
        return _number(word)
    if upper == "SELECT" or (after == "(" and word.isidentifier()):
        raise InputError(
            f"{upper[:40]} cannot be used before a bracket or as a query, since an expression is about one "
            f"game at a time. These functions can: {', '.join(_FUNCTIONS)}."
        )
    if len(word) == 1 and not word.isalnum():
        raise InputError(f"The sign {word!r} has no meaning here, or lacks its other half.")
    if word[0] == "'":
        return word.replace("\\", "\\\\")
    return "`" + word.strip('"').replace("`", "``") + "`"


def _number(word: str) -> str:
    number = Decimal(word) if re.fullmatch(_DECIMAL, word) else read_number("A number", word)
    if number is None:
        raise InputError(f"'{word[:40]}' is not a number.")
    if sum(map(str.isdigit, digits := f"{number:f}")) > MAX_DIGITS:
        raise InputError(f"A number may have at most {MAX_DIGITS} digits.")
    return digits

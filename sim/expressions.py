"""Users' conditions: polars SQL expressions, each about one line of a table.

Before polars sees one, its names are matched as people type them, and whatever SQL would accept with
another meaning than was intended is refused: `1 < a < 3`, a forgotten AND, or a sum over the chunk.
"""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sim.columns import Columns
from sim.errors import InputError
from sim.typed import find_name, match_name

if TYPE_CHECKING:
    import polars as pl

MAX_LENGTH = 10_000
MAX_OPERATORS = 200  # polars takes time in the cube of a chain's length
# None of these can give NaN, which polars takes to be greater than any number.
FUNCTIONS = (
    "ABS",
    "CAST",
    "CEIL",
    "COALESCE",
    "FLOOR",
    "GREATEST",
    "IF",
    "LEAST",
    "MOD",
    "NULLIF",
    "ROUND",
    "SIGN",
)

_JOINING = ["AND", "OR", "XOR", "NOT", "WHEN", "THEN", "ELSE", ","]
_COMPARING = ["=", "<>", "<", "<=", ">", ">=", "BETWEEN", "IN", "LIKE"]
_VALUES_AFTER = dict.fromkeys(_COMPARING, 1) | {"BETWEEN": 2, "IN": MAX_LENGTH, "LIKE": 0, ")": 0}
_OPERATORS = [*_JOINING[:-1], *_COMPARING, *["+", "-", "*", "/", "%", "::", "IS"]]
_WORDS = {
    *_OPERATORS,
    *[
        "CASE",
        "END",
        "TRUE",
        "FALSE",
        "NULL",
        "AS",
        "INT",
        "INTEGER",
        "BIGINT",
        "FLOAT",
        "DOUBLE",
        "BOOLEAN",
        "TEXT",
        ",",
        "(",
        ")",
    ],
}
_SPELLINGS = {
    spelling: meant
    for meant, *spellings in map(
        str.split,
        (
            "AND && & 且 并且 而且 和",
            "OR || | 或 或者",
            "NOT ! ~ 非",
            "= ==",
            "<> != ≠",
            ">= ≥ =>",
            "<= ≤ =<",
            ", 、",
        ),
    )
    for spelling in spellings
}
_TOKEN = re.compile(
    r"""'[^']*'|"[^"]*"|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?![a-zA-Z_])|[a-zA-Z_\d]+(?:-[a-zA-Z]\w*)*|"""
    + "|".join(map(re.escape, sorted([*_SPELLINGS, "<>", "<=", ">=", "::"], key=len, reverse=True)))
    + r"|\S",
    re.ASCII,
)


class Expression(NamedTuple):
    text: str  # as it was typed
    sql: str
    names: tuple[str, ...]  # of its columns


@lru_cache(maxsize=256)
def parsed(sql: str) -> "pl.Expr":
    import polars as pl

    return pl.sql_expr(f"({sql})")  # Without the brackets, a last word would pass for an alias.


def find_column(given: str, columns: Columns) -> str:
    names = columns.named
    if name := find_name(given, names):
        return name
    if name := find_name(given, columns.absent):
        raise InputError(f"The column '{name}' is not known in this run: it needs {columns.absent[name]}.")
    typed = given.lower()[:80]
    near = [*get_close_matches(typed, names, 3, 0.7), *sorted((n for n in names if typed in n), key=len)]
    near = list(dict.fromkeys(near or get_close_matches(typed, names, 3, 0.5)))[:5]
    hint = f" Near matches: {', '.join(near)}." * bool(near)
    raise InputError(
        f"Unknown column '{given[:80]}'.{hint} `cardlab variants NAME --columns` lists them all."
    )


def _tokens(text: str, columns: Columns) -> Iterator[str]:
    """In the end a column is a name in double quotes. A value is matched to the last column's labels."""
    typed, last, values_due = _TOKEN.findall(text), "", 0
    for token, following in zip(typed, [*typed[1:], ""], strict=True):
        word, labels = (
            _SPELLINGS.get(token, token.upper()),
            columns.named[last].labels if last and values_due else (),
        )
        if word in _WORDS or (word in FUNCTIONS and following == "("):
            values_due = _VALUES_AFTER.get(word, values_due)
            last = last if values_due or word == "NOT" else ""
            yield word
        elif labels and (token[0] in "'0123456789" or find_name(token, labels)):
            yield "'" + match_name(f"value of {last}", token, labels).replace("'", "''") + "'"
            last, values_due = last * (values_due > 1), values_due - 1
        elif re.fullmatch(r"'.*'|[\d.]+(e[+-]?\d+)?", token, re.IGNORECASE | re.DOTALL):
            yield token
        elif word == "SELECT" or (following == "(" and token.isidentifier() and token not in columns.named):
            raise InputError(
                f"{word[:40]} cannot be used in a condition, which is about one game at a time. "
                f"These functions can: {', '.join(FUNCTIONS)}."
            )
        elif len(token) == 1 and not token.isalnum():
            raise InputError(f"The sign {token!r} has no meaning here, or lacks its other half.")
        elif "-" in token and token[0] != '"' and not find_name(token, columns.named):
            yield from _tokens(token.replace("-", " - "), columns)
        else:
            last, values_due = find_column(token, columns), 0
            yield f'"{last}"'


def _check_shape(tokens: list[str]) -> None:
    if sum(token in _OPERATORS for token in tokens) > MAX_OPERATORS:
        raise InputError(f"It has over {MAX_OPERATORS} operators. For a long list, write x IN (1, 2, 3).")
    compared = [False]  # at each depth of brackets
    for token in tokens:
        if token == "(":
            compared.append(False)
        elif token == ")":
            compared.pop()
            if not compared:
                break
        elif token in _COMPARING and compared[-1]:
            raise InputError(
                "Comparisons cannot be chained. Join them with AND or OR, as in a > 1 AND a < 5."
            )
        elif token in _COMPARING or token in _JOINING:
            compared[-1] = token in _COMPARING
    if len(compared) != 1:
        raise InputError("Its brackets do not match.")


def _with_safe_division(tokens: list[str]) -> Iterator[str]:
    """What is divided by zero becomes unknown, so that no comparison with it holds."""
    depth, divisors = 0, []  # the depth at which each open divisor began
    for token in tokens:
        yield token
        depth += (token in ("(", "CASE")) - (token in (")", "END"))
        if token == "/":
            yield "NULLIF ("
            divisors.append(depth)
        elif divisors and divisors[-1] == depth and token not in ("+", "-", *FUNCTIONS):
            yield ", 0 )"
            divisors.pop()


def _check_type(found: Expression, columns: Columns, may_count: bool) -> None:
    import polars as pl

    sample = pl.DataFrame([columns.named[name].series(name, np.zeros(2, np.int64)) for name in found.names])
    try:
        kind = sample.select(parsed(found.sql)).dtypes[0]
    except pl.exceptions.PolarsError as error:
        reason = str(error).splitlines()[0].rstrip(".")
        if re.search("unable to parse|invalid expression", reason):
            reason = "a value, a comparison or an AND is missing or out of place"
        raise InputError(f"It cannot be worked out: {reason[:200]}.") from None
    if kind != pl.Boolean and not may_count:
        raise InputError("It must be true or false, so compare it with something, as in wilds >= 1.")


def read_expression(what: str, given: object, columns: Columns, may_count: bool = False) -> Expression:
    text = str(given)
    if len(text) > MAX_LENGTH:
        raise InputError(f"The {what} has {len(text):,} characters, but may have at most {MAX_LENGTH:,}.")
    text = " ".join(unicodedata.normalize("NFKC", text).translate(str.maketrans("‘’“”", "''\"\"")).split())
    if len(text) > 1 and text[0] == text[-1] in "'\"" and text.count(text[0]) == 2:
        text = text[1:-1].strip()  # Quotes that the shell left on.
    if not text:
        raise InputError(f"The {what} is empty. Give a condition, such as wilds >= 1.")
    try:
        tokens = list(_tokens(text, columns))
        _check_shape(tokens)
        found = Expression(
            text,
            " ".join(_with_safe_division(tokens)),
            tuple(dict.fromkeys(t[1:-1] for t in tokens if t[0] == '"')),
        )
        _check_type(found, columns, may_count)
    except InputError as error:
        raise InputError(f'In the {what} "{text[:60]}{"..." * (len(text) > 60)}": {error}') from None
    return found

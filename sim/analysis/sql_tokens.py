"""Splits a condition into SQL's tokens, matching names, signs and numbers as people type them."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping

from sim.analysis.schema import Column
from sim.errors import InputError
from sim.parsing import CHINESE_DIGITS, CHINESE_UNITS, TRUTHS, find_name, match_name, read_number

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

LOGICAL = ["AND", "OR", "XOR", "NOT"]
JOINING = [*LOGICAL, "WHEN", "THEN", "ELSE", ","]
COMPARING = ["=", "<>", "<", "<=", ">", ">=", "BETWEEN", "IN", "LIKE"]
# How many of the values after each word may be labels of the column before it.
_VALUES_AFTER = dict.fromkeys(COMPARING, 1) | {"BETWEEN": 2, "IN": sys.maxsize, "LIKE": 0, ")": 0}
ARITHMETIC = ["+", "-", "*", "/", "%"]
_OPERATORS = [*JOINING[:-1], *COMPARING, *ARITHMETIC, "::", "IS"]
_TYPES = ["INT", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "BOOLEAN", "TEXT"]
WORDS = {*_OPERATORS, *_TYPES, "CASE", "END", "TRUE", "FALSE", "NULL", "AS", ",", "(", ")"}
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
} | {spelling: str(truth).upper() for spelling, truth in TRUTHS.items()}
_NUMERALS = "".join([*CHINESE_DIGITS, *CHINESE_UNITS])
_COUNT = rf"[\d.]*+[{_NUMERALS}][\d{_NUMERALS}]*|\d[\d.]*+[kwmbKWMB]\b|\d+(?:_\d+)+\b"  # as in 1万 or 20k
_TOKEN = re.compile(
    _COUNT
    + r"""|'[^']*'|"[^"]*"|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?![a-zA-Z_])|[a-zA-Z_\d]+(?:-[a-zA-Z]\w*)*|"""
    + "|".join(map(re.escape, sorted([*_SPELLINGS, "<>", "<=", ">=", "::"], key=len, reverse=True)))
    + r"|\S",
    re.ASCII,
)


def tokens_of(text: str, named: Mapping[str, Column], find: Callable[[str], str]) -> Iterator[str]:
    """Yield tokens, with columns in double quotes. A value is matched to the labels of the last column.

    `find` returns the name of the column that was meant, or refuses it.
    """
    typed, last, values_due = _TOKEN.findall(text), "", 0
    for token, following in zip(typed, [*typed[1:], ""], strict=True):
        word = _SPELLINGS.get(token, token.upper())
        labels = named[last].labels if last and values_due else ()
        if word in WORDS or (word in FUNCTIONS and following == "("):
            values_due = _VALUES_AFTER.get(word, values_due)
            if not values_due and word != "NOT":
                last = ""
            yield word
        elif labels and (token[0] in "'0123456789" or find_name(token, labels)):
            yield "'" + match_name(f"value of {last}", token, labels).replace("'", "''") + "'"
            values_due -= 1
            if not values_due:
                last = ""
        elif re.fullmatch(r"'.*'|[\d.]+(e[+-]?\d+)?", token, re.IGNORECASE | re.DOTALL):
            yield token
        elif re.fullmatch(_COUNT, token) and (count := read_number("A number", token)) is not None:
            yield f"{count.normalize():f}"
        elif word == "SELECT" or (following == "(" and token.isidentifier() and token not in named):
            raise InputError(
                f"{word[:40]} cannot be used in a condition, which is about one game at a time. "
                f"These functions can: {', '.join(FUNCTIONS)}."
            )
        elif len(token) == 1 and not token.isalnum():
            raise InputError(f"The sign {token!r} has no meaning here, or lacks its other half.")
        elif "-" in token and token[0] != '"' and not find_name(token, named):
            yield from tokens_of(token.replace("-", " - "), named, find)
        else:
            last, values_due = find(token), 0
            yield f'"{last}"'


def check_shape(tokens: list[str]) -> None:
    """Refuse a condition with too many operators, chained comparisons or unmatched brackets."""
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
        elif token in COMPARING and compared[-1]:
            raise InputError(
                "Comparisons cannot be chained. Join them with AND or OR, as in a > 1 AND a < 5."
            )
        elif token in COMPARING or token in JOINING:
            compared[-1] = token in COMPARING
    if len(compared) != 1:
        raise InputError("Its brackets do not match.")

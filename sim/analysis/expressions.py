"""Users' conditions: polars SQL expressions, each about one line of a table.

Before polars sees one, its names are matched as people type them, and whatever SQL would accept with
another meaning than was intended is refused: `1 < a < 3`, a forgotten AND, or a sum over the chunk.
It is then rewritten so that arithmetic cannot wrap round, and every comparison is either true or false.
"""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sim.analysis.tables import Columns, series_of
from sim.errors import InputError
from sim.parsing import CHINESE_DIGITS, CHINESE_UNITS, DASHES, TRUTHS, find_name, match_name, read_number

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
_LOGICAL, _ARITHMETIC = _JOINING[:4], ["+", "-", "*", "/", "%"]
_OPERATORS = [*_JOINING[:-1], *_COMPARING, *_ARITHMETIC, "::", "IS"]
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
    hint = f" Near matches: {', '.join(near)}." if near else ""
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
        elif re.fullmatch(_COUNT, token) and (count := read_number("A number", token)) is not None:
            yield f"{count.normalize():f}"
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


class _Rewriter:
    """Rewrites tokens from the innermost brackets out. What has been rewritten is then a single token.

    polars adds true and false as unsigned numbers, lets whole numbers overflow, and makes a comparison with
    an unknown value unknown. Its decimals are exact to 38 digits and fail beyond them, so sums use those.
    """

    def __init__(self, sample: "pl.DataFrame") -> None:
        self._sample = sample

    def rewrite(self, tokens: list[str]) -> str:
        stack: list[list[str]] = [[]]
        for token in tokens:
            if token in ("(", "CASE"):
                stack.append([])
            elif token == "END" and len(stack) > 1:
                inside = self._clauses(stack.pop(), "CASE")
                stack[-1].append(f"CASE {inside} END")
            elif token == ")" and len(stack) > 1:
                inner, outer = stack.pop(), stack[-1]
                name = outer.pop() if outer and outer[-1] in FUNCTIONS else ""
                inside = self._clauses(inner, name or "".join(outer[-1:]))
                outer.append(f"{name}({inside})")
            else:
                stack[-1].append(token)
        if len(stack) > 1:
            raise InputError("It has a CASE without an END.")
        return self._clauses(stack[0])

    def _type(self, sql: str) -> "pl.DataType":
        import polars as pl

        try:
            return self._sample.select(parsed(sql)).dtypes[0]
        except pl.exceptions.PolarsError:
            return pl.Null()  # The check of the whole expression says what is wrong.

    def _clauses(self, tokens: list[str], within: str = "") -> str:
        """Clauses, and the words such as AND that join them. `within` is the word before their bracket."""
        clauses: list[list[str]] = [[]]
        joints = [""]
        for token in tokens:
            clause = clauses[-1]
            is_inside = (token == "NOT" and bool(clause)) or (
                token == "AND" and "BETWEEN" in clause and "AND" not in clause
            )
            if token in _JOINING and not is_inside:
                joints.append(token)
                clauses.append([])
            else:
                clause.append(token)
        parts: list[str] = []
        values = []  # the places of the parts that must be of one type
        for clause, before, after in zip(clauses, joints, [*joints[1:], ""], strict=True):
            sql = self._clause(clause)
            if sql and (before in _LOGICAL or after in _LOGICAL):
                sql = self._truth(sql)
            elif within == "MOD":
                sql = f"NULLIF({self._exact(sql)}, 0)" if before else self._exact(sql)
            elif within in ("IN", "ABS") and not sql[:1].isdigit():
                sql = self._comparable(sql)
            elif before in ("THEN", "ELSE") or (within in FUNCTIONS and (before or within != "IF")):
                values.append(len(parts) + 1)
            parts += [before, sql]
        if len(values) > 1 and any(self._type(parts[place]).is_numeric() for place in values):
            for place in values:
                parts[place] = self._comparable(parts[place])
        return " ".join(filter(None, parts))

    def _clause(self, tokens: list[str]) -> str:
        """Arithmetic, and at most one comparison."""
        terms: list[str] = []
        for token in tokens:
            if terms and (token == "::" or terms[-1].endswith("::")):
                terms[-1] += token
            else:
                terms.append(token)
        compares, parts, division = any(term in _COMPARING for term in terms), [], ""
        for before, term, after in zip(["", *terms], terms, [*terms[1:], ""], strict=False):
            if term in _WORDS and term not in ("TRUE", "FALSE"):
                division = term if term in ("/", "%") else division
                parts.append(term)
                continue
            if division == "/":
                term = f"NULLIF(CAST({self._comparable(term)} AS DOUBLE), 0)"
            elif division == "%":
                term = f"NULLIF({self._exact(term)}, 0)"
            elif before in _ARITHMETIC or after in _ARITHMETIC:
                term = self._exact(term)
            elif compares and before not in ("IN", "IS") and not (before == "NOT" and "IS" in terms):
                term = self._comparable(term)
            parts.append(term)
            division = ""
        sql = " ".join(parts)
        return f"COALESCE({sql}, FALSE)" if compares else sql

    def _comparable(self, sql: str) -> str:
        """True and false as 1 and 0."""
        import polars as pl

        return f"CAST({sql} AS BIGINT)" if self._type(sql) == pl.Boolean else sql

    def _exact(self, sql: str) -> str:
        sql = self._comparable(sql)
        return f"CAST({sql} AS DECIMAL(38, 0))" if self._type(sql).is_integer() else sql

    def _truth(self, sql: str) -> str:
        """What is unknown is false, and a number is true unless it is 0."""
        return f"COALESCE(({sql}) <> 0, FALSE)" if self._type(sql).is_numeric() else f"COALESCE({sql}, FALSE)"


def _sample(names: tuple[str, ...], columns: Columns) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame([series_of(columns.named[name], np.zeros(2, np.int64)) for name in names])


def _check_type(found: Expression, sample: "pl.DataFrame", may_count: bool) -> None:
    import polars as pl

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
    text = text.removesuffix("。")
    if not text:
        raise InputError(f"The {what} is empty. Give a condition, such as wilds >= 1.")
    try:
        tokens = list(_tokens(text.translate(DASHES), columns))
        _check_shape(tokens)
        names = tuple(dict.fromkeys(token[1:-1] for token in tokens if token[0] == '"'))
        sample = _sample(names, columns)
        found = Expression(text, _Rewriter(sample).rewrite(tokens), names)
        _check_type(found, sample, may_count)
    except InputError as error:
        raise InputError(f'In the {what} "{text[:60]}{"..." * (len(text) > 60)}": {error}') from None
    return found

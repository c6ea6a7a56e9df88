"""Users' conditions: polars SQL expressions, each about one line of a table.

Before polars sees one, its names are matched as people type them, and whatever SQL would accept with
another meaning than was intended is refused: `1 < a < 3`, a forgotten AND, or a sum over the chunk.
It is then rewritten so that arithmetic cannot wrap round, and every comparison is either true or false.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sim.analysis.sql_rewriting import Rewriter, parsed
from sim.analysis.sql_tokens import check_shape, tokens_of
from sim.analysis.tables import Columns, find_column, series_of
from sim.errors import InputError
from sim.parsing import DASHES

if TYPE_CHECKING:
    import polars as pl

MAX_LENGTH = 10_000
_QUOTED = 60  # how many characters of a condition a message repeats


class Expression(NamedTuple):
    """A user's condition, checked and ready for polars."""

    text: str  # as it was typed
    sql: str
    names: tuple[str, ...]  # of its columns


def _sample(names: tuple[str, ...], columns: Columns) -> "pl.DataFrame":
    """Make a small table of these columns, on which polars can tell the type of an expression."""
    import polars as pl

    return pl.DataFrame([series_of(columns.named[name], np.zeros(2, np.int64)) for name in names])


def check_type(sql: str, sample: "pl.DataFrame", may_count: bool) -> None:
    """Refuse an expression that polars cannot work out on a sample of its columns."""
    import polars as pl

    try:
        kind = sample.select(parsed(sql)).dtypes[0]
    except pl.exceptions.PolarsError as error:
        reason = str(error).splitlines()[0].rstrip(".")
        if re.search("unable to parse|invalid expression", reason):
            reason = "a value, a comparison or an AND is missing or out of place"
        raise InputError(f"It cannot be worked out: {reason[:200]}.") from None
    if kind != pl.Boolean and not may_count:
        raise InputError("It must be true or false, so compare it with something, as in wilds >= 1.")


@contextmanager
def reading(what: str, given: object, example: str = "wilds >= 1") -> Iterator[str]:
    """Give the tidied text of a condition. A refusal within the block then quotes it."""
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


def names_in(tokens: Iterable[str]) -> tuple[str, ...]:
    """Return the names of the columns among some tokens."""
    return tuple(dict.fromkeys(token[1:-1] for token in tokens if token[0] == '"'))


def read_expression(what: str, given: object, columns: Columns, may_count: bool = False) -> Expression:
    """Check what a user typed, and turn it into SQL. Raise InputError if it cannot be used.

    `what` names it in messages, as "event" or "condition". With `may_count` it may be a number, and need not
    be true or false.
    """
    with reading(what, given) as text:
        tokens = list(tokens_of(text.translate(DASHES), columns.named, partial(find_column, columns=columns)))
        check_shape(tokens)
        names = names_in(tokens)
        sample = _sample(names, columns)
        found = Expression(text, Rewriter(sample).rewrite(tokens), names)
        check_type(found.sql, sample, may_count)
    return found

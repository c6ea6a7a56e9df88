"""Rewrites a condition so that arithmetic cannot overflow, and every comparison is true or false."""

from functools import lru_cache
from typing import TYPE_CHECKING

from sim.analysis.sql_tokens import ARITHMETIC, COMPARING, FUNCTIONS, JOINING, LOGICAL, WORDS
from sim.errors import InputError

if TYPE_CHECKING:
    import polars as pl


@lru_cache(maxsize=256)
def parsed(sql: str) -> "pl.Expr":
    """Turn SQL into an expression of polars."""
    import polars as pl

    return pl.sql_expr(f"({sql})")  # Without the brackets, a last word would pass for an alias.


class Rewriter:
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
        """Rewrite clauses that words such as AND join. `within` is the word before their bracket."""
        clauses: list[list[str]] = [[]]
        joints = [""]
        for token in tokens:
            clause = clauses[-1]
            is_inside = (token == "NOT" and bool(clause)) or (
                token == "AND" and "BETWEEN" in clause and "AND" not in clause
            )
            if token in JOINING and not is_inside:
                joints.append(token)
                clauses.append([])
            else:
                clause.append(token)
        parts: list[str] = []
        values = []  # the places of the parts that must be of one type
        for clause, before, after in zip(clauses, joints, [*joints[1:], ""], strict=True):
            sql = self._clause(clause)
            if sql and (before in LOGICAL or after in LOGICAL):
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
        """Rewrite arithmetic with at most one comparison."""
        terms: list[str] = []
        for token in tokens:
            if terms and (token == "::" or terms[-1].endswith("::")):
                terms[-1] += token
            else:
                terms.append(token)
        compares, parts, division = any(term in COMPARING for term in terms), [], ""
        for before, term, after in zip(["", *terms], terms, [*terms[1:], ""], strict=False):
            if term in WORDS and term not in ("TRUE", "FALSE"):
                division = term if term in ("/", "%") else division
                parts.append(term)
                continue
            if division == "/":
                term = f"NULLIF(CAST({self._comparable(term)} AS DOUBLE), 0)"
            elif division == "%":
                term = f"NULLIF({self._exact(term)}, 0)"
            elif before in ARITHMETIC or after in ARITHMETIC:
                term = self._exact(term)
            elif compares and before not in ("IN", "IS") and not (before == "NOT" and "IS" in terms):
                term = self._comparable(term)
            parts.append(term)
            division = ""
        sql = " ".join(parts)
        return f"COALESCE({sql}, FALSE)" if compares else sql

    def _comparable(self, sql: str) -> str:
        """Turn true and false into 1 and 0."""
        import polars as pl

        return f"CAST({sql} AS BIGINT)" if self._type(sql) == pl.Boolean else sql

    def _exact(self, sql: str) -> str:
        """Turn whole numbers into decimals, which cannot wrap round."""
        sql = self._comparable(sql)
        return f"CAST({sql} AS DECIMAL(38, 0))" if self._type(sql).is_integer() else sql

    def _truth(self, sql: str) -> str:
        """Make a value true or false. What is unknown is false, and a number is true unless it is 0."""
        return f"COALESCE(({sql}) <> 0, FALSE)" if self._type(sql).is_numeric() else f"COALESCE({sql}, FALSE)"

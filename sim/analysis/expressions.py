"""Users' expressions: what they may hold, and their exact value on each line of a table."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import partial, reduce
from typing import TYPE_CHECKING, Literal, NamedTuple

from sim.analysis import rationals as r
from sim.analysis.rationals import Rationals
from sim.analysis.schema import Column
from sim.analysis.syntax import MAX_DIGITS, OUT_OF_PLACE, parse
from sim.errors import InputError
from sim.parsing import find_name, match_name

if TYPE_CHECKING:
    from sqlglot import exp


class Operation(NamedTuple):
    """An operator or function. A comparison takes values of one type, and a choice returns one of them."""

    kind: Literal["arithmetic", "logic", "comparison", "choice"]
    operands: str  # the arguments of sqlglot's node
    apply: Callable[..., Rationals]


def _logic(operands: str, function: Callable[..., r.Array]) -> Operation:
    return Operation("logic", operands, lambda *values: r.truth(function(*(v.is_true for v in values))))


def _comparison(operands: str, function: Callable[..., r.Array]) -> Operation:
    return Operation("comparison", operands, lambda *values: r.truth(function(*values)))


_equal, _unequal = partial(r.compare, operator.eq), partial(r.compare, operator.ne)
_less, _at_most = partial(r.compare, operator.lt), partial(r.compare, operator.le)
_ONE, _TWO, _MANY = "this", "this expression", "this expressions"

# All that an expression may do, by the name of sqlglot's node. `_Reader` spells CASE, CAST and LIKE in these.
OPERATIONS = {
    "add": Operation("arithmetic", _TWO, r.add),
    "sub": Operation("arithmetic", _TWO, r.subtract),
    "mul": Operation("arithmetic", _TWO, r.multiply),
    "div": Operation("arithmetic", _TWO, r.divide),
    "mod": Operation("arithmetic", _TWO, r.remainder),
    "neg": Operation("arithmetic", _ONE, r.negate),
    "abs": Operation("arithmetic", _ONE, r.absolute),
    "sign": Operation("arithmetic", _ONE, r.sign),
    "floor": Operation("arithmetic", _ONE, r.floor),
    "ceil": Operation("arithmetic", _ONE, r.ceiling),
    "trunc": Operation("arithmetic", _ONE, r.truncate),
    "round": Operation("arithmetic", "this decimals", r.rounded),
    "and": _logic(_TWO, operator.and_),
    "or": _logic(_TWO, operator.or_),
    "xor": _logic(_TWO, operator.xor),
    "not": _logic(_ONE, operator.invert),
    "eq": _comparison(_TWO, _equal),
    "neq": _comparison(_TWO, _unequal),
    "lt": _comparison(_TWO, _less),
    "lte": _comparison(_TWO, _at_most),
    "gt": _comparison(_TWO, partial(r.compare, operator.gt)),
    "gte": _comparison(_TWO, partial(r.compare, operator.ge)),
    "is": _comparison(_TWO, lambda a, b: _equal(a, b) | ~(a.is_known | b.is_known)),
    "between": _comparison("this low high", lambda a, low, high: _at_most(low, a) & _at_most(a, high)),
    "in": _comparison(_MANY, lambda a, *listed: reduce(operator.or_, (_equal(a, b) for b in listed))),
    "not between": _comparison("this low high", lambda a, low, high: _less(a, low) | _less(high, a)),
    "not in": _comparison(_MANY, lambda a, *listed: reduce(operator.and_, (_unequal(a, b) for b in listed))),
    "greatest": Operation("choice", _MANY, partial(r.extreme, operator.gt)),
    "least": Operation("choice", _MANY, partial(r.extreme, operator.lt)),
    "coalesce": Operation("choice", _MANY, r.first_known),
    "nullif": Operation("choice", _TWO, lambda a, b: r.where(_equal(a, b), r.UNKNOWN, a)),
    "if": Operation("choice", "this true false", lambda test, a, b: r.where(test.is_true, a, b)),
}
_COMPARING = {name for name, each in OPERATIONS.items() if each.kind == "comparison"} - {"is"} | {"like"}


class Formula(NamedTuple):
    """A part of an expression: an operation on other formulas, a column, or a constant."""

    operation: str = ""
    operands: tuple["Formula", ...] = ()
    column: str = ""
    constant: Fraction | None = None  # None is the unknown value

    def parts(self) -> Iterator["Formula"]:
        return self._distinct({})

    def names(self) -> list[str]:
        """Name the columns that it reads."""
        return list(dict.fromkeys(formula.column for formula in self.parts() if formula.column))

    def evaluate(self, columns: Mapping[str, Rationals]) -> Rationals:
        values: dict[int, Rationals] = {}
        for formula in self.parts():
            if formula.operation:
                value = OPERATIONS[formula.operation].apply(*(values[id(each)] for each in formula.operands))
            elif formula.column:
                value = columns[formula.column]
            else:
                value = r.UNKNOWN if formula.constant is None else r.constant(formula.constant)
            values[id(formula)] = value
        return values[id(self)]

    def _distinct(self, seen: dict[int, "Formula"]) -> Iterator["Formula"]:
        """Yield each formula once, after its operands. The cases of a CASE share what they test."""
        if id(self) not in seen:
            seen[id(self)] = self
            for operand in self.operands:
                yield from operand._distinct(seen)
            yield self


class Typed(NamedTuple):
    """A formula, and the type of its values."""

    formula: Formula
    is_truth: bool = False
    labelled: Column | None = None  # the column whose labels its values are, if they are no plain numbers


def read_formula(text: str, columns: Mapping[str, Column], find: Callable[[str], str]) -> Typed:
    """Parse and check an expression. `find` returns the name of the column that is meant, or refuses it."""
    labels = (label for column in columns.values() for label in column.labels)
    return _Reader(columns, find).read(parse(text, {*columns, *labels}))


def _constant(value: int | str | Fraction) -> Formula:
    return Formula(constant=Fraction(value))


class _Reader(NamedTuple):
    """Turns sqlglot's tree into formulas. It refuses what SQL would accept with an unintended meaning."""

    columns: Mapping[str, Column]
    find: Callable[[str], str]

    def read(self, node: "exp.Expr | None") -> Typed:
        if node is None or node.key == "null":
            return Typed(Formula(), is_truth=True)
        if node.key in _COMPARING and any(child.key in _COMPARING for child in node.iter_expressions()):
            raise InputError(
                "Comparisons cannot be chained. Join them with AND or OR, as in a > 1 AND a < 5."
            )
        match node.key:
            case "paren":
                return self.read(node.this)
            case "boolean":
                return Typed(_constant(node.this), is_truth=True)
            case "literal" if node.is_number or (node.name.isdecimal() and len(node.name) <= MAX_DIGITS):
                return Typed(_constant(node.name))
            case "literal":
                raise InputError(f"The text '{node.name[:40]}' stands where a number is needed.")
            case "column" if not node.args.get("table"):
                column = self.columns[name := self.find(node.name)]
                return Typed(Formula(column=name), column.is_flag, column if column.labels else None)
            case "not" if node.this.key == "not":  # See `syntax`: a NOT in front is written three times.
                return self._applied("not", [node.this.this.this])
            case "not" if node.this.key in ("in", "between"):
                return self._applied(f"not {node.this.key}", _operands(node.this))
            case "round":
                return self._rounded(*_operands(node))
            case "if":
                test, *results = _operands(node)
                return self._cases([self._number(self.read(test))], results)
            case "case":
                return self._case(node)
            case "cast":
                return self._cast(self.read(node.this), node.args["to"].this.name)
            case "like":
                return self._like(self.read(node.this), node.expression, bool(node.args.get("negate")))
        return self._applied(node.key, _operands(node))

    def _applied(self, name: str, nodes: Sequence["exp.Expr | None"]) -> Typed:
        kind = OPERATIONS[name].kind
        if any(node is None for node in nodes):
            raise InputError(OUT_OF_PLACE)
        if kind in ("arithmetic", "logic"):
            numbers = tuple(self._number(self.read(node)) for node in nodes)
            return Typed(Formula(name, numbers), kind == "logic")
        formulas, common = self._alike(nodes)
        formula = Formula(name, tuple(formulas))
        return Typed(formula, is_truth=True) if kind == "comparison" else common._replace(formula=formula)

    def _number(self, value: Typed) -> Formula:
        if (column := value.labelled) and not column.first_number:
            raise InputError(
                f"{column.name} is a name, such as '{column.labels[-1]}', so compare it with one. "
                "It is no number, and neither true nor false."
            )
        return value.formula

    def _alike(self, nodes: Sequence["exp.Expr | None"]) -> tuple[list[Formula], Typed]:
        """Read values that must share a type, and return that too. Beside `level`, the word A is a level."""
        values = [None if node and self._may_be_label(node) else self.read(node) for node in nodes]
        column = next((value.labelled for value in values if value and value.labelled), None)
        found = []
        for node, value in zip(nodes, values, strict=True):
            if column and node and (label := _label_in(node, column)) is not None:
                found.append(Typed(_constant(column.first_number + label), labelled=column))
            else:
                found.append(value or self.read(node))
        known = [value for value in found if value.formula != Formula()]
        if len({tuple(value.labelled.labels) if value.labelled else () for value in known}) > 1:
            for value in known:
                self._number(value)
        common = Typed(Formula(), all(value.is_truth for value in found), column)
        return [value.formula for value in found], common

    def _may_be_label(self, node: "exp.Expr") -> bool:
        if node.key == "column":
            return node.name not in self.columns and not find_name(node.name, self.columns)
        return bool(node.key == "literal")

    def _rounded(self, node: "exp.Expr | None", decimals: "exp.Expr | None") -> Typed:
        if decimals and not (decimals.is_int and abs(decimals.to_py()) <= MAX_DIGITS):
            raise InputError(f"ROUND takes a whole number of up to {MAX_DIGITS} places, as in ROUND(x, 2).")
        step = Fraction(10) ** -int(decimals.to_py() if decimals else 0)
        return Typed(Formula("round", (self._number(self.read(node)), _constant(step))))

    def _case(self, node: "exp.Expr") -> Typed:
        whens = [case.this for case in node.args["ifs"]]
        if node.this:
            (subject, *values), _ = self._alike([node.this, *whens])
            tests = [Formula("eq", (subject, value)) for value in values]
        else:
            tests = [self._number(self.read(when)) for when in whens]
        results = [case.args["true"] for case in node.args["ifs"]]
        return self._cases(tests, [*results, node.args.get("default")])

    def _cases(self, tests: Sequence[Formula], results: Sequence["exp.Expr | None"]) -> Typed:
        """The result after the last test's is taken if no test holds."""
        (*formulas, formula), common = self._alike(results)
        for test, result in zip(reversed(tests), reversed(formulas), strict=True):
            formula = Formula("if", (test, result, formula))
        return common._replace(formula=formula)

    def _cast(self, value: Typed, to: str) -> Typed:
        if to == "TEXT":
            return value
        formula = self._number(value)
        if to == "BOOLEAN":
            return Typed(Formula("neq", (formula, _constant(0))), is_truth=True)
        return Typed(Formula("trunc", (formula,)) if to.endswith("INT") else formula)

    def _like(self, value: Typed, pattern: "exp.Expr", is_negated: bool) -> Typed:
        if not (column := value.labelled) or not pattern.is_string:
            raise InputError("LIKE compares a name with a pattern, as in kind LIKE '%bomb'.")
        glob = pattern.name.translate(str.maketrans({"%": "*", "_": "?", "*": "[*]", "?": "[?]", "[": "[[]"}))
        listed = enumerate(column.labels, column.first_number)
        numbers = (_constant(n) for n, label in listed if fnmatchcase(label, glob) != is_negated)
        return Typed(Formula("in", (value.formula, Formula(), *numbers)), is_truth=True)


def _operands(node: "exp.Expr") -> list["exp.Expr | None"]:
    """Return a node's operands in the order of `OPERATIONS`, and refuse any node or operand that it lacks."""
    names = OPERATIONS[node.key].operands.split() if node.key in OPERATIONS else []
    given = (node.args.get(name) or None for name in names)
    found = [each for value in given for each in (value if isinstance(value, list) else [value])]
    if not names or len(list(node.iter_expressions())) > sum(each is not None for each in found):
        raise InputError(OUT_OF_PLACE)
    return found


def _label_in(node: "exp.Expr", column: Column) -> int | None:
    """Return the place of the label that a word or constant names. A word may instead be another column."""
    if node.key == "column":
        label = find_name(node.name, column.labels)
    elif node.key == "literal":
        numbers = range(column.first_number, column.first_number + len(column.labels))
        if column.first_number and node.is_number and node.to_py() in numbers:
            return None
        label = match_name(f"value of {column.name}", node.name, column.labels)
    else:
        return None
    return None if label is None else column.labels.index(label)

"""Expressions give what plain Python gives."""

import operator
from fractions import Fraction
from itertools import product
from math import ceil, floor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.simulation.events import columns_of
from sim.analysis.query import read_expression
from sim.analysis.rationals import Rationals
from sim.errors import InputError
from sim.players.spec import read_players
from variants import load

GUANDAN = load("guandan")
COLUMNS = columns_of(GUANDAN, GUANDAN.play_simulation(read_players("greedy"), True), per_turn=True)
VALUES = {"won": (0, 1), "leads": (0, 1), "wilds": (0, 1, 2), "turns": (0, 3, 200)}
LINES = [dict(zip(VALUES, line, strict=True)) for line in product(*VALUES.values())]


TABLE = {name: [line[name] for line in LINES] for name in VALUES}


def values_of(text, table=TABLE):
    """The value on each line, as a fraction, or None if it is unknown."""
    formula = read_expression("event", text, COLUMNS, may_count=True).formula
    found = formula.evaluate({name: Rationals(np.array(values)) for name, values in table.items()})
    above, below, _ = np.broadcast_arrays(*found, next(iter(table.values())))
    return [Fraction(a, b) if b else None for a, b in zip(above.tolist(), below.tolist(), strict=True)]


def worked_out(text, table=TABLE):
    read_expression("event", text, COLUMNS)
    return [bool(value) for value in values_of(text, table)]


# A random expression is its text, and a function that gives its value for a line. None is unknown.

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
ARITHMETIC |= {"/": lambda a, b: Fraction(a) / b if b else None, "%": lambda a, b: a % b if b else None}
COMPARISONS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, ">=": operator.ge}
LOGIC = {"AND": operator.and_, "OR": operator.or_, "XOR": operator.xor}


def applied(template, function, *parts, if_unknown=None):
    def value(line):
        values = [part[1](line) for part in parts]
        return if_unknown if None in values else function(*values)

    return template.format(*(part[0] for part in parts)), value


def binary(table, template, *sides, **more):
    def made(sign, *parts):
        return applied(template.replace("?", sign), table[sign], *parts, **more)

    return st.builds(made, st.sampled_from(list(table)), *sides)


def call(template, function, *sides, **more):
    return st.builds(lambda *parts: applied(template, function, *parts, **more), *sides)


def as_taught(number, places=0):
    """Round to the nearer neighbour, and from halfway to the one that is further from zero."""
    scaled = Fraction(number) * 10**places
    return Fraction(min(floor(scaled), ceil(scaled), key=lambda n: (abs(n - scaled), -abs(n))), 10**places)


def skipping_unknown(template, pick, *sides):
    def made(*parts):
        def value(line):
            known = [each for part in parts if (each := part[1](line)) is not None]
            return pick(known) if known else None

        return template.format(*(part[0] for part in parts)), value

    return st.builds(made, *sides)


def chosen(test, a, b):
    return f"IF({test[0]}, {a[0]}, {b[0]})", lambda line: (a if test[1](line) else b)[1](line)


def larger(numbers):
    return st.one_of(
        binary(ARITHMETIC, "({} ? {})", numbers, numbers),
        binary(ARITHMETIC, "({} ? {})", numbers, NAMES),
        call("({} - {} * {} / 7)", lambda a, b, c: a - Fraction(b) * c / 7, numbers, numbers, numbers),
        call("(-{})", operator.neg, numbers),
        call("ABS({})", abs, numbers),
        call("FLOOR({})", floor, numbers),
        call("CEIL({})", ceil, numbers),
        call("CAST({} AS INT)", int, numbers),
        call("SIGN({})", lambda a: (a > 0) - (a < 0), numbers),
        call("ROUND({} / 2)", lambda a: as_taught(Fraction(a) / 2), numbers),
        call("ROUND({}, 1)", lambda a: as_taught(a, 1), numbers),
        skipping_unknown("GREATEST({}, {})", max, numbers, numbers),
        skipping_unknown("LEAST({}, {})", min, numbers, numbers),
        skipping_unknown("COALESCE({}, {})", operator.itemgetter(0), numbers, numbers),
        binary(COMPARISONS, "({} ? {})", numbers, numbers, if_unknown=False),
        st.builds(chosen, numbers, numbers, numbers),
    )


NAMES = st.sampled_from(list(VALUES)).map(lambda name: (name, operator.itemgetter(name)))
CONSTANTS = st.sampled_from(
    [
        "0",
        "1",
        "-2",
        "3",
        "0.1",
        "-0.25",
        "3037000500",
        "9223372036854775807",
        "-9223372036854775808",
        "1e-20",
    ]
).map(lambda text: (text, lambda _: Fraction(text)))
NUMBERS = st.recursive(NAMES | CONSTANTS, larger, max_leaves=5)
TESTS = st.one_of(
    binary(COMPARISONS, "{} ? {}", NUMBERS, NUMBERS, if_unknown=False),
    call("{} BETWEEN 1 AND 2", lambda a: 1 <= a <= 2, NUMBERS, if_unknown=False),
    call("{} NOT BETWEEN 1 AND 2", lambda a: not 1 <= a <= 2, NUMBERS, if_unknown=False),
    call("{} IN (-1, 0, 2)", lambda a: a in (-1, 0, 2), NUMBERS, if_unknown=False),
    call("{} NOT IN (0, 1)", lambda a: a not in (0, 1), NUMBERS, if_unknown=False),
)
CONDITIONS = st.recursive(
    TESTS,
    lambda some: binary(LOGIC, "({} ? {})", some, some) | call("(NOT {})", operator.not_, some),
    max_leaves=3,
)


@given(NUMBERS)
def test_a_random_number_is_the_exact_fraction(number):
    text, value = number
    assert values_of(text) == [value(line) for line in LINES]


@given(CONDITIONS)
def test_a_random_condition_and_its_negation_are_as_in_python(condition):
    text, value = condition
    meant = [value(line) for line in LINES]
    assert worked_out(text) == meant
    assert worked_out(f"NOT {text}") == [not each for each in meant]


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("won + leads - 1 < 0", "NOT won AND NOT leads"),
        ("won - leads < 0", "leads AND NOT won"),
        ("(wilds > 0) + (turns > 0) - 2 < 0", "wilds = 0 OR turns = 0"),
        ("IF(won, 2000000000, 0) * 2000000000 > 0", "won"),
        ("won::INT * 2000000000 * 4 > 0", "won"),
        ("wilds + 9223372036854775807 > 0", "TRUE"),
        ("turns * 1000000000000 * 1000000000000 > 0", "turns > 0"),
        ("turns * 0.1 = 0.3", "turns = 3"),
        ("turns * 0.1 * 0.1 = 0.03", "turns = 3"),
        ("NOT turns / wilds > 0", "wilds = 0 OR turns = 0"),
        ("NOT MOD(turns, wilds) = 0", "wilds = 0 OR wilds = 2 AND turns = 3"),
        ("MOD(wilds - 3, 2) = 1", "wilds <> 1"),
        ("turns / 5 <= 0.6", "turns <= 3"),
        ("0.1 + 0.2 = 0.3 AND 1 / 3 * 3 = 1 AND 1 / 49 * 49 = 1", "TRUE"),
        ("ROUND(5 / 2) = 3 AND ROUND(5 * 0.5) = 3 AND ROUND(-2.5) = -3 AND ROUND(1.005, 2) = 1.01", "TRUE"),
        ("ROUND(turns + 50, -2) = 300", "turns = 200"),
        ("wilds --1 = 2", "wilds = 1"),
        ("wilds-won = 2", "wilds = 2 AND NOT won"),
        ("NOT turns / wilds IN (3)", "wilds <> 1 OR turns <> 3"),
        ("NOT NOT won", "won"),
        ("NULLIF(wilds, 1) IS NOT NULL", "wilds <> 1"),
        ("(wilds + 1)" + " * 1000000000000" * 4 + " > 1e24 * 1e24", "wilds > 0"),
        pytest.param(" + ".join(["wilds"] * 200) + " = 200", "wilds = 1", id="longest"),
        pytest.param("IF(won, 0, " * 25 + "1" + ")" * 25 + " = 0", "won", id="deepest"),
        pytest.param(
            "CASE " * 25 + "wilds" + " WHEN 1 THEN 1 WHEN 2 THEN 2 END" * 25 + " = 2", "wilds = 2", id="cases"
        ),
        ("turns / wilds IS NULL", "wilds = 0"),
        ("NOT CASE WHEN won THEN leads END", "NOT (won AND leads)"),
        ("NOT (wilds AND turns)", "wilds = 0 OR turns = 0"),
        ("wilds = 1 XOR won", "(wilds = 1) <> won"),
        ("won IN (TRUE) AND leads IS NOT FALSE", "won AND leads"),
        ("CAST(wilds + 1 AS TEXT) = '2' AND CAST(turns - 3 AS BOOLEAN)", "wilds = 1 AND turns <> 3"),
        ("ROUND(wilds + 1) + CEIL(wilds * 1) + FLOOR(wilds / 2) + SIGN(wilds - 1) = 3", "wilds = 1"),
        ("CASE wilds + 1 WHEN 1 THEN won ELSE FALSE END", "wilds = 0 AND won"),
        ("wilds + 1 IN (turns, 1)", "wilds = 0 OR wilds = 2 AND turns = 3"),
        ("won = 是 且 leads = 否。", "won AND NOT leads"),
        ("turns * 5 = 1k AND turns * 50 IN (1w) AND turns = 两百 AND turns < 5千", "turns = 200"),
        ("wilds − 1 < 0", "wilds = 0"),
    ],
)
def test_two_ways_to_say_it(text, same):
    assert worked_out(text) == worked_out(same)
    assert True in worked_out(same)


@pytest.mark.parametrize(
    "text",
    [
        *("finish = '1–2'", "finish IN ('1—2')", "finish LIKE '%2'", "CAST(finish AS TEXT) NOT LIKE '_-3'"),
        *("level = T", "level = 't'", "level = 10", "level - 2 = 8", "CASE level WHEN 10 THEN TRUE END"),
        *("side1_level - side0_level = 3", "side0_level + 3 = side1_level", "side0_level = 11"),
        *("GREATEST(side0_level, side1_level) = A", "kind = straight-flush", "kind = 'Straight_Flush'"),
    ],
)
def test_labels_as_people_type_them_and_levels_as_numbers(text):
    kinds = COLUMNS.named["kind"].labels
    table = {"finish": [0, 1], "level": [10, 2], "side0_level": [11, 5], "side1_level": [14, 4]}
    table["kind"] = [kinds.index("straight_flush"), kinds.index("bomb")]
    assert worked_out(text, table) == [True, False]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("finish + 1 > 0", "finish is a name"),
        ("finish = kind", "finish is a name"),
        ("finish = 1-2", "finish is a name"),
        ("NOT kind", "kind is a name"),
        ("kind = bomm", "Unknown column 'bomm'"),
        ("kind = 'bomm'", "Did you mean 'bomb'"),
        ("wilds LIKE '1'", "LIKE compares a name"),
        ("ROUND(wilds, turns) > 0", "whole number"),
        ("ROUND(wilds, 1, 2) > 0", "out of place"),
        ("wilds IN ()", "out of place"),
        ("wilds < < 1", "out of place"),
        ("wilds .5 > 0", "out of place"),
        ("CASE WHEN won THEN leads", "END"),
        ("wilds > 1e999", "38 digits"),
        pytest.param("wilds > " + "9" * 5000, "38 digits", id="long number"),
        pytest.param("INT (" * 24 + "1" + ")" * 24, "cannot be used", id="slow for the parser"),
        pytest.param("NOT " * 199 + "won", "deep", id="too many NOTs"),
    ],
)
def test_what_has_no_meaning_is_refused(text, named):
    with pytest.raises(InputError, match=named):
        read_expression("event", text, COLUMNS)

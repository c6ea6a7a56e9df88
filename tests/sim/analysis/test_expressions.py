"""Expressions give what plain Python gives."""

import operator
from fractions import Fraction
from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.simulation.events import columns_of
from sim.analysis.expressions import read_expression
from sim.analysis.sql_rewriting import parsed
from sim.analysis.tables import series_of
from sim.errors import InputError
from sim.players.spec import read_players
from variants import load

COLUMNS = columns_of(load("guandan"), load("guandan").play_simulation(read_players("greedy"), False))
VALUES = {"won": (0, 1), "leads": (0, 1), "wilds": (0, 1, 2), "turns": (0, 3, 200)}
LINES = [dict(zip(VALUES, line, strict=True)) for line in product(*VALUES.values())]


def table_of(**values):
    return pl.DataFrame([series_of(COLUMNS.named[name], np.array(some)) for name, some in values.items()])


TABLE = table_of(**{name: [line[name] for line in LINES] for name in VALUES})


def worked_out(text, table=TABLE):
    sql = read_expression("event", text, COLUMNS).sql
    return table.with_columns(answer=parsed(sql))["answer"].to_list()


# A random expression is its text, and a function that gives its value for a line. None is unknown.

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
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


def larger(numbers):
    return st.one_of(
        binary(ARITHMETIC, "({} ? {})", numbers, numbers),
        call("({} + {} - {})", lambda a, b, c: a + b - c, numbers, numbers, numbers),
        call("(-{})", operator.neg, numbers),
        call("ABS({} - {})", lambda a, b: abs(a - b), numbers, numbers),
        binary(COMPARISONS, "({} ? {})", numbers, numbers, if_unknown=False),
        call("IF({} > 0, {}, {})", lambda a, b, c: b if a > 0 else c, numbers, numbers, numbers),
    )


NAMES = st.sampled_from(list(VALUES)).map(lambda name: (name, operator.itemgetter(name)))
CONSTANTS = st.sampled_from(["0", "1", "2", "3", "0.5", "2000000000"]).map(
    lambda text: (text, lambda _: Fraction(text))
)
NUMBERS = st.recursive(NAMES | CONSTANTS, larger, max_leaves=4)
SIDES = st.one_of(
    NUMBERS,
    call("{} / {}", lambda a, b: float(a) / float(b) if b else None, NUMBERS, NUMBERS),
    call("ABS({} + 0) % {}", lambda a, b: abs(a) % b if b else None, NUMBERS, NAMES),
)
TESTS = st.one_of(
    binary(COMPARISONS, "{} ? {}", SIDES, SIDES, if_unknown=False),
    call("{} BETWEEN 1 AND 2", lambda a: 1 <= a <= 2, SIDES, if_unknown=False),
    call("{} IN (-1, 0, 2)", lambda a: a in (-1, 0, 2), SIDES, if_unknown=False),
    call("{} NOT IN (0, 1)", lambda a: a not in (0, 1), SIDES, if_unknown=False),
)
CONDITIONS = st.recursive(
    TESTS,
    lambda some: binary(LOGIC, "({} ? {})", some, some) | call("(NOT {})", operator.not_, some),
    max_leaves=3,
)


@pytest.mark.slow
@settings(derandomize=True, database=None, deadline=None, max_examples=300)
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
        ("MOD(wilds - 3, 2) = -1", "wilds <> 1"),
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


def test_labels_as_people_type_them():
    table = table_of(finish=[0, 1], level=[8, 0])
    for text in ("finish = '1–2'", "finish IN ('1—2')", "level = T", "level = 't'"):
        assert worked_out(text, table) == [True, False]


def test_a_number_too_large_to_be_exact_is_refused():
    with pytest.raises(InputError, match="worked out"):
        worked_out("(wilds + 1)" + " * 1000000000000" * 4 + " > 0")

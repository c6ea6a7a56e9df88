"""A search's answer and its requirements are put into words."""

from dataclasses import replace

import pytest

from experiments import read_result
from experiments.reports.pages import page_of
from experiments.reports.rule_search import plots
from experiments.reports.rule_search.requirements import in_words
from experiments.reports.rule_search.result import DesignResult
from tests.support import ROOT


@pytest.fixture(scope="module")
def result():
    return DesignResult.of(read_result(next((ROOT / "figures/design/gandengyan-3").glob("*.json"))))


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("turns <= 1.25 * base_turns", "Turns a game at most 1.25 times that of the unchanged rules"),
        ("Blocked_Rate < 0.01", "Blocked games under 1%"),
        (
            "blocked_rate > base_blocked_rate - 0.005",
            "Blocked games over that of the unchanged rules minus 0.5 points",
        ),
        ("seat_spread BETWEEN 0.01 AND 0.05", "Spread between seats from 1 point to 5 points"),
        (
            "ABS(seat_spread) <= base_seat_spread",
            "Spread between seats (either way) at most that of the unchanged rules",
        ),
        *((typed, typed) for typed in ("abs(turns - base_turns) < 2", "abs(turns) < 2 * (base_turns - 9)")),
        *((typed, typed) for typed in ("turns < 2 * (base_turns - 9)", "turns < 9 OR turns > 20")),
        *((typed, typed) for typed in ("turns > base_seat_spread", "40 < turns", "base_turns > turns")),
    ],
)
def test_a_plain_requirement_is_worded_and_any_other_stays_as_typed(result, typed, words):
    assert in_words(result, typed) == words


def test_the_answer_says_which_way_the_aim_moved_only_if_that_is_real(result):
    opening = page_of(result).brief.summary[0]
    assert "points more often than the worst, down from" in opening
    assert "+" not in opening
    unclear = replace(result, rows=[row.adding(real=False) for row in result.rows])
    assert "than the worst, where it was" in page_of(unclear).brief.summary[0]


@pytest.mark.parametrize(("count", "shown", "ending"), [(6, 6, "_5=1"), (12, 8, "_7=1 …")])
def test_a_plot_has_room_for_a_finalists_changes_and_marks_any_that_it_leaves_out(
    result, count, shown, ending
):
    first, *others = result.run["finalists"]
    changes = {f"an_option_with_a_long_name_{number}": "1" for number in range(count)}
    changed = replace(result, run=result.run | {"finalists": [first | {"changes": changes}, *others]})
    label = plots.finalists(changed, "seat_spread").axes[0].get_yticklabels()[1].get_text()
    assert (label.startswith("1: "), label.count("="), label.endswith(ending)) == (True, shown, True)

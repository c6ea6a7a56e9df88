"""A requirement is met only if its whole interval is."""

import pytest

from experiments.rule_search.requirements import read_requirement, verdict_of, with_base
from sim.stats.intervals import Estimate

FIGURES = with_base(
    {"turns": Estimate(86, 85, 87), "edge": Estimate(0.01, -0.02, 0.04), "blocked": Estimate(0, 0, 0.001)},
    {"turns": Estimate(80, 79, 81)},
)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("turns <= 87", "met"),
        ("turns < 87", "unclear"),
        ("turns <= 86.5", "unclear"),
        ("turns <= 84.9", "failed"),
        ("84 < turns", "met"),
        ("turns <= 1.11 * base_turns", "met"),
        ("turns <= 1.1 * base_turns", "unclear"),
        ("turns / base_turns <= 1.04", "failed"),
        ("Turns ≤ BASE_TURNS + 8", "met"),
        ("abs(edge) <= 0.04", "met"),
        ("abs(edge) >= 0.005", "unclear"),
        ("edge > -0.03", "met"),
        ("blocked > 0", "unclear"),
        ("blocked < 0.002 AND turns < 80", "failed"),
        ("(blocked < 0.002 OR turns < 80) AND edge < 0.05", "met"),
        ("turns < 80 OR edge < 0.02", "unclear"),
        ("NOT (turns < 80 OR edge > 0.05)", "met"),
        ("turns BETWEEN 84 AND 88 AND edge < 1", "met"),
        ("turns BETWEEN 86 AND 88", "unclear"),
        ("turns NOT BETWEEN 70 AND 80", "met"),
        ("(turns - 80) * 2 > (9)", "met"),
        ("never < 1", "failed"),
        ("NOT never < 1", "failed"),
        ("turns / blocked > 1", "failed"),
    ],
)
def test_verdicts(text, verdict):
    requirement = read_requirement(text, ["turns", "edge", "blocked", "never"])
    assert verdict_of(requirement.slack(FIGURES)) == verdict

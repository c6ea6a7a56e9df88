"""How a difference is judged by the same one after retraining."""

import pytest

from experiments.core.estimates import Basis
from experiments.reports.comparison.survival import fate_of


def difference(value, reach):
    more = {"real": abs(value) > reach, "margin": 1}
    return Basis("", 100).row("", None, (value, value - reach, value + reach), "signed").adding(**more)


@pytest.mark.parametrize(
    ("before", "after", "fate"),
    [
        ((5, 1), (3, 1), "survives"),
        ((-5, 1), (-3, 1), "survives"),
        ((5, 1), (-3, 1), "is reversed"),
        ((5, 1), (0.5, 1), "does not survive"),
        ((5, 1), (0.5, 0.1), "does not survive"),
        ((5, 1), (2, 4), "is not confirmed"),
        ((0.5, 1), (3, 1), "is new"),
        ((0.5, 0.1), (3, 1), "is new"),
        ((0.5, 1), (0.5, 0.1), None),
    ],
)
def test_the_fate_of_a_conclusion(before, after, fate):
    assert fate_of(difference(*before), difference(*after)) == fate

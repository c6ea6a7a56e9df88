"""A headline's figure has no more digits than its interval supports."""

import pytest

from experiments.core.estimates import Basis, computed
from experiments.render.numbers import figure_text, legend, rough_basis, rough_text, rough_texts


def figure(value, reach, scale):
    return Basis("", 100, "games").row("", None, (value, value - reach, value + reach), scale)


@pytest.mark.parametrize(
    ("value", "reach", "scale", "text"),
    [
        (105.54, 0.23, "count", "106"),
        (7.316, 0.005, "count", "7.3"),
        (7.316, 1.5, "count", "7"),
        (0.0412, 0.03, "share", "4%"),
        (0.9983, 0.0001, "share", "99.83%"),
        (0.079, 0.018, "gap", "+8 pts"),
        (-0.00001, 0.01, "gap", "+0.0 pts"),
    ],
)
def test_rounding(value, reach, scale, text):
    assert rough_text(figure(value, reach, scale)) == text


def test_neighbours_that_would_look_alike_get_another_digit():
    assert rough_texts([figure(10.2, 0.01, "count"), None, figure(10.44, 0.01, "count")]) == [
        "10.2",
        "–",
        "10.4",
    ]


def test_a_rare_chance_is_given_as_odds():
    assert figure_text(computed("", "", None, 2.61e-6, "exact", "share")) == "1 in 380,000"


def test_a_legend_explains_only_the_signs_that_occur():
    assert legend([computed("", "", None, 0.5, "exact", "share")]) == ""
    assert legend([figure(0.5, 0.1, "share")]) == "Intervals are 95%."
    assert "upper bound" in legend([figure(0, 0.1, "share")])


def test_a_difference_that_the_intervals_would_hide_gets_its_own():
    figures = [figure(0.46, 0.022, "share"), figure(0.45, 0.02, "share"), figure(80, 9, "count")]
    close, wide = (("Sweeps", figure(gap, 0.003, "gap")) for gap in (-0.013, -0.2))
    assert rough_basis(figures, [wide]).endswith("for a mean.")
    assert rough_basis(figures, [wide, close]).endswith("for Sweeps is -1.30 ±0.30 points.")

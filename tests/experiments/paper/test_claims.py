"""The rule that turns an interval into a verdict."""

import pytest

from experiments.core.estimates import Basis, computed
from experiments.paper import claims
from experiments.paper.claims import (
    FAILS,
    HOLDS,
    IN_PART,
    UNDECIDED,
    Claim,
    Part,
    judge_claims,
    overall,
    verdict,
)


@pytest.mark.parametrize(
    ("test", "low", "high", "expected"),
    [
        ("near", -0.009, 0.009, HOLDS),
        ("near", 0.002, 0.009, HOLDS),  # Real, but within the margin.
        ("near", -0.01, 0.01, HOLDS),
        ("near", 0.011, 0.3, FAILS),
        ("near", -0.3, -0.011, FAILS),
        ("near", 0.009, 0.3, UNDECIDED),
        ("near", -0.011, 0.001, UNDECIDED),
        ("near", -0.3, 0.3, UNDECIDED),  # No difference found is not the same as none.
        ("near", 0.5, None, UNDECIDED),
        ("below", -0.2, -0.001, HOLDS),
        ("below", -0.2, 0.001, UNDECIDED),
        ("below", 0.001, 0.2, FAILS),
        ("above", 0.001, 0.2, HOLDS),
        ("above", 0, 0.2, UNDECIDED),
        ("above", -0.2, -0.001, FAILS),
        ("apart", -0.2, -0.001, HOLDS),
        ("apart", 0.001, 0.2, HOLDS),
        ("apart", -0.001, 0.2, UNDECIDED),
        ("apart", 0, 0, FAILS),
    ],
)
def test_verdicts(test, low, high, expected):
    assert verdict(low, high, test, 0.01) == expected


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([HOLDS, HOLDS], HOLDS),
        ([HOLDS, UNDECIDED], UNDECIDED),
        ([HOLDS, FAILS, UNDECIDED], FAILS),
        ([], UNDECIDED),
    ],
)
def test_a_claim_is_as_good_as_its_worst_part(parts, expected):
    assert overall(parts) == expected


def test_only_a_divisible_claim_holds_in_part():
    assert overall([HOLDS, FAILS, UNDECIDED], is_divisible=True) == IN_PART
    assert overall([FAILS, UNDECIDED], is_divisible=True) == FAILS


def test_the_difference_of_two_simulated_figures_allows_for_both_intervals(monkeypatch):
    found, reference = (Basis("v", 100).row("m", None, (x, x - 0.02, x + 0.02), "share") for x in (0.53, 0.5))
    monkeypatch.setattr(
        claims, "CLAIMS", {"claim": Claim("", lambda _: [Part("k", found, reference, "above")])}
    )
    (row,) = judge_claims({}, "learned").table.filter(metric="claim").to_dicts()
    assert (row["low"], row["high"], row["verdict"]) == (pytest.approx(-0.01), pytest.approx(0.07), UNDECIDED)


@pytest.mark.parametrize(
    ("scale", "found", "reference", "margin", "expected"),
    [
        ("share", (0.105, 0.102, 0.108), 0.1, 0.01, HOLDS),  # A point, though that is 5% of the figure.
        ("share", (0.912, 0.911, 0.913), 0.9, 0.01, FAILS),
        ("share", (0.5, 0.48, 0.52), 0.5, 0.01, UNDECIDED),
        ("count", (50.5, 50.1, 50.9), 50, 1, HOLDS),
        ("count", (0.105, 0.104, 0.106), 0.1, 0.002, FAILS),
    ],
)
def test_the_margin_is_a_point_for_a_share_and_two_percent_for_a_mean(
    monkeypatch, scale, found, reference, margin, expected
):
    part = Part(
        "k",
        Basis("v", 100).row("m", None, found, scale),
        computed("v", "m", None, reference, "formula", scale),
        "near",
    )
    monkeypatch.setattr(claims, "CLAIMS", {"claim": Claim("", lambda _: [part])})
    result = judge_claims({}, "learned")
    (row,) = result.table.filter(metric="claim").to_dicts()
    assert row["verdict"] == result.run["claims"]["claim"]["verdict"] == expected
    assert [row[name] for name in ("estimate", "low", "high", "margin")] == pytest.approx(
        [*(figure - reference for figure in found), margin]
    )

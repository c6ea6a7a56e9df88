"""Differences between variants: which measures have one, their rows, and which of them are real."""

from dataclasses import replace
from math import isfinite
from typing import Any

from experiments.core.estimates import ResultRow
from sim.stats.inference import Test
from sim.stats.metrics import Scale
from variants import Variant

DIFFERENCE = "_difference"  # ends the name of a metric's difference from the first variant

# These are shares that are even at a half, wherever two equal teams play.
_OF_TWO_TEAMS = (
    *("leader_win_rate", "leader_advantage", "lead_change_rate", "comeback_rate"),
    *("repeat_win_rate", "snowball"),
)
# A one-sided finish and the stronger player's seats depend on the very seats and teams.
_NEED_SAME_SIDES = (
    *("seat_spread", "skill_win_rate", "skill_edge", "payment_spread", "use_worth", "one_sided_rate"),
    # These are metrics of `simulate`, which `design` may name.
    *("finish", "spring_rate", "seat_win_rate", "seat_match_win_rate", "seat_payment", "winnings"),
)
# Each game has its own idea of a bomb, a one-sided finish, a payment and a match.
_NEED_SAME_GAME = (
    *("bombs_played", "one_sided_rate", "payment_spread", "comeback_rate", "match_length", "match_turns"),
)
# Each of these values of an option gives some measures another meaning.
_MEANINGS = {
    ("draw", "refill"): ["comeback_rate"],  # Hands are kept level, so nobody can trail and come back.
    ("spring", "each_loser"): ["one_sided_rate", "spring_rate"],  # One silent loser is enough.
}


def _has_two_teams(variant: Variant[Any]) -> bool:
    sides = list(variant.sides())
    return len(sides) > 2 and sides == [0, 1] * (len(sides) // 2)


def incomparable(ours: Variant[Any], theirs: Variant[Any]) -> list[str]:
    """Return the names of the measures that do not mean the same in both, and so have no difference."""
    names: list[str] = []
    if list(ours.sides()) != list(theirs.sides()):
        names += _NEED_SAME_SIDES
        names += () if _has_two_teams(ours) and _has_two_teams(theirs) else _OF_TWO_TEAMS
    if not (isinstance(ours, type(theirs)) or isinstance(theirs, type(ours))):
        names += _NEED_SAME_GAME
    for (option, value), measures in _MEANINGS.items():
        if len({getattr(variant.options, option, None) == value for variant in (ours, theirs)}) > 1:
            names += measures
    return list(dict.fromkeys(names))


def has_same_deals(ours: Variant[Any], theirs: Variant[Any]) -> bool:
    def dealing(variant: Variant[Any]) -> list[object]:
        sizes = (getattr(variant.options, name, None) for name in ("hand_size", "dealer_extra"))
        return [variant.deck(), len(variant.sides()), *sizes]

    return dealing(ours) == dealing(theirs)


def margin_of(scale: Scale, reference: float) -> float:
    """Return how close two figures must be to count as alike: one percentage point, or 2% of a mean."""
    return 0.01 if scale in ("share", "gap") else 0.02 * abs(reference)


def difference_row(ours: ResultRow, theirs: ResultRow, test: Test, is_same: bool) -> ResultRow:
    """Make the row of one figure less another. If both are of the very same games, nothing was tested."""
    low, high = (end if isfinite(end) else None for end in test.estimate[1:])
    row = ours.adding(against=theirs.variant, margin=margin_of(ours.scale, theirs.estimate))
    return replace(
        row.adding(same_games=True) if is_same else row.adding(p_value=test.p),
        metric=ours.metric + DIFFERENCE,
        estimate=test.estimate.value or 0.0,
        low=low,
        high=high,
        scale="gap" if ours.scale in ("share", "gap") else "signed",
    )


def is_of_same_games(difference: ResultRow) -> bool:
    return "same_games" in difference.more


def is_real(difference: ResultRow) -> bool:
    return bool(difference.more.get("real"))


def is_small(difference: ResultRow) -> bool:
    return bool(abs(difference.estimate) < difference.more["margin"])

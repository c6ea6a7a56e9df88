"""Which measures mean the same in two variants. Any other is shown for each, with no verdict."""

from collections.abc import Mapping
from typing import Any

from sim.errors import InputError
from variants import Variant, load

# An even share, and how many seats the stronger player fills, depend on the seats and teams.
_NEED_SAME_SIDES = (
    *("leader_win_rate", "leader_advantage", "seat_spread", "skill_win_rate", "skill_edge"),
    *("lead_change_rate", "payment_spread", "comeback_rate", "repeat_win_rate", "snowball", "use_worth"),
)
# Each game has its own idea of a bomb, a one-sided finish, a payment and a match.
_NEED_SAME_GAME = (
    *("bombs_played", "one_sided_rate", "payment_spread", "comeback_rate", "match_length", "match_turns"),
)


def _refills_hands(variant: Variant[Any]) -> bool:
    """Whether hands are kept level, so that nobody can trail halfway and come back."""
    return getattr(variant.options, "draw", None) == "refill"


def incomparable(ours: Variant[Any], theirs: Variant[Any]) -> list[str]:
    """Return the names of the measures that do not mean the same in both."""
    names: list[str] = []
    if list(ours.sides()) != list(theirs.sides()):
        names += _NEED_SAME_SIDES
    if not (isinstance(ours, type(theirs)) or isinstance(theirs, type(ours))):
        names += _NEED_SAME_GAME
    if _refills_hands(ours) != _refills_hands(theirs):
        names.append("comeback_rate")
    return list(dict.fromkeys(names))


def incomparable_in_record(ours: Mapping[str, Any], first: Mapping[str, Any]) -> list[str]:
    """The same, from a result's records. One that was saved without the list has it worked out again."""
    if "incomparable" in ours:
        return list(ours["incomparable"])
    try:
        return incomparable(*(load(about["base"], **about["options"]) for about in (ours, first)))
    except InputError:  # The game is the user's own, and is not registered now.
        is_alike = (ours["base"], ours["even"]) == (first["base"], first["even"])
        return [] if is_alike else [*_NEED_SAME_SIDES, *_NEED_SAME_GAME]

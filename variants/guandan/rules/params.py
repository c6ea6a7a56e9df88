"""Guandan's options as compiled code reads them, at run time."""

from typing import Final, NamedTuple

from sim.cards import HEARTS, card_of
from sim.compiled import hot_rule, rule

SEATS: Final = 4
TEAMS: Final = 2
RANDOM_LEVEL: Final = -1
PAYERS, TEAM, NOBODY = range(3)  # who may refuse tribute


class GameRules(NamedTuple):
    level: int
    wilds: bool
    straight_flush_beats: int
    plate_beats_more: bool
    partner_leads: bool
    tribute: bool
    return_level_card: bool
    payer_leads: bool
    anti_tribute: int
    level_steps: tuple[int, int, int]
    ace_attempts: int
    passing_finish: int  # the worst finish that passes A
    start_level: int
    match_rounds: int
    return_limit: int
    without_kinds: int  # a bit each


class RoundRules(NamedTuple):
    """All that the play of one round depends on."""

    level: int
    wild: int  # the wild card's bit, or 0 without wilds
    straight_flush_beats: int
    plate_beats_more: bool
    partner_leads: bool
    without_kinds: int  # the kinds of play that this game lacks, a bit each
    barred: int  # those, and any more that the seat which is shown these rules may not play


@rule
def round_rules(level: int, game: GameRules) -> RoundRules:
    wild = 1 << card_of(level, HEARTS) if game.wilds else 0
    without = game.without_kinds
    return RoundRules(
        level, wild, game.straight_flush_beats, game.plate_beats_more, game.partner_leads, without, without
    )


@rule
def at_level(game: GameRules, level: int) -> GameRules:
    return GameRules(*((level,) + game[1:]))  # noqa: RUF005 (numba cannot unpack here)


@rule
def rules_in_force(game: GameRules) -> RoundRules:
    """Return the rules of play, given options whose level is that of the round."""
    return round_rules(game.level, game)


@rule
def with_kinds(rules: RoundRules, without_kinds: int, barred: int) -> RoundRules:
    """Return the rules of a game without some kinds, for a seat to which some more are barred."""
    return RoundRules(
        rules.level,
        rules.wild,
        rules.straight_flush_beats,
        rules.plate_beats_more,
        rules.partner_leads,
        without_kinds,
        without_kinds | barred,
    )


@rule
def barring(rules: RoundRules, kinds: int) -> RoundRules:
    """Return the same rules with these kinds barred too, a bit each."""
    return with_kinds(rules, rules.without_kinds, rules.barred | kinds)


@hot_rule
def allows(rules: RoundRules, kind: int) -> bool:
    return rules.barred & 1 << kind == 0


@rule
def team_of(seat: int) -> int:
    return seat & 1


@rule
def partner_of(seat: int) -> int:
    return seat ^ 2


@rule
def rivals_of(seat: int) -> int:
    """Return the other team's seats, a bit each."""
    return 0b1010 >> team_of(seat)

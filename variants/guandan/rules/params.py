"""Guandan's options as compiled code reads them, at run time."""

from typing import Final, NamedTuple

from sim.cards import HEARTS, card_of
from sim.cards.kinds import KindTable
from sim.compiled import hot_rule, rule

TEAMS: Final = 2
MAX_TEAM: Final = 3  # seats
RANDOM_LEVEL: Final = -1
PAYERS, TEAM, NOBODY = range(3)  # who may refuse tribute
SWEEP: Final = 0  # the best finish (双下). Each later place of the last winner is one more.

_FIRST_TEAM: Final = 0b010101


class PlayRules(NamedTuple):
    """The options that the turns of a round depend on. A set of kinds has a bit for each."""

    seats: int
    decks: int
    straight_flush_beats: int
    three_jokers_beat: int  # 0 if they are no bomb
    plate: int  # its kind
    plate_beats: int  # the other kinds that it beats
    partner_leads: bool
    kinds: KindTable
    in_play: int  # the kinds that this game has
    # What follows from the table of kinds:
    sequences: int  # the kinds that keep the natural order
    straights: int  # those of them with one card of each rank, that are no bomb
    carriers: int  # the kinds after the full house that have attachments, or only one rank
    run_lengths: (
        int  # of all the others: 16 bits for each number of cards of a rank, with a bit for each length
    )
    sizes: int  # of the plays of all kinds from the full house on, but bombs: a bit each


class GameRules(NamedTuple):
    level: int
    wilds: bool
    play: PlayRules
    hand_size: int  # 0 if all cards are dealt
    tribute: bool
    return_level_card: bool
    payer_leads: bool
    anti_tribute: int
    level_steps: tuple[int, int, int, int]
    ace_attempts: int
    passing_finish: int  # the worst finish that passes A
    start_level: int
    match_rounds: int
    return_limit: int


class RoundRules(NamedTuple):
    """All that the play of one round depends on."""

    level: int
    wild: int  # the wild card's bit, or 0 without wilds
    allowed: int  # the kinds that the seat which is shown these rules may play
    play: PlayRules


@rule
def round_rules(level: int, game: GameRules) -> RoundRules:
    return RoundRules(level, 1 << card_of(level, HEARTS) if game.wilds else 0, game.play.in_play, game.play)


@rule
def at_level(game: GameRules, level: int) -> GameRules:
    return GameRules(*((level,) + game[1:]))  # noqa: RUF005 (numba cannot unpack here)


@rule
def rules_in_force(game: GameRules) -> RoundRules:
    """Return the rules of play, given options whose level is that of the round."""
    return round_rules(game.level, game)


@rule
def barring(rules: RoundRules, kinds: int) -> RoundRules:
    """Return the game's rules for a seat that may not play these kinds."""
    return RoundRules(rules.level, rules.wild, rules.play.in_play & ~kinds, rules.play)


@hot_rule
def allows(rules: RoundRules, kind: int) -> bool:
    return rules.allowed & 1 << kind != 0


@rule
def team_of(seat: int) -> int:
    return seat & 1


@rule
def team_seats(seat: int) -> int:
    """Return the seats of this one's team, a bit each, at the largest table."""
    return _FIRST_TEAM << team_of(seat)


@rule
def rivals_of(seat: int) -> int:
    return team_seats(seat + 1)

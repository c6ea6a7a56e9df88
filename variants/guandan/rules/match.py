"""A match of Guandan: levels, passing A, and the rules of tribute.

Each round is played at the level of the last round's winners, and A cannot be skipped. A team takes
the match by winning a round played at its own A with the partner not last.
"""

from typing import Annotated, Final

from sim.bits import cards_of_ranks, has_bit, lowest_bit, only, ranks_above, ranks_among
from sim.cards import ACE, BIG_JOKER_CARD, NO_CARDS, TEN, TWO, Cards, plus, rank_of
from sim.compiled import rule
from sim.compiled.records import Record
from variants.guandan.rules.params import (
    NOBODY,
    SEATS,
    TEAM,
    TEAMS,
    GameRules,
    RoundRules,
    partner_of,
    team_of,
)
from variants.guandan.rules.plays import stronger_ranks, strongest, weakest
from variants.guandan.rules.round import (
    PARTNER_LAST,
    PARTNER_SECOND,
    PublicState,
    State,
    finish_of,
    hand_of,
    last_seat,
    winner_of,
)

MAX_ROUNDS: Final = 100_000


class Match(Record):
    levels: Annotated[list[int], TEAMS]
    failures: Annotated[list[int], TEAMS]  # at its own A
    # Of the last round. Before the first, `first` is any seat, since both teams are at 2.
    first: int
    last: int
    finish: int
    is_won: int


@rule
def begin_match(match: Match) -> None:
    for team in range(TEAMS):
        match.levels[team], match.failures[team] = TWO, 0
    match.first, match.is_won = 0, False


@rule
def next_level(match: Match) -> int:
    return match.levels[team_of(match.first)]


@rule
def settle(match: Match, table: PublicState, game: GameRules) -> None:
    """Count a finished round."""
    owner, winner, finish = team_of(match.first), winner_of(table), finish_of(table)
    at_own_ace = match.levels[owner] == ACE
    match.first, match.last, match.finish = table.order[0], last_seat(table), finish
    match.is_won = at_own_ace and winner == owner and finish != PARTNER_LAST
    match.levels[winner] = min(match.levels[winner] + game.level_steps[finish], ACE)
    if at_own_ace and not match.is_won:
        match.failures[owner] += 1
        if match.failures[owner] == game.ace_attempts:
            match.levels[owner], match.failures[owner] = TWO, 0


@rule
def is_double(match: Match) -> bool:
    """Whether both losers owe tribute."""
    return match.finish == PARTNER_SECOND


@rule
def has_both_big_jokers(cards: Cards) -> bool:
    return cards.twice & 1 << BIG_JOKER_CARD != 0


@rule
def may_refuse(match: Match, game: GameRules) -> int:
    """The seats, a bit each, that refuse tribute (抗贡) if they hold both big jokers between them."""
    with_partner = is_double(match) or game.anti_tribute == TEAM
    return 0 if game.anti_tribute == NOBODY else 1 << match.last | with_partner << partner_of(match.last)


@rule
def is_refused(match: Match, state: State, game: GameRules) -> bool:
    cards = NO_CARDS
    for seat in range(SEATS):
        if has_bit(may_refuse(match, game), seat):
            cards = plus(cards, hand_of(state, seat))
    return has_both_big_jokers(cards)


@rule
def never_held(paid: int, rules: RoundRules, game: GameRules) -> int:
    """The cards that a seat cannot hold, once it has paid this one."""
    higher = cards_of_ranks(stronger_ranks(rank_of(paid), rules.level)) & ~rules.wild
    return higher | (game.anti_tribute != NOBODY) << BIG_JOKER_CARD


@rule
def payable(hand: Cards, rules: RoundRules) -> int:
    """The cards of which a payer must give one: its highest, wilds exempt."""
    cards = hand.once & ~rules.wild
    return cards & cards_of_ranks(only(strongest(ranks_among(cards), rules.level)))


@rule
def payer_of_first(match: Match, state: State, rules: RoundRules) -> int:
    """Of two payers it is the one with the higher card, or on a tie the seat after the first."""
    if not is_double(match):
        return match.last
    after = (match.first + 1) % SEATS
    rank = rank_of(lowest_bit(payable(hand_of(state, after), rules)))
    outranked = payable(hand_of(state, partner_of(after)), rules) & cards_of_ranks(
        stronger_ranks(rank, rules.level)
    )
    return partner_of(after) if outranked else after


@rule
def returnable(hand: Cards, rules: RoundRules, game: GameRules) -> int:
    """The cards of which a receiver must give one back: 2 to 10 but no level card, or else its lowest."""
    barred = ranks_above(TEN) if game.return_level_card else ranks_above(TEN) | only(rules.level)
    cards = hand.once & ~cards_of_ranks(barred)
    return cards if cards else hand.once & cards_of_ranks(only(weakest(ranks_among(hand.once), rules.level)))

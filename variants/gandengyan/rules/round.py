"""How a game of Gandengyan is played.

The dealer leads. A trick ends when all other seats have passed, and the last play's maker leads. A
leader that cannot lead hands the lead on; if no seat can, the game is blocked. An empty hand wins
at once, before any draw. There is no reshuffle.
"""

from typing import Annotated, Final

from sim.bits import bit_count, cards_of_ranks, has_bit, lowest_bit, only
from sim.cards import JOKER_CARDS, ONE_DECK, RANKS, rank_of
from sim.cards.dealer import MAX_SEATS, Dealer, add_cards, dealt_cards, dealt_size, shuffle
from sim.cards.plays import NO_SHAPE, NOTHING, Play, ShapeSlot, put_shape
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.engine.position import StartPosition, deal_given
from sim.rng import word_at
from variants.gandengyan.rules.params import EACH_LOSER, EVERYONE, NO_SPRING, REFILL, Rules
from variants.gandengyan.rules.plays import BOMB, BOTH_JOKERS, SINGLE, TWOS, can_lead

DECK_SIZE: Final = 54
PLAYING, BLOCKED = -1, -2  # in place of a winner
_ATTEMPTS: Final = 100_000


class PublicState(Record):
    """All that is public. With its own hand, this is all that a player is shown."""

    seat: int  # whose turn it is
    dealer: int
    wild: int  # the wild cards
    top: ShapeSlot
    maker: int
    passed: int  # seats, a bit each
    have_played: int  # seats
    played: int  # cards
    bombs: int
    turns: int
    winner: int
    sizes: Annotated[list[int], MAX_SEATS]
    # What the play so far has shown of each hand.
    known: Annotated[list[int], MAX_SEATS]  # turned cards that it has drawn
    barred: Annotated[list[int], MAX_SEATS]  # cards that it does not hold, beyond those
    stock_size: int
    turned_count: int
    turned: Annotated[list[int], 3]  # now the last cards of the stock


class State(Record):
    table: PublicState
    hands: Annotated[list[int], MAX_SEATS]
    stock: Annotated[list[int], DECK_SIZE]  # the next card is stock[stock_size - 1]


@rule
def build_pack(dealer: Dealer) -> None:
    dealer.count = 0
    add_cards(dealer, ONE_DECK)


@rule
def seat_after(seat: int, rules: Rules) -> int:
    return seat + 1 if seat + 1 < rules.seats else 0


@rule
def wild_cards(wild_rank: int) -> int:
    return BOTH_JOKERS | cards_of_ranks(only(wild_rank))


@rule
def deal(state: State, dealer: Dealer, key: int, first: int, rules: Rules) -> None:
    shuffle(dealer, key)
    _share_out(state, dealer, first, rules)


@rule
def _share_out(state: State, dealer: Dealer, first: int, rules: Rules) -> None:
    """Deal from seat `first`, and turn cards until one is not a joker."""
    table, deck = state.table, dealer.deck
    dealt, seat = 0, first
    for _ in range(rules.seats):
        table.sizes[seat] = rules.hand_size + (seat == first) * rules.dealer_extra
        hand = 0
        for place in range(dealt, dealt + table.sizes[seat]):
            hand |= 1 << deck[place]
        state.hands[seat] = hand
        dealt, seat = dealt + table.sizes[seat], seat_after(seat, rules)
    table.dealer, table.stock_size, table.wild, turned = first, DECK_SIZE - dealt, BOTH_JOKERS, 0
    while rules.turns_a_card and table.wild == BOTH_JOKERS:
        card = table.turned[turned] = deck[dealt + turned]
        turned += 1
        if not has_bit(JOKER_CARDS, card):
            table.wild = wild_cards((rank_of(card) + 1) % RANKS)
    table.turned_count = turned
    for depth in range(turned):
        state.stock[turned - 1 - depth] = table.turned[depth]
    for place in range(dealt + turned, DECK_SIZE):
        state.stock[DECK_SIZE - 1 - place + turned] = deck[place]


@rule
def deal_as_given(
    state: State, dealer: Dealer, start_position: StartPosition, key: int, rules: Rules
) -> None:
    """Deal a given opening, again and again until the turned card gives the wilds that are wanted."""
    table = state.table
    for attempt in range(_ATTEMPTS):
        deal_given(dealer, start_position, word_at(key, attempt), rules.seats)
        if not start_position.is_opening:
            break
        _share_out(state, dealer, 0, rules)
        if start_position.wild == 0 or table.wild == start_position.wild:
            return
    table.dealer, table.wild, table.turned_count = start_position.seat, start_position.wild | BOTH_JOKERS, 0
    table.stock_size = start_position.stock_size
    for seat in range(rules.seats):
        state.hands[seat], table.sizes[seat] = dealt_cards(dealer, seat).once, dealt_size(dealer, seat)
    for place in range(start_position.stock_size):
        state.stock[place] = dealer.deck[dealer.cuts[rules.seats] + place]


@rule
def arrange(state: State, start_position: StartPosition, rules: Rules) -> None:
    """Set up a given position in a game that has begun. Cards that are nowhere else count as played."""
    table = state.table
    table.have_played, table.played = start_position.have_played, ONE_DECK
    for seat in range(rules.seats):
        table.played ^= state.hands[seat]
    for place in range(table.stock_size):
        table.played ^= 1 << state.stock[place]
    if start_position.top.kind != NOTHING:
        table.top, table.maker, table.passed, table.seat = (
            start_position.top,
            start_position.maker,
            start_position.passed,
            start_position.seat,
        )
        table.winner = PLAYING
        for seat in range(rules.seats):
            table.barred[seat] = 0


@rule
def _give_lead(state: State, seat: int, rules: Rules) -> None:
    table = state.table
    put_shape(table.top, NO_SHAPE)
    table.passed = 0
    for _ in range(rules.seats):
        if can_lead(state.hands[seat], table.wild, rules):
            table.seat = seat
            return
        table.barred[seat] = ONE_DECK & ~table.wild
        seat = seat_after(seat, rules)
    table.winner = BLOCKED


@rule
def begin(state: State, rules: Rules) -> None:
    table = state.table
    table.have_played = table.played = table.bombs = table.turns = 0
    for seat in range(rules.seats):
        table.known[seat] = table.barred[seat] = 0
    table.winner, table.maker = PLAYING, table.dealer
    _give_lead(state, table.dealer, rules)


@rule
def _draw(state: State, seat: int, cards: int) -> None:
    table = state.table
    for _ in range(min(cards, table.stock_size)):
        table.stock_size -= 1
        card = 1 << state.stock[table.stock_size]
        state.hands[seat] |= card
        if table.stock_size < table.turned_count:
            table.known[seat] |= card
        else:
            table.barred[seat] = 0
        table.sizes[seat] += 1


@rule
def _end_trick(state: State, rules: Rules) -> None:
    seat = winner = state.table.maker
    if rules.draw != REFILL:
        for _ in range(rules.seats if rules.draw == EVERYONE else 1):
            _draw(state, seat, 1)
            seat = seat_after(seat, rules)
    _give_lead(state, winner, rules)


@rule
def _note_play(table: PublicState, play: Play) -> None:
    is_lone_wild = (play.shape.kind == SINGLE) & (play.cards.once & table.wild != 0)
    table.known[table.seat] &= ~play.cards.once
    table.barred[table.seat] |= cards_of_ranks(only(play.shape.rank) * is_lone_wild) & ~table.wild


@hot_rule
def make_play(state: State, play: Play, rules: Rules, with_clues: bool) -> None:
    """Take a turn: a legal play or a pass. Only search reads the clues."""
    table = state.table
    seat = table.seat
    table.turns += 1
    if play.shape.kind == NOTHING:
        table.passed |= 1 << seat
    else:
        state.hands[seat] ^= play.cards.once
        table.sizes[seat] -= play.shape.size
        put_shape(table.top, play.shape)
        table.maker = seat
        table.played |= play.cards.once
        if with_clues:
            _note_play(table, play)
        table.have_played |= 1 << seat
        table.bombs += play.shape.kind >= BOMB
        if not state.hands[seat]:
            table.winner = seat
            return
        if not rules.pass_is_final:
            table.passed = 0
        if rules.draw == REFILL:
            _draw(state, seat, rules.hand_size - table.sizes[seat])
    waiting = ((1 << rules.seats) - 1) & ~(table.passed | 1 << table.maker)
    if waiting:
        later = waiting & -(2 << seat)
        table.seat = lowest_bit(later if later else waiting)
    else:
        _end_trick(state, rules)


@rule
def silent_losers(table: PublicState, rules: Rules) -> int:
    """Return the losers that never played, a bit each, if that is a spring (春天).

    Unless the rules count a spring for each loser, it is one only if no loser played.
    """
    silent = ((1 << rules.seats) - 1) & ~table.have_played
    return silent if rules.spring == EACH_LOSER or bit_count(silent) == rules.seats - 1 else 0


@rule
def penalty(hand: int, wild: int, doublings: int, rules: Rules) -> int:
    """Return what a hand costs its holder, when bombs and a spring have doubled it so many times."""
    if rules.last_card_free and bit_count(hand) == 1:
        return 0
    if rules.held_doubles:
        doublings += bit_count(hand & (wild | cards_of_ranks(TWOS)))
    points = bit_count(hand) << doublings
    return min(points, rules.payment_cap) if rules.payment_cap else points


@rule
def payment(state: State, seat: int, rules: Rules) -> int:
    """Return what a seat pays the winner."""
    table = state.table
    sprung = rules.spring != NO_SPRING and has_bit(silent_losers(table, rules), seat)
    return penalty(state.hands[seat], table.wild, table.bombs * rules.bombs_double + sprung, rules)

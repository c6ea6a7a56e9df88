"""How a game of Gandengyan is played.

The dealer leads. A trick ends when all other seats have passed, and the last play's maker leads. A
leader that cannot lead hands the lead on; if no seat can, the game is blocked. An empty hand wins
at once, before any draw. There is no reshuffle.
"""

from typing import Annotated, Final

from sim.bits import cards_of_ranks, has_bit, lowest_bit, only
from sim.cards import (
    JOKER_CARDS,
    NO_CARDS,
    ONE_DECK,
    RANKS,
    Cards,
    Pile,
    distinct,
    minus,
    one_card,
    plus,
    put,
    rank_of,
)
from sim.cards.dealer import MAX_SEATS, Dealer, add_cards, dealt_cards, dealt_size, shuffle
from sim.cards.plays import NO_SHAPE, NOTHING, Play, Shape, ShapeSlot, put_shape, shape_in
from sim.compiled import hot_rule, rare_rule, rule
from sim.compiled.records import Record
from sim.players.position import StartPosition, deal_given
from sim.rng import word_at
from variants.gandengyan.rules.decks import (
    MOST_CARDS,
    MOST_DECKS,
    add_to,
    all_cards,
    decks_of,
    remove_from,
    store,
    stored,
)
from variants.gandengyan.rules.legal import can_lead
from variants.gandengyan.rules.params import (
    EVERYONE,
    FACTOR_BITS,
    FACTORS,
    MOST_PAYMENT,
    REFILL,
    TRICK_WINNER,
    WHEN_LACKING,
    Rules,
)
from variants.gandengyan.rules.plays import BOMB, BOTH_JOKERS, SINGLE, answering, is_bomb

PLAYING, BLOCKED = -1, -2  # in place of a winner
_ATTEMPTS: Final = 100_000
_MOST_TURNED: Final = 2 * MOST_DECKS + 1  # every joker, and one more card


class PublicState(Record):
    """All that is public. With its own hand, this is all that a player is shown."""

    seat: int  # whose turn it is
    dealer: int
    shown: Pile  # the dealer's extra cards, if everyone saw them
    wild: int  # the wild cards
    top: ShapeSlot
    maker: int
    passed: int  # seats, a bit each
    have_played: int  # seats
    played: Pile
    bombs: int
    stakes: int  # what they multiply the payments by
    turns: int
    winner: int  # the seat that went out
    sizes: Annotated[list[int], MAX_SEATS]
    # What the play so far has shown of each hand.
    known: Annotated[list[Pile], MAX_SEATS]  # shown cards, and turned cards that it has drawn
    barred: Annotated[list[int], MAX_SEATS]  # cards that it does not hold, beyond those
    stock_size: int
    turned_count: int
    turned: Annotated[list[int], _MOST_TURNED]  # now the last cards of the stock


class State(Record):
    table: PublicState
    hands: Annotated[list[Pile], MAX_SEATS]
    stock: Annotated[list[int], MOST_CARDS]  # the next card is stock[stock_size - 1]


@rule
def build_pack(dealer: Dealer, rules: Rules) -> None:
    dealer.count = 0
    for _ in range(decks_of(rules)):
        add_cards(dealer, rules.deck)


@hot_rule
def hand_of(state: State, seat: int, rules: Rules) -> Cards:
    return stored(state.hands[seat], rules)


@rule
def seat_after(seat: int, rules: Rules) -> int:
    return seat + 1 if seat + 1 < rules.seats else 0


@hot_rule
def every_seat(rules: Rules) -> int:
    return (1 << rules.seats) - 1


@hot_rule
def team_of(table: PublicState, seat: int, rules: Rules) -> int:
    """Return a seat and any partners of it, a bit each."""
    return every_seat(rules) ^ 1 << table.dealer if rules.dealer_alone and seat != table.dealer else 1 << seat


@hot_rule
def side_of(table: PublicState, seat: int, rules: Rules) -> int:
    """Number a seat's side. A dealer who plays alone is side 0, wherever it sits, and the others side 1."""
    return int(seat != table.dealer) if rules.dealer_alone else seat


@hot_rule
def is_partners_play(table: PublicState, rules: Rules) -> bool:
    is_shared = rules.dealer_alone and table.top.kind != NOTHING
    return is_shared and table.seat != table.dealer and table.maker != table.dealer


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
    table, deck, cards = state.table, dealer.deck, dealer.count
    dealt, seat = 0, first
    for _ in range(rules.seats):
        table.sizes[seat] = rules.hand_size + (seat == first) * rules.dealer_extra
        hand = NO_CARDS
        for place in range(dealt, dealt + table.sizes[seat]):
            hand = plus(hand, one_card(deck[place]))
        store(state.hands[seat], hand, rules)
        dealt, seat = dealt + table.sizes[seat], seat_after(seat, rules)
    if rules.extra_shown:
        put(table.shown, NO_CARDS)
        for place in range(rules.hand_size, rules.hand_size + rules.dealer_extra):
            add_to(table.shown, one_card(deck[place]), rules)
    table.dealer, table.stock_size, turned = first, cards - dealt, 0
    table.wild = BOTH_JOKERS * rules.wild_jokers
    while rules.turns_a_card and table.wild == BOTH_JOKERS:
        card = table.turned[turned] = deck[dealt + turned]
        turned += 1
        if not has_bit(JOKER_CARDS, card):
            table.wild = wild_cards((rank_of(card) + 1) % RANKS)
    table.turned_count = turned
    for depth in range(turned):
        state.stock[turned - 1 - depth] = table.turned[depth]
    for place in range(dealt + turned, cards):
        state.stock[cards - 1 - place + turned] = deck[place]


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
    table.dealer, table.wild = start_position.seat, start_position.wild | BOTH_JOKERS * rules.wild_jokers
    table.stock_size, table.turned_count = start_position.stock_size, 0
    put(table.shown, NO_CARDS)
    for seat in range(rules.seats):
        put(state.hands[seat], dealt_cards(dealer, seat))
        table.sizes[seat] = dealt_size(dealer, seat)
    for place in range(start_position.stock_size):
        state.stock[place] = dealer.deck[dealer.cuts[rules.seats] + place]


@rule
def arrange(state: State, start_position: StartPosition, rules: Rules) -> None:
    """Set up a given position in a game that has begun. Cards that are nowhere else count as played."""
    table = state.table
    table.have_played = start_position.have_played
    if rules.dealer_alone:  # Sides go by seat in a single game, whoever is to move.
        table.dealer = 0
    put(table.played, all_cards(rules))
    for seat in range(rules.seats):
        remove_from(table.played, hand_of(state, seat, rules), rules)
    for place in range(table.stock_size):
        remove_from(table.played, one_card(state.stock[place]), rules)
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
        if can_lead(hand_of(state, seat, rules), table.wild, rules):
            table.seat = seat
            return
        table.barred[seat] = ONE_DECK & ~table.wild
        seat = seat_after(seat, rules)
    table.winner = BLOCKED


@rule
def begin(state: State, rules: Rules) -> None:
    table = state.table
    table.have_played = table.bombs = table.turns = 0
    put(table.played, NO_CARDS)
    for seat in range(rules.seats):
        store(table.known[seat], NO_CARDS, rules)
        table.barred[seat] = 0
    if rules.extra_shown:
        table.known[table.dealer] = table.shown
    table.winner, table.maker, table.stakes = PLAYING, table.dealer, 1
    _give_lead(state, table.dealer, rules)


@rule
def _draw(state: State, seat: int, cards: int, rules: Rules) -> None:
    table = state.table
    for _ in range(min(cards, table.stock_size)):
        table.stock_size -= 1
        card = one_card(state.stock[table.stock_size])
        add_to(state.hands[seat], card, rules)
        if table.stock_size < table.turned_count:
            add_to(table.known[seat], card, rules)
        else:
            table.barred[seat] = 0
        table.sizes[seat] += 1


@rule
def _end_trick(state: State, rules: Rules) -> None:
    seat = winner = state.table.maker
    if rules.draw == TRICK_WINNER or rules.draw == EVERYONE:
        for _ in range(rules.seats if rules.draw == EVERYONE else 1):
            _draw(state, seat, 1, rules)
            seat = seat_after(seat, rules)
    _give_lead(state, winner, rules)


@rule
def _note_play(table: PublicState, play: Play, rules: Rules) -> None:
    is_lone_wild = (play.shape.kind == SINGLE) & (distinct(play.cards) & table.wild != 0)
    store(table.known[table.seat], minus(stored(table.known[table.seat], rules), play.cards), rules)
    if rules.wild_single == WHEN_LACKING:
        table.barred[table.seat] |= cards_of_ranks(only(play.shape.rank) * is_lone_wild) & ~table.wild


@rare_rule
def count_bomb(table: PublicState, shape: Shape, rules: Rules) -> None:
    place = min(shape.size - rules.smallest_bomb, FACTORS - 1) if shape.kind == BOMB else FACTORS - 1
    factor = rules.bomb_factors >> FACTOR_BITS * place & (1 << FACTOR_BITS) - 1
    table.bombs, table.stakes = table.bombs + 1, min(table.stakes * max(1, factor), MOST_PAYMENT)


@hot_rule
def make_play(state: State, play: Play, rules: Rules, with_clues: bool) -> None:
    """Take a turn: a legal play or a pass. Only search and the learned player read the clues."""
    table = state.table
    seat = table.seat
    table.turns += 1
    if play.shape.kind == NOTHING:
        table.passed |= 1 << seat
        if with_clues and rules.must_beat and table.top.kind == SINGLE:
            table.barred[seat] |= (
                cards_of_ranks(answering(SINGLE, 1, shape_in(table.top), rules)) & ~table.wild
            )
    else:
        counts = (
            rules.first_lead_counts or table.turns > 1 or seat != table.dealer or table.top.kind != NOTHING
        )
        table.have_played |= counts << seat
        remove_from(state.hands[seat], play.cards, rules)
        table.sizes[seat] -= play.shape.size
        put_shape(table.top, play.shape)
        table.maker = seat
        add_to(table.played, play.cards, rules)
        if with_clues:
            _note_play(table, play, rules)
        if is_bomb(play.shape.kind):
            count_bomb(table, play.shape, rules)
        if not distinct(state.hands[seat]):
            table.winner = seat
            return
        if not rules.pass_is_final:
            table.passed = 0
        if rules.draw == REFILL:
            _draw(state, seat, rules.hand_size - table.sizes[seat], rules)
    waiting = every_seat(rules) & ~(table.passed | 1 << table.maker)
    if waiting:
        later = waiting & -(2 << seat)
        table.seat = lowest_bit(later if later else waiting)
    else:
        _end_trick(state, rules)

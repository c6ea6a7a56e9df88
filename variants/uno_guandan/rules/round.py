"""What function cards add to the course of a round.

A card's effects happen in the order paint, reverse, ban, draw, skip, demand, and fall on the seat whose turn
comes next. A ban (枪) lasts for some turns, and a play on the last of them is its harvest (收). A seat that
yields (让) clears the table for the next seat, before any trick can end. A seat is out when its base cards
are gone, unless it must shed them all.
"""

from sim.bits import EVERY_RANK, bit_count, cards_of_ranks, has_bit, lowest_bit
from sim.cards import FUNCTION, NO_CARDS, cards_in, distinct, minus, nth_card, one_card, plus, put, size_of
from sim.cards.functions import remove_copy
from sim.cards.plays import NOTHING, PASS, Shape
from sim.cards.ranks import stronger_ranks
from sim.compiled import rare_rule
from sim.compiled.kernel import hot_rule, rule
from sim.engine.observation import NOBODY
from sim.players.decision import DISCARD_ACTION, Action
from sim.rng import below
from variants.guandan.rules.params import RoundRules, team_of
from variants.guandan.rules.plays import SINGLE
from variants.guandan.rules.round import clear_table, end_turn, hand_of, has_ended, lay, note_turn, seat_at
from variants.uno_guandan.rules.cards import NO_COLOUR, CardTable
from variants.uno_guandan.rules.moves import NO_LIMITS, Hand, Limits, Move, is_limited, showing
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.selection import has_move
from variants.uno_guandan.rules.state import (
    BOTH_TEAMS,
    UnoPublicState,
    UnoState,
    bans_ending,
    bind_mover,
    counts_functions,
    end_bans,
    start_ban,
    whole_hand,
)


@rule
def early_cards(hand: Hand, cards: CardTable) -> int:
    """Return the cards that a hand may play before a turn."""
    return hand.functions & cards.before_turn if distinct(hand.cards) else 0


@hot_rule
def open_ban_window(state: UnoState, uno: UnoRules) -> None:
    """Give every seat that is in its chance to play cards before this turn, or only the last mover."""
    table = state.table
    state.to_ask = (
        table.seats_in if uno.ban_any_time else table.seats_in & (table.turns > 0) << table.last_mover
    )
    state.asked = 0
    for seat in range(table.seats if uno.must_shed_all else 0):
        state.to_ask &= ~((distinct(state.hands[seat]) == 0) << seat)


@hot_rule
def next_to_ask(state: UnoState) -> int:
    """Return the next seat that can play a card, in order of play from the last mover, or `NOBODY`."""
    table = state.table
    if state.to_ask & state.asked and early_cards(whole_hand(state, lowest_bit(state.asked)), table.cards):
        return lowest_bit(state.asked)  # It goes on, even if it has just reversed the order.
    for place in range(table.seats):
        seat = seat_at(table, table.last_mover, place)
        if has_bit(state.to_ask, seat) and early_cards(whole_hand(state, seat), table.cards):
            return seat
    return NOBODY


@rare_rule
def _spend(state: UnoState, seat: int, cards: int, uno: UnoRules) -> None:
    """Take one copy of each of these cards from a seat."""
    table = state.table
    if counts_functions(uno):
        table.sizes[seat] -= bit_count(cards)
    while cards:
        card = cards & -cards
        state.functions[seat] = remove_copy(state.functions[seat], card, table.cards.starts)
        table.unspent = remove_copy(table.unspent, card, table.cards.starts)
        cards ^= card
    table.shown[seat] = state.functions[seat] if uno.shown else 0


@rule
def _draw(state: UnoState, count: int) -> None:
    """Make the seat whose turn it is take cards at random from earlier tricks, face up."""
    table, seat, pool, drawn = state.table, state.table.seat, cards_in(state.table.drawable), NO_CARDS
    for _ in range(min(count, size_of(pool))):
        card = one_card(nth_card(pool, below(state.stream, size_of(pool))))
        pool, drawn = minus(pool, card), plus(drawn, card)
    put(table.drawable, pool)
    put(table.played, minus(cards_in(table.played), drawn))
    put(state.hands[seat], plus(hand_of(state, seat), drawn))
    put(table.clues[seat].known, plus(cards_in(table.clues[seat].known), drawn))
    put(state.drawn, drawn)
    table.sizes[seat] += size_of(drawn)


@rule
def direction_after(table: UnoPublicState, cards: int) -> int:
    return -table.direction if bit_count(cards & table.cards.reverses) % 2 else table.direction


@rare_rule
def _take_effect(state: UnoState, owner: int, cards: int, demand: int) -> None:
    """Carry out the effects that follow any reverse, on the seat whose turn it now is."""
    table, table_cards, draw = state.table, state.table.cards, 0
    lasting = cards & (table_cards.colour_bans | table_cards.kind_bans | table_cards.draws)
    while lasting:
        number = lowest_bit(lasting)
        details = table_cards.details[number]
        colours = 1 << details.colour if has_bit(table_cards.colour_bans, number) else 0
        if colours | details.banned_kinds:
            teams = 2 >> team_of(owner) if has_bit(table_cards.bind_opponents, number) else BOTH_TEAMS
            start_ban(table, colours, details.banned_kinds, teams, details.turns)
        draw += details.draw
        lasting &= lasting - 1
    if draw and not has_ended(table):
        _draw(state, draw)
    table.skips += bit_count(cards & table_cards.skips)
    if cards & table_cards.demands:
        table.demanded = 1 << demand
    if table.skips:
        table.demanded = 0


@rare_rule
def play_before_turn(state: UnoState, seat: int, number: int, uno: UnoRules) -> None:
    table, state.asked = state.table, 1 << seat
    _spend(state, seat, 1 << number, uno)
    table.direction = direction_after(table, 1 << number)
    _take_effect(state, seat, 1 << number, table.cards.details[number].colour)


@hot_rule
def is_blocked(hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules) -> bool:
    """Say whether the seat is under a restriction and has no legal play."""
    return is_limited(limits) and not has_move(hand, top, limits, rules, uno)


@hot_rule
def would_yield(
    hand: Hand, top: Shape, limits: Limits, blocked: bool, rules: RoundRules, uno: UnoRules
) -> bool:
    """Say whether not playing on this turn is a yield."""
    if limits.demanded or (is_limited(limits) and uno.any_pass_yields):
        return True
    return blocked and has_move(hand, top, NO_LIMITS, rules, uno)


@rule
def may_decline(hand: Hand, top: Shape, yields: bool) -> bool:
    """A leader must play, unless it yields or has only function cards."""
    return top.kind != NOTHING or yields or distinct(hand.cards) == 0


@hot_rule
def _finish_turn(state: UnoState, cards: int, demand: int, rules: RoundRules, uno: UnoRules) -> None:
    table, seat = state.table, state.table.seat
    table.demanded, table.last_mover = 0, seat
    if cards:
        table.direction = direction_after(table, cards)
    was_banning = table.running != 0
    if table.turns == table.next_end:
        end_bans(table, bans_ending(table))
    end_turn(table, rules)
    if was_banning:
        bind_mover(table)
    if cards:
        _take_effect(state, seat, cards, demand)
    if table.cards.draws and table.top.kind == NOTHING:
        table.drawable = table.played
    open_ban_window(state, uno)


@hot_rule
def make_move(state: UnoState, move: Move, rules: RoundRules, uno: UnoRules, with_clues: bool) -> None:
    """Take a turn with a legal play."""
    table = state.table
    if with_clues:
        note_turn(table, move.play)
    lay(state, move.play)
    if move.attached:
        _spend(state, table.seat, move.attached, uno)
    if distinct(state.hands[table.seat]) == 0 and not uno.must_shed_all:
        table.sizes[table.seat] = 0
    _finish_turn(state, move.attached, move.demand, rules, uno)


@rule
def _note_yield(table: UnoPublicState, rules: RoundRules, uno: UnoRules) -> None:
    """Keep what a yield shows. Only a forced one proves anything."""
    seat, top = table.seat, table.top
    table.yielded_to_demand[seat] |= table.demanded
    if not (table.demanded or table.banned_kinds or uno.any_pass_yields):
        table.yielded_to_ban[seat] |= table.banned
        if top.kind <= SINGLE:
            ranks = EVERY_RANK if top.kind == NOTHING else stronger_ranks(top.rank, rules.level)
            table.clues[seat].barred |= cards_of_ranks(ranks) & ~showing(table.banned, uno)


@hot_rule
def decline(
    state: UnoState, action: Action, yields: bool, rules: RoundRules, uno: UnoRules, with_clues: bool
) -> None:
    """Take a turn without a play: a pass, perhaps with a card in its place, a yield, or a discard."""
    table, demand = state.table, NO_COLOUR
    if action.what == DISCARD_ACTION:
        _spend(state, table.seat, 1 << action.card - FUNCTION, uno)
        table.clues[table.seat].barred = -1
    elif action.attached:
        _spend(state, table.seat, action.attached, uno)
        demand = table.cards.details[lowest_bit(action.attached)].colour
    if table.skips:
        table.skips -= 1
    elif yields:
        _note_yield(table, rules, uno)
        clear_table(table)
    elif with_clues and table.top.kind != NOTHING and not table.banned | table.banned_kinds:
        note_turn(table, PASS)
    _finish_turn(state, action.attached, demand, rules, uno)

"""Guandan's guess at the hidden hands, with the function cards and any draws too."""

from typing import Final

from sim.bits import bit_count
from sim.cards import distinct, size_of
from sim.compiled import rule
from sim.minds import Mind
from sim.players.decision import BAN_PHASE, Decision
from sim.players.determinize import ATTEMPTS, Sample, deal_functions, deal_unseen
from sim.rng import below, start_stream, word_at
from variants.guandan.players.determinize import describe_hidden, hand_out
from variants.guandan.rules.params import rules_in_force
from variants.guandan.rules.round import is_in
from variants.uno_guandan.rules.moves import Hand
from variants.uno_guandan.rules.params import UnoGameRules, UnoRules
from variants.uno_guandan.rules.state import UnoPublicState, UnoState, counts_functions, whole_hand

_KEYS: Final = 1 << 20


@rule
def _deal_hidden(
    sample: Sample,
    viewer: int,
    hand: Hand,
    table: UnoPublicState,
    wild: int,
    uno: UnoRules,
    player: Mind,
) -> bool:
    """Deal until every seat that is in has a base card, if that is what keeps it in."""
    unseen = describe_hidden(sample, viewer, hand.cards, table, wild)
    functions = 0 if uno.shown else table.unspent & ~hand.functions
    for seat in range(table.seats):
        if uno.shown and counts_functions(uno) and seat != viewer:
            sample.holders[seat].room -= bit_count(table.shown[seat])
    # The holder of the undealt cards also takes the dead function cards of the seats that are out.
    dead = sample.holders[table.seats]
    dead.room = size_of(unseen) + bit_count(functions)
    for seat in range(table.seats):
        dead.room -= sample.holders[seat].room
    for _ in range(ATTEMPTS):
        deal_unseen(sample, unseen, player.stream)
        deal_functions(sample, functions, table.cards.starts, player.stream)
        is_possible = True
        for seat in range(table.seats):
            if seat != viewer and is_in(table, seat) and not uno.must_shed_all:
                is_possible = (
                    is_possible
                    and distinct(sample.holders[seat].cards) | distinct(table.clues[seat].known) != 0
                )
        if is_possible:
            return True
    return False


@rule
def deal_afresh(
    sample: Sample, state: UnoState, decision: Decision, game: UnoGameRules, player: Mind
) -> bool:
    table, viewer, rules = state.table, decision.seat, rules_in_force(game.guandan)
    if not _deal_hidden(sample, viewer, whole_hand(state, viewer), table, rules.wild, game.uno, player):
        return False
    hand_out(sample, viewer, state, rules, player)
    for seat in range(table.seats):
        if seat != viewer:
            state.functions[seat] = sample.holders[seat].functions | table.shown[seat]
    start_stream(state.stream, word_at(below(player.stream, _KEYS), 0))
    # Who else was still to be asked depends on the real hands, so nobody else bans before this turn.
    state.to_ask = 1 << viewer if decision.phase == BAN_PHASE else 0
    return True

"""Positions set up by hand, for calling rules as ordinary Python."""

from sim.cards import put, size_of
from sim.cards.notation import base_cards, card_names, read_cards, read_rank
from sim.cards.plays import PASS, Play, Shape
from sim.compiled.records import blank
from sim.players.decision import LEGAL, Ruling, play_action
from variants import load
from variants.guandan.rules import round as guandan
from variants.guandan.rules import step
from variants.guandan.rules.params import round_rules
from variants.guandan.rules.plays import SINGLE


def cards(text):
    return base_cards(read_cards(text))


def names(text):
    return card_names(cards(text))


def both_rules(preset="guandan", **options):
    rules = load(preset, **options).options.guandan_rules()
    return rules, round_rules(rules.level, rules)


def guandan_state(*hands):
    state = blank(guandan.State)
    for seat, hand in enumerate(hands):
        put(state.hands[seat], cards(hand))
        state.table.sizes[seat] = size_of(cards(hand))
    game, _ = both_rules()
    guandan.begin(state.table, game.level, game.play)
    return state


def single(card):
    return Play(Shape(SINGLE, read_rank(card[1:]), 1), cards(card))


def play_singles(hands, moves, **options):
    """The table after these turns, each a card or `-` for a pass."""
    state, (game, _) = guandan_state(*hands), both_rules(**options)
    for move in moves.split():
        assert not step.is_over(state)
        assert move == "-" or move in card_names(guandan.hand_of(state, state.table.seat))
        decision, action = step.next_decision(state), play_action(PASS if move == "-" else single(move))
        step.apply(state, decision, action, Ruling(LEGAL), game, True)
    return state.table

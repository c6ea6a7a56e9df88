"""Every distinct play of a hand. Only the random player and the Python interface need them all.

A *form* is a kind and a size, as one small number, so that a set of forms fits a word.
"""

from typing import Final

from sim.bits import at_least, bit_count, lowest_bit, ranks_among
from sim.cards import Cards
from sim.cards.plays import NOTHING, Shape, Shapes, add_shapes, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.kernel import Kernel
from sim.minds import PLAIN_SUIT_ORDER
from sim.players.decision import ActionList, add_action, play_action
from variants.guandan.rules.params import RoundRules, barring
from variants.guandan.rules.plays import (
    BOMB,
    JOKER_BOMB,
    KINDS,
    PLATE,
    SINGLE,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    Holding,
    flush_tops,
    has_bomb,
    has_four_jokers,
    holding_of,
    is_bomb,
    playable,
    usual_size,
)
from variants.guandan.rules.selection import take

PLAIN_FORMS: Final = (1 << BOMB) - 1


@rule
def kind_and_size(form: int) -> tuple[int, int]:
    """Return a form's kind and size.

    The forms up to the joker bomb are the kinds at their usual size. Larger bombs follow.
    """
    return (form, usual_size(form)) if form < KINDS else (BOMB, form - JOKER_BOMB + SMALLEST_BOMB)


@rule
def forms_to_try(holding: Holding, top: Shape, rules: RoundRules) -> int:
    """Return a set of forms that has every play of the holding on `top`, even with a card repainted."""
    forms = (flush_tops(holding.suited, holding.wilds + 1) != 0) << STRAIGHT_FLUSH
    if top.kind == NOTHING:
        forms |= PLAIN_FORMS
    elif not is_bomb(top.kind):
        forms |= 1 << top.kind | rules.plate_beats_more << PLATE
    if has_four_jokers(holding.counts):
        forms |= 1 << JOKER_BOMB
    size, form = SMALLEST_BOMB, BOMB
    while at_least(holding.counts, size - holding.wilds):
        forms |= 1 << form
        size, form = size + 1, max(form + 1, KINDS)
    return forms


@hot_rule
def has_play(holding: Holding, top: Shape, rules: RoundRules) -> bool:
    if rules.barred:
        return _has_any_form(holding, top, rules)
    if top.kind == NOTHING:
        return holding.counts | holding.wilds != 0
    if not is_bomb(top.kind) and not rules.plate_beats_more:  # The usual case, without a loop.
        return has_bomb(holding) or playable(holding, top.kind, top.size, top, rules) != 0
    return _has_any_form(holding, top, rules)


@rule
def _has_any_form(holding: Holding, top: Shape, rules: RoundRules) -> bool:
    forms = forms_to_try(holding, top, rules)
    while forms:
        kind, size = kind_and_size(lowest_bit(forms))
        if playable(holding, kind, size, top, rules):
            return True
        forms &= forms - 1
    return False


@rule
def has_choice(hand: Cards, top: Shape, rules: RoundRules) -> bool:
    """Say whether there are several legal actions. A leader needs two ranks, or more than a single."""
    if top.kind == NOTHING and bit_count(ranks_among(hand.once)) > 1:
        return True
    return has_play(
        holding_of(hand, rules.wild), top, barring(rules, 1 << SINGLE) if top.kind == NOTHING else rules
    )


@rule
def list_shapes(shapes: Shapes, holding: Holding, top: Shape, rules: RoundRules) -> None:
    shapes.length, forms = 0, forms_to_try(holding, top, rules)
    while forms:
        kind, size = kind_and_size(lowest_bit(forms))
        add_shapes(shapes, kind, playable(holding, kind, size, top, rules), size)
        forms &= forms - 1


@rule
def add_plays(actions: ActionList, hand: Cards, top: Shape, rules: RoundRules) -> None:
    list_shapes(actions.shapes, holding_of(hand, rules.wild), top, rules)
    for i in range(actions.shapes.length):
        shape = shape_in(actions.shapes.slots[i])
        add_action(actions, play_action(take(hand, shape, rules, PLAIN_SUIT_ORDER)))


@Kernel
def list_plays(hand: Cards, top: Shape, rules: RoundRules, actions: ActionList) -> int:
    add_plays(actions, hand, top, rules)
    return actions.length

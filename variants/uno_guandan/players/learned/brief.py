"""What UNO-Guandan's screen is shown beyond Guandan's."""

from sim.bits import bit_count, has_bit
from sim.cards import size_of, within
from sim.compiled import hot_rule
from sim.learning.inputs import Inputs, add_inputs, amount, category, count, flag
from variants.guandan.players.learned import brief as guandan
from variants.guandan.players.learned.inputs import role_of, size_input
from variants.guandan.players.learned.summary import ROLES
from variants.guandan.rules.params import RoundRules, team_of
from variants.guandan.rules.round import seat_after
from variants.uno_guandan.players.learned.inputs import describe_bans
from variants.uno_guandan.rules.moves import Hand, showing
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.state import UnoPublicState

_LIMITS, _BEFORE_TURN, _CARD = guandan.END, 200, 240  # the first row of each part


@hot_rule
def sketch_limits(inputs: Inputs, seat: int, hand: Hand, table: UnoPublicState, uno: UnoRules) -> None:
    cards, held = table.cards, hand.functions
    row = add_inputs(
        inputs, _LIMITS, (flag(held & cards.with_play), count(bit_count(held & cards.before_turn)))
    )
    if table.running | table.demanded | table.skips:
        describe_bans(inputs, row, seat, table, uno)


@hot_rule
def sketch_before_turn(
    inputs: Inputs, seat: int, hand: Hand, table: UnoPublicState, rules: RoundRules, uno: UnoRules
) -> None:
    gainer = seat_after(table, table.seat, table.direction)
    guandan.sketch_table(inputs, seat, table, rules)
    sketch_limits(inputs, seat, hand, table, uno)
    add_inputs(
        inputs,
        _BEFORE_TURN,
        (
            category(role_of(table, seat, table.seat), ROLES),
            category(role_of(table, seat, gainer), ROLES),
            size_input(table.sizes[table.seat]),
        ),
    )


@hot_rule
def sketch_card(inputs: Inputs, number: int, hand: Hand, table: UnoPublicState, uno: UnoRules) -> None:
    """Describe a card that would be played before the turn."""
    cards = table.cards
    colour = 1 << cards.details[number].colour if has_bit(cards.colour_bans, number) else 0
    row = add_inputs(
        inputs,
        _CARD,
        (
            category(has_bit(cards.colour_bans, number), 2),
            flag(colour & table.banned_for[team_of(table.seat)]),
            flag(colour & table.demanded),
            amount(size_of(within(hand.cards, showing(colour, uno))), 4),
        ),
    )
    if not has_bit(cards.plain_bans & ~cards.bind_opponents, number):
        effects = (
            cards.kind_bans,
            cards.skips,
            cards.draws,
            cards.demands,
            cards.reverses,
            cards.bind_opponents,
        )
        for effect in effects:
            row = add_inputs(inputs, row, (flag(has_bit(effect, number)),))

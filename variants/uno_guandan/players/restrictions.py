"""How function cards are forbidden to a player: it is not shown them."""

from sim.bits import cards_of_ranks, only, window
from sim.cards import PALETTE, RED, REVERSE, SUITS
from sim.cards.plays import NO_SHAPE, NOTHING
from sim.compiled import hot_rule
from sim.players import state
from sim.players.state import PLAIN_SUIT_ORDER
from variants.guandan.rules.legal import PLAIN_FORMS
from variants.guandan.rules.params import RoundRules
from variants.uno_guandan.rules.moves import BAN_COUNTS, Hand, Move, has_palette, is_play
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import UnoPublicState
from variants.uno_guandan.rules.selection import ColourConstraint, cheapest_fit

_REVERSES = cards_of_ranks(window(REVERSE + RED, SUITS - RED))
_PALETTES = cards_of_ranks(only(PALETTE))


@hot_rule
def allowed(hand: Hand, forbidden: int) -> Hand:
    hidden = BAN_COUNTS * (forbidden & state.FORBID_BANS != 0) | _REVERSES * (
        forbidden & state.FORBID_REVERSES != 0
    )
    return Hand(hand.cards, hand.functions & ~(hidden | _PALETTES * (forbidden & state.FORBID_PALETTES != 0)))


@hot_rule
def or_forced_lead(move: Move, hand: Hand, table: UnoPublicState, rules: RoundRules, uno: UnoRules) -> Move:
    """A leader whose only play needs the palette must make it, even out of a bomb or if forbidden."""
    if is_play(move) or table.top.kind != NOTHING or uno.any_pass_yields or not has_palette(hand):
        return move
    return cheapest_fit(
        hand.cards,
        PLAIN_FORMS,
        NO_SHAPE,
        ColourConstraint(table.banned, 0, True, PLAIN_SUIT_ORDER),
        rules,
        uno,
    )

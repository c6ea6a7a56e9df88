"""How function cards are forbidden to a player: it is not shown them."""

from sim import minds
from sim.bits import cards_of_ranks, only, window
from sim.cards import PALETTE, RED, REVERSE, SUITS
from sim.compiled import hot_rule
from sim.minds import PLAIN_SUIT_ORDER
from sim.shapes import NO_SHAPE, NOTHING
from variants.guandan.listing import PLAIN_FORMS
from variants.guandan.round import Table
from variants.guandan.rules import Terms
from variants.uno_guandan.fitting import Wish, cheapest_fit
from variants.uno_guandan.moves import BANS, Hand, Move, has_palette, is_play
from variants.uno_guandan.round import Restrictions
from variants.uno_guandan.rules import Rules

_REVERSES = cards_of_ranks(window(REVERSE + RED, SUITS - RED))
_PALETTES = cards_of_ranks(only(PALETTE))


@hot_rule
def allowed(hand: Hand, forbidden: int) -> Hand:
    hidden = BANS * (forbidden & minds.BANS != 0) | _REVERSES * (forbidden & minds.REVERSES != 0)
    return Hand(hand.cards, hand.functions & ~(hidden | _PALETTES * (forbidden & minds.PALETTES != 0)))


@hot_rule
def or_forced_lead(
    move: Move, hand: Hand, table: Table, public: Restrictions, terms: Terms, rules: Rules
) -> Move:
    """A leader whose only play needs the palette must make it, even out of a bomb or if forbidden."""
    if is_play(move) or table.top.kind != NOTHING or rules.any_pass_yields or not has_palette(hand):
        return move
    return cheapest_fit(
        hand.cards, PLAIN_FORMS, NO_SHAPE, Wish(public.banned, 0, True, PLAIN_SUIT_ORDER), terms, rules
    )

"""Describes a turn of UNO-Guandan, for questions about turns."""

from sim.bits import has_bit
from sim.cards import NO_CARD
from sim.cards.plays import Shape
from sim.compiled.kernel import hot_rule, rule
from sim.engine.decision import Action
from sim.engine.turns import COLOURS, LEGALITY, PLAYS, YIELDS, Turn
from variants.guandan.deals.exact_hands import SUITS
from variants.guandan.rules.params import RoundRules, rules_in_force
from variants.guandan.rules.round import top_of
from variants.guandan.turns import describe_table
from variants.uno_guandan.metrics import UnoRoundRow
from variants.uno_guandan.rules.moves import NO_LIMITS, NO_REVERSE, Hand, Limits
from variants.uno_guandan.rules.params import UnoGameRules, UnoRules
from variants.uno_guandan.rules.round import whole_hand
from variants.uno_guandan.rules.selection import has_move
from variants.uno_guandan.rules.step import UnoRuling
from variants.uno_guandan.session import UnoSession


@rule
def _colours_playable(hand: Hand, top: Shape, banned: int, rules: RoundRules, uno: UnoRules) -> int:
    """Return the colours whose demand the hand could meet under these bans."""
    colours = 0
    for colour in range(SUITS):
        colours |= has_move(hand, top, Limits(banned, 1 << colour), rules, uno) << colour
    return colours


@rule
def _describe_legality(turn: Turn, hand: Hand, top: Shape, ruling: UnoRuling, game: UnoGameRules) -> None:
    rules, uno, banned, demanded = rules_in_force(game.guandan), game.uno, turn.banned, turn.demanded
    if banned | demanded:
        can = not ruling.is_blocked
        could = can or has_move(hand, top, NO_LIMITS, rules, uno)
    else:
        can = could = turn.action == PLAYS or has_move(hand, top, NO_LIMITS, rules, uno)
    turn.can_play, turn.could_play = can, could
    if banned and demanded and could and not can:
        turn.without_demand = has_move(hand, top, Limits(banned, 0), rules, uno)
        turn.without_bans = has_move(hand, top, Limits(0, demanded), rules, uno)
    else:
        turn.without_demand, turn.without_bans = can if banned else could, can if demanded else could
    turn.stopped_by = 0
    if turn.without_bans and not can:
        for colour in range(SUITS):
            if has_bit(banned, colour):
                lifted = Limits(banned ^ 1 << colour, demanded)
                turn.stopped_by |= has_move(hand, top, lifted, rules, uno) << colour


@hot_rule
def describe_turn(
    turn: Turn,
    session: UnoSession,
    row: UnoRoundRow,
    action: Action,
    ruling: UnoRuling,
    game: UnoGameRules,
    details: int,
) -> None:
    table, hand = session.state.table, whole_hand(session.state, turn.seat)
    describe_table(turn, session.state, action.play, details)
    if ruling.yields:
        turn.action = YIELDS
    turn.demanded, turn.banned, turn.bans_so_far = table.demanded, table.banned, row.bans
    turn.reverse, turn.palette = action.reverse != NO_REVERSE, action.painted != NO_CARD
    if details & LEGALITY:
        _describe_legality(turn, hand, top_of(table), ruling, game)
    if details & COLOURS:
        top, rules = top_of(table), rules_in_force(game.guandan)
        turn.can_show = turn.could_show = _colours_playable(hand, top, 0, rules, game.uno)
        if table.banned:
            turn.can_show = _colours_playable(hand, top, table.banned, rules, game.uno)

"""Describes a turn of UNO-Guandan, for questions about turns."""

from sim.bits import has_bit
from sim.cards import NO_CARD, SUITS
from sim.cards.plays import Shape
from sim.compiled.kernel import hot_rule, rule
from sim.engine.turns import COLOURS, LEGALITY, PLAYS, YIELDS, Turn
from sim.players.decision import PLAY_ACTION, Action
from variants.guandan.rules.params import TEAMS, RoundRules, rules_in_force, team_of
from variants.guandan.rules.round import top_of
from variants.guandan.turns import describe_table, fewer_held
from variants.uno_guandan.metrics import UnoRoundRow
from variants.uno_guandan.rules.moves import NO_LIMITS, Hand, Limits, is_limited
from variants.uno_guandan.rules.params import UnoGameRules, UnoRules
from variants.uno_guandan.rules.selection import has_move
from variants.uno_guandan.rules.state import UnoPublicState, cards_held, limits_of, whole_hand
from variants.uno_guandan.rules.step import UnoRuling
from variants.uno_guandan.session import UnoSession


@rule
def _colours_playable(hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules) -> int:
    """Return the colours whose demand the hand could meet under these bans."""
    colours = 0
    for colour in range(SUITS):
        colours |= has_move(hand, top, Limits(limits.banned, 1 << colour, limits.kinds), rules, uno) << colour
    return colours


@rule
def _describe_legality(
    turn: Turn, hand: Hand, table: UnoPublicState, ruling: UnoRuling, game: UnoGameRules
) -> None:
    rules, uno, top, limits = rules_in_force(game.guandan), game.uno, top_of(table), limits_of(table)
    has_bans = limits.banned | limits.kinds != 0
    if table.skips:
        can = could = False
    elif is_limited(limits):
        can = not ruling.is_blocked
        could = can or has_move(hand, top, NO_LIMITS, rules, uno)
    else:
        can = could = turn.action == PLAYS or has_move(hand, top, NO_LIMITS, rules, uno)
    turn.can_play, turn.could_play = can, could
    if has_bans and limits.demanded and could and not can:
        turn.without_demand = has_move(hand, top, Limits(limits.banned, 0, limits.kinds), rules, uno)
        turn.without_bans = has_move(hand, top, Limits(0, limits.demanded, 0), rules, uno)
    else:
        turn.without_demand, turn.without_bans = can if has_bans else could, can if limits.demanded else could
    turn.stopped_by = 0
    if turn.without_bans and not can:
        for colour in range(SUITS):
            if has_bit(limits.banned, colour):
                lifted = Limits(limits.banned ^ 1 << colour, limits.demanded, limits.kinds)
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
    turn.banned, turn.demanded, turn.banned_kinds = limits_of(table)
    turn.skipped, turn.new_bans = table.skips > 0, session.new_bans
    turn.used = session.early[0] | session.early[1] | action.attached
    turn.faced = session.early[1 - team_of(turn.seat)]
    turn.reverse = action.what == PLAY_ACTION and action.attached & table.cards.reverses != 0
    turn.palette = action.painted != NO_CARD
    if game.uno.shown:
        turn.rival_cards = 0
        for rival in range(team_of(turn.seat + 1), table.seats, TEAMS):
            turn.rival_cards = fewer_held(turn.rival_cards, cards_held(table, rival, game.uno))
    if details & LEGALITY:
        _describe_legality(turn, hand, table, ruling, game)
    if details & COLOURS:
        top, rules = top_of(table), rules_in_force(game.guandan)
        turn.can_show = turn.could_show = (
            0 if table.skips else _colours_playable(hand, top, NO_LIMITS, rules, game.uno)
        )
        if turn.could_show and table.banned | table.banned_kinds:
            turn.can_show = _colours_playable(hand, top, limits_of(table), rules, game.uno)

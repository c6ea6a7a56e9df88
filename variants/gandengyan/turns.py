"""Describes a turn of Gandengyan, for questions about turns."""

from sim.bits import has_bit
from sim.cards import put
from sim.cards.plays import NOTHING, shape_in
from sim.compiled.kernel import hot_rule
from sim.engine.dealt import keep_hand
from sim.engine.turns import HANDS, LEGALITY, PLAYS, Turn, note_turn_taken
from sim.players.decision import Action, Ruling
from variants.gandengyan.metrics import GameRow
from variants.gandengyan.rules.decks import MOST_CARDS
from variants.gandengyan.rules.legal import list_shapes
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.round import hand_of, is_partners_play, team_of
from variants.gandengyan.session import Session


@hot_rule
def describe_turn(
    turn: Turn, session: Session, row: GameRow, action: Action, ruling: Ruling, rules: Rules, details: int
) -> None:
    table, hand = session.state.table, hand_of(session.state, turn.seat, rules)
    note_turn_taken(turn, shape_in(table.top), action.play)
    turn.hand_size, turn.rival_cards = table.sizes[turn.seat], MOST_CARDS
    turn.top_is_rivals = table.top.kind != NOTHING and not is_partners_play(table, rules)
    for seat in range(rules.seats):
        if not has_bit(team_of(table, turn.seat, rules), seat):
            turn.rival_cards = min(turn.rival_cards, table.sizes[seat])
    if details & LEGALITY:
        shapes = session.seat_states[0].planner.shapes
        if turn.action != PLAYS:
            list_shapes(shapes, hand, table.wild, shape_in(table.top), rules)
        turn.can_play = turn.could_play = turn.action == PLAYS or shapes.length > 0
    if details & HANDS:
        keep_hand(turn.held, hand, 0, table.wild)
        put(turn.played, action.play.cards)

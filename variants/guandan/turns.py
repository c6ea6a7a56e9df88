"""Describes a turn of Guandan, for questions about turns."""

from sim.cards import put, size_of
from sim.cards.plays import NOTHING, Play
from sim.compiled.kernel import hot_rule, rule
from sim.engine.dealt import keep_hand
from sim.engine.turns import HANDS, LEGALITY, PLAYS, Turn, note_turn_taken
from sim.players.decision import Action, Ruling
from variants.guandan.metrics import RoundRow
from variants.guandan.rules.legal import has_play
from variants.guandan.rules.params import TEAMS, GameRules, rules_in_force, team_of
from variants.guandan.rules.plays import holding_of
from variants.guandan.rules.round import State, hand_of, top_of
from variants.guandan.session import Session


@rule
def fewer_held(one: int, other: int) -> int:
    """Return the smaller of two hands, leaving out one that is empty."""
    return min(one, other) if one and other else one + other


@hot_rule
def describe_table(turn: Turn, state: State, play: Play, details: int) -> None:
    table, seat = state.table, state.table.seat
    note_turn_taken(turn, top_of(table), play)
    turn.hand_size = size_of(hand_of(state, seat))
    turn.top_is_rivals = table.top.kind != NOTHING and team_of(table.maker) != team_of(seat)
    turn.rival_cards = 0
    for rival in range(team_of(seat + 1), table.seats, TEAMS):
        turn.rival_cards = fewer_held(turn.rival_cards, table.sizes[rival])
    if details & HANDS:
        keep_hand(turn.held, hand_of(state, seat), 0, table.level)
        put(turn.played, play.cards)


@hot_rule
def describe_turn(
    turn: Turn, session: Session, row: RoundRow, action: Action, ruling: Ruling, game: GameRules, details: int
) -> None:
    state, rules = session.state, rules_in_force(game)
    describe_table(turn, state, action.play, details)
    if details & LEGALITY:
        holding = holding_of(hand_of(state, turn.seat), rules.wild)
        turn.can_play = turn.could_play = turn.action == PLAYS or has_play(
            holding, top_of(state.table), rules
        )

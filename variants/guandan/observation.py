"""What a seat of Guandan may see and do."""

from typing import Final

from sim.cards import Cards, put
from sim.cards.plays import NOTHING, PASS, Shape, shape_in
from sim.compiled import Kernel, rule
from sim.engine.decision import PLAY_PHASE, RETURN_PHASE, TRIBUTE_PHASE, put_action
from sim.engine.job import Job
from sim.engine.observation import ObservationBuffer, add_gifts, begin_observation, next_action
from sim.players.state import PLAIN_SUIT_ORDER
from variants.guandan.rules.legal import list_shapes
from variants.guandan.rules.params import SEATS, GameRules, RoundRules, round_rules, team_of
from variants.guandan.rules.plays import holding_of
from variants.guandan.rules.round import hand_of, top_of
from variants.guandan.rules.selection import take
from variants.guandan.session import DEALT, Session, has_card_face_down

PRIVATE: Final = 1 << DEALT


@rule
def add_plays(buffer: ObservationBuffer, hand: Cards, top: Shape, rules: RoundRules) -> None:
    list_shapes(buffer.shapes, holding_of(hand, rules.wild), top, rules)
    for i in range(buffer.shapes.length):
        put_action(next_action(buffer), take(hand, shape_in(buffer.shapes.slots[i]), rules, PLAIN_SUIT_ORDER))


@Kernel
def list_plays(hand: Cards, top: Shape, rules: RoundRules, buffer: ObservationBuffer) -> int:
    add_plays(buffer, hand, top, rules)
    return buffer.observation.actions


@rule
def observe_table(
    job: Job, session: Session, rules: RoundRules, private: int, buffer: ObservationBuffer
) -> bool:
    """Fill in the scene and any gifts, and say whether this seat is to decide."""
    table, observation = session.state.table, buffer.observation
    decides = begin_observation(buffer, job, session.history, private)
    if has_card_face_down(session):  # Its event is the last. A later look copies it again.
        buffer.copied, observation.events = buffer.copied - 1, observation.events - 1
    put(observation.hand, hand_of(session.state, observation.seat))
    observation.wild, observation.level, observation.maker, observation.direction = (
        rules.wild,
        table.level,
        table.maker,
        table.direction,
    )
    observation.top, observation.played = table.top, table.played
    for seat in range(SEATS):
        observation.sizes[seat], observation.standings[seat] = (
            table.sizes[seat],
            session.match.levels[team_of(seat)],
        )
    if decides and (observation.phase == TRIBUTE_PHASE or observation.phase == RETURN_PHASE):
        add_gifts(buffer, job.decision.allowed)
    return decides


@Kernel
def look(job: Job, session: Session, game: GameRules, buffer: ObservationBuffer) -> int:
    table = session.state.table
    rules = round_rules(table.level, game)
    if observe_table(job, session, rules, PRIVATE, buffer) and buffer.observation.phase == PLAY_PHASE:
        add_plays(buffer, hand_of(session.state, table.seat), top_of(table), rules)
        if table.top.kind != NOTHING:
            put_action(next_action(buffer), PASS)
    return buffer.observation.actions

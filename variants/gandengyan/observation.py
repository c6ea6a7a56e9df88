"""What a seat of Gandengyan may see and do."""

from sim.cards import Cards, put
from sim.cards.plays import NOTHING, PASS, Shape, shape_in
from sim.compiled import Kernel, rule
from sim.engine.decision import put_action
from sim.engine.job import Job
from sim.engine.observation import ObservationBuffer, begin_observation, next_action
from variants.gandengyan.engine import HOLDS, Session
from variants.gandengyan.rules.legal import list_shapes
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import take


@rule
def _add_plays(buffer: ObservationBuffer, hand: int, wild: int, top: Shape, rules: Rules) -> None:
    list_shapes(buffer.shapes, hand, wild, top, rules)
    for i in range(buffer.shapes.length):
        put_action(next_action(buffer), take(hand, wild, shape_in(buffer.shapes.slots[i])))


@Kernel
def list_plays(hand: int, wild: int, top: Shape, rules: Rules, buffer: ObservationBuffer) -> int:
    _add_plays(buffer, hand, wild, top, rules)
    return buffer.observation.actions


@Kernel
def look(job: Job, session: Session, rules: Rules, buffer: ObservationBuffer) -> int:
    table, observation = session.state.table, buffer.observation
    hand = session.state.hands[observation.seat]
    put(observation.hand, Cards(hand, 0))
    put(observation.played, Cards(table.played, 0))
    observation.wild, observation.level, observation.maker, observation.direction = (
        table.wild,
        -1,
        table.maker,
        1,
    )
    observation.top, observation.stock_size = table.top, table.stock_size
    for seat in range(rules.seats):
        observation.sizes[seat], observation.standings[seat] = table.sizes[seat], session.match.totals[seat]
    if begin_observation(buffer, job, session.history, 1 << HOLDS):
        _add_plays(buffer, hand, table.wild, shape_in(table.top), rules)
        if table.top.kind != NOTHING:
            put_action(next_action(buffer), PASS)
    return observation.actions

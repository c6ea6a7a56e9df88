"""What a seat of Guandan may see and do."""

from typing import Final

from sim.cards import Cards, put
from sim.compiled import Kernel, rule
from sim.desk import PAYING, RETURNING, TURN, put_action
from sim.job import Job
from sim.minds import PLAIN_SUIT_ORDER
from sim.shapes import NOTHING, PASS, Shape, shape_in
from sim.sight import Sight, add_gifts, begin_sight, next_action
from variants.guandan.listing import list_shapes
from variants.guandan.plays import holding_of
from variants.guandan.round import hand_of, top_of
from variants.guandan.rules import SEATS, Rules, Terms, team_of, terms_at
from variants.guandan.sitting import DEALT, Sitting, has_card_face_down
from variants.guandan.taking import take

PRIVATE: Final = 1 << DEALT


@rule
def add_plays(sight: Sight, hand: Cards, top: Shape, terms: Terms) -> None:
    list_shapes(sight.shapes, holding_of(hand, terms.wild), top, terms)
    for i in range(sight.shapes.length):
        put_action(next_action(sight), take(hand, shape_in(sight.shapes.slots[i]), terms, PLAIN_SUIT_ORDER))


@Kernel
def list_plays(hand: Cards, top: Shape, terms: Terms, sight: Sight) -> int:
    add_plays(sight, hand, top, terms)
    return sight.scene.actions


@rule
def look_around(job: Job, sitting: Sitting, terms: Terms, private: int, sight: Sight) -> bool:
    """Fill in the scene and any gifts, and say whether this seat is to decide."""
    table, scene = sitting.state.table, sight.scene
    decides = begin_sight(sight, job, sitting.history, private)
    if has_card_face_down(sitting):  # Its event is the last. A later look copies it again.
        sight.copied, scene.events = sight.copied - 1, scene.events - 1
    put(scene.hand, hand_of(sitting.state, scene.seat))
    scene.wild, scene.level, scene.maker, scene.direction = (
        terms.wild,
        table.level,
        table.maker,
        table.direction,
    )
    scene.top, scene.played = table.top, table.played
    for seat in range(SEATS):
        scene.sizes[seat], scene.standings[seat] = table.sizes[seat], sitting.match.levels[team_of(seat)]
    if decides and (scene.phase == PAYING or scene.phase == RETURNING):
        add_gifts(sight, job.desk.allowed)
    return decides


@Kernel
def look(job: Job, sitting: Sitting, rules: Rules, sight: Sight) -> int:
    table = sitting.state.table
    terms = terms_at(table.level, rules)
    if look_around(job, sitting, terms, PRIVATE, sight) and sight.scene.phase == TURN:
        add_plays(sight, hand_of(sitting.state, table.seat), top_of(table), terms)
        if table.top.kind != NOTHING:
            put_action(next_action(sight), PASS)
    return sight.scene.actions

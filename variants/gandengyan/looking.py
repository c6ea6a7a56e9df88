"""What a seat of Gandengyan may see and do."""

from sim.cards import Cards, put
from sim.compiled import Kernel, rule
from sim.desk import put_action
from sim.job import Job
from sim.shapes import NOTHING, PASS, Shape, shape_in
from sim.sight import Sight, begin_sight, next_action
from variants.gandengyan.engine import HOLDS, Sitting
from variants.gandengyan.listing import list_shapes
from variants.gandengyan.plays import take
from variants.gandengyan.rules import Rules


@rule
def _add_plays(sight: Sight, hand: int, wild: int, top: Shape, rules: Rules) -> None:
    list_shapes(sight.shapes, hand, wild, top, rules)
    for i in range(sight.shapes.length):
        put_action(next_action(sight), take(hand, wild, shape_in(sight.shapes.slots[i])))


@Kernel
def list_plays(hand: int, wild: int, top: Shape, rules: Rules, sight: Sight) -> int:
    _add_plays(sight, hand, wild, top, rules)
    return sight.scene.actions


@Kernel
def look(job: Job, sitting: Sitting, rules: Rules, sight: Sight) -> int:
    table, scene = sitting.state.table, sight.scene
    hand = sitting.state.hands[scene.seat]
    put(scene.hand, Cards(hand, 0))
    put(scene.played, Cards(table.played, 0))
    scene.wild, scene.level, scene.maker, scene.direction = table.wild, -1, table.maker, 1
    scene.top, scene.stock_size = table.top, table.stock_size
    for seat in range(rules.seats):
        scene.sizes[seat], scene.standings[seat] = table.sizes[seat], sitting.match.totals[seat]
    if begin_sight(sight, job, sitting.history, 1 << HOLDS):
        _add_plays(sight, hand, table.wild, shape_in(table.top), rules)
        if table.top.kind != NOTHING:
            put_action(next_action(sight), PASS)
    return scene.actions

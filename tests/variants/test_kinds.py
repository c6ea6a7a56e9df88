"""Kinds of play and tables as options: what is refused, and that players go by shapes and play them well."""

import numpy as np
import pytest

from experiments import simulate
from sim.errors import InputError
from tests.support import played_rows
from variants import load
from variants.files import read_text, template
from variants.registry import from_parts

FOUR_WITH_TWO = "kinds.four_with_two.each=4 kinds.four_with_two.singles=2"
LOOSE = f"guandan kinds.straight.ranks=5,12 {FOUR_WITH_TWO}"
WINGED = "guandan kinds.triple.singles=1 kinds.plane.each=3 kinds.plane.ranks=2,4 kinds.plane.singles=1"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("guandan kinds.single.each=2", "kinds.single"),
        ("guandan kinds.twins.each=2", "kinds.twins repeats kinds.pair"),
        ("guandan kinds.long.each=1 kinds.long.ranks=5,7", "kinds.long repeats kinds.straight"),
        ("guandan kinds.stright.ranks=6", "Did you mean 'straight'"),
        ("guandan kinds.tube.ranks=1,3", "kinds.tube.ranks"),
        ("guandan kinds.tube.ranks=14", "kinds.tube.ranks"),
        ("guandan kinds.full_house.singles=1", "not both"),
        ("guandan kinds.plate.ranks=9 kinds.plate.pairs=1", "Lower kinds.plate.pairs"),
        ("guandan kinds.bomb.each=4", "kinds.bomb"),
        ("guandan kinds.tube.title=plate", "kinds.tube.title"),
        ("gandengyan kinds.straight.ranks=13", "Lower kinds.straight.ranks"),
        ("guandan seats=5", "seats must be 4 or 6"),
        ("guandan hand_size=28", "hand_size may be at most 27"),
        ("guandan seats=6 level_steps=3,2,1", "level_steps"),
        ("guandan level_steps=0,0,0", "level_steps"),
        ("guandan without_kinds=four_with_two", "without_kinds"),
    ],
)
def test_what_cannot_work_is_refused_by_its_key(text, named):
    with pytest.raises(InputError, match=named):
        load(text)


def test_there_is_a_limit_to_the_number_of_kinds():
    rows = {f"run_{each}_{n}": {"each": each, "ranks": n} for each in (1, 2, 3) for n in (6, 7, 8, 9)}
    with pytest.raises(InputError, match="at most 20"):
        load("guandan", kinds=rows)


def test_the_usual_level_steps_follow_the_seats():
    six = load("guandan seats=6")
    assert (six.name, six.options.level_steps) == ("guandan seats=6", (4, 3, 2, 1))
    assert load("guandan-six seats=4").options.level_steps == (3, 2, 1)
    assert load("guandan level_steps=3,2,0").options.level_steps == (3, 2, 0)


@pytest.mark.parametrize(
    "text",
    [LOOSE, WINGED, f"uno-guandan {FOUR_WITH_TWO} cards.ban.ban=four_with_two", "doudizhu", "guandan-six"],
)
def test_a_name_and_a_file_give_the_same_rules_back(text):
    variant = load(text)
    assert load(variant.name).options == variant.options
    assert from_parts(*read_text(template(variant), "")).options == variant.options


@pytest.mark.slow
@pytest.mark.parametrize("player", ["greedy", "planner", "learned"])
def test_players_go_by_a_kinds_shape_and_not_by_its_name(player):
    swapped = "kinds.pair.each=3 kinds.triple.each=2 kinds.straight.each=2 kinds.straight.ranks=3"
    renamed = load(f"guandan {swapped} kinds.tube.each=1 kinds.tube.ranks=5")
    ours, usual = (played_rows(variant, player, 200, 1, False) for variant in (renamed, load("guandan")))
    assert all(np.array_equal(ours[column], usual[column]) for column in ("turns", "plays", "first_out"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "text", ["guandan-six", "guandan decks=3", LOOSE, WINGED, "uno-guandan seats=6 decks=3"]
)
@pytest.mark.parametrize("players", ["planner,greedy", "greedy,random"])
def test_each_player_clearly_beats_the_one_below(text, players):
    table = simulate(text, 300, players=players, metrics="player_win_rate", jobs=1).table
    assert table["low"][0] > 0.7


@pytest.mark.slow
@pytest.mark.parametrize(("text", "kind"), [(LOOSE, "four_with_two"), (WINGED, "plane"), (WINGED, "triple")])
def test_the_planner_plays_the_kinds_that_are_added(text, kind):
    table = simulate(text, 300, players="planner", metrics="plays_by_kind", jobs=1).table
    assert table.filter(key=kind)["low"][0] > 0.02

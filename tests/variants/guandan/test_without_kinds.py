"""Games that lack some kinds of play. The conformance tests also hold them to the referees."""

from collections import Counter
from random import Random

import pytest

from cardlab import InputError, hand, load, odds, simulate, sweep
from tests.support import played_rows, shapes, sized
from variants import files

KINDS = list(load("guandan").kind_names[1:])
LISTS = [*([kind] for kind in KINDS), KINDS, *(Random(seed).sample(KINDS, 4) for seed in range(sized(2, 8)))]


def figures(result, metric, method="simulated"):
    return dict(result.table.filter(metric=metric, method=method)["key", "estimate"].rows())


@pytest.mark.slow
@pytest.mark.parametrize("game", ["guandan", "uno-guandan"])
@pytest.mark.parametrize(
    ("player", "games"), [("random", 300), ("greedy", 1000), ("planner", 300), ("search:2", 2)]
)
def test_every_player_does_without_just_those_kinds(game, player, games):
    for without in LISTS:
        variant = load(game, without_kinds=without, level="random")
        counts = played_rows(variant, player, games).plays_by_kind.sum(axis=0)
        played = dict(zip(variant.kind_names, counts, strict=False))
        assert not any(played[kind] for kind in without)
        if games > 2:
            assert all(played[kind] for kind in KINDS if kind not in (*without, "joker_bomb")), without


@pytest.mark.parametrize("without", ["pair", "triple,full_house", "straight,tube,plate", "bomb"])
def test_the_planner_still_beats_greedy(without):
    result = simulate(f"guandan without_kinds={without}", 300, players="planner,greedy", jobs=1)
    assert result.table.filter(metric="player_win_rate", key="planner")["low"].item() > 0.6


@pytest.mark.slow
@pytest.mark.parametrize("without", LISTS, ids=",".join)
def test_the_arrangement_and_the_split_are_legal_plays(without):
    variant = load("guandan", without_kinds=without)
    for number in range(sized(3, 6)):
        game = variant.new_game(game=number)
        view = game.view(0)
        for plays in (game.arrangement(0), variant.hands.fewest_split(view.hand, view.wilds)):
            assert Counter(card for play in plays for card in play.cards) == Counter(view.hand)
            for play in plays:
                assert play.kind not in without
                assert shapes([play]) <= shapes(variant.hands.plays_made_of(play.cards, view.wilds)), play


def test_a_straight_flush_is_then_a_straight_and_no_bomb():
    result = hand("S34567", "guandan without_kinds=straight_flush", games=10, jobs=1)
    assert result.table.filter(metric="split")["kind"].to_list() == ["straight"]
    assert result.table.filter(metric="bombs").is_empty()


@pytest.mark.parametrize("to_beat", ["S8 D8", ("pair", "8", 2)])
def test_such_a_play_cannot_be_on_the_table(to_beat):
    with pytest.raises(InputError):
        load("guandan", without_kinds="pair").legal_plays("S9 D9", to_beat)


def test_deal_odds_count_no_such_play():
    usual, fewer = (
        odds(v, 300, jobs=1) for v in ("guandan", "guandan without_kinds=tube,bomb,straight_flush")
    )
    for method in ("exact", "simulated"):
        lacking = dict.fromkeys(("tube", "bomb", "straight_flush"), 0)
        assert (
            figures(fewer, "can_form_with_wilds", method)
            == figures(usual, "can_form_with_wilds", method) | lacking
        )
        for metric in ("natural_bombs", "rank_bombs_with_wilds", "table_bombs"):
            assert figures(fewer, metric, method) == {None: 0, "0": 1}
        for metric in ("bomb_of_size", "natural_bombs_by_size", "straight_flush_natural"):
            assert set(figures(fewer, metric, method).values()) == {0}


@pytest.mark.parametrize("typed", ["Plate，tube", "[tube, plate, tube]", ["plate", "tube"]])
def test_a_list_is_read_in_any_order_and_written_back(typed, tmp_path):
    variant = load("guandan", without_kinds=typed)
    assert variant.name == "guandan without_kinds=tube,plate"
    (tmp_path / "ours.toml").write_text(files.template(variant), "utf-8")
    assert load(str(tmp_path / "ours.toml")).options == load(variant.spec).options == variant.options
    assert load(variant.with_options(without_kinds=[]).spec).options == load("guandan").options


@pytest.mark.parametrize(
    ("typed", "message"), [("single", "'single'"), ("fullhouse", "full_house"), (3, "Choose from: pair")]
)
def test_a_wrong_kind_is_named(typed, message):
    with pytest.raises(InputError, match=message):
        load("guandan", without_kinds=typed)


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("none,tube,plate", ["none", "tube", "plate"]),
        ("none;tube,plate", ["none", "tube,plate"]),
        ("[],[tube,plate]", ["none", "tube,plate"]),
    ],
)
def test_a_sweep_takes_lists(typed, values):
    result = sweep("guandan", {"without_kinds": typed}, games=10, players="greedy", metrics="turns", jobs=1)
    assert result.run["vary"] == {"without_kinds": values}

"""Games played a step at a time: they are the games of runs, and copies go their own way."""

import copy
from random import Random

import pytest

from tests.support import (
    GAMES,
    REFEREES,
    match_options,
    played_out,
    random_options,
    short_matches,
    sized,
    transcript,
)
from variants import Game, IllegalMove, InputError, load


def advanced(game, steps, rng):
    for _ in range(steps):
        game.apply(rng.choice(game.legal_actions()))
    return game


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("player", ["random", "greedy", "planner", "learned", "search:2"])
def test_following_suggestions_plays_the_game_of_the_run(name, player):
    for seed in range(sized(2, 4)):
        variant = load(name, **random_options(name, seed) if seed else {})
        assert played_out(variant.new_game(seed, game=5), player) == transcript(variant, player, 5, seed)[1:]


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("player", ["random", "planner"])
def test_following_suggestions_plays_the_match_of_the_run(name, player):
    variant = load(name, **match_options(name, 6))
    game = variant.new_game(3, game=2, match=True)
    assert played_out(game, player) == transcript(variant, player, 2, 3, matches=True)[1:]
    assert game.result == game.history[-1]
    assert game.result["event"] == "match_result"


@pytest.mark.parametrize("name", GAMES)
def test_suggestions_that_are_not_followed_change_nothing(name):
    variant = load(name)
    game = variant.new_game(2)
    while not game.is_over:
        assert game.suggest("random") == game.suggest("random")
        game.suggest("search:2")
        game.apply(game.suggest("planner"))
    assert game.history == transcript(variant, "planner", 0, 2)[1:]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "copier"), list(zip(GAMES, [Game.copy, copy.copy, copy.deepcopy], strict=True))
)
def test_a_copy_goes_its_own_way(name, copier):
    variant = short_matches(name)
    game, control = (advanced(variant.new_game(4, match=True), 20, Random(1)) for _ in range(2))
    twin, stray = copier(game), copier(game)
    strayed = played_out(stray, "planner")
    REFEREES[name].check(strayed, variant.options.model_dump(mode="json"), True)
    assert (game.history, game.legal_actions()) == (control.history, control.legal_actions())
    assert played_out(game) == played_out(twin) == played_out(control) != strayed
    assert stray.history == strayed


def test_what_a_game_hands_out_can_be_changed_freely():
    game = load("gandengyan", match_games=2).new_game(match=True)
    before = copy.deepcopy(played_out(game))
    game.history[0]["hands"][0].clear()
    game.result["totals"].clear()
    assert game.history == before


@pytest.mark.parametrize("name", GAMES)
def test_a_game_that_is_over_takes_no_more_moves(name):
    game = load(name).new_game()
    assert (game.result, game.is_over) == (None, False)
    played_out(game)
    assert (game.seat, game.legal_actions(), game.view().phase) == (None, [], None)
    with pytest.raises(IllegalMove, match="over"):
        game.apply("pass")
    with pytest.raises(InputError, match="over"):
        game.suggest()


@pytest.mark.parametrize(
    ("player", "message"),
    [
        ("planer", "Did you mean 'planner'"),
        ("greedy,planner", "one scripted player"),
        ("planner:no-bans", "nothing that"),
    ],
)
def test_bad_advisers_are_refused(player, message):
    with pytest.raises(InputError, match=message):
        load("guandan").new_game().suggest(player)

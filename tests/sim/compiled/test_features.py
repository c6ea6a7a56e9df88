"""A kernel is compiled with only the features that a run uses, and every build plays the same games."""

import numpy as np
import pytest
from numba.core.errors import TypingError

from sim.compiled import Kernel, rule
from sim.compiled.features import EVERY_FEATURE, Features
from sim.engine.simulation import RowBatches
from sim.players.spec import features_for, read_players
from tests.support import GAMES, match_options
from variants import load


@rule
def _cannot_be_compiled(number):
    return open(number)


def _toy(number, features):
    if number > 5 and features.search:
        return _cannot_be_compiled(number)
    return number + 1 if features.planner else number


@pytest.fixture
def toy(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDLAB_CACHE", str(tmp_path))
    return Kernel(_toy)


def test_a_feature_that_is_off_is_never_compiled(toy):
    assert toy.built_for(Features(greedy=True))(7) == 7
    assert toy.built_for(Features(planner=True))(7) == 8
    with pytest.raises(TypingError):
        toy(7)


def test_only_a_general_build_stands_in_for_a_smaller_one(toy):
    large = toy.built_for(Features(general=True, greedy=True, planner=True))
    large(1)
    assert toy.built_for(Features(general=True, greedy=True)) is large
    assert toy.built_for(Features(planner=True)).features == Features(planner=True)
    assert not toy.built_for(EVERY_FEATURE).is_compiled


@pytest.mark.parametrize(
    ("players", "names"),
    [
        ("planner", "planner"),
        ("greedy,greedy", "greedy"),
        ("random", "general greedy"),
        ("greedy:no-bombs", "general greedy"),
        ("planner,greedy", "general greedy planner"),
        ("learned", "planner learned"),
        ("search", "general greedy planner search"),
    ],
)
def test_the_features_of_a_run(players, names):
    assert features_for(read_players(players), is_plain=True).names == names.split()


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("player", ["greedy", "planner"])
@pytest.mark.parametrize("seed", range(6))
def test_a_plain_build_plays_the_games_of_the_general_one(game, player, seed):
    options = {name: value for name, value in match_options(game, seed).items() if name != "without_kinds"}
    simulation = load(game, **options).play_simulation(read_players(player), matches=True)
    plain, general = (RowBatches(simulation, seed, range(5), recording=each) for each in (False, True))
    assert general.features.general
    assert not plain.features.general
    assert np.array_equal(*(np.concatenate([rows.copy() for rows in each]) for each in (plain, general)))

"""A sweep is a comparison of settings, and compiles nothing."""

import json
import shlex

import numba
import pytest
from numba.core import event

from experiments import compare, sweep
from sim.players.spec import read_players
from tests.support import GAMES, random_options
from variants import load


@pytest.mark.slow
def test_a_sweep_equals_a_comparison_of_its_settings():
    swept = sweep(
        "uno-guandan",
        {"ban_turns": [2, 16], "bundle": "single,any_play"},
        games=500,
        players="greedy",
        jobs=1,
    )
    settings = [(turns, bundle) for turns in (2, 16) for bundle in ("single", "any_play")]
    variants = [load("uno-guandan", ban_turns=turns, bundle=bundle) for turns, bundle in settings]
    compared = compare(variants, games=500, players="greedy", jobs=1)
    assert swept.table.drop("variant", "against", "ban_turns", "bundle").equals(
        compared.table.drop("variant", "against")
    )
    turns = swept.table.filter(metric="turns")
    assert turns["ban_turns", "bundle"].rows() == settings
    assert turns["estimate"].n_unique() == len(settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "vary"),
    [
        ("guandan", {"level_steps": [(3, 2, 1), (9, 9, 9)], "level": ["A", "random"]}),
        ("uno-guandan", {"ban_turns": [1, 16], "joker_colours": ["red_black", "none"]}),
        ("gandengyan", {"seats": [2, 6], "bombs": [False, True]}),
    ],
)
def test_a_sweep_compiles_nothing(game, vary):
    compare("gandengyan-classic" if game == "gandengyan" else game, games=1, players="greedy", jobs=1)
    with event.install_recorder("numba:compiler_lock") as compiling:
        assert len(sweep(game, vary, games=5, players="greedy", jobs=1).run["variants"]) == 4
    assert compiling.buffer == []


@pytest.mark.parametrize("game", GAMES)
def test_no_option_changes_the_types_that_a_kernel_was_compiled_for(game):
    variants = [load(game), *(load(game, **random_options(game, seed)) for seed in range(10))]
    assert len({numba.typeof(v.play_simulation(read_players("greedy"), False).rules) for v in variants}) == 1


@pytest.mark.parametrize(
    ("typed", "vary"),
    [
        ("Level=2,a,RANDOM", {"level": ["2", "A", "random"]}),
        ("straight_flush_beats=4-6,9", {"straight_flush_beats": ["4", "5", "6", "9"]}),
        ("straight-flush-beats=4，6", {"straight_flush_beats": ["4", "6"]}),
        ("level_steps=3,2,1;4,2,1", {"level_steps": ["3,2,1", "4,2,1"]}),
        ("level_steps=[3, 2, 1],[4, 2, 1]", {"level_steps": ["3,2,1", "4,2,1"]}),
    ],
)
def test_values_as_people_type_them_and_the_command_that_repeats_them(cardlab, typed, vary):
    flags = ["--format", "json", "--jobs", "1"]
    out = cardlab(
        "sweep guandan --set wilds=false --games 20 --players greedy --metric turns --vary", typed, *flags
    ).out
    run = json.loads(out)["run"]
    assert run["vary"] == vary
    assert not any(about["options"]["wilds"] for about in run["variants"])
    assert cardlab("", *shlex.split(run["repeat"])[1:], *flags).out == out

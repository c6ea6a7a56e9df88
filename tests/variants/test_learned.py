"""The learned player of each game: its inputs, its candidates and its strength."""

import numpy as np
import pytest

from cardlab.tools.networks import RECIPES
from experiments import simulate
from sim.learning.files import PARAMETERS, Origin, Trained, write_trained
from sim.learning.inputs import INPUTS
from sim.players.spec import read_players
from tests.sim.learning.plain import explored
from tests.support import random_cards
from variants import load
from variants.registry import presets

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("preset", presets())
def test_each_preset_has_a_small_network_of_its_own_or_of_its_game(preset):
    variant = load(preset)
    assert variant.prepared(read_players("learned")[0]).trained.origin.rules == (
        preset if preset in RECIPES else variant.game
    )
    assert variant.shipped_network.stat().st_size < 1_000_000


@pytest.mark.parametrize(
    "variant",
    [
        *map(load, ["guandan", "gandengyan seats=6 decks=2", "doudizhu seats=6 decks=2"]),
        *(load("uno-guandan", cards=random_cards(n), function_cards_shown=True) for n in range(4)),
    ],
    ids=lambda variant: variant.preset,
)
def test_no_two_inputs_share_a_row(variant):
    experience = explored(variant, 4).learning.experience
    rows = experience.listed[:, 0]
    lists = [rows[each.start : each.end] for each in experience.positions[: experience.counts.positions]]
    for choice in experience.choices[: experience.counts.choices]:
        for option in experience.options[choice.options.start : choice.options.end]:
            lists.append(np.concatenate([rows[choice.start : choice.end], rows[option.start : option.end]]))
    assert len(lists) > 50
    for listed in lists:
        assert len(set(listed)) == len(listed)
        assert 0 <= listed.min() <= listed.max() < INPUTS


@pytest.fixture(scope="module")
def arbitrary_players(tmp_path_factory):
    """Files of random networks, whose outputs drown the planner's scores."""
    folder, origin = (
        tmp_path_factory.mktemp("networks"),
        Origin(game="guandan", rules="guandan", games=0, seed=0),
    )
    for seed in range(60):
        parameters = np.random.default_rng(seed).integers(-1, 2, PARAMETERS).astype(np.float32) * 0.75
        with open(folder / f"{seed}.npz", "wb") as file:
            write_trained(Trained(origin, parameters), file)
    return sorted(map(str, folder.iterdir()))


@pytest.mark.parametrize(
    ("level", "hands", "to_beat", "better"),
    [
        ("9", ["S10 SJ DJ CJ SQ DA", 10, 5, 1], None, "SQ"),
        ("K", ["S9 D9 SK", 20, 25, 10], None, "S9 D9"),
        ("K", ["S5 D5 C5 S9 D10 HK", 1, 2, 13], None, "S5 D5 C5 S9 HK"),
        ("K", ["S4 D5 S6 C7 S8 S9 D9 SJJ DJJ SK SAA DAA", 20, 25, 23], "H88 D88", ""),
    ],
)
def test_it_considers_the_best_move_of_a_hard_position(arbitrary_players, level, hands, to_beat, better):
    game = load("guandan", level=level).new_game(hands=hands, to_beat=to_beat)
    chosen = [sorted(game.suggest(player).cards) for player in arbitrary_players]
    assert sorted(better.split()) in chosen


@pytest.mark.parametrize(
    ("preset", "games", "floor"),
    [
        ("guandan", 5000, 0.60),
        ("guandan-club", 5000, 0.60),
        ("uno-guandan", 3000, 0.62),
        ("uno-guandan-plus", 3000, 0.60),
        ("gandengyan", 3000, 0.33),
        ("gandengyan-classic", 10_000, 0.25),
    ],
)
def test_it_beats_the_planner(preset, games, floor):
    result = simulate(preset, games, players="learned,planner", metrics=["player_win_rate"], jobs=1)
    assert result.table.filter(key="learned")["low"].item() > floor

"""The learned player of each game: its inputs, its candidates and its strength."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from experiments import simulate
from experiments.simulation.build import play_experiment
from experiments.training.random_rules import random_variant
from experiments.training.trainer import as_player
from sim.execution.runner import Backend
from sim.learning.files import PARAMETERS, Origin, Trained, write_trained
from sim.learning.inputs import INPUTS, RULE_INPUTS
from sim.learning.network import in_eighths
from sim.players.spec import read_players
from sim.stats.totals import digest_of
from tests.sim.learning.plain import explored, unscreened
from tests.support import GAMES, ROOT, random_cards
from variants import load

pytestmark = pytest.mark.slow


def test_each_game_has_networks_of_separate_trainings_and_together_they_are_small():
    origins = [each.origin for game in (*GAMES, "doudizhu") for each in load(game).shipped_networks()]
    assert len({origin.seed for origin in origins}) == len(origins) >= 3 * len(GAMES)
    assert {origin.rules for origin in origins} == {None}
    assert sum(path.stat().st_size for path in ROOT.glob("variants/*/players/learned/**/*.npz")) < 15_000_000


@pytest.mark.parametrize("game", GAMES)
def test_a_network_is_told_of_every_change_that_bears_on_play(game):
    usual, rng = load(game), Random(1)
    changed = [random_variant(usual, rng) for _ in range(60)]
    assert {len(variant.rule_inputs()) for variant in changed} == {len(usual.rule_inputs())}
    assert len(usual.rule_inputs()) <= RULE_INPUTS
    assert sum(any(in_eighths(each.rule_inputs()) - in_eighths(usual.rule_inputs())) for each in changed) > 45
    assert any(len(variant.options.tables()) > len(usual.options.tables()) for variant in changed)


def test_what_a_network_is_told_changes_its_play():
    simulation = load("uno-guandan", ban_turns=16).play_simulation(read_players("learned"), False)
    told, untold = (replace(simulation, rule_inputs=each) for each in (simulation.rule_inputs, ()))
    assert digest_of(told.tally(1, range(8))) != digest_of(untold.tally(1, range(8)))


@pytest.mark.parametrize(
    "variant",
    [
        *map(load, ["guandan", "guandan-six", "gandengyan seats=6 decks=2", "doudizhu seats=6 decks=2"]),
        *(load("uno-guandan", cards=random_cards(n), function_cards_shown=True) for n in range(4)),
    ],
    ids=lambda variant: variant.preset,
)
def test_no_two_inputs_share_a_row(variant):
    experience = explored(variant, 4).learning.experience
    rows, counts = experience.listed[:, 0], experience.counts
    lists = [rows[each.start : each.end] for each in experience.positions[: counts.positions]]
    for choice in (*experience.choices[: counts.choices], *experience.screenings[: counts.screenings]):
        for option in experience.options[choice.options.start : choice.options.end]:
            lists.append(np.concatenate([rows[choice.start : choice.end], rows[option.start : option.end]]))
    assert len(lists) > 50
    for listed in lists:
        assert len(set(listed)) == len(listed)
        assert 0 <= listed.min() <= listed.max() < INPUTS


@pytest.mark.parametrize("game", [*GAMES, "uno-guandan ban_turns=16", "guandan decks=3"])
def test_the_screen_costs_under_a_point(game):
    variant = load(game)
    first = variant.shipped_networks()[0]
    duel = play_experiment(
        variant, 1500, None, [as_player("with", first), as_player("without", unscreened(first))]
    )
    ours, theirs = duel.only("player_win_rate").run(1, Backend()).rows
    assert ours.high > 1 / len(set(variant.sides())) - 0.01
    assert ours.estimate != theirs.estimate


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
        ("guandan", 12_000, 0.60),
        ("guandan-club", 12_000, 0.60),
        ("uno-guandan", 3000, 0.62),
        ("uno-guandan-plus", 3000, 0.60),
        ("gandengyan", 3000, 0.33),
        ("gandengyan-classic", 10_000, 0.25),
        ("doudizhu", 1500, 0.52),
        ("doudizhu decks=2", 3000, 0.5),
    ],
)
def test_it_beats_the_planner(preset, games, floor):
    result = simulate(preset, games, players="learned,planner", metrics=["player_win_rate"], jobs=1)
    assert result.table.filter(key="learned")["low"].item() > floor


@pytest.mark.parametrize("number", range(4))
def test_each_network_beats_the_planner_in_a_short_pao_de_kuai(number):
    """Its lead is about half a point, and the networks differ by as much."""
    variant = load("paodekuai hand_size=9")
    players = [as_player("one", variant.shipped_networks()[number]), *read_players("planner")]
    duel = play_experiment(variant, 12_000, None, players).only("player_win_rate")
    assert duel.run(1, Backend()).rows[0].low > 1 / 3


def test_it_beats_the_planner_with_a_card_that_bars_opponents_singles_and_pairs():
    card = {"timing": "before_turn", "copies": 4, "ban": ["single", "pair"], "binds": "opponents"}
    variant = load("uno-guandan", cards={"freeze": card})
    result = simulate(variant, 600, players="learned,planner", metrics="player_win_rate", jobs=1)
    assert result.find("player_win_rate", "learned").low > 0.5

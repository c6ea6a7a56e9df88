"""A comparison finds out whether `learned` has mastered its rules, and adapts it if not."""

from types import SimpleNamespace

import pytest

from experiments import compare, design
from experiments.training import adapting
from experiments.training.runner import Training
from sim.execution.runner import Backend
from tests.sim.learning.plain import unscreened
from variants import load
from variants.base import Variant

pytestmark = pytest.mark.slow

CHANGED = "gandengyan hand_size=6"


@pytest.fixture(autouse=True)
def trainings(monkeypatch, tmp_path):
    """Lists the games of each training. They are short, and are kept apart from the compiled kernels."""
    for name, size in (("TRIAL_GAMES", 12_000), ("TRIAL_DEALS", 2000), ("ADAPTING_GAMES", 256)):
        monkeypatch.setattr(adapting, name, size)
    monkeypatch.setattr(adapting, "cache_root", lambda: tmp_path)
    games, run = [], Training.run
    monkeypatch.setattr(Training, "run", lambda self, *a, **k: games.append(self.games) or run(self, *a, **k))
    return games


@pytest.fixture
def _weak_networks(monkeypatch):
    """They keep their critics, but only follow the planner's scores."""
    weak = tuple(map(unscreened, load(CHANGED).shipped_networks()))
    for each in weak:
        each.model["policy"]["last"] = 0
    monkeypatch.setattr(Variant, "shipped_networks", lambda _: weak)


def compared(*variants, **more):
    return compare(*variants, games=40, metrics="turns", jobs=1, **more)


def test_presets_rules_of_matches_and_scripted_players_need_no_training(trainings):
    compared("gandengyan", "doudizhu", "gandengyan match_games=2")
    compared("gandengyan", CHANGED, players="planner")
    assert trainings == []


def test_rules_that_are_mastered_are_tried_once(trainings):
    first, again = (compared("gandengyan", "gandengyan ace_two_three=true", seed=seed) for seed in (1, 2))
    assert trainings == [12_000]
    assert [each["rules"] for each in first.run["trained"] + again.run["trained"]] == [None] * 4


def test_a_gain_of_payoff_counts_even_with_no_more_wins(monkeypatch):
    def gain_with(low):
        wins = [SimpleNamespace(metric="player_win_rate", estimate=0.25)] * 2
        result = SimpleNamespace(rows=[*wins, SimpleNamespace(metric="player_payment", low=low)])
        monkeypatch.setattr(adapting, "play_experiment", lambda *_: SimpleNamespace(run=lambda *_: result))
        return adapting.gain_of(load(CHANGED), *load(CHANGED).shipped_networks()[:2], Backend(1))

    assert gain_with(-0.1) == 0 < adapting.MOST_GAIN < gain_with(0.5)


@pytest.mark.usefixtures("_weak_networks")
def test_networks_that_fall_short_are_adapted_once_and_judge_a_design_too(trainings):
    first, again = compared("gandengyan", CHANGED), compared("gandengyan", CHANGED)
    assert [(each["rules"], each["networks"]) for each in first.run["trained"]] == [(None, 4), (CHANGED, 4)]
    assert first.table.equals(again.table)
    search = design("gandengyan", "hand_size=5,6", minimize="turns", budget=6000, jobs=1)
    assert [each["rules"] for each in search.run["trained"] if each["variant"] == CHANGED] == [CHANGED]
    assert trainings == [12_000, 256, 256, 256, 256]

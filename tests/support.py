"""Helpers shared by the tests."""

from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from sim.compiled.records import as_records
from sim.engine.simulation import RowBatches
from sim.players.spec import read_players
from sim.stats.moments import Moments, moments_of
from tests.referees.gandengyan import referee as gandengyan
from tests.referees.guandan import referee as guandan
from tests.referees.uno_guandan import referee as uno_guandan
from variants import load

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = ROOT.parent / "shared" / "reference"
PRESETS = ("guandan", "guandan-club", "uno-guandan", "gandengyan", "gandengyan-classic")
REFEREES = {"guandan": guandan, "uno-guandan": uno_guandan, "gandengyan": gandengyan}
GAMES = tuple(REFEREES)


@cache
def _described_options(game):
    return load(game).options.model_json_schema()["properties"]


def random_options(game, seed):
    """Every option at a random value, read from the options' own description of themselves."""
    rng, chosen = Random(seed), {}
    for name, field in _described_options(game).items():
        if "enum" in field:
            chosen[name] = rng.choice(field["enum"])
        elif field["type"] == "boolean":
            chosen[name] = rng.random() < 0.5
        elif field["type"] == "array":
            chosen[name] = [rng.randint(2, 6) for _ in field["prefixItems"]]
        else:
            chosen[name] = rng.randint(field["minimum"], field["maximum"] if field["maximum"] < 100 else 3)
    return chosen


def match_options(game, seed):
    """As `random_options`, without the one that matches refuse."""
    return {name: value for name, value in random_options(game, seed).items() if name != "level"}


def short_matches(game):
    return load(game, match_games=3) if game == "gandengyan" else load(game, level_steps=(12, 12, 12))


def rows_of(simulation, units, seed=1):
    """Return a simulation's rows, as records."""
    return as_records(
        np.concatenate([rows.copy() for rows in RowBatches(simulation, seed, units)]), simulation.row
    )


def played_rows(variant, players, games, seed=1, matches=False):
    return rows_of(variant.play_simulation(read_players(players), matches), range(games), seed)


def transcript(variant, players, game, seed=1, matches=False):
    return list(variant.events(read_players(players), seed, game, matches))


def played_out(game, player="greedy"):
    """The history of a step-by-step game, once a scripted player has finished it."""
    while not game.is_over:
        game.apply(game.suggest(player))
    return game.history


def by_seating(events):
    """The events of each seating of a game."""
    starts = [i for i, event in enumerate(events) if event["event"] == "seating"]
    return [events[start + 1 : end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def tallied_moments(features):
    """From each feature's value in each unit."""
    lines = np.array(list(features.values()), np.int64)
    return Moments(list(features), lines.shape[1], moments_of(lines))


def shapes(plays):
    return {(play.kind, play.rank, play.size) for play in plays}

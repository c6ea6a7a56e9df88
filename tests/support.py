"""Helpers shared by the tests."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from string import ascii_lowercase

import numpy as np
import pytest

from sim.compiled.records import as_records
from sim.engine.simulation import RowBatches
from sim.errors import InputError
from sim.players.spec import read_players
from sim.stats.moments import Moments, moments_of
from tests.referees.cards import BOMB_KINDS, DECK
from tests.referees.gandengyan import referee as gandengyan
from tests.referees.guandan import referee as guandan
from tests.referees.uno_guandan import referee as uno_guandan
from tests.referees.uno_guandan.function_cards import COLOUR_ORDER, PAPER_ROWS
from variants import load

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = ROOT.parent / "shared" / "reference"
PRESETS = ("guandan", "guandan-club", "uno-guandan", "uno-guandan-plus", "gandengyan", "gandengyan-classic")
REFEREES = {"guandan": guandan, "uno-guandan": uno_guandan, "gandengyan": gandengyan}
GAMES = tuple(REFEREES)
TIMINGS = ("before_turn", "with_play", "as_turn")
GUANDAN_KINDS = ("single", "pair", "triple", "full_house", "straight", "tube", "plate", *BOMB_KINDS)
is_thorough = False  # conftest.py sets it


def sized(usual, thorough):
    """The size of a sample, which is larger with `--thorough`."""
    return thorough if is_thorough else usual


def seeds(usual, thorough):
    """Parameters from 0, of which the later ones run only with `--thorough`."""
    later = (pytest.param(seed, marks=pytest.mark.thorough) for seed in range(usual, thorough))
    return [*range(usual), *later]


@cache
def _described_options(game):
    return load(game).options.model_json_schema()["properties"]


def random_options(game, seed):
    """Every option but the tables `cards` and `kinds` at a random value. Together they are valid."""
    rng = Random(seed)
    while True:
        chosen = {
            name: _random_value(rng, game, name, field)
            for name, field in _described_options(game).items()
            if name not in ("cards", "kinds")
        }
        if "level_steps" in chosen:
            chosen["level_steps"] = [rng.randint(2, 6) for _ in range(chosen["seats"] // 2 + 1)]
        with suppress(InputError):
            load(game, **chosen)
            return chosen


def _random_value(rng, game, name, field):
    """Most values are read from the option's own description of itself."""
    if "anyOf" in field:
        return _random_value(rng, game, name, rng.choice(field["anyOf"]))
    if "enum" in field or "const" in field:
        return rng.choice(field.get("enum") or [field["const"]])
    if field["type"] == "boolean":
        return rng.random() < 0.5
    if name in ("without_kinds", "leave_out"):
        names = DECK if name == "leave_out" else load(game).kind_names[1:]
        return rng.sample(names, min(len(names), rng.choice([0, 0, 1, 2, 4, 7])))
    if field["type"] == "array":
        return [rng.randint(1, 5) for _ in range(rng.randint(1, 3))]
    most = rng.choice([8, 20]) if name == "hand_size" else field["maximum"] if field["maximum"] < 100 else 3
    return rng.randint(field["minimum"], most)


def random_kinds(game, seed, options):
    """A value of the option `kinds` that is valid under these other options: rows changed, and rows added."""
    rng, variant, kinds = Random(f"kinds {seed}"), load(game, **options), {}
    built_in = [name for name in variant.kind_names[1:] if name not in BOMB_KINDS]
    added = [f"extra_{letter}" for letter in ascii_lowercase[: rng.randint(2, 8)]]
    for name in rng.sample(built_in, rng.choice([0, 0, 1, 1, 2, 3])) + added:
        least = rng.choice([2, 2, 2, 3, 4, 5])
        row = {"each": rng.randint(1, 4), "singles": 0, "pairs": 0}
        row["ranks"] = rng.choice([1, 1, least, [least, rng.choice([least + 1, least + 2, 13])]])
        row[rng.choice(["singles", "pairs"])] = rng.choice([0, 1, 1, 2])
        with suppress(InputError):
            variant = variant.with_options(kinds={name: row})
            kinds[name] = row
    return kinds


def random_cards(seed):
    """A value of the option `cards` that is valid under any other options.

    It gives the copies of the paper's rows, so `bans_per_colour` and its kin must be left out.
    One table in four has as many cards as is allowed: 24 different ones, and 48 in the deck.
    """
    rng, full = Random(seed), seed % 4 == 0
    rows = {name: _random_row(rng, name) if rng.random() < 0.4 else {} for name in PAPER_ROWS}

    def cards_of(name):
        return len((PAPER_ROWS.get(name, {}) | rows[name]).get("colours", ())) or 1

    different = 24 if full else rng.randint(14, 22)
    while room := different - sum(map(cards_of, rows)):
        row = _random_row(rng)
        if len(row["colours"]) <= room:
            rows[f"extra_{ascii_lowercase[len(rows)]}"] = row
    for row in rows.values():
        row["copies"] = 2 if full else rng.choice([0, 1, 1, 2, 3, 4])
    while sum(row["copies"] * cards_of(name) for name, row in rows.items()) > 48:
        max(rows.values(), key=lambda row: row["copies"])["copies"] -= 1
    return rows


def _random_row(rng, name=None):
    timing, chance = rng.choice(TIMINGS), rng.choice([0.15, 0.3, 0.6])
    row = {effect: rng.random() < chance for effect in ("reverse", "demand", "skip")}
    row |= {"timing": timing, "paint": timing == "with_play" and rng.random() < 0.3}
    row["draw"] = rng.randint(1, 4) if rng.random() < chance else 0
    if name == "ban" or rng.random() < chance:
        row["ban"] = rng.choice(["colour", rng.sample(GUANDAN_KINDS, rng.randint(1, 4))])
        row["binds"] = rng.choice(["all", "opponents"])
        if rng.random() < 0.5:
            row["turns"] = rng.randint(1, 16)
    coloured = row["demand"] or row.get("ban") == "colour" or rng.random() < 0.2
    row["colours"] = rng.sample(COLOUR_ORDER, rng.choice([1, 1, 1, 2, 3, 4])) if coloured else []
    return _random_row(rng, name) if name == "green_ban" and coloured else row


def match_options(game, seed):
    """As `random_options`, without the one that matches refuse."""
    return {name: value for name, value in random_options(game, seed).items() if name != "level"}


@cache
def varied(game, seed):
    """A game under random options that matches take. Three in four have random kinds too."""
    options = match_options(game, seed)
    return load(game, **options, kinds=random_kinds(game, seed, options) if seed % 4 < 3 else {})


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
    return list(variant.stepping.replay(read_players(players), seed, game, matches))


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

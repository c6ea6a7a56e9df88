"""Helpers shared by the tests."""

from functools import cache
from pathlib import Path
from random import Random
from string import ascii_lowercase

import numpy as np

from sim.compiled.records import as_records
from sim.engine.simulation import RowBatches
from sim.players.spec import read_players
from sim.stats.moments import Moments, moments_of
from tests.referees.cards import BOMB_KINDS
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


@cache
def _described_options(game):
    return load(game).options.model_json_schema()["properties"]


def random_options(game, seed):
    """Every option but `cards` at a random value, read from the options' own description of themselves."""
    rng, chosen = Random(seed), {}
    for name, field in _described_options(game).items():
        if name == "cards":
            continue
        if "enum" in field:
            chosen[name] = rng.choice(field["enum"])
        elif field["type"] == "boolean":
            chosen[name] = rng.random() < 0.5
        elif "items" in field:
            chosen[name] = rng.sample(field["items"]["enum"], rng.choice([0, 0, 1, 2, 4, 7]))
        elif field["type"] == "array":
            chosen[name] = [rng.randint(2, 6) for _ in field["prefixItems"]]
        else:
            chosen[name] = rng.randint(field["minimum"], field["maximum"] if field["maximum"] < 100 else 3)
    return chosen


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

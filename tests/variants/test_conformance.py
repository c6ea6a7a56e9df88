"""Every game, under random options, against the referees."""

from collections import Counter
from random import Random

import pytest

from sim.cards.functions import COLOUR_NAMES
from tests.referees.cards import DECK
from tests.support import (
    GAMES,
    PRESETS,
    REFEREES,
    by_seating,
    match_options,
    played_rows,
    random_options,
    shapes,
    transcript,
)
from variants import load
from variants.guandan.rules.round import FINISH_NAMES
from variants.guandan.rules.tribute import TRIBUTE_NAMES
from variants.uno_guandan.metrics import TABLE_NAMES

pytestmark = pytest.mark.slow


def engine_legal(game, variant, position):
    hand, top = position["hand"], position["to_beat"]
    if game == "gandengyan":
        plays = variant.legal_plays(hand, top, wild_rank=position["wild_rank"])
    elif game == "guandan":
        plays = variant.with_options(level=position["level"]).legal_plays(hand, top)
    else:
        variant = variant.with_options(level=position["level"])
        plays = variant.legal_plays(hand, top, banned=position["banned"], demand=position["demand"])
    assert all(Counter(play.cards) <= Counter(hand) for play in plays)
    if game == "uno-guandan":
        found = {(p.kind, p.rank, p.size, p.reverse, p.demand, p.palette is not None) for p in plays}
    else:
        found = shapes(plays)
    assert len(found) == len(plays)
    return found


def counted(names, counts):
    return +Counter(dict(zip(names, map(int, counts), strict=False)))


def engine_statistics(game, variant, row):
    base = row
    found = {name: base[name] for name in ("turns", "plays", "tricks", "bombs_played")}
    found["plays_by_kind"] = counted(variant.kind_names, base.plays_by_kind)
    if game == "gandengyan":
        scores = [row.by_seat[seat].points for seat in range(variant.options.seats)]
        return found | {"blocked": row.blocked, "spring": row.spring, "scores": scores}
    found |= {
        "bombs_by_size": counted(range(11), base.bombs_by_size),
        "leader": base.leader,
        "winner": base.winner,
        "finish": FINISH_NAMES[base.finish],
        "tribute": TRIBUTE_NAMES[base.tribute] if base.tribute_due else "none",
    }
    if game == "uno-guandan":
        found |= {name: row[name] for name in ("reverses", "palettes", "harvests", "yields")}
        found["bans"] = counted(COLOUR_NAMES, row.bans_by_colour)
        found["bans_that_restricted"] = counted(COLOUR_NAMES, row.bans_that_restricted)
        found["restriction"] = +Counter(
            {
                (source, COLOUR_NAMES[colour], table, what): row[f"under_{source}"][colour]["on"][i][what]
                for source in ("demand", "ban")
                for colour in range(4)
                for i, table in enumerate(TABLE_NAMES[:-1])
                for what in ("open", "restricted", "declined")
            }
        )
    return found


def referee(game, variant, players, games, seed, matches=False, on_turn=None):
    """The referee follows replayed games, and its statistics must be those of the bulk run."""
    options = variant.options.model_dump(mode="json")
    judged = [
        statistics
        for number in range(games)
        for events in by_seating(transcript(variant, players, number, seed, matches))
        for statistics in REFEREES[game].check(events, options, matches, on_turn)
    ]
    rows = played_rows(variant, players, games, seed, matches)
    assert len(judged) == len(rows) >= games
    for theirs, row in zip(judged, rows, strict=True):
        ours = engine_statistics(game, variant, row)
        assert ours == {name: +v if isinstance(v := theirs[name], Counter) else v for name in ours}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(16))
def test_legal_plays_agree_at_every_turn(game, seed):
    variant = load(game, **random_options(game, seed))
    turns = []

    def compare(position, legal):
        assert engine_legal(game, variant, position) == legal, position
        turns.append(position)

    referee(game, variant, "random" if seed % 2 else "greedy", 1, seed, on_turn=compare)
    assert turns


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("player", ["random", "greedy", "planner", "search:6", "learned"])
@pytest.mark.parametrize("seed", range(100, 110))
def test_referee_accepts_rounds(game, player, seed):
    referee(game, load(game, **random_options(game, seed)), player, 3, seed)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(200, 212))
def test_referee_accepts_matches(game, seed):
    players = ("greedy", "planner,random", "planner", "search:2,greedy")[seed % 4]
    referee(game, load(game, **match_options(game, seed)), players, 1, seed, matches=True)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("player", ["planner", "learned"])
def test_referee_accepts_presets(preset, player):
    game = next(game for game in GAMES if preset.startswith(game))
    referee(game, load(preset), player, 2, 7, matches=True)


@pytest.mark.parametrize("seed", range(12))
def test_uno_positions_crowded_with_wilds_jokers_and_restrictions(seed):
    rng = Random(seed)
    options = random_options("uno-guandan", seed) | {"level": rng.choice(["3", "5", "A"])}
    options |= {"palettes": 1, "reverses_per_colour": 1, "wilds": True, "bundle": "any_play"}
    variant, level = load("uno-guandan", **options), options["level"]
    near = [card for card in DECK if card[1:] in ("A", "2", "3", "4", "5", "6") or "JOKER" in card] * 2
    for _ in range(40):
        hand = rng.sample([card for card in near if card != f"H{level}"], rng.randint(1, 12))
        hand += [f"H{level}"] * rng.randint(0, 2) + rng.sample(["PALETTE", "REVERSE_RED"], rng.randint(0, 2))
        position = {
            "hand": hand,
            "level": level,
            "to_beat": None,
            "banned": sorted(rng.sample(["red", "yellow", "blue"], rng.randint(0, 2))),
            "demand": rng.choice([None, "red", "yellow", "blue", "black"]),
        }
        expected = REFEREES["uno-guandan"].legal_plays(position, options)
        assert engine_legal("uno-guandan", variant, position) == expected, position


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("player", "games"),
    [("random", 500), ("greedy", 500), ("planner", 500), ("search:2", 4), ("learned", 100)],
)
def test_games_end_under_any_options(game, player, games):
    """The engine checks every move itself, and would raise."""
    for seed in range(300, 360):
        rows = played_rows(load(game, **random_options(game, seed)), player, games, seed)
        assert len(rows) == games

"""Every game, under random options and kinds of play, against the referees."""

from collections import Counter
from functools import cache
from random import Random

import pytest

from sim.cards.functions import COLOUR_NAMES
from tests.referees.cards import JOKERS, Play, rank_of
from tests.referees.gandengyan import plays as gandengyan
from tests.referees.gandengyan.referee import deck_of
from tests.referees.guandan import plays as guandan
from tests.referees.guandan.round import Round
from tests.referees.test_referees import DOUDIZHU, GUANDAN, PAODEKUAI, SIX
from tests.referees.uno_guandan import plays as uno
from tests.support import (
    GAMES,
    PRESETS,
    REFEREES,
    by_seating,
    played_rows,
    random_kinds,
    random_options,
    seeds,
    transcript,
)
from variants import load
from variants.guandan.rules.round import finish_names
from variants.guandan.rules.tribute import tribute_names
from variants.uno_guandan.metrics import LEAD

pytestmark = pytest.mark.slow


@cache
def random_variant(game, seed, matches=False):
    """One variant in four keeps the built-in kinds, for which the engines have short cuts."""
    options = random_options(game, seed)
    if matches:
        options.pop("level", None)
    return load(game, **options, kinds=random_kinds(game, seed, options) if seed % 4 < 3 else {})


@cache
def at_level(variant, level):
    return variant.with_options(level=level)


def compare_legal_plays(game, variant, position):
    """The engine lists each of the referee's plays once, with cards that make it."""
    options, hand, top = variant.options.model_dump(mode="json"), position["hand"], position["to_beat"]
    if game == "gandengyan":
        plays = variant.legal_plays(hand, top, wild_rank=position["wild_rank"])
    else:
        banned = [*position.get("banned", ()), *position.get("banned_kinds", ())]
        plays = at_level(variant, position["level"]).legal_plays(
            hand, top, banned=banned, demand=position.get("demand")
        )
    assert all(Counter(play.cards) <= Counter(hand) for play in plays), position
    LISTS_AGREE[game](plays, position, options)


def _guandan_lists_agree(plays, position, options):
    found = [(play.kind, play.rank, play.size) for play in plays]
    assert Counter(found) == Counter(guandan.legal_plays(position, options)), position
    wild = guandan.wild_card(position["level"], options)
    for play, shape in zip(plays, found, strict=True):
        assert guandan.makes(play.cards, Play(*shape), wild, options), (play, position)


def _uno_lists_agree(plays, position, options):
    found = [(p.kind, p.rank, p.size, p.reverse, p.demand, p.palette is not None) for p in plays]
    assert Counter(found) == Counter(uno.legal_plays(position, options)), position
    wild = guandan.wild_card(position["level"], options)
    for play in plays:
        colours = uno.colours_shown(
            play.cards, Play(play.kind, play.rank, play.size), play.palette, wild, options
        )
        assert uno.obeys(colours, position["banned"], position["demand"]), (play, position)
        assert not play.reverse or play.demand in uno.demands_open(play.reverse, colours, options)


def _gandengyan_lists_agree(plays, position, options):
    """Here plays also differ by the ranks of their natural attached cards."""
    forms, found = gandengyan.kinds_of(options).forms, []

    def listing(play, ranks):
        return play, tuple(sorted(rank for rank in ranks if play in forms and rank not in forms[play].body))

    choices = set(gandengyan.legal_choices(position, options))
    for play in plays:
        naturals = [
            card for card in play.cards if not gandengyan.is_wild(card, position["wild_rank"], options)
        ]
        shape, ranks = Play(play.kind, play.rank, play.size), tuple(sorted(map(rank_of, naturals)))
        assert (shape, ranks, play.size - len(ranks)) in choices, (play, position)
        found.append(listing(shape, ranks))
    assert Counter(found) == Counter({listing(play, ranks) for play, ranks, _ in choices}), position


LISTS_AGREE = {
    "guandan": _guandan_lists_agree,
    "uno-guandan": _uno_lists_agree,
    "gandengyan": _gandengyan_lists_agree,
}


def counted(names, counts):
    return +Counter(dict(zip(names, map(int, counts), strict=False)))


def engine_statistics(game, variant, row):
    seats = variant.options.seats
    found = {name: row[name] for name in ("turns", "plays", "tricks", "bombs_played")}
    found["plays_by_kind"] = counted(variant.kind_names, row.plays_by_kind)
    if game == "gandengyan":
        scores = [row.by_seat[seat].points for seat in range(seats)]
        return found | {"blocked": row.blocked, "spring": row.spring, "scores": scores}
    found |= {
        "bombs_by_size": counted(range(len(row.bombs_by_size)), row.bombs_by_size),
        "leader": row.leader,
        "winner": row.winner,
        "finish": finish_names(seats)[row.finish],
        "tribute": tribute_names(seats)[row.tribute] if row.tribute_due else "none",
    }
    if game == "uno-guandan":
        found |= {name: row[name] for name in ("reverses", "palettes", "harvests", "yields")}
        found["bans"] = counted(COLOUR_NAMES, row.bans_by_colour)
        found["bans_that_restricted"] = counted(COLOUR_NAMES, row.bans_that_restricted)
        found["restriction"] = Counter(
            {
                (source, COLOUR_NAMES[colour], table, what): count
                for source in ("demand", "ban")
                for colour in range(4)
                for turns in [row[f"under_{source}"][colour]["on"]]
                for what in ("open", "restricted", "declined")
                for i, table in [*enumerate(variant.kind_names), (LEAD, "lead")]
                if (count := turns[what][i])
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
@pytest.mark.parametrize("seed", seeds(4, 60))
def test_legal_plays_agree_at_every_turn(game, seed):
    variant, positions = random_variant(game, seed), []
    player = "greedy" if seed % 3 == 2 else "random"
    referee(game, variant, player, 1, seed, on_turn=lambda position, _: positions.append(position))
    assert positions
    for position in positions:
        compare_legal_plays(game, variant, position)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", seeds(8, 200))
def test_legal_plays_agree_in_hands_crowded_with_wilds_jokers_and_restrictions(game, seed):
    rng, variant = Random(seed), random_variant(game, seed)
    if game != "gandengyan":
        variant = variant.with_options(hand_size="all")
    if game == "uno-guandan":
        changes = {"palettes": 1, "reverses_per_colour": 1, "bans_per_colour": 1, "bundle": "any_play"}
        variant = variant.with_options(**changes)
    options = variant.options.model_dump(mode="json")
    for _ in range(6):
        position = (_crowded_gandengyan if game == "gandengyan" else _crowded_guandan)(rng, options)
        # Nobody answers a short last play.
        leads = REFEREES[game].legal_plays(position, options | {"short_last_play": False})
        leads = sorted(play[:3] for play in leads)
        if game == "uno-guandan":
            position["hand"] += rng.sample(["PALETTE", "REVERSE_RED"], rng.randint(0, 2))
            position["banned"] = sorted(rng.sample(["red", "yellow", "blue"], rng.randint(0, 2)))
            position["demand"] = rng.choice([None, *uno.COLOURS])
        for top in [None, *rng.sample(leads, min(2, len(leads)))]:
            compare_legal_plays(game, variant, position | {"to_beat": top})


@pytest.mark.parametrize(
    ("row", "hand", "demand"),
    [
        ({"each": 3, "singles": 2}, "H3 JOKER_S JOKER_S JOKER_B JOKER_B JOKER_B", "red"),
        ({"each": 1, "pairs": 2}, "S4 H3 H3 JOKER_S JOKER_S JOKER_B JOKER_B REVERSE_RED", "black"),
        ({"each": 1, "singles": 2}, "H3 JOKER_S JOKER_S JOKER_B JOKER_B REVERSE_RED PALETTE", "yellow"),
    ],
)
def test_a_wild_is_attached_in_place_of_jokers_to_show_its_colour(row, hand, demand):
    variant = load("uno-guandan", decks=3, joker_colours="none", demand="carrier_suit", kinds={"extra": row})
    position = {"hand": hand.split(), "level": "3", "to_beat": None, "banned": [], "demand": demand}
    compare_legal_plays("uno-guandan", variant, position)


def _crowded_hand(rng, deck, wilds):
    """Cards of a few low ranks and of the ace, with more than their share of jokers and wilds."""
    ranks = ("A", "2", "3", "4", "5", "6", "7")[: rng.randint(4, 7)]
    near = [card for card in deck if rank_of(card) in ranks and card not in wilds]
    rare = [card for card in deck if card in JOKERS or card in wilds]
    return rng.sample(near, min(len(near), rng.randint(1, 12))) + rng.sample(
        rare, rng.randint(0, min(5, len(rare)))
    )


def _crowded_guandan(rng, options):
    level = rng.choice(["3", "5", "A"])
    hand = _crowded_hand(rng, Round.deck(options), [guandan.wild_card(level, options)])
    return {"hand": hand, "level": level, "to_beat": None, "banned": [], "demand": None}


def _crowded_gandengyan(rng, options):
    deck = deck_of(options)
    wild_rank = rng.choice(["2", "4", "K"]) if options["wilds"] == "jokers_and_turned_rank" else None
    hand = _crowded_hand(rng, deck, [card for card in deck if rank_of(card) == wild_rank])
    return {"hand": hand, "wild_rank": wild_rank, "to_beat": None}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", seeds(8, 300))
def test_referee_accepts_rounds(game, seed):
    variant = random_variant(game, seed)
    for player in ("random", "greedy", "planner", "search:2" if seed % 3 == 0 else "learned"):
        referee(game, variant, player, 3 if game == "gandengyan" else 1, seed)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", seeds(4, 100))
def test_referee_accepts_matches(game, seed):
    players = ("greedy", "planner,random", "planner")[seed % 3]
    referee(game, random_variant(game, seed + 1000, matches=True), players, 1, seed, matches=True)


@pytest.mark.parametrize("preset", sorted({*PRESETS, "guandan-six", "doudizhu", "paodekuai"}))
@pytest.mark.parametrize("player", ["planner", "learned"])
def test_referee_accepts_presets(preset, player):
    game = next((game for game in GAMES if preset.startswith(game)), "gandengyan")
    short = {"match_games": 3} if game == "gandengyan" else {"match_rounds": 2}
    referee(game, load(preset, **short), player, 1, 7, matches=True)


def test_learned_games_that_reach_the_turned_cards_are_those_of_their_replays():
    referee("gandengyan", load("gandengyan", seats=6, hand_size=8), "learned", 20, 1)


@pytest.mark.parametrize(
    ("preset", "stated"), [("guandan-six", GUANDAN | SIX), ("doudizhu", DOUDIZHU), ("paodekuai", PAODEKUAI)]
)
def test_presets_have_the_options_that_their_rules_state(preset, stated):
    variant = load(preset)
    assert variant.with_options(**stated).options.changes_since(variant.options) == {}
    assert variant.options.model_dump()["kinds"].keys() == stated["kinds"].keys()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", seeds(12, 300))
def test_games_end_under_any_options(game, seed):
    """The engine checks every move itself, and would raise."""
    for player, games in [
        ("random", 100),
        ("greedy", 100),
        ("planner", 50),
        ("learned", 10),
        ("search:2", 1),
    ]:
        assert len(played_rows(random_variant(game, seed), player, games, seed)) == games

"""UNO-Guandan under random tables of function cards and random options, against the referee."""

from collections import Counter
from functools import cache

import pytest

from tests.experiments.simulation.test_turns import check_turns
from tests.referees.cards import DECK, base_cards
from tests.referees.uno_guandan import referee
from tests.referees.uno_guandan.function_cards import COPIES_OPTIONS, EFFECTS, PAPER_ROWS, function_cards
from tests.referees.uno_guandan.round import UnoRound
from tests.support import (
    TIMINGS,
    by_seating,
    match_options,
    played_rows,
    random_cards,
    random_kinds,
    sized,
    transcript,
)
from variants import load

pytestmark = pytest.mark.slow

PLAYERS = ("random", "greedy", "planner", "search:2", "learned")
SEEDS, GAMES = range(sized(13, 24)), sized(1, 2)
COUNTS = ("turns", "plays", "tricks", "bombs_played", "harvests", "yields", "leader", "winner")


@cache
def variant_and_options(seed):
    """A variant, and its options for the referee, whose table is the one given and not the engine's copy."""
    rows = random_cards(seed)
    copies = {option: rows[row]["copies"] for row, option in COPIES_OPTIONS.items()}
    given = {name: value for name, value in match_options("uno-guandan", seed).items() if name not in copies}
    given |= {"level_steps": [12, 8, 6, 6][: len(given["level_steps"])], "match_rounds": sized(3, 0)}
    kinds = random_kinds("uno-guandan", seed, given) if seed % 2 else {}
    variant = load("uno-guandan", **given, cards=rows, kinds=kinds)
    return variant, variant.options.model_dump(mode="json") | copies | {"cards": rows}


@cache
def judged(players, seed, games=GAMES, matches=False):
    """The referee's statistics for each round, which must be those of the bulk run."""
    variant, options = variant_and_options(seed)
    rounds = [
        statistics
        for number in range(games)
        for events in by_seating(transcript(variant, players, number, seed, matches))
        for statistics in referee.check(events, options, matches)
    ]
    for row, statistics in zip(played_rows(variant, players, games, seed, matches), rounds, strict=True):
        assert {name: row[name] for name in COUNTS} == {name: statistics[name] for name in COUNTS}
    return rounds


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize("seed", SEEDS)
def test_the_referee_accepts_rounds(player, seed):
    assert len(judged(player, seed)) == GAMES


@pytest.mark.parametrize("seed", range(100, sized(106, 110)))
def test_the_referee_accepts_matches(seed):
    players = (*PLAYERS, "planner,random")[seed % 6]
    assert judged(players, seed, games=1, matches=True)


@pytest.mark.parametrize("player", PLAYERS)
def test_each_player_uses_every_effect_and_timing(player):
    """Only users' rows count, and an effect counts only on a card that has no other."""
    timings, effects, happened = set(), set(), Counter()
    for seed in SEEDS:
        cards = function_cards(variant_and_options(seed)[1])
        for statistics in judged(player, seed):
            happened.update({name: statistics[name] for name in ("cards_drawn", "skipped_turns")})
            for card in (cards[name] for name in statistics["cards_played"]):
                if card.row not in PAPER_ROWS:
                    timings.add(card.timing)
                    effects.update(card.effects() if len(card.effects()) == 1 else ())
                    happened["bans on kinds"] += isinstance(card.ban, list)
                    happened["bans on colours"] += card.ban == "colour"
                    happened["bans on opponents"] += card.binds == "opponents"
    assert (timings, effects) == (set(TIMINGS), set(EFFECTS))
    assert all(happened.values()), happened


@pytest.mark.parametrize("seed", range(sized(4, 12)))
def test_cards_are_conserved_at_every_decision(seed):
    variant, options = variant_and_options(seed)
    game, deck = variant.new_game(seed), Counter(UnoRound.deck(options))
    dealt = Counter(base_cards([card for hand in game.history[0]["hands"] for card in hand]))
    assert dealt == Counter(DECK * options["decks"]) or options["hand_size"] != "all"
    while not game.is_over:
        hands = [game.view(seat).hand for seat in range(options["seats"])]
        held = [card for hand in hands for card in hand]
        assert Counter(base_cards([*held, *game.view().played])) == dealt
        assert Counter(held) <= deck
        game.apply(game.suggest(PLAYERS[seed % 3]))
    referee.check(game.history, options, False)


@pytest.mark.parametrize("seed", range(sized(3, 8)))
def test_the_mover_sees_the_hand_that_the_referee_counts(seed):
    variant, options = variant_and_options(seed)
    game, seen, counted = variant.new_game(seed), {}, []
    while not game.is_over:
        if game.view().phase == "play":
            turns = sum(event["event"] in UnoRound.TURN_EVENTS for event in game.view().history)
            seen[turns] = sorted(game.view().hand)
        game.apply(game.suggest("random"))
    referee.check(game.history, options, False, lambda position, _: counted.append(sorted(position["hand"])))
    assert seen == {turn: counted[turn] for turn in seen} != {}


@pytest.mark.parametrize(("player", "games"), list(zip(PLAYERS, (200, 200, 200, 2, 50), strict=True)))
def test_games_end(player, games):
    """The engine checks every move itself, and would raise."""
    for seed in range(300, sized(306, 360)):
        assert len(played_rows(variant_and_options(seed)[0], player, games, seed)) == games


@pytest.mark.parametrize("seed", range(sized(3, 12)))
def test_the_columns_of_each_turn_are_the_referees(tmp_path, seed):
    check_turns(tmp_path, "uno-guandan", variant_and_options(seed)[0], PLAYERS[seed % 3], 1, seed)

"""The stronger players: their strength, what is forbidden to them, and what search imagines."""

from collections import Counter
from dataclasses import replace
from functools import reduce
from random import Random

import numpy as np
import pytest

from experiments import simulate
from sim.cards import card_numbers, cards_in, distinct, holds, minus, plus
from sim.engine.simulation import SEARCH_SETTINGS
from sim.errors import InputError
from sim.players.spec import read_players
from sim.players.weights import tunable, tuned
from tests.referees.cards import BOMB_KINDS
from tests.referees.transcript import reading
from tests.referees.uno_guandan.round import UnoRound
from tests.sim.learning.plain import unscreened
from tests.support import GAMES, played_rows, random_kinds, random_options, sized, transcript
from tests.variants.test_hidden_cards import Paused
from variants import Variant, load


def first_player(game, players, deals, metric):
    return simulate(game, deals, players=players, metrics=metric, seed=11, jobs=1).table.row(0, named=True)


@pytest.mark.parametrize("game", ["guandan", "uno-guandan"])
@pytest.mark.parametrize(("players", "target"), [("greedy,random", 0.85), ("planner,greedy", 0.70)])
def test_each_level_beats_the_one_below(game, players, target):
    assert first_player(game, players, 2000, "player_win_rate")["low"] > target


@pytest.mark.slow
def test_search_beats_the_planner():
    assert first_player("guandan", "search:4,planner", 70, "player_levels")["low"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("game", ["gandengyan", "gandengyan-classic"])
@pytest.mark.parametrize(
    ("players", "deals"), [("greedy,random", 500), ("planner,greedy", 5000), ("search:2,planner", 2000)]
)
def test_each_level_earns_more_than_the_one_below(game, players, deals):
    assert first_player(game, players, deals, "player_payment")["low"] > 0


@pytest.mark.slow
def test_function_cards_help_the_planner():
    assert (
        first_player("uno-guandan", "planner,planner:no-function-cards", 10_000, "player_win_rate")["low"]
        > 0.5
    )


@pytest.mark.parametrize("game", GAMES)
def test_equal_players_come_out_exactly_even_on_duplicate_deals(game):
    assert first_player(game, "planner,planner", 300, "player_win_rate")["estimate"] == (
        0.25 if game == "gandengyan" else 0.5
    )


@pytest.mark.parametrize("game", GAMES)
def test_every_weight_is_tuned(game):
    assert set(tuned(load(game).weights)) == set(tunable(load(game).weights))


LEVELS = [("random", 300), ("greedy", 300), ("planner", 300), ("search:2", 30)]


@pytest.mark.parametrize("game", ["guandan", "uno-guandan", "gandengyan-classic"])
@pytest.mark.parametrize(("level", "games"), LEVELS)
def test_no_bombs(game, level, games):
    free, forbidden = (played_rows(load(game), player, games) for player in (level, f"{level}:no-bombs"))
    assert free.bombs_played.sum() > 0
    # In Gandengyan a leader with nothing but both jokers has to play them.
    forced = forbidden.plays_by_kind[:, -1].sum() if game == "gandengyan-classic" else 0
    assert forbidden.bombs_played.sum() == forced <= games // 30


def forced_palettes(variant, player, number):
    """The leads of a game at which the referee finds no play without the palette."""
    (_, deal, start, *moves, _), forced = transcript(variant, player, number), []
    round_ = UnoRound(deal["hands"], deal["level"], start["seat"], variant.options.model_dump())
    with reading(moves) as told:
        while not round_.over():
            round_.before_turn(told)
            if round_.table is None and round_.bans:
                forced.append({painted for *_, painted in round_.legal()} == {True})
            round_.take_turn(told.take(*round_.TURN_EVENTS))
    return sum(forced)


@pytest.mark.slow
@pytest.mark.parametrize(("level", "games"), LEVELS)
@pytest.mark.parametrize("restriction", ["no-bans", "no-reverses", "no-palette", "no-function-cards"])
def test_only_what_is_forbidden_goes_unplayed(level, games, restriction):
    variant, player = load("uno-guandan", palettes=2), f"{level}:{restriction}"
    rows = played_rows(variant, player, games)
    for column in ("bans", "reverses", "palettes"):
        if restriction in ("no-function-cards", f"no-{column}", f"no-{column[:-1]}"):
            forced = (
                [forced_palettes(variant, player, number) for number in np.flatnonzero(rows.palettes)]
                if column == "palettes"
                else []
            )
            assert rows[column].sum() == sum(forced)
        else:
            assert rows[column].sum() > games // 10


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_restricted_players_are_legal_under_any_options(game):
    restrictions = "no-bombs:no-palette" if game == "uno-guandan" else "no-bombs"
    for seed in range(400, sized(408, 430)):
        options = random_options(game, seed)
        # To forbid bombs is refused in a game that has none.
        if game == "gandengyan":
            options |= {"bombs": True, "without_kinds": list({*options["without_kinds"]} - {"bomb"})}
        elif set(BOMB_KINDS) <= set(options["without_kinds"]):
            options["without_kinds"].remove("bomb")
        variant = load(game, **options, kinds=random_kinds(game, seed, options))
        for level, games in LEVELS:
            assert len(played_rows(variant, f"{level}:{restrictions},planner", games // 15, seed)) > 0


@pytest.mark.parametrize(
    ("game", "players", "message"),
    [
        ("guandan", "planer", "Did you mean 'planner'"),
        ("guandan", "planner:no-bomb", "Did you mean 'no-bombs'"),
        ("guandan", "planner:no-bans", "nothing that"),
        ("gandengyan", "greedy:no-bombs", "nothing that"),
        ("guandan", "planner:64", "Only search"),
        ("guandan", "search:0", "from 1"),
    ],
)
def test_bad_players_are_refused(game, players, message):
    with pytest.raises(InputError, match=message):
        simulate(game, 1, players=players)


def test_players_as_people_type_them():
    assert read_players(" Search：64 ， PLANNER:no_bombs") == read_players(["search:64", "planner:no-bombs"])
    assert read_players("search:64")[0].effort == 64


@pytest.mark.parametrize("game", ["guandan", "uno-guandan"])
def test_search_plays_as_learned_while_many_cards_are_held(game):
    searched, learned = (transcript(load(game), player, 3)[1:] for player in ("search:16", "learned"))
    assert searched[:25] == learned[:25]
    assert searched != learned


def test_effort_changes_search_and_repeats():
    few, again, many = (
        played_rows(load("guandan"), player, 4).turns.tolist()
        for player in ("search:2", "search:2", "search:32")
    )
    assert few == again != many


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_what_the_table_says_of_each_hand_is_true(game):
    facts = Counter()
    for seed in range(sized(60, 120)):
        paused = Paused(game, "planner", seed, Random(seed).randint(1, 80))
        table, hands = paused.table, paused.session.state.hands
        for seat in paused.seats:
            if game == "gandengyan":
                hand, known, barred = cards_in(hands[seat]), cards_in(table.known[seat]), table.barred[seat]
            else:
                clues = table.clues[seat]
                hand, known, barred = cards_in(hands[seat]), cards_in(clues.known), clues.barred
            assert holds(hand, known)
            assert not distinct(minus(hand, known)) & barred
            facts.update(known=distinct(known) != 0, barred=barred != 0)
    assert facts["known"] > 0
    assert facts["barred"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("game", ["guandan", "uno-guandan"])
def test_search_imagines_the_unseen_cards_within_what_is_public(game):
    imagined = different = 0
    for seed in range(160):
        paused = Paused(game, "search:1", seed, Random(seed).randint(40, 60))
        table, seat = paused.table.copy(), int(paused.table.seat)
        real = [cards_in(paused.session.state.hands[other]) for other in paused.seats]
        if len(paused.next_turn()) != 1 or (dealt := paused.imagined_at(table.turns, seat)) is None:
            continue
        hands = [cards_in(dealt.hands[other]) for other in paused.seats]
        may_ban = int(getattr(dealt, "to_ask", 0))  # That seat searched last, if any did.
        seat = may_ban.bit_length() - 1 if may_ban else seat
        assert hands[seat] == real[seat]
        assert holds(minus(cards_in(table.deck), cards_in(table.played)), reduce(plus, hands))
        assert table.undealt or reduce(plus, hands) == reduce(plus, real)
        for other, hand in enumerate(hands):
            known = cards_in(table.clues[other].known)
            assert holds(hand, known)
            assert not distinct(minus(hand, known)) & table.clues[other].barred
            assert len(card_numbers(hand)) <= table.sizes[other]
        imagined, different = imagined + 1, different + (hands != real)
    assert different >= max(10, 0.9 * imagined)  # Late in a round, a guess can be right.


@pytest.mark.slow
@pytest.mark.parametrize("game", ["guandan", "uno-guandan"])
def test_search_plays_for_the_variants_own_stakes(game):
    def turns(**options):
        return played_rows(load(game, **options), "search:4", 4).turns.tolist()

    assert turns() == turns(level_steps=(6, 4, 2)) != turns(level_steps=(1, 1, 9))


@pytest.mark.slow
def test_search_that_trusts_the_network_enough_plays_as_it_does(monkeypatch):
    monkeypatch.setitem(SEARCH_SETTINGS, "trust", 1 << 40)
    variant = load("gandengyan")
    networks = [unscreened(variant.shipped_networks()[0])]  # Search also weighs what the screen drops.
    monkeypatch.setattr(Variant, "shipped_networks", lambda _: networks)
    searched, learned = (played_rows(variant, player, 30) for player in ("search:4", "learned"))
    assert np.array_equal(searched.turns, learned.turns)


@pytest.mark.slow
def test_search_gains_on_the_network_that_it_is_built_on():
    """This network has its critic, but a policy that only follows the planner's scores."""
    weak = unscreened(load("gandengyan").shipped_networks()[0])
    weak.model["policy"]["last"] = 0
    players = [replace(player, networks=(weak,)) for player in read_players("search:16,learned")]
    assert first_player("gandengyan", players, 200, "player_win_rate")["low"] > 0.25

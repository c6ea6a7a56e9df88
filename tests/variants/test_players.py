"""The random and greedy players do what they are said to do."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy import stats

from experiments import simulate
from sim.cards import distinct
from sim.cards.notation import card_names, read_rank
from sim.cards.plays import NO_SHAPE, Shape, put_shape
from sim.minds import PLAIN_SUIT_ORDER
from tests.referees.cards import BOMB_KINDS, rank_of
from tests.referees.uno_guandan.plays import BANS
from tests.support import GAMES, REFEREES, played_rows, sized, transcript
from tests.variants.guandan.positions import both_rules, cards, guandan_state
from variants import load
from variants.gandengyan.players import greedy as gandengyan_greedy
from variants.guandan.players import greedy


def decisions(game, players, games):
    """Each turn's position and legal plays, as the referee sees them, and the event that followed."""
    variant = load(game)
    for number in range(games):
        events, turns = transcript(variant, players, number)[1:], []
        REFEREES[game].check(events, variant.options.model_dump(), False, lambda *t, to=turns: to.append(t))
        moves = [event for event in events if event["event"] in ("play", "pass", "yield")]
        yield from ((*turn, move) for turn, move in zip(turns, moves, strict=True))


def shape(variant, top):
    return Shape(variant.kind_names.index(top[0]), read_rank(top[1]), top[2]) if top else NO_SHAPE


def ranks(play):
    return " ".join(map(rank_of, card_names(play.cards)))


@pytest.mark.slow
@pytest.mark.parametrize(("game", "games"), [("guandan", 10), ("uno-guandan", 6), ("gandengyan", 24)])
def test_random_is_uniform_over_distinct_plays_and_passing(game, games):
    rng, places, tests = Random(1), [], {"declines": [], "bombs": [], "attaches": []}
    for position, legal, event in decisions(game, "random", games * sized(1, 5)):
        choices = sorted(legal, key=str) + [None] * bool(position["to_beat"] or not legal)
        chosen = None
        if event["event"] == "play":
            chosen = event["kind"], event["rank"], len(event["cards"])
            if game == "uno-guandan":
                chosen += event.get("reverse"), event.get("demand"), "palette" in event
        if len(choices) > 1:
            places.append((choices.index(chosen) + rng.random()) / len(choices))
            for name, has in {
                "declines": lambda play: play is None,
                "bombs": lambda play: bool(play) and play[0] in BOMB_KINDS,
                "attaches": lambda play: bool(play) and any(play[3:]),
            }.items():
                tests[name].append((has(chosen), np.mean([has(play) for play in choices])))
    assert stats.kstest(places, "uniform").pvalue > 0.001
    for name, turns in tests.items():
        happened, chances = np.array(turns).T
        assert abs((happened - chances).sum()) <= 3.5 * np.sqrt((chances * (1 - chances)).sum()), name


@pytest.mark.slow
@pytest.mark.parametrize("game", ["guandan", "uno-guandan"])
def test_random_plays_neither_yellow_nor_blue_sooner(game):
    variant, surpluses = load(game), []
    for number in range(100):
        plays = [event for event in transcript(variant, "random", number) if event["event"] == "play"]
        suits = Counter(card[0] for play in plays[: len(plays) // 2] for card in play["cards"])
        surpluses.append(suits["D"] - suits["C"])
    assert stats.ttest_1samp(surpluses, 0).pvalue > 0.001


def test_neither_yellow_nor_blue_restricts_greedy_more():
    rows = played_rows(load("uno-guandan"), "greedy", 30_000)
    restricted = (rows[f"under_{source}"]["on"]["restricted"][..., -1] for source in ("ban", "demand"))
    for by_colour in (rows.bans_that_restricted, *restricted):
        assert stats.ttest_rel(by_colour[:, 2], by_colour[:, 3]).pvalue > 0.001


@pytest.mark.parametrize(
    ("hand", "top", "expected"),
    [
        ("S3 S9 SK", None, "3"),
        ("S2 S9 SK", None, "9"),
        ("S3 D3 S9 SK", None, "3 3"),
        ("S345 D67 SK SA", None, "3 4 5 6 7"),
        ("S3 D3 S99 D9 SK", None, "3 3 9 9 9"),
        ("S334455 D67 SK", None, "3 3 4 4 5 5"),
        ("S3344 D34 SK", None, "3 3 3 4 4 4"),
        ("S3 D6789 C10 SK", None, "3"),
        ("S33 D33 S9 SK SA", None, "9"),
        ("S34567 D9 DK", None, "9"),
        ("S5 S9 SK S2", ("single", "7", 1), "9"),
        ("S99 SKK", ("pair", "7", 2), "9 9"),
        ("S9 H2 SKK", ("pair", "7", 2), "K K"),
        ("S88 D88 SK", ("single", "7", 1), "K"),
        ("S88 D88 S3", ("single", "7", 1), "8 8 8 8"),
        ("S88 D88 C8 S3", ("pair", "7", 2), "8 8 8 8 8"),
        ("S88 D88 S33 D33 C3", ("pair", "A", 2), "8 8 8 8"),
        ("S88 D8 H2 S3", ("bomb", "7", 4), "2 8 8 8"),
        ("S88 D88 S3", ("bomb", "9", 4), ""),
    ],
)
def test_greedy_in_guandan(hand, top, expected):
    table, (_, rules) = guandan_state(hand).table, both_rules()
    put_shape(table.top, shape(load("guandan"), top))
    table.maker = 3
    assert ranks(greedy.choose(cards(hand), greedy.EVERY_CARD, table, rules, PLAIN_SUIT_ORDER)) == expected
    if top:
        table.maker = 2
        assert not ranks(greedy.choose(cards(hand), greedy.EVERY_CARD, table, rules, PLAIN_SUIT_ORDER))


@pytest.mark.parametrize(
    ("hand", "top", "expected"),
    [
        ("S3 S9 S2", None, "3"),
        ("S3456 D3", None, "3 4 5 6"),
        ("S34 D34 S5", None, "3 3 4 4"),
        ("S3 D3 C3 S9 SK", None, "9"),
        ("S8 S2 SK", ("single", "7", 1), "8"),
        ("S8 D8 C8 S2 SK", ("single", "7", 1), "2"),
        ("S8 D8 C8 SK", ("single", "7", 1), "8 8 8"),
        ("S9 SK", ("single", "7", 1), ""),
    ],
)
def test_greedy_in_classic_gandengyan(hand, top, expected):
    variant, jokers = load("gandengyan-classic"), distinct(cards("JOKER_S JOKER_B"))
    play = gandengyan_greedy.choose(cards(hand), jokers, shape(variant, top), variant.options.game_rules())
    assert ranks(play) == expected


def test_greedy_keeps_bombs_whole_and_passes_an_opponent_only_to_do_so():
    previous = None
    for position, legal, event in decisions("guandan", "greedy", 8):
        held = Counter(rank_of(card) for card in position["hand"] if card != "H2")
        if event["event"] == "play":
            spent = Counter(rank_of(card) for card in event["cards"] if card != "H2")
            assert all(held[rank] < 4 or held[rank] == spent[rank] for rank in spent)
            assert not position["to_beat"] or previous != event["seat"] ^ 2
            previous = event["seat"]
        elif previous != event["seat"] ^ 2:
            assert not any(kind == "bomb" and held[rank] >= size for kind, rank, size in legal)


def test_greedy_uses_every_kind_of_function_card_against_its_opponents():
    variant, used = load("uno-guandan"), Counter()
    for number in range(40):
        events = transcript(variant, "greedy", number)
        for place, event in enumerate(events):
            used.update(part for part in ("reverse", "palette") if part in event)
            mover = next((e for e in events[place + 1 :] if e["event"] != "ban"), {})
            if (event["event"] == "ban" or "reverse" in event) and "seat" in mover:
                assert (mover["seat"] - event["seat"]) % 2
                used[event.get("card")] += 1
    assert all(used[name] for name in ("reverse", "palette", *BANS) if name != "BAN_GREEN")
    # A green ban is worth more in the hand, unless it must be shed.
    assert not used["BAN_GREEN"]
    assert played_rows(load("uno-guandan", going_out="all_cards"), "greedy", 40).bans_by_colour[:, 4].any()


@pytest.mark.parametrize("game", GAMES)
def test_greedy_beats_random(game):
    table = simulate(game, 3000, players="greedy,random", metrics="player_win_rate", jobs=1).table
    greedy_row, random_row = table.to_dicts()
    assert (greedy_row["key"], random_row["key"]) == ("greedy", "random")
    assert greedy_row["low"] > random_row["high"]

"""Gandengyan with two decks, where a hand may hold a card twice."""

from collections import Counter
from random import Random

import pytest

from cardlab import simulate
from sim.cards import card_numbers, cards_in, put
from sim.cards.notation import base_cards, read_cards
from sim.compiled.records import blank
from sim.errors import IllegalMove, InputError
from tests.referees.cards import DECK, JOKERS
from tests.referees.gandengyan import referee
from tests.support import played_rows, random_options, shapes, sized
from tests.variants.test_hidden_cards import Paused
from variants import load
from variants.gandengyan.rules import round as rules
from variants.gandengyan.rules.payments import payment

CLASSIC = load("gandengyan-classic", decks=2)
# Crowded hands are dealt from these cards, so that they have copies, wilds and large bombs.
FEW_RANKS = [card for card in DECK if card[1:] in ("A", "2", "3", "4", "5") or card in JOKERS] * 2


@pytest.mark.parametrize(
    ("hand", "top", "expected"),
    [
        ("S9 S9 SK", ("pair", "8", 2), {("pair", "9", 2)}),
        ("33333 K", ("bomb", "2", 4), {("bomb", "3", 5)}),
        ("2222 K", ("bomb", "3", 5), set()),
        ("4444444 JOKER_S", ("bomb", "3", 8), {("bomb", "4", 8)}),
        ("JOKER_S JOKER_S", ("bomb", "2", 8), {("joker_bomb", "JOKER_B", 2)}),
        ("JOKER_B JOKER_B", "JOKER_S JOKER_S", set()),
    ],
)
def test_what_may_be_played(hand, top, expected):
    assert shapes(CLASSIC.legal_plays(hand, top)) == expected


def test_a_card_cannot_be_used_more_often_than_it_is_there():
    with pytest.raises(InputError, match="3 of S9"):
        CLASSIC.legal_plays("S9 S9 S9")
    with pytest.raises(InputError, match="no bomb of rank 9 and size 5"):
        load("gandengyan-classic").legal_plays("S3", ("bomb", "9", 5))
    with pytest.raises(IllegalMove, match="2 of S9"):
        CLASSIC.new_game(hands=["S9 H9 SK"]).apply("S9 S9")


def test_a_given_endgame_is_played_and_scored():
    game = CLASSIC.with_options(seats=2).new_game(hands=["S9 S9 S4 S4 H4 H4 D4", "SK SK"], stock=0)
    for move in ("44444", "pass", "S9 S9"):
        game.apply(move)
    assert game.history[-1] == {"event": "result", "winner": 0, "scores": [4, -4]}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_crowded_hands_have_the_referees_plays(seed):
    rng, options = Random(seed), random_options("gandengyan", seed)
    options |= {
        "decks": 2,
        "bombs": True,
        "wilds": "jokers_and_turned_rank",
        "leave_out": [],
        "without_kinds": [],
    }
    variant = load("gandengyan", **options)
    options = variant.options.model_dump(mode="json")
    for _ in range(sized(25, 60)):
        hand, wild = rng.sample(FEW_RANKS, rng.randint(1, 26)), rng.choice("A2345")
        top = rng.choice(
            [
                None,
                ("single", "A", 1),
                ("pair", "3", 2),
                ("bomb", "4", rng.randint(options["smallest_bomb"], 8)),
            ]
        )
        plays = variant.legal_plays(hand, top, wild_rank=wild)
        assert shapes(plays) == referee.legal_plays(
            {"hand": hand, "wild_rank": wild, "to_beat": top}, options
        )
        assert all(Counter(play.cards) <= Counter(hand) and len(play.cards) == play.size for play in plays)


@pytest.mark.slow
def test_search_deals_out_exactly_the_cards_that_it_cannot_see():
    def hands_and_stock(state, seats):
        hands = [card_numbers(cards_in(state.hands[seat])) for seat in range(seats)]
        return hands, Counter(state.stock[: state.table.stock_size].tolist())

    imagined = 0
    for seed in range(300):
        if imagined == sized(10, None):
            break
        paused = Paused("gandengyan decks=2", "search:1", seed, Random(seed).randint(1, 120))
        seats, seat = paused.simulation.rules.seats, int(paused.table.seat)
        real, stock = hands_and_stock(paused.session.state, seats)
        turn = int(paused.table.turns)
        if (
            not (paused.job.is_paused and paused.next_turn())
            or (dealt := paused.imagined_at(turn, seat)) is None
        ):
            continue
        hands, guessed_stock = hands_and_stock(dealt, seats)
        assert hands[seat] == real[seat]
        assert list(map(len, hands)) == list(map(len, real))
        assert sum(map(Counter, hands), guessed_stock) == sum(map(Counter, real), stock)
        imagined += 1
    assert imagined >= 10


def test_the_largest_conceivable_payment_is_exact():
    """The loser holds every 2 and every wild, and all the other cards went in bombs of three."""
    hand = [card for card in DECK if card[1:] in ("2", "8") or card in JOKERS] * 2
    state = blank(rules.State)
    put(state.hands[1], base_cards(read_cards(hand)))
    state.table.wild, state.table.stakes, state.table.have_played = rules.wild_cards(6), 2 ** (88 // 3), 1
    options = load("gandengyan", decks=2, seats=2, bombs=True).options
    assert payment(state, 1, options.game_rules()) == 20 * 2 ** (20 + 29 + 1)


def test_large_payments_are_tallied_exactly():
    variant = load("gandengyan", decks=2, seats=6, hand_size=8, bombs=True, wild_as_two=True)
    won = [int(row.winnings) for row in played_rows(variant, "random", 3000, 1) if row.decided]
    table = simulate(variant, 3000, players="random", metrics=["winnings"], seed=1, jobs=1).table
    (mean,) = (row for row in table.to_dicts() if row["key"] is None)
    assert max(won) > 2**21
    assert mean["estimate"] == pytest.approx(sum(won) / len(won), rel=1e-12)
    assert mean["low"] < mean["estimate"] < mean["high"]

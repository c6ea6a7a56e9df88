"""The shuffle, as compiled."""

import numpy as np
import pytest
from scipy import stats

from sim.cards.dealer import Dealer, deal_all
from sim.compiled import Kernel
from sim.compiled.records import blank
from sim.rng import DEAL, stream_key


@Kernel
def _deal(dealer, first_seed, seed_step, decks, cuts):
    for row in range(len(decks)):
        deal_all(dealer, stream_key(first_seed + row * seed_step, row * (1 - seed_step), 0, DEAL), 4)
        for place in range(dealer.count):
            decks[row, place] = dealer.deck[place]
        for seat in range(5):
            cuts[row, seat] = dealer.cuts[seat]
    return 0


def dealt(cards, deals, by_seed=False):
    """Decks and hand sizes, of one seed's games or of the first game of each seed."""
    dealer = blank(Dealer)
    dealer.count, dealer.pack[:cards] = cards, range(cards)
    decks, cuts = np.zeros((deals, cards), np.int16), np.zeros((deals, 5), np.int16)
    _deal(dealer, 1, int(by_seed), decks, cuts)
    assert (np.sort(decks) == np.arange(cards)).all()
    return decks, np.diff(cuts)


def assert_uniform(outcomes, possible):
    _, counts = np.unique(outcomes, axis=0, return_counts=True)
    assert len(counts) == possible
    assert 0.001 < stats.chisquare(counts).pvalue < 0.999


@pytest.mark.slow
@pytest.mark.parametrize("by_seed", [False, True])
def test_every_order_of_a_small_pack_is_as_likely(by_seed):
    assert_uniform(dealt(6, 72_000, by_seed)[0], 720)


@pytest.mark.parametrize("cards", [54, 108, 120])
def test_every_card_is_as_likely_in_every_place(cards):
    decks, _ = dealt(cards, 60_000)
    counts = np.array([np.bincount(place, minlength=cards) for place in decks.T])
    # Rows and columns have fixed totals, which scales the statistic by cards / (cards - 1).
    statistic = stats.chisquare(counts.ravel()).statistic * (cards - 1) / cards
    assert 0.001 < stats.chi2.sf(statistic, (cards - 1) ** 2) < 0.999


def test_one_game_says_nothing_of_the_next():
    decks, _ = dealt(4, 120_000)
    assert_uniform(decks.reshape(-1, 8), 24 * 24)


@pytest.mark.parametrize(("cards", "ways"), [(109, 4), (110, 6), (111, 4)])
def test_odd_cards_go_to_random_seats(cards, ways):
    _, sizes = dealt(cards, 12_000)
    assert set(sizes.ravel()) == {27, 28}
    assert set(sizes.sum(axis=1)) == {cards}
    assert_uniform(sizes, ways)

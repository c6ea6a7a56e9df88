"""What a card is worth, against numpy's least squares on hands counted from transcripts."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from experiments import compare
from tests.referees.cards import JOKERS, base_cards, rank_of
from tests.support import transcript
from variants import load

GAMES = 500
FUNCTIONS = {
    **{f"{colour}_bans": f"BAN_{colour.upper()}" for colour in ("red", "yellow", "blue", "green")},
    "reverse_cards": "REVERSE",
    "palette_cards": "PALETTE",
}


def observations(variant):
    """A column for each thing that is counted, with a line for each seat of each game."""
    lines = []
    for number in range(GAMES):
        _, deal, start, *_, result = transcript(variant, "greedy", number)
        for seat, hand in enumerate(deal["hands"]):
            ranks = Counter(rank_of(card) for card in base_cards(hand) if card not in JOKERS)
            lines.append(
                {
                    "won": seat % 2 == result["winner"],
                    "one": 1,
                    "leads": seat == start["seat"],
                    "base": len(base_cards(hand)),
                    "natural_bombs": sum(count >= 4 for count in ranks.values()),
                    "wilds": hand.count("H2"),
                    "big_jokers": hand.count("JOKER_B"),
                }
                | {name: sum(card.startswith(start) for card in hand) for name, start in FUNCTIONS.items()}
            )
    return {name: np.array([line[name] for line in lines], float) for name in lines[0]}


def regression(seen, names):
    """The slopes, and each game's influence on them, whose squares add up to the clustered variance."""
    x = np.column_stack([seen[name] for name in ("one", "leads", *names)])
    slopes = np.linalg.lstsq(x, seen["won"])[0]
    scores = (x * (seen["won"] - x @ slopes)[:, None]).reshape(GAMES, 4, -1).sum(axis=1)
    influences = np.linalg.solve(x.T @ x, scores.T)
    return dict(zip(names, slopes[2:], strict=True)), dict(zip(names, influences[2:], strict=True))


def interval(slope, influence):
    reach = stats.t.ppf(0.975, GAMES - 1) * np.sqrt(GAMES / (GAMES - 1) * np.sum(influence**2))
    return pytest.approx((slope, slope - reach, slope + reach))


def worths(variant, games=GAMES):
    metrics = ["card_worth", "card_worth_over_green_ban"]
    table = compare(variant, games=games, players="greedy", metrics=metrics, jobs=1).table
    return {
        (metric, key): tuple(rest)
        for metric, key, *rest in table["metric", "key", "estimate", "low", "high"].rows()
    }


@pytest.mark.slow
def test_slopes_are_those_of_least_squares_with_errors_clustered_by_deal():
    variant, cards = load("uno-guandan"), ["wilds", "big_jokers", *FUNCTIONS]
    seen, found = observations(variant), worths(variant)
    slopes, influences = regression(seen, ["natural_bombs", *cards])
    assert found.pop(("card_worth", "natural_bombs")) == interval(
        slopes["natural_bombs"], influences["natural_bombs"]
    )
    slopes, influences = regression(seen, cards)
    average = sum(slopes[name] * seen[name].sum() for name in cards[:2]) / seen["base"].sum()
    for name in cards:
        assert found.pop(("card_worth", name))[0] == pytest.approx(slopes[name] - average)
    for name in FUNCTIONS.keys() - {"green_bans"}:
        assert found.pop(("card_worth_over_green_ban", name)) == interval(
            slopes[name] - slopes["green_bans"], influences[name] - influences["green_bans"]
        )
    assert not found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "keys"),
    [
        ("guandan wilds=false", {"natural_bombs", "big_jokers"}),
        (
            "uno-guandan bans_per_colour=0 green_bans=0 palettes=0",
            {"natural_bombs", "wilds", "big_jokers", "reverse_cards"},
        ),
        ("gandengyan-classic", {"wilds", "twos", "bombs"}),
    ],
)
def test_only_cards_that_the_deck_has_are_valued(variant, keys):
    assert set(worths(variant)) == {("card_worth", key) for key in keys}


def test_bombs_wilds_and_big_jokers_help():
    assert [low > 0 for _, low, _ in worths("guandan", 5000).values()] == [True] * 3


def test_too_few_games_value_nothing():
    assert worths("guandan", GAMES - 1) == {}

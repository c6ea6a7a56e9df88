"""Exact chances of users' events, against formulas, the built-in counts and simulation."""

from fractions import Fraction
from math import comb
from random import Random

import pytest

from experiments import odds
from experiments.simulation.events import columns_of
from tests.support import sized
from variants import load

VARIANTS = [
    "guandan level=random",
    "guandan-six hand_size=12",
    "uno-guandan-plus",
    "gandengyan",
    "gandengyan decks=2 bombs=true dealer_extra=1 leave_out=S3,JOKER_B",
    "doudizhu",
]


def exact(result, metric="event", field="estimate"):
    return dict(result.table.filter(metric=metric, method="exact")["key", field].rows())


@pytest.mark.parametrize(
    ("variant", "event", "given", "chance"),
    [
        ("guandan", "wilds = 2", None, Fraction(27 * 26, 108 * 107)),
        ("guandan", "partner_wilds = 1", "wilds = 1", Fraction(1, 3)),
        ("guandan level=random", "level = A AND seat = 1", None, Fraction(1, 52)),
        ("doudizhu", "jokers = 2", "seat > 0", Fraction(17 * 16, 54 * 53)),
        ("doudizhu", "team_aces = 4", "seat = 2", Fraction(comb(34, 4), comb(54, 4))),
        ("gandengyan", "Kings = 4", None, Fraction(50, comb(54, 5))),
    ],
)
def test_a_short_fraction_is_given_too(variant, event, given, chance):
    result = odds(variant, 10, event=event, given=given, jobs=1)
    assert (exact(result), exact(result, field="fraction")) == ({None: float(chance)}, {None: str(chance)})


@pytest.mark.parametrize(
    ("variant", "column"),
    [("uno-guandan-plus", "natural_bombs"), ("gandengyan", "wilds"), ("gandengyan", "pairs")]
    + [(VARIANTS[4], column) for column in ("twos", "bombs")],
)
def test_a_breakdown_is_the_built_in_count(variant, column):
    built_in = load(variant).odds.exact(column)
    del built_in[None]
    assert exact(odds(variant, 10, by=column, jobs=1), "by") == pytest.approx(built_in, rel=1e-9)


@pytest.mark.parametrize("seed", range(sized(6, 120)))
def test_random_events_agree_with_simulation(seed):
    rng, variant = Random(seed), load(VARIANTS[seed % len(VARIANTS)])
    named = columns_of(variant, variant.odds.hands).named
    plain = [name for name, column in named.items() if column.piles and not column.is_scored]
    own = [name for name, column in variant.schema().columns.items() if column.piles]
    first, second, third = rng.choice(own), rng.choice(plain), rng.choice(own)
    event = rng.choice(
        [f"{first} + {second} > 2", f"{first} >= 1 XOR {second} = 1", f"{second} % 2 = {first}"]
    )
    result = odds(
        variant,
        20_000,
        event=event,
        given=f"{third} < 2 OR seat = 1",
        by="jokers" if "doudizhu" in variant.name else "wilds",
        seed=seed,
        jobs=1,
    )
    for row in result.rows:
        if row.method == "simulated":
            counted = result.find(row.metric, row.key, "exact")
            assert abs(row.estimate - counted.estimate) <= row.high - row.low, (event, third, row)


def test_the_bombs_of_a_team_have_twice_the_mean_of_a_hand():
    shares = exact(odds("guandan", 10, by="team_natural_bombs", jobs=1), "by")
    mean = sum(int(count) * share for count, share in shares.items())
    assert mean == pytest.approx(2 * load("guandan").odds.exact("natural_bombs")[None], rel=1e-12)


def test_what_cannot_be_counted_is_simulated_and_named(cardlab, monkeypatch):
    monkeypatch.setattr("sim.analysis.exact._MOST_STEPS", 10_000)
    events = "--event wilds=2 --event longest_natural>4 --event table_natural_bombs>4"
    out = " ".join(cardlab(f"odds guandan --deals 100 --jobs 1 {events}").out.split())
    assert "Chance of wilds=2: 6.0748% (13/214)" in out
    assert "The column longest_natural cannot be counted" in out
    assert "Counting table_natural_bombs exactly would take too long" in out


def test_a_condition_that_the_sample_misses_is_still_counted(cardlab):
    assert "can never be met" in cardlab("odds guandan --deals 10 --jobs 1 --by jokers --given wilds=3").out
    result = odds("guandan", 10, event="wilds = 2", given="aces = 8", jobs=1)
    assert exact(result, field="fraction") == {None: str(Fraction(19 * 18, 100 * 99))}

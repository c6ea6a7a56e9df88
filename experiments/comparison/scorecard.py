"""The measures of the scorecard, each with what it means."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from experiments.comparison.measures import (
    DECIDED,
    IN_MATCHES,
    LuckShare,
    Matchup,
    Measure,
    OfMetric,
    Ratio,
    SeatSpread,
)
from experiments.core.experiment import describe_variant, rows_in
from experiments.simulation.card_use import CARDS_USED, USE_WORTH, restriction_of
from sim.analysis.schema import Column
from sim.players.spec import RESTRICTIONS
from variants import Variant

FAIRNESS, SKILL, PACE, SWING, MATCHES = GROUPS = (
    "Fairness",
    "Skill and luck",
    "Pace and choice",
    "Swing",
    "Over matches",
)
USE = "What using a card is worth"
NOISES = (5, 2, 10)  # percent; variants are compared at the first

_AGAINST_WEAKER = Matchup(10, "weaker")
_SQUARED_POINTS = Column(
    "squared_points", lambda rounds: np.sum(rounds["points"] ** 2, axis=0), needs=["points"]
)
_SEATS = Column("seats", lambda rounds: np.full(len(rounds), rounds.seats))


def cards_used(row: str) -> Measure:
    return Ratio(
        CARDS_USED,
        "Function cards played a round",
        "How many copies of a card are played in a round, by all the seats together.",
        f"{CARDS_USED}_{row}",
        key=row,
        group=USE,
        scale="count",
    )


def of_rows(rows: Collection[str]) -> list[Measure]:
    """Describe the use of some rows of function cards. `SCORECARD` forbids the reverse and the palette."""
    restrictions = [restriction_of(row) for row in rows if row not in ("reverse", "palette")]
    return [*(use_worth(restriction, 10) for restriction in restrictions), *map(cards_used, rows)]


def scorecard_for(variants: Iterable[Variant[Any]]) -> list[Measure]:
    """Return the scorecard, with measures for the rows of cards that these variants add or change."""
    rows = (row for each in variants for row in rows_in(describe_variant(each), "cards"))
    return [*SCORECARD, *of_rows(dict.fromkeys(rows))]


def use_worth(restriction: str, divisor: int) -> Measure:
    """Describe how much a player gains over a copy of itself that has this restriction."""
    return Ratio(
        USE_WORTH,
        "Edge over a restricted player",
        "How much more than an even share a player wins against itself with one thing forbidden.",
        "first_player_won",
        DECIDED,
        key=restriction,
        group=USE,
        scale="gap",
        matchup=Matchup(divisor, restriction),
        above_even=True,
        needs_fixed_sides=True,
    )


SCORECARD: list[Measure] = [
    OfMetric(
        "leader_win_rate",
        "First leader's side wins",
        "The share of games won by the side that leads first.",
        group=FAIRNESS,
    ),
    OfMetric(
        "leader_advantage",
        "First leader's advantage",
        "How much more than an even share of the decided games the first leader's side wins. Even is 0.",
        metric="leader_win_rate",
        per=DECIDED,
        group=FAIRNESS,
        scale="gap",
        above_even=True,
        phrases=("less fair", "fairer"),
    ),
    SeatSpread(
        "seat_spread",
        "Spread between seats",
        "The gap between the seats that are most and least often first out. Even is 0.",
        group=FAIRNESS,
        scale="gap",
        phrases=("less fair", "fairer"),
    ),
    Ratio(
        "skill_win_rate",
        "Stronger player wins",
        "The share of games won against a weaker player, on duplicate deals.",
        "first_player_won",
        group=SKILL,
        matchup=_AGAINST_WEAKER,
    ),
    Ratio(
        "skill_edge",
        "Stronger player's edge",
        "How much more than an even share of the decided games the stronger player wins.",
        "first_player_won",
        DECIDED,
        group=SKILL,
        scale="gap",
        matchup=_AGAINST_WEAKER,
        above_even=True,
        needs_fixed_sides=True,
        phrases=("skill counts for more", "skill counts for less"),
    ),
    *(
        LuckShare(
            "luck_share",
            "Share that the deal explains",
            "How much of who wins is settled by the deal, when it is replayed with this share of turns "
            "played at random. It depends on that noise and on these players. A low share does not show "
            "skill, since random play has one too.",
            key=f"{noise}%",
            group=SKILL,
            matchup=Matchup(50, noise=noise),
            phrases=("the deal decides more", "the deal decides less") if noise == NOISES[0] else (),
        )
        for noise in NOISES
    ),
    OfMetric(
        "turns",
        "Turns a game",
        "The length of a game, passes included.",
        group=PACE,
        scale="count",
        phrases=("longer", "shorter"),
    ),
    Ratio(
        "decision_rate",
        "Turns with a real decision",
        "The share of turns with more than one legal choice, passing included.",
        "decisions",
        "turns",
        group=PACE,
        phrases=("more choice", "less choice"),
    ),
    Ratio(
        "lead_change_rate",
        "Lead changes sides",
        "The share of tricks led by another side than the trick before.",
        "lead_changes",
        "later_tricks",
        group=PACE,
        phrases=("more often", "less often"),
    ),
    Ratio(
        "blocked_rate",
        "Blocked games",
        "The share of games that end with no winner, because nobody can lead.",
        "blocked",
        group=PACE,
        phrases=("more often", "less often"),
    ),
    OfMetric(
        "bombs_played",
        "Bombs a game",
        "Bombs played, of every kind.",
        group=SWING,
        scale="count",
        phrases=("more", "fewer"),
    ),
    Ratio(
        "one_sided_rate",
        "One-sided finishes",
        "The share of games that end in a sweep (双下) in Guandan, or in a spring (春天) elsewhere.",
        "one_sided",
        group=SWING,
        phrases=("more often", "less often"),
    ),
    Ratio(
        "payment_spread",
        "Spread of payments",
        "The standard deviation of the points that a seat wins or pays in a game.",
        _SQUARED_POINTS,
        _SEATS,
        group=SWING,
        scale="count",
        root=True,
        phrases=("swingier", "less swingy"),
    ),
    Ratio(
        "comeback_rate",
        "Comebacks",
        "The share of wins by a side that held more base cards a seat than its best rival, "
        "halfway through the plays. Where hands are refilled they are then alike, so there are none.",
        "comeback",
        DECIDED,
        group=SWING,
        phrases=("more often", "less often"),
    ),
    OfMetric(
        "match_length",
        "Rounds a match",
        "How many rounds it takes to pass A.",
        group=MATCHES,
        scale="count",
        matchup=IN_MATCHES,
        phrases=("longer", "shorter"),
    ),
    Ratio(
        "match_turns",
        "Turns a match",
        "The length of a whole match, passes included.",
        "turns",
        "ends_match",
        group=MATCHES,
        scale="count",
        matchup=IN_MATCHES,
        phrases=("longer", "shorter"),
    ),
    OfMetric(
        "repeat_win_rate",
        "Last winner wins again",
        "The share of a match's games won by the winner of the game before.",
        group=MATCHES,
        matchup=IN_MATCHES,
        phrases=("more often", "less often"),
    ),
    OfMetric(
        "snowball",
        "Snowballing",
        "How much more than an even share the last winner wins, through tribute or dealing. Even is 0.",
        metric="repeat_win_rate",
        group=MATCHES,
        scale="gap",
        matchup=IN_MATCHES,
        above_even=True,
        needs_fixed_sides=True,
        phrases=("stronger", "weaker"),
    ),
    *(use_worth(restriction, 100) for restriction in RESTRICTIONS),
]

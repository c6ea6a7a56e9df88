"""A match of Guandan: levels, and passing A.

Each round is played at the level of the last round's winners, and A cannot be skipped. A team takes
the match by winning a round played at its own A with the partner not last.
"""

from typing import Annotated, Final

from sim.cards import ACE, RANKS, TWO
from sim.compiled import rule
from sim.compiled.records import Record
from sim.engine.job import Job, job_key
from sim.rng import SETUP, below_at
from variants.guandan.rules.params import (
    RANDOM_LEVEL,
    TEAMS,
    GameRules,
    team_of,
)
from variants.guandan.rules.round import (
    PARTNER_LAST,
    PublicState,
    finish_of,
    last_seat,
    levels_won,
    winner_of,
)

MAX_ROUNDS: Final = 100_000


class Match(Record):
    levels: Annotated[list[int], TEAMS]
    failures: Annotated[list[int], TEAMS]  # at its own A
    # Of the last round. Before the first, `first` is any seat, since both teams are at 2.
    first: int
    last: int
    finish: int
    is_won: int


@rule
def begin_match(match: Match) -> None:
    for team in range(TEAMS):
        match.levels[team], match.failures[team] = TWO, 0
    match.first, match.is_won = 0, False


@rule
def next_level(match: Match) -> int:
    return match.levels[team_of(match.first)]


@rule
def settle(match: Match, table: PublicState, game: GameRules) -> None:
    """Update the match's levels after a finished round."""
    owner, winner, finish = team_of(match.first), winner_of(table), finish_of(table)
    at_own_ace = match.levels[owner] == ACE
    match.first, match.last, match.finish = table.order[0], last_seat(table), finish
    match.is_won = at_own_ace and winner == owner and finish != PARTNER_LAST
    match.levels[winner] = min(match.levels[winner] + levels_won(table, match.first, game.level_steps), ACE)
    if at_own_ace and not match.is_won:
        match.failures[owner] += 1
        if match.failures[owner] == game.ace_attempts:
            match.levels[owner], match.failures[owner] = TWO, 0


@rule
def single_level(job: Job, game: GameRules) -> int:
    """Return the level of a round that is not part of a match."""
    return below_at(job_key(job, SETUP), 0, RANKS) if game.level == RANDOM_LEVEL else game.level

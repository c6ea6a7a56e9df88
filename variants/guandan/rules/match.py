"""A match of Guandan: levels, and passing A.

Each round is played at the level of the last round's winners, and A cannot be skipped. A team takes
the match by winning a round played at its own A with no partner last. A match that is limited to
so many rounds goes to the team at the higher level, if nobody has passed A by then.
"""

from typing import Annotated, Final

from sim.cards import ACE, RANKS, TWO
from sim.compiled import rule
from sim.compiled.records import Record
from sim.job import Job, job_key
from sim.rng import SETUP, below_at
from variants.guandan.rules.params import (
    MAX_TEAM,
    RANDOM_LEVEL,
    TEAMS,
    GameRules,
    team_of,
)
from variants.guandan.rules.round import (
    State,
    finish_of,
    last_seat,
    levels_won,
    winner_of,
)

MAX_ROUNDS: Final = 100_000
DRAW: Final = TEAMS  # in place of the team that won a match


class Match(Record):
    levels: Annotated[list[int], TEAMS]
    failures: Annotated[list[int], TEAMS]  # at its own A
    # Of the last round. Before the first, `first` is any seat, since both teams are at the same level.
    first: int
    last: int
    payers: int  # the seats that owe tribute, a bit each
    winners: Annotated[list[int], MAX_TEAM]  # those that went out, in order
    rounds: int
    is_won: int  # by passing A
    is_over: int


@rule
def begin_match(match: Match, game: GameRules) -> None:
    for team in range(TEAMS):
        match.levels[team], match.failures[team] = game.start_level, 0
    match.first, match.rounds, match.is_won, match.is_over = 0, 0, False, False


@rule
def next_level(match: Match) -> int:
    return match.levels[team_of(match.first)]


@rule
def settle(match: Match, state: State, game: GameRules) -> None:
    """Update the match's levels after a finished round."""
    table = state.table
    owner, winner, finish = team_of(match.first), winner_of(table), finish_of(table)
    at_own_ace = match.rounds > 0 and match.levels[owner] == ACE  # The first round is nobody's own.
    match.first, match.last, winners = table.order[0], last_seat(state), 0
    match.payers = 1 << match.last if team_of(match.last) == winner else table.seats_in
    for place in range(table.outs):
        if team_of(table.order[place]) == winner:
            match.winners[winners] = table.order[place]
            winners += 1
    match.is_won = at_own_ace and winner == owner and finish <= game.passing_finish
    match.rounds += 1
    match.is_over = match.is_won != 0 or match.rounds == game.match_rounds
    match.levels[winner] = min(match.levels[winner] + levels_won(table, match.first, game.level_steps), ACE)
    if at_own_ace and not match.is_won:
        match.failures[owner] += 1
        if match.failures[owner] == game.ace_attempts:
            match.levels[owner], match.failures[owner] = TWO, 0


@rule
def match_winner(match: Match) -> int:
    """Return the team that takes the match if it ends now, or `DRAW`."""
    if match.is_won:
        return team_of(match.first)
    if match.levels[0] == match.levels[1]:
        return DRAW
    return 0 if match.levels[0] > match.levels[1] else 1


@rule
def single_level(job: Job, game: GameRules) -> int:
    """Return the level of a round that is not part of a match."""
    return below_at(job_key(job, SETUP), 0, RANKS) if game.level == RANDOM_LEVEL else game.level

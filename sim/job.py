"""A kernel's place in a run.

A *unit* is what is independent: a deal, or a whole match. It is played once in each seating, and
each round of it writes one row. Kernels stop when their rows are full and go on from the job.
"""

from typing import Annotated, Final

from sim.cards.dealer import MAX_SEATS
from sim.compiled import rule
from sim.compiled.records import Record
from sim.minds import PlayerConfig
from sim.players.decision import PendingDecision
from sim.players.position import StartPosition
from sim.rng import CHOICES, round_key, stream_key, word_at
from sim.stats.metrics import RowHeader

NO_FAULT, ILLEGAL_MOVE, ENDLESS, TOO_MANY_WAYS = range(4)
FAULTS: Final = {
    ILLEGAL_MOVE: "A player made an illegal move",
    ENDLESS: "A game would not end",
    TOO_MANY_WAYS: "A hand has too many ways to be played for its fewest plays to be counted",
}


class Job(Record):
    seed: int
    unit: int
    stop: int  # the first unit that is not this job's
    step: int  # from one of its units to the next
    seating: int
    seatings: int
    swaps: int  # whether two players change sides for the next seating, and do not move one seat on
    round_number: int
    matches: int  # whether a unit is a whole match
    players: Annotated[list[PlayerConfig], MAX_SEATS]
    seats: int
    seated: Annotated[list[int], MAX_SEATS]  # the number of the player in each seat, in this seating
    kinds: int  # of player that may be asked, a bit each
    is_plain: int  # whether it keeps only rows, and no Python, position or training has a part in it
    replaying: int  # whether the seatings are replays: the same players, making other random choices
    watching: int  # whether to fill in each row's dynamics and hands
    recording: int  # whether to keep each round's history
    turn_details: int  # see `sim.engine.turns`
    turns_logged: int
    pause: int  # if not 0, a kernel returns before that turn of a round, and goes on when called again
    is_paused: int
    fault: int
    decision: PendingDecision
    start_position: StartPosition


@rule
def job_key(job: Job, purpose: int) -> int:
    """The key of a stream of this round. It is the same in every seating."""
    return stream_key(job.seed, job.unit, job.round_number, purpose)


@rule
def choice_keys(job: Job) -> tuple[int, int]:
    """For `choice_key`: what the seats' keys have in common."""
    return round_key(job.seed, job.unit, job.round_number), CHOICES + job.replaying * job.seating * MAX_SEATS


@rule
def choice_key(keys: tuple[int, int], seat: int) -> int:
    return word_at(keys[0], keys[1] + seat)


@rule
def is_running(job: Job) -> bool:
    return job.unit < job.stop and job.fault == NO_FAULT


@rule
def _move_one_seat_on(job: Job) -> None:
    for seat in range(job.seats - 1, 0, -1):
        job.seated[seat], job.seated[seat - 1] = job.seated[seat - 1], job.seated[seat]


@rule
def advance(job: Job, header: RowHeader, match_goes_on: bool) -> None:
    """Close a row, and move to the next round, seating or unit. After a fault, stay."""
    header.one = 1
    if job.fault != NO_FAULT:
        return
    if match_goes_on:
        job.round_number += 1
        return
    job.round_number = 0
    job.seating += 1
    if job.swaps:
        for seat in range(job.seats):
            job.seated[seat] ^= 1
    elif job.seatings > 1:
        _move_one_seat_on(job)
    if job.seating == job.seatings:
        job.seating = 0
        job.unit += job.step
        header.ends_unit = 1


@rule
def close_hand(job: Job, header: RowHeader, is_last: bool) -> None:
    """Close a row that is one of a deal's hands."""
    header.one = 1
    if is_last:
        advance(job, header, False)

"""The moves that a planner is weighing, each with its score."""

from typing import Annotated, Final

from sim.cards import cards_in
from sim.cards.plays import Play, PlaySlot, put_play, shape_in
from sim.compiled import rule
from sim.compiled.records import Record

# Guandan's longest list is that of a play's attachments: four demands for each of 24 cards, and the planner's
# own choice of each. Gandengyan lists every shape twice, and has a longer record.
MAX_CANDIDATES: Final = 128
WORST: Final = -(1 << 40)


class Candidate(Record):
    play: PlaySlot
    score: int
    detail: int  # a game's own


class Candidates(Record):
    length: int
    slots: Annotated[list[Candidate], MAX_CANDIDATES]


@rule
def play_of(candidate: Candidate) -> Play:
    return Play(shape_in(candidate.play.declared), cards_in(candidate.play.cards))


@rule
def add_scored(candidates: Candidates, play: Play, detail: int, score: int) -> None:
    candidate = candidates.slots[candidates.length]
    put_play(candidate.play, play)
    candidate.score, candidate.detail = score, detail
    candidates.length += 1


@rule
def add_candidate(candidates: Candidates, play: Play, detail: int) -> None:
    add_scored(candidates, play, detail, 0)


@rule
def best_candidate(candidates: Candidates) -> int:
    """Return the place of the candidate with the highest score, or of the first if several tie."""
    best, highest = 0, WORST
    for place in range(candidates.length):
        score = candidates.slots[place].score
        best, highest = (place, score) if score > highest else (best, highest)
    return best


@rule
def drop_repeats(candidates: Candidates) -> None:
    """Keep the first of each set of equal candidates, in order."""
    kept = 0
    for place in range(candidates.length):
        candidate = candidates.slots[place]
        play, is_new = play_of(candidate), True
        for earlier in range(kept):
            other = candidates.slots[earlier]
            if other.play.cards.ones == play.cards.ones and other.detail == candidate.detail:
                is_new = is_new and play_of(other) != play
        if is_new:
            free = candidates.slots[kept]
            put_play(free.play, play)
            free.score, free.detail, kept = candidate.score, candidate.detail, kept + 1
    candidates.length = kept

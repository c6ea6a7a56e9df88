"""The moves that a planner is weighing, each with its score."""

from typing import Annotated, Final

from sim.cards import cards_in
from sim.cards.plays import Play, PlaySlot, put_play, shape_in
from sim.compiled import rule
from sim.compiled.records import Record

# Guandan's longest list is that of a play's attachments: four demands for each of 24 cards, and the planner's
# own choice of each. Gandengyan lists every shape twice, and has a longer record.
MAX_CANDIDATES: Final = 128
SHORTLIST: Final = 8
WORST: Final = -(1 << 40)
_PRUNE_EVERY: Final = 8  # playouts


class Candidate(Record):
    play: PlaySlot
    score: int
    detail: int  # a game's own
    # On a shortlist:
    opinion: int  # what the planner's own score adds to each playout
    scatter: int  # the sum of squares of its playouts' differences from the first choice's


class Candidates(Record):
    length: int
    slots: Annotated[list[Candidate], MAX_CANDIDATES]


class Shortlist(Candidates):
    slots: Annotated[list[Candidate], SHORTLIST]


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
def make_shortlist(
    shortlist: Candidates, candidates: Candidates, margin: int, prior: int, effort: int
) -> None:
    """List the best few distinct candidates within a margin of the best, and overwrite their scores.

    The planner's score counts for `prior` playouts in all, so more effort outweighs its opinion.
    """
    shortlist.length, highest = 0, candidates.slots[best_candidate(candidates)].score
    for _ in range(candidates.length):
        candidate = candidates.slots[best_candidate(candidates)]
        if shortlist.length == SHORTLIST or (shortlist.length and candidate.score + margin < highest):
            return
        is_new = True
        for place in range(shortlist.length):
            listed = shortlist.slots[place]
            is_new = is_new and (play_of(listed) != play_of(candidate) or listed.detail != candidate.detail)
        if is_new:
            add_candidate(shortlist, play_of(candidate), candidate.detail)
            added = shortlist.slots[shortlist.length - 1]
            added.opinion, added.scatter = prior * (candidate.score - highest) // effort, 0
        candidate.score = WORST


@rule
def add_playout(candidate: Candidate, outcome: int, of_first: int) -> None:
    """Add a playout's outcome to a candidate. `of_first` is the first candidate's on the same deal."""
    candidate.score += outcome + candidate.opinion
    candidate.scatter += (outcome - of_first) * (outcome - of_first)


@rule
def prune(shortlist: Candidates, playouts: int, swing: int) -> bool:
    """Now and then, drop the choices that trail the best by over a standard error. Say if several are left.

    `swing` is a difference that one playout might make though none has yet.
    """
    if playouts % _PRUNE_EVERY == 0:
        best = shortlist.slots[best_candidate(shortlist)]
        highest, variance, kept = best.score, best.scatter + swing * swing, 0
        for place in range(shortlist.length):
            candidate = shortlist.slots[place]
            if (highest - candidate.score) * (highest - candidate.score) <= 3 * (
                variance + candidate.scatter
            ) // 2:
                shortlist.slots[kept] = candidate
                kept += 1
        shortlist.length = kept
    return shortlist.length > 1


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

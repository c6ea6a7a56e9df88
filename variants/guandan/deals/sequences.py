"""The fewest plays whatever the suits: every set of sequences is tried, and the rest is played by rank.

A sequence's attachments are chosen last, and only if cards of any ranks in their place would beat the best
count so far. A wild is used only where no natural card is left: any other use of it can be swapped for that.
"""

from typing import Annotated, Final

from sim.bits import (
    EVERY_RANK,
    at_least,
    capped,
    cards_of_ranks,
    count_at,
    highest_bit,
    lowest_rank,
    only,
    total_count,
)
from sim.cards import SMALL_JOKER
from sim.cards.dealer import MAX_PACK
from sim.cards.kinds import attachable, body_ranks, sequences
from sim.cards.plays import MAX_KINDS
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from variants.guandan.deals.by_rank import OWED_PAIR, Memory, fewest_by_rank
from variants.guandan.deals.sets import NEVER, Shedding
from variants.guandan.rules.plays import allowance_of, pattern

_MOST_SEQUENCES: Final = MAX_PACK // 2  # A hand can grow by drawing cards.


class Step(Record):
    """What is left after some sequences. They are taken in one order only: by kind, length and top."""

    counts: int
    wilds: int
    owed: int
    body: int  # the ranks of the last one
    # What is still to try: these tops, then the shorter lengths of this kind, and then the kinds before it.
    # Straights, which are the commonest, thus come last, when nothing else is left to look for.
    kind: int
    length: int
    tops: int
    # From the kind's row:
    least: int
    each: int
    due: int  # what each rank of a body is owed


class Attaching(Record):
    """What is left after some attachments, which go to the last sequence first."""

    counts: int
    wilds: int
    owed: int
    depth: int  # the step whose sequence takes the next one
    attached: int  # counts, of what that sequence has so far
    cards: int  # in the next one
    ranks: int  # still to try for it


class Search(Record):
    steps: Annotated[list[Step], _MOST_SEQUENCES + 2]
    attachings: Annotated[list[Attaching], MAX_PACK + 2]
    memory: Memory


@rule
def _offer_ranks(at: Attaching, among: int, shedding: Shedding, search: Search) -> None:
    """Find the sequence that takes the next attachment, and the ranks that it may take."""
    while search.steps[at.depth - 1].owed >= at.owed:
        at.depth, at.attached, among = at.depth - 1, 0, EVERY_RANK
    among &= ~search.steps[at.depth].body
    if at.owed - search.steps[at.depth - 1].owed >= OWED_PAIR:
        at.cards, at.ranks = 2, among & ~at_least(at.attached, 1)
    else:
        at.cards, at.ranks = 1, among & attachable(at.attached, allowance_of(shedding.rules.play))


@rule
def _attach(depth: int, least: int, to_beat: int, shedding: Shedding, search: Search) -> int:
    """Count the plays that are left after the best attachments, if fewer than `to_beat`."""
    step, root, best, given = search.steps[depth], search.attachings[0], to_beat, 0
    root.counts, root.wilds, root.owed, root.depth, root.attached = (
        step.counts,
        step.wilds,
        step.owed,
        depth,
        0,
    )
    _offer_ranks(root, EVERY_RANK, shedding, search)
    while given >= 0 and best > least and search.memory.effort > 0:
        at, after = search.attachings[given], search.attachings[given + 1]
        if not at.ranks:
            given -= 1
            continue
        rank, at.ranks = lowest_rank(at.ranks), at.ranks & (at.ranks - 1)
        naturals = min(at.cards, count_at(at.counts, rank))
        if at.cards - naturals > (at.wilds if rank < SMALL_JOKER else 0):
            continue
        after.counts, after.wilds = at.counts - naturals * only(rank), at.wilds - (at.cards - naturals)
        after.owed = at.owed - (OWED_PAIR if at.cards == 2 else 1)
        plays = fewest_by_rank(after.counts, after.wilds, after.owed, shedding, search.memory)
        if not after.owed:
            best = min(best, plays)
        elif plays < best:
            after.depth, after.attached = at.depth, at.attached + at.cards * only(rank)
            _offer_ranks(after, EVERY_RANK & -only(rank), shedding, search)
            given += 1
    return best


@hot_rule
def _has_tops(step: Step, shedding: Shedding) -> bool:
    """Move on to the next kind and length that has a top to try, if there is one."""
    while not step.tops:
        step.length -= 1
        if step.length < step.least:
            earlier = shedding.sequences & ((1 << step.kind) - 1)
            if not earlier:
                return False
            step.kind = highest_bit(earlier)
            row = pattern(step.kind, shedding.rules)
            step.length, step.least, step.each = row.most, row.least, row.each
            step.due = row.singles + OWED_PAIR * row.pairs
        step.tops = sequences(step.counts, step.wilds, step.length, step.each)
    return True


@hot_rule
def _take_next(step: Step, after: Step) -> bool:
    """Take the body with the next top out of the cards, and say whether they had it."""
    top, cards = step.tops & -step.tops, step.each * step.length
    step.tops ^= top
    after.body = body_ranks(lowest_rank(top), step.length)
    naturals = capped(step.counts, step.each) & cards_of_ranks(after.body)
    spent = cards - total_count(naturals)
    after.counts, after.wilds = step.counts - naturals, step.wilds - spent
    if after.wilds < 0 or not (naturals or step.due):
        return False
    after.owed = step.owed + step.length * step.due
    after.kind, after.length, after.least = step.kind, step.length, step.least
    after.each, after.due = step.each, step.due
    after.tops = sequences(after.counts, after.wilds, step.length, step.each) & -top
    return True


@rule
def fewest_with_sequences(counts: int, wilds: int, to_beat: int, shedding: Shedding, search: Search) -> int:
    """Count the fewest plays, if they are fewer than `to_beat`."""
    root, memory = search.steps[0], search.memory
    root.counts, root.wilds, root.tops = counts, wilds, 0
    root.kind, root.length, root.least = MAX_KINDS, 0, 0
    best, depth = min(to_beat, fewest_by_rank(counts, wilds, 0, shedding, memory)), 0
    while depth >= 0 and memory.effort > 0:
        step, after = search.steps[depth], search.steps[depth + 1]
        if depth + 1 >= best or not _has_tops(step, shedding):
            depth -= 1
        elif _take_next(step, after):
            plays = fewest_by_rank(after.counts, after.wilds, after.owed, shedding, memory)
            if plays < NEVER:
                depth += 1
                if after.owed and depth + plays < best:
                    plays = _attach(depth, plays, best - depth, shedding, search)
                best = min(best, depth + plays)
    return best

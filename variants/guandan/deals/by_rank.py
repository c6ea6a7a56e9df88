"""The fewest plays that shed cards without sequences: sets, and bodies of one rank with attachments.

Sequences that were already chosen may be *owed* attachments: so many loose cards, plus `OWED_PAIR` for each
pair. Any ranks will do for those here, so the count is then only a lower bound.
The same lengths come up again and again, and so answers are remembered.
"""

from typing import Annotated, Final, NamedTuple

from sim.bits import count_at, lowest_bit, only, slot_of
from sim.cards import BIG_JOKER, RANKS, SMALL_JOKER
from sim.cards.dealer import MAX_PACK
from sim.cards.kinds import IMPOSSIBLE
from sim.compiled import hot_rule, rare_rule, rule
from sim.compiled.records import Record
from variants.guandan.deals.sets import NEVER, Shedding, fewest_sets, lengths_of
from variants.guandan.rules.plays import pattern

OWED_PAIR: Final = 256
_SLOT_BITS: Final = 15
_SLOTS: Final = 1 << _SLOT_BITS
_PLACES: Final = BIG_JOKER + 1  # in a word of lengths
_UNKNOWN: Final = -NEVER


class Question(Record):
    lengths: int
    wilds: int
    owed: int


class Memory(Record):
    effort: int  # the steps that this hand may still take. Once they are used up, no count is to be trusted.
    depth: int
    waiting: Annotated[list[Question], MAX_PACK + 2]  # each for the answer to the next, which has fewer cards
    known: int
    slots: Annotated[list[int], _SLOTS]  # a hash table, of each key times 256 plus its answer


class Taken(NamedTuple):
    """Lengths from which the parts of a play are being taken."""

    untouched: int
    touched: int  # what is left of the ranks that the play has
    wilds: int  # that it needs


@hot_rule
def _find(lengths: int, wilds: int, owed: int, memory: Memory) -> tuple[int, int]:
    """Return a question's key, and the slot that has its answer or is free for it."""
    key = (lengths >> 4 * SMALL_JOKER << 16 | owed) << 2 | wilds
    slot = slot_of(lengths ^ key << 34, _SLOT_BITS)
    for length in range(RANKS):  # A 0 for each rank and a 1 for each length make 26 bits.
        key = key << count_at(lengths, length) + 1 | 1
    while memory.slots[slot] and memory.slots[slot] >> 8 != key:
        slot = (slot + 1) & (_SLOTS - 1)
    return key, slot


@hot_rule
def _recall(lengths: int, wilds: int, owed: int, memory: Memory) -> int:
    """Return the answer if it is known. Otherwise make this the next question, and return less than 0."""
    memory.effort -= 1
    entry = memory.slots[_find(lengths, wilds, owed, memory)[1]]
    if entry:
        return entry & 255
    question = memory.waiting[memory.depth]
    question.lengths, question.wilds, question.owed = lengths, wilds, owed
    return _UNKNOWN


@rare_rule
def _remember(question: Question, answer: int, memory: Memory) -> None:
    if memory.known == _SLOTS * 3 // 4:
        memory.known = 0
        for slot in range(_SLOTS):
            memory.slots[slot] = 0
    key, slot = _find(question.lengths, question.wilds, question.owed, memory)
    memory.slots[slot] = key << 8 | answer
    memory.known += 1


@hot_rule
def _take(taken: Taken, place: int, cards: int) -> Taken:
    """Take so many cards of a new rank, which has the length `place` or is that joker."""
    untouched, touched, wilds = taken
    there = count_at(untouched, place)
    if place >= SMALL_JOKER and there >= cards:
        return Taken(untouched - there * only(place), touched + (there - cards) * only(place), wilds)
    if place >= SMALL_JOKER or not there:
        return Taken(untouched, touched, IMPOSSIBLE)
    return Taken(
        untouched - only(place), touched + only(max(0, place - cards)), wilds + max(0, cards - place)
    )


@rule
def _after_play(lengths: int, wilds: int, parts: tuple[int, int, int], memory: Memory) -> int:
    """Count the plays after the best one of so many cards of each of three ranks. The last may be none."""
    body, first, second = parts
    best, spare = NEVER, min(wilds, body + first + second - 1)
    for place in range(_PLACES):
        one = _take(Taken(lengths, 0, 0), place, body)
        for other in range(_PLACES if one.wilds <= spare else 0):
            two = _take(one, other, first)
            for last in range(0 if two.wilds > spare else other + 1 if second else 1):
                play = _take(two, last, second) if second else two
                if play.wilds <= spare:
                    best = min(best, _recall(play.untouched + play.touched, wilds - play.wilds, 0, memory))
    return best


@rare_rule
def _answer(question: Question, shedding: Shedding, memory: Memory) -> int:
    """Return the answer, or less than 0 if it needs that to another question."""
    lengths, wilds, best = question.lengths, question.wilds, NEVER
    if question.owed:
        cards, paid = (2, OWED_PAIR) if question.owed >= OWED_PAIR else (1, 1)
        for place in range(_PLACES):
            untouched, touched, spent = _take(Taken(lengths, 0, 0), place, cards)
            if spent <= wilds:
                best = min(best, _recall(untouched + touched, wilds - spent, question.owed - paid, memory))
        return best
    kinds = shedding.carriers
    while kinds:
        row, kinds = pattern(lowest_bit(kinds), shedding.rules), kinds & (kinds - 1)
        if row.pairs or row.singles == 2:  # Two loose cards may be alike.
            best = min(best, _after_play(lengths, wilds, (row.each, 2, 2 * (row.pairs == 2)), memory))
        if row.singles:
            best = min(best, _after_play(lengths, wilds, (row.each, 1, row.singles - 1), memory))
    return best if best < 0 else min(1 + best, fewest_sets(lengths, wilds, shedding))


@hot_rule
def _search(lengths: int, wilds: int, owed: int, shedding: Shedding, memory: Memory) -> int:
    memory.depth = 0
    answer = _recall(lengths, wilds, owed, memory)
    memory.depth = 1 if answer < 0 else 0
    while memory.depth and memory.effort > 0:
        question = memory.waiting[memory.depth - 1]
        answer = _answer(question, shedding, memory)
        if answer >= 0:
            _remember(question, answer, memory)
        memory.depth += 1 if answer < 0 else -1
    return NEVER if memory.depth else answer


@hot_rule
def fewest_by_rank(counts: int, wilds: int, owed: int, shedding: Shedding, memory: Memory) -> int:
    """Count the fewest plays after what is owed, or return `NEVER` if that cannot be paid."""
    if shedding.carriers or owed or wilds:  # Wilds have so many places that it pays to remember.
        return _search(lengths_of(counts), wilds, owed, shedding, memory)
    memory.effort -= 1
    return fewest_sets(lengths_of(counts), 0, shedding)

"""How many Guandan hands of each size have a given shape, or can form a given kind of play.

Each function returns a `sim.stats.counting.Pile` over the cards that matter to it. `wilds` is the number of
wilds in the deck, 0 or 2: they leave the level rank and become a pile of their own. Only sequences
depend on which rank that is.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from sim.stats.counting import Outcome, Pile, State, fold, join, mixture, pile, regroup

RANKS = 13
SUITS = 4
DECKS = 2
RANK_CARDS = SUITS * DECKS
JOKERS = 2 * DECKS
WILDS = DECKS
BOMB = 4
OUT_OF_REACH = WILDS + 1


class Run(NamedTuple):
    """A sequence of `length` ranks with `width` cards of each."""

    length: int
    width: int


STRAIGHT = Run(length=5, width=1)
TUBE = Run(length=3, width=2)
PLATE = Run(length=2, width=3)


@cache
def longest(wilds: int) -> Pile[int]:
    """Count hands by the most cards of one rank that they can play together."""
    naturals = fold(map(pile, _naturals(wilds)), 0, max)
    return _with_wilds(naturals, wilds, lambda most, held: most + held)


@cache
def rank_bombs(wilds: int) -> Pile[int]:
    """Count hands by the most ranks that can be bombs at once. Wilds go to the ranks that lack fewest."""

    def add_rank(state: tuple[int, tuple[int, ...]], held: int) -> tuple[int, tuple[int, ...]]:
        bombs, gaps = state
        if held == BOMB:
            return bombs + 1, gaps
        return bombs, tuple(sorted((*gaps, BOMB - held))[:wilds])

    def fill(state: tuple[int, tuple[int, ...]], held: int) -> int:
        bombs, gaps = state
        return bombs + sum(sum(gaps[: filled + 1]) <= held for filled in range(len(gaps)))

    start: tuple[int, tuple[int, ...]] = (0, ())
    return _with_wilds(fold((pile(cards, BOMB) for cards in _naturals(wilds)), start, add_rank), wilds, fill)


def pair(wilds: int) -> Pile[bool]:
    """Count hands by whether they can form a pair, of a rank or of jokers."""
    return regroup(join(longest(wilds), _joker_pair()), lambda held: held[0] >= 2 or held[1])


@cache
def full_house(wilds: int) -> Pile[bool]:
    """Count hands by whether their longest rank forms a full house with the next, or with two jokers."""

    def add_rank(top_two: tuple[int, ...], held: int) -> tuple[int, ...]:
        return tuple(sorted((*top_two, held), reverse=True)[:2])

    def can_form(state: tuple[tuple[int, ...], bool], held: int) -> bool:
        (first, second), joker_pair = state
        return 3 - first + (0 if joker_pair else max(2 - second, 0)) <= held

    start: tuple[int, ...] = ()
    top_two = fold((pile(cards, 3) for cards in _naturals(wilds)), start, add_rank)
    return _with_wilds(join(top_two, _joker_pair()), wilds, can_form)


def sequence(run: Run, wilds: int, levels: Sequence[int]) -> Pile[bool]:
    """Count hands by whether they can form `run` in any suits, at one of some equally likely levels."""
    gaps = mixture([_smallest_gap(run, _naturals(wilds, level)) for level in levels])
    return _can_fill(gaps, wilds)


def straight_flush(wilds: int, levels: Sequence[int]) -> Pile[bool]:
    """Count hands by whether they can form a straight flush, at one of some equally likely levels."""
    hearts = mixture([_smallest_gap(STRAIGHT, _naturals(wilds, level, DECKS)) for level in levels])
    other_suit = _smallest_gap(STRAIGHT, (DECKS,) * RANKS)
    return _can_fill(fold([hearts] + [other_suit] * (SUITS - 1), OUT_OF_REACH, min), wilds)


class _Scan(NamedTuple):
    """What a scan up the ranks remembers. A gap is the number of cards that the hand lacks."""

    ace_gap: int | None = None
    recent_gaps: tuple[int, ...] = ()
    smallest: int = OUT_OF_REACH


def _advance(run: Run, scan: _Scan, gap: int) -> _Scan:
    ace_gap = gap if scan.ace_gap is None else scan.ace_gap
    window = (*scan.recent_gaps, gap)
    if len(window) < run.length:
        return _Scan(ace_gap, window)
    return _Scan(ace_gap, window[1:], min(scan.smallest, sum(window)))


@cache
def _smallest_gap(run: Run, naturals: tuple[int, ...]) -> Pile[int]:
    """Count hands by the fewest wilds that complete `run`. The scan starts and ends at the ace."""
    *below_ace, ace = (regroup(pile(cards, run.width), lambda held: run.width - held) for cards in naturals)
    scans = fold([ace, *below_ace], _Scan(), partial(_advance, run))
    return regroup(scans, lambda scan: _advance(run, scan, scan.ace_gap or 0).smallest)


def _naturals(wilds: int, level: int = 0, copies: int = RANK_CARDS) -> tuple[int, ...]:
    """Return the number of cards of each rank, 2 to A, that are not wild."""
    return tuple(copies - wilds if rank == level else copies for rank in range(RANKS))


def _joker_pair() -> Pile[bool]:
    return regroup(join(pile(DECKS), pile(DECKS)), lambda held: DECKS in held)


def _with_wilds(naturals: Pile[State], wilds: int, outcome: Callable[[State, int], Outcome]) -> Pile[Outcome]:
    """Add the wilds to a pile; `outcome` takes the pile's outcome and the number of wilds held."""
    return regroup(join(naturals, pile(wilds)), lambda both: outcome(*both))


def _can_fill(gaps: Pile[int], wilds: int) -> Pile[bool]:
    return _with_wilds(gaps, wilds, lambda gap, held: gap <= held)

"""How many Guandan hands of each size have a given shape, or can form a given kind of play.

Each function returns a `sim.stats.counting.Pile` over the cards that matter to it. The wilds leave the level
rank and become a pile of their own. Only sequences depend on which rank that is.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import accumulate, permutations
from typing import NamedTuple

from sim.cards.kinds import Pattern
from sim.stats.counting import Outcome, Pile, State, fold, join, mixture, pile, regroup

RANKS = 13
SUITS = 4
BOMB = 4
FLUSH = Pattern(each=1, least=5, most=5, singles=0, pairs=0)


class Pack(NamedTuple):
    """The base cards."""

    decks: int
    wilds: int  # one from each deck, or none

    def naturals(self, level: int = 0, suits: int = SUITS) -> tuple[int, ...]:
        """Return the number of cards of each rank, 2 to A, that are not wild, in hearts and other suits."""
        return tuple(suits * self.decks - self.wilds * (rank == level) for rank in range(RANKS))

    def jokers(self) -> Pile[tuple[int, int]]:
        return join(pile(self.decks), pile(self.decks))


@cache
def longest(pack: Pack) -> Pile[int]:
    """Count hands by the most cards of one rank, jokers aside, that they can play together."""
    naturals = fold(map(pile, pack.naturals()), 0, max)
    return _with_wilds(naturals, pack, lambda most, held: most + held)


@cache
def rank_bombs(pack: Pack) -> Pile[int]:
    """Count hands by the most ranks that can be bombs at once. Wilds go to the ranks that lack fewest."""

    def add_rank(state: tuple[int, tuple[int, ...]], held: int) -> tuple[int, tuple[int, ...]]:
        bombs, gaps = state
        if held == BOMB:
            return bombs + 1, gaps
        return bombs, tuple(sorted((*gaps, BOMB - held))[: pack.wilds])

    def fill(state: tuple[int, tuple[int, ...]], held: int) -> int:
        bombs, gaps = state
        return bombs + sum(needed <= held for needed in accumulate(gaps))

    start: tuple[int, tuple[int, ...]] = (0, ())
    return _with_wilds(fold((pile(cards, BOMB) for cards in pack.naturals()), start, add_rank), pack, fill)


@cache
def one_rank(row: Pattern, pack: Pack) -> Pile[bool]:
    """Count hands by whether they can form a body of one rank and its attachments, of their longest ranks."""
    body = (row.each, *[1] * row.singles, *[2] * row.pairs)
    ways = [body, (row.each, 2)] if row.singles == 2 else [body]  # the cards that it has of each rank
    most_wilds = sum(body) - (len(body) > 1)  # Wilds alone are a single, a pair or a triple.

    def add_rank(top: tuple[int, ...], held: int) -> tuple[int, ...]:
        return tuple(sorted((*top, held), reverse=True)[: len(body)])

    def can_form(state: tuple[tuple[int, ...], tuple[int, int]], held: int) -> bool:
        ranks = [(cards, is_joker) for is_joker, some in enumerate(state) for cards in some]
        for needs in ways:
            for chosen in permutations(ranks, len(needs)):
                gaps = [(max(0, n - cards), joker) for n, (cards, joker) in zip(needs, chosen, strict=True)]
                if not any(map(all, gaps)) and sum(gap for gap, _ in gaps) <= min(held, most_wilds):
                    return True
        return False

    start: tuple[int, ...] = ()
    top = fold((pile(cards, max(row.each, 2)) for cards in pack.naturals()), start, add_rank)
    return _with_wilds(join(top, pack.jokers()), pack, can_form)


def sequence(row: Pattern, pack: Pack, levels: Sequence[int]) -> Pile[bool]:
    """Count hands by whether they can form a row's shortest body, at one of some equally likely levels."""
    spare = min(pack.wilds, row.each * row.least - 1)
    gaps = mixture([_smallest_gap(row, pack.naturals(level), spare) for level in levels])
    return _with_wilds(gaps, pack, lambda gap, held: gap <= min(held, spare))


def straight_flush(pack: Pack, levels: Sequence[int]) -> Pile[bool]:
    """Count hands by whether they can form a straight flush, at one of some equally likely levels."""
    hearts = mixture([_smallest_gap(FLUSH, pack.naturals(level, 1), pack.wilds) for level in levels])
    other_suit = _smallest_gap(FLUSH, (pack.decks,) * RANKS, pack.wilds)
    gaps = fold([hearts] + [other_suit] * (SUITS - 1), pack.wilds + 1, min)
    return _with_wilds(gaps, pack, lambda gap, held: gap <= held)


class _Scan(NamedTuple):
    """What a scan up the ranks remembers. A gap is the number of cards that the hand lacks."""

    smallest: int
    ace_gap: int | None = None
    recent_gaps: tuple[int, ...] = ()  # as far back as they could be part of a smaller gap


def _advance(length: int, scan: _Scan, gap: int) -> _Scan:
    recent = (*scan.recent_gaps, gap)
    smallest = min(scan.smallest, sum(recent)) if len(recent) == length else scan.smallest
    while recent and sum(recent) >= smallest:
        recent = recent[1:]
    return _Scan(smallest, min(smallest, gap if scan.ace_gap is None else scan.ace_gap), recent)


@cache
def _smallest_gap(row: Pattern, naturals: tuple[int, ...], wilds: int) -> Pile[int]:
    """Count hands by the fewest wilds that complete a body, or one more than `wilds` if that is more.

    The scan starts and ends at the ace.
    """
    *below_ace, ace = (regroup(pile(cards, row.each), lambda held: row.each - held) for cards in naturals)
    scans = fold([ace, *below_ace], _Scan(wilds + 1), partial(_advance, row.least))
    return regroup(scans, lambda scan: _advance(row.least, scan, scan.ace_gap or 0).smallest)


def _with_wilds(naturals: Pile[State], pack: Pack, outcome: Callable[[State, int], Outcome]) -> Pile[Outcome]:
    """Add the wilds to a pile; `outcome` takes the pile's outcome and the number of wilds held."""
    return regroup(join(naturals, pile(pack.wilds)), lambda both: outcome(*both))

"""Exact odds of the opening hand of a uniformly chosen seat, under any options.

Suits never matter, so a hand is its natural cards by rank, its jokers and its cards of the wild rank.
There are no figures for kinds with attached cards, or for very long sequences where there are many wilds.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, partial
from itertools import product
from math import comb, prod
from operator import add
from typing import Any, NamedTuple

import numpy as np

from sim.analysis.exact import Dealing, Setting
from sim.bits import count_at
from sim.cards import (
    ACE,
    BIG_JOKER,
    JOKER_CARDS,
    RANKS,
    SMALL_JOKER,
    THREE,
    TWO,
    Cards,
    card_numbers,
    counts_of,
    rank_of,
)
from sim.cards.kinds import Pattern, has_attachments, size_at
from sim.stats.counting import Figures, Pile, chance, distribution, fold, pile, regroup
from variants.gandengyan.options import GandengyanOptions
from variants.gandengyan.rules.decks import all_cards
from variants.gandengyan.rules.plays import ACE_TWO_THREE, BOMB, JOKER_BOMB, PAIR, allows
from variants.gandengyan.rules.round import wild_cards

_ORDER = (*range(THREE, ACE + 1), TWO)
_MOST_STATES = 500


class _Rest(NamedTuple):
    """What a hand holds besides natural cards of the thirteen ranks."""

    wilds: int
    jokers: int
    plain_pairs: int  # of like jokers that are not wild


# Given the natural cards of each rank that a hand could be dealt, this counts the ways to each outcome.
Count = Callable[[Sequence[int]], Pile[Any]]


class ExactOdds:
    def __init__(self, options: GandengyanOptions) -> None:
        self.options, self.rules, self.kinds = options, options.game_rules(), options.numbered_kinds()
        self.copies = [count_at(counts_of(all_cards(self.rules)), rank) for rank in range(BIG_JOKER + 1)]

    @property
    def dealing(self) -> Dealing:
        o = self.options
        sizes = [[o.hand_size + o.dealer_extra * (seat == 0) for seat in range(o.seats)]]
        if not self.rules.turns_a_card:
            return Dealing(sizes, [Setting(JOKER_CARDS * self.rules.wild_jokers)])
        turnable = card_numbers(Cards(o.deck & ~JOKER_CARDS, 0))
        return Dealing(sizes, [Setting(wild_cards((rank_of(t) + 1) % RANKS), turned=t) for t in turnable])

    def figures(self, metric: str) -> Figures:
        rules = self.rules
        bombs = self._ranks_with(rules.smallest_bomb if allows(rules, BOMB) else 0)
        if metric.startswith("can_form"):
            return self._can_form(metric == "can_form_with_wilds")
        ways: dict[str, tuple[Count, Callable[[Any, _Rest], int]]] = {
            "wilds": (self._ranks_with(0), lambda _, rest: rest.wilds),
            "twos": (partial(_total, lambda rank, held: held * (rank == TWO)), lambda twos, _: twos),
            "pairs": (self._ranks_with(2, rules.pair_of_twos), lambda pairs, rest: pairs + rest.plain_pairs),
            "natural_bombs": (bombs, lambda ranks, _: ranks),
            "bombs": (bombs, lambda ranks, rest: ranks + rest.jokers // 2 * allows(rules, JOKER_BOMB)),
            "longest_straight": (self._straights, lambda longest, _: longest[0]),
            "longest_straight_with_wilds": (self._straights, lambda longest, rest: longest[rest.wilds]),
        }
        return distribution(self._odds(*ways[metric]))

    def _odds(self, count: Count, value: Callable[[Any, _Rest], int]) -> dict[int, float]:
        """Return the chance of each value."""
        odds: dict[int, float] = defaultdict(float)
        for naturals, rests in self._cases:
            for outcome, ways in count(naturals).items():
                by_size = ways.tolist()
                for rest, cards, weight in rests:
                    if 0 <= cards < len(by_size):
                        odds[value(outcome, rest)] += weight * by_size[cards]
        return odds

    @cached_property
    def _cases(self) -> list[tuple[tuple[int, ...], list[tuple[_Rest, int, float]]]]:
        """For each rank that may be turned, the natural cards of each rank, and the rests of a hand.

        The turned card is any but a joker outside the hand. So it is taken out first, and a hand is then
        weighted by how many such cards there are.
        """
        cases = []
        turnable = [rank for rank in range(RANKS) if self.copies[rank]] if self.rules.turns_a_card else [None]
        for turned in turnable:
            naturals, of_wild_rank = self.copies[:RANKS], 0
            if turned is not None:
                naturals[turned] -= 1
                of_wild_rank, naturals[(turned + 1) % RANKS] = naturals[(turned + 1) % RANKS], 0
            cases.append((tuple(naturals), list(self._rests(turned, of_wild_rank))))
        return cases

    def _rests(self, turned: int | None, of_wild_rank: int) -> Iterator[tuple[_Rest, int, float]]:
        """Yield each rest of a hand, how many natural cards go with it, and the chance of each such hand."""
        o, piles = self.options, (self.copies[SMALL_JOKER], self.copies[BIG_JOKER], of_wild_rank)
        shares = [(o.hand_size, 1 - 1 / o.seats), (o.hand_size + o.dealer_extra, 1 / o.seats)]
        for (size, share), held in product(shares, product(*(range(cards + 1) for cards in piles))):
            jokers, is_wild = held[0] + held[1], self.rules.wild_jokers
            weight = share * prod(map(comb, piles, held)) / comb(o.deck_size, size)
            if turned is not None:
                weight *= self.copies[turned] / (o.deck_size - o.jokers - size + jokers)
            rest = _Rest(sum(held) * is_wild, jokers, 0 if is_wild else held[:2].count(2))
            yield rest, size - sum(held), weight

    def _ranks_with(self, cards: int, twos: bool = True) -> Count:
        return partial(_total, lambda rank, held: int(0 < cards <= held and (twos or rank != TWO)))

    def _has_low_ace(self, pattern: Pattern, length: int) -> bool:
        return self.rules.ace_two_three and length == size_at(pattern, length) == ACE_TWO_THREE

    def _straights(self, copies: Sequence[int]) -> Pile[tuple[int, ...]]:
        """The outcome is the longest straight with each number of wilds. Every set of ranks is listed."""
        most = self.options.hand_size + self.options.dealer_extra
        ways = np.eye(1, most + 1)
        for rank in _ORDER:
            with_rank = np.zeros_like(ways)
            for held in range(1, min(copies[rank], most) + 1):
                with_rank[:, held:] += comb(copies[rank], held) * ways[:, :-held]
            ways = np.vstack([ways, with_rank])
        outcomes, places = self._longest_by_ranks
        merged = np.zeros((len(outcomes), most + 1))
        np.add.at(merged, places, ways)
        return dict(zip(map(tuple, outcomes.tolist()), merged, strict=True))

    @cached_property
    def _longest_by_ranks(self) -> tuple[Any, Any]:
        lacks = 1 - (np.arange(1 << RANKS) >> np.arange(RANKS)[:, None] & 1)  # a line a rank, in `_ORDER`
        wilds = np.arange(self.options.most_wilds + 1)
        longest = np.zeros((1 << RANKS, len(wilds)), int)
        for row in self.kinds.in_play().values():
            for length in row.lengths if size_at(row.pattern, 1) == 1 else ():
                needs = [lacks[low : low + length].sum(axis=0) for low in range(RANKS - length)]
                if self._has_low_ace(row.pattern, length):
                    needs.append(lacks[0] + lacks[-2] + lacks[-1] * (1 if self.rules.wild_as_two else length))
                if needs and length > 1:
                    is_formed = np.min(needs, axis=0)[:, None] <= np.minimum(wilds, length - 1)
                    longest = np.maximum(longest, length * is_formed)
        return np.unique(longest, axis=0, return_inverse=True)

    def _can_form(self, with_wilds: bool) -> Figures:
        figures: Figures = {}
        for kind, name in enumerate(self.kinds.names):
            pattern = (
                Pattern(self.rules.smallest_bomb, 1, 1, 0, 0) if kind == BOMB else self.kinds.patterns[kind]
            )
            spare = min(self.options.most_wilds * with_wilds, size_at(pattern, pattern.least) - 1)
            if kind < PAIR or not allows(self.rules, kind) or has_attachments(pattern):
                continue
            if kind == JOKER_BOMB:
                figures[name] = chance(self._odds(self._ranks_with(0), lambda _, rest: rest.jokers > 1))
            elif comb(pattern.least + spare, spare + 1) <= _MOST_STATES:
                count = partial(self._fewest_wilds, pattern, spare, kind != PAIR or self.rules.pair_of_twos)
                figures[name] = chance(self._odds(count, partial(_is_formed, spare, kind == PAIR)))
        return figures

    def _fewest_wilds(self, pattern: Pattern, spare: int, twos: bool, copies: Sequence[int]) -> Pile[int]:
        """The outcome is the fewest wilds that form a row's shortest play, or one more than `spare`."""
        length, too_many = pattern.least, spare + 1
        has_low_ace = self._has_low_ace(pattern, length)

        def step(state: tuple[int, int, tuple[int, ...]], lack: tuple[int, int]) -> tuple[Hashable, ...]:
            """A state is the fewest so far, what the 3 lacks, and what the last ranks lack, one by one."""
            (fewest, of_three, runs), (rank, lacking) = state, lack
            if rank == TWO:
                lacking = lacking if self.rules.wild_as_two or not lacking else too_many
                others = of_three + runs[0] if has_low_ace else 0 if length == 1 and twos else too_many
                return min(fewest, others + lacking), 0, ()
            *longer, whole = (min(run + lacking, too_many) for run in (0, *runs))
            return min(fewest, whole), lacking if rank == THREE and has_low_ace else of_three, tuple(longer)

        piles = [
            _named(rank, regroup(pile(copies[rank], pattern.each), pattern.each.__sub__)) for rank in _ORDER
        ]
        start: Any = (too_many, 0, (too_many,) * (length - 1))
        return regroup(fold(piles, start, step), lambda state: state[0])


def _named(rank: int, cards: Pile[int]) -> Pile[tuple[int, int]]:
    return {(rank, outcome): ways for outcome, ways in cards.items()}


def _total(score: Callable[[int, int], int], copies: Sequence[int]) -> Pile[int]:
    """The outcome is the sum of a score of each rank and the cards that are held of it."""
    return fold([regroup(pile(cards), partial(score, rank)) for rank, cards in enumerate(copies)], 0, add)


def _is_formed(spare: int, is_pair: bool, needed: int, rest: _Rest) -> bool:
    return needed <= min(rest.wilds, spare) or (is_pair and rest.plain_pairs > 0)

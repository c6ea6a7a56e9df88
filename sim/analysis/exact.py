"""Exact chances of users' events, by counting the deals in whole numbers.

The cards are dealt one at a time, and deals that agree so far on each hand's size and on the question's
columns are merged. Seats that the question never tells apart are one holder, and the cards that it does not
mention fill the hands at the end.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from math import comb, lcm, prod
from typing import NamedTuple

import numpy as np

from sim.analysis.expressions import Formula
from sim.analysis.query import Group, numbers_of
from sim.analysis.rationals import Array
from sim.analysis.schema import Column, Pile
from sim.analysis.tables import Columns
from sim.bits import has_bit
from sim.cards import JOKER_CARDS, RANKS, rank_of

_MOST_STEPS = 10_000_000  # pairs of outcomes for one question, which take about two seconds
_MOST_AT_ONCE = 2_500_000  # which all need memory
_FIXED = ("seat", "level")  # the columns that are settled before any card is dealt
_JOKERS = Column("jokers", lambda rounds: rounds["jokers"], piles=lambda _: [Pile(JOKER_CARDS)])
_comb = np.frompyfunc(comb, 2, 1)

# For each column, None if a card is in none of its piles, and otherwise that pile's scores.
Card = tuple[tuple[int, ...] | None, ...]


class Setting(NamedTuple):
    """What a deal settles besides the hands."""

    wild: int  # cards, a bit each
    level: int = 0
    turned: int | None = None  # the first card after the hands that is no joker


class Dealing(NamedTuple):
    """How a game deals. The sizes, by seat, are equally likely, and so are the settings."""

    sizes: Sequence[Sequence[int]]
    settings: Sequence[Setting]


class Uncountable(Exception):
    """A column is no count of cards."""


class TooLong(Exception):
    """Counting these columns together would take too long."""


class _Holder(NamedTuple):
    is_counted: tuple[bool, ...]  # by each column
    most: int  # cards


class _Problem(NamedTuple):
    """All that a count depends on. Questions that differ only by a symmetry have the same one."""

    holders: tuple[_Holder, ...]
    blocks: tuple[tuple[Card, ...], ...]  # the cards that are scored together
    caps: tuple[int, ...]  # for each column, a value that stands for all higher ones


class _Ways(NamedTuple):
    """The number of ways to each outcome. `values` has a line for each holder's size, and each count."""

    values: Array
    ways: Array

    def merged(self) -> "_Ways":
        spans = self.values.max(axis=1, initial=0) + 1
        if prod(spans.tolist()) >= 2**63:
            raise TooLong
        keys = (np.cumprod(spans) // spans) @ self.values
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        return _Ways(self.values[:, order[starts]], np.add.reduceat(self.ways[order], starts))


def _one_way_each(outcomes: Sequence[Sequence[int]]) -> _Ways:
    return _Ways(np.array(outcomes, np.int16).T, np.ones(len(outcomes), object))


class DealCounter:
    """Counts the deals of one game."""

    def __init__(self, columns: Columns, deck: Mapping[int, int], dealing: Dealing) -> None:
        self._columns, self._deck, self._dealing = columns, deck, dealing
        self._counted: dict[_Problem, _Ways] = {}
        self._steps = 0

    def chances(self, conditions: Sequence[Formula], by: Sequence[str]) -> dict[Group, Fraction]:
        """Return the chance that all the conditions hold, together with each possible value of `by`."""
        named, self._steps = self._columns.named, 0
        names = list(dict.fromkeys([*(name for each in conditions for name in each.names()), *by]))
        columns = [named[name] for name in names if name not in _FIXED]
        if uncountable := [column.name for column in columns if not column.piles]:
            raise Uncountable(uncountable[0])
        found: dict[Group, Fraction] = defaultdict(Fraction)
        for (problem, sizes, fixed), chance in self._cases(columns, names, conditions, by).items():
            (values, ways), deals = self._filled(problem, sizes)
            table = dict(zip((column.name for column in columns), values.astype(np.int64), strict=False))
            table |= {name: np.full(len(ways), value) for name, value in fixed}
            numbers = {name: numbers_of(named[name], table[name]) for name in names}
            holds = reduce(np.logical_and, (each.evaluate(numbers).is_true for each in conditions), ways > 0)
            keys = np.array([table[name] for name in by], np.int64).reshape(len(by), len(ways))
            if holds.any():
                groups = _Ways(keys[:, holds], ways[holds]).merged()
                for group, count in zip(groups.values.T.tolist(), groups.ways, strict=True):
                    found[tuple(group)] += chance * Fraction(count, deals)
        return dict(sorted(found.items()))

    @property
    def _turns_a_card(self) -> bool:
        return self._dealing.settings[0].turned is not None

    def _cases(
        self, columns: list[Column], names: Sequence[str], conditions: Sequence[Formula], by: Sequence[str]
    ) -> dict[tuple[_Problem, tuple[int, ...], tuple[tuple[str, int], ...]], Fraction]:
        """Return the chance of each problem, with its holders' sizes and the values of the fixed columns."""
        (every_sizes, settings), seats = self._dealing, range(len(self._dealing.sizes[0]))
        total = sum(self._deck.values())
        caps = [total if column.name in by else _cap(column, conditions, total) for column in columns]
        hidden = [_JOKERS] * self._turns_a_card
        blocks = {setting: self._blocks(columns + hidden, setting) for setting in settings}
        cases: Counter[tuple[_Problem, tuple[int, ...], tuple[tuple[str, int], ...]]] = Counter()
        for viewer in seats:
            together = defaultdict(list)
            for seat in seats:
                is_counted = tuple(seat in column.seats(viewer) for column in columns)
                is_scored = (c.is_scored and counts for c, counts in zip(columns, is_counted, strict=True))
                if any(is_counted):
                    together[is_counted + (True,) * len(hidden), seat if any(is_scored) else 0].append(seat)
            groups = sorted(together.items())
            sizes = [tuple(sum(each[seat] for seat in own) for _, own in groups) for each in every_sizes]
            mosts = map(max, zip(*sizes, strict=True))
            holders = tuple(_Holder(key[0], most) for (key, _), most in zip(groups, mosts, strict=True))
            for setting, own_sizes in product(settings, sizes):
                fixed = tuple(p for p in zip(_FIXED, (viewer, setting.level), strict=True) if p[0] in names)
                cases[
                    _Problem(holders, blocks[setting], (*caps, *[total] * len(hidden))), own_sizes, fixed
                ] += 1
        return {case: Fraction(count, cases.total()) for case, count in cases.items()}

    def _blocks(self, columns: Sequence[Column], setting: Setting) -> tuple[tuple[Card, ...], ...]:
        """Sort the cards that matter. Those of a rank, or the jokers, stay together if a pile has scores."""
        piles = [column.piles(setting.wild) for column in columns if column.piles]
        scored, alone = defaultdict[int, list[Card]](list), []
        for number, copies in self._deck.items():
            card = tuple(next((p.scores for p in own if has_bit(p.cards, number)), None) for own in piles)
            copies -= number == setting.turned
            if any(card):
                scored[min(rank_of(number), RANKS)] += [card] * copies
            elif () in card:
                alone += [(card,)] * copies
        blocks = [*(tuple(sorted(cards, key=repr)) for cards in scored.values()), *alone]
        # The fewer columns have begun to vary, the fewer outcomes there are.
        return tuple(sorted(blocks, key=lambda block: (-len(block), len(set(block)), repr(block))))

    def _joined(self, first: _Ways, second: _Ways, limits: Sequence[int], holders: int) -> _Ways:
        pairs = len(first.ways) * len(second.ways)
        self._steps += pairs
        if self._steps > _MOST_STEPS or pairs > _MOST_AT_ONCE:
            raise TooLong
        most = np.array(limits, np.int16)[:, None]
        sums = (first.values[:, None, :] + second.values[:, :, None]).reshape(len(limits), pairs)
        fits = np.flatnonzero((sums[:holders] <= most[:holders]).all(axis=0))
        of_second, of_first = np.divmod(fits, len(first.ways))
        return _Ways(np.minimum(sums[:, fits], most), first.ways[of_first] * second.ways[of_second]).merged()

    def _dealt(self, block: Sequence[Card], holders: Sequence[_Holder]) -> _Ways:
        """Share out a block. Each holder's cards of each column are counted apart, and then scored."""
        count, width = len(holders), len(block[0])
        limits = [holder.most for holder in holders] + [len(block)] * (count * width)
        dealt = _one_way_each([[0] * len(limits)])
        for card in block:
            steps = np.zeros((count + 1, len(limits)), int)  # The last line gives the card to nobody.
            for place, holder in enumerate(holders):
                marks = np.logical_and(holder.is_counted, [scores is not None for scores in card])
                steps[place, place], steps[place, count + place :: count] = 1, marks
            dealt = self._joined(dealt, _one_way_each(steps.tolist()), limits, count)
        lines = list(dealt.values[:count])
        for column, held in enumerate(dealt.values[count:].reshape(width, count, len(dealt.ways))):
            scores = next(filter(None, (card[column] for card in block)), None)
            lines.append((np.take(scores, held) if scores else held).sum(axis=0))
        return _Ways(np.array(lines, np.int16), dealt.ways).merged()

    def _count(self, problem: _Problem) -> _Ways:
        holders, blocks, caps = problem
        if problem not in self._counted:
            limits = [*(holder.most for holder in holders), *caps]
            dealt = {block: self._dealt(block, holders) for block in set(blocks)}
            so_far = _one_way_each([[0] * len(limits)])
            for block in blocks:
                so_far = self._joined(so_far, dealt[block], limits, len(holders))
            self._counted[problem] = so_far
        return self._counted[problem]

    def _filled(self, problem: _Problem, sizes: Sequence[int]) -> tuple[_Ways, int]:
        """Fill the hands with the other cards. Return the ways to each outcome, and the number of deals."""
        values, ways = self._count(problem)
        deck, deals = sum(self._deck.values()), 1
        others = np.full(len(ways), deck - self._turns_a_card - sum(map(len, problem.blocks)))
        for place, size in enumerate(sizes):
            lacking = size - values[place].astype(np.int64)
            ways = ways * _comb(np.maximum(others, 0), np.maximum(lacking, 0)) * (lacking >= 0)
            others, deals = others - lacking, deals * comb(deck - sum(sizes[:place]), size)
        if self._turns_a_card:  # The fewer cards besides jokers are left, the likelier each is to be turned.
            plain = sum(copies for card, copies in self._deck.items() if not has_bit(JOKER_CARDS, card))
            left = np.maximum(1, plain - sum(sizes) + values[-1].astype(object))
            common = lcm(*set(left))
            ways, deals = ways * plain * (common // left), deals * common
        return _Ways(values[len(sizes) :], ways).merged(), deals


def _parts_about(name: str, whole: Formula) -> Iterator[Formula]:
    """Yield the largest parts of a formula that read this column and no other."""
    if whole.names() == [name]:
        yield whole
    for formula in whole.parts():
        if len(formula.names()) > 1:
            yield from (operand for operand in formula.operands if operand.names() == [name])


def _cap(column: Column, conditions: Sequence[Formula], most: int) -> int:
    """Return the least value of a column that the conditions cannot tell from any higher one."""
    numbers, changes = {column.name: numbers_of(column, np.arange(most + 1))}, np.zeros(most, bool)
    for part in (part for condition in conditions for part in _parts_about(column.name, condition)):
        for line in part.evaluate(numbers):
            changes |= np.diff(np.broadcast_to(line, most + 1)) != 0
    return int(np.flatnonzero(changes).max(initial=-1)) + 1

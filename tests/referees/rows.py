"""Kinds of play as rows of data: the plays that a row has, and the cards of a hand that make one."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

from tests.referees.cards import JOKERS, RANKS, Play, rank_of, runs

MOST_LOOSE_OF_A_RANK = 3


class Row(NamedTuple):
    each: int = 1
    ranks: int | list = 1
    singles: int = 0
    pairs: int = 0
    title: str = ""

    def lengths(self):
        least, most = (self.ranks, self.ranks) if isinstance(self.ranks, int) else self.ranks
        return range(least, most + 1)


class Form(NamedTuple):
    """What one play is made of: `each` card of every rank of the body, and so many attached in all."""

    body: tuple
    each: int
    singles: int = 0
    pairs: int = 0

    def body_size(self):
        return len(self.body) * self.each

    def size(self):
        return self.body_size() + self.singles + 2 * self.pairs

    def play(self, kind):
        return Play(kind, self.body[-1], self.size())

    def is_plain_set(self):
        """Whether the play is of one rank and has nothing attached."""
        return self.size() == self.each


def rows_of(built_in, given):
    """A game's rows under the option `kinds`, which has only the keys that differ from the built-in ones."""
    return built_in | {name: built_in.get(name, Row())._replace(**keys) for name, keys in given.items()}


def forms_of(rows, order, line):
    """Each (kind, form) of the rows. A body is one rank of `order`, or neighbours in `line`."""
    for kind, row in rows.items():
        for length in row.lengths():
            for body in runs(order if length == 1 else line, length):
                yield kind, Form(body, row.each, row.singles * length, row.pairs * length)


def by_rank(cards, label=str):
    """{rank: what `label` calls each of these cards of that rank}."""
    piles = dict.fromkeys(RANKS + JOKERS, ())
    for card in sorted(cards):
        piles[rank_of(card)] += (label(card),)
    return piles


def keep_all(cards):
    return tuple(sorted(cards))


def keep_none(cards):
    return ()


@dataclass(eq=False)
class Kinds:
    """A game's plays under some options."""

    forms: dict  # by play
    wild_ranks: tuple  # those that a wild may stand for
    joker_bombs: list  # the jokers of each joker bomb that is in play

    def selections(self, form, naturals, wilds_held, keep=keep_all, size=None):
        """Each (natural cards, number of wilds) that makes the form, from `naturals` as `by_rank` gives them.

        The cards are chosen rank by rank. There may be millions of choices, so `keep` cuts the cards
        chosen so far down to what the caller cares about. A smaller `size` leaves attached cards out.
        """
        size = size or form.size()
        lacking = 0
        for rank in form.body:
            if (lacking := lacking + max(0, form.each - len(naturals[rank]))) > wilds_held:
                return set()
        chosen = {((), 0, 0, 0)}  # natural cards, wilds, cards in all, attached ranks
        for groups in self._groups(form, naturals, wilds_held):
            chosen = {
                (keep(cards + more), wilds + more_wilds, count + len(more) + more_wilds, ranks + more_ranks)
                for cards, wilds, count, ranks in chosen
                for more, more_wilds, more_ranks in groups
                if wilds + more_wilds <= wilds_held
                and count + len(more) + more_wilds <= size
                and ranks + more_ranks <= form.singles + form.pairs
            }
        return {(cards, wilds) for cards, wilds, count, _ in chosen if count == size}

    def _groups(self, form, naturals, wilds_held):
        """For each rank, the jokers last and together, every (natural cards, wilds, attached ranks)."""

        def fillings(rank, counts, attached):
            return _fillings(naturals[rank], counts, wilds_held * (rank in self.wild_ranks), attached)

        for rank in form.body:
            yield fillings(rank, (form.each,), False)
        if not form.singles and not form.pairs:
            return
        # Half a pair counts as a rank too, so a play of the full size has only whole ones.
        counts = range(3 if form.pairs else MOST_LOOSE_OF_A_RANK + 1)
        for rank in RANKS:
            if rank not in form.body:
                yield fillings(rank, counts, True)
        smalls, bigs = (fillings(rank, (0,) if rank in form.body else counts, True) for rank in JOKERS)
        yield [
            (small + big, 0, bool(small) + bool(big))
            for small, _, _ in smalls
            for big, _, _ in bigs
            if form.pairs or not self._hold_a_bomb(JOKERS[:1] * len(small) + JOKERS[1:] * len(big))
        ]

    def _hold_a_bomb(self, jokers):
        return any(Counter(bomb) <= Counter(jokers) for bomb in self.joker_bombs if len(bomb) <= len(jokers))


@cache
def _fillings(cards, counts, wilds_held, attached):
    return {
        (group, wilds, attached and count > 0)
        for count in counts
        for wilds in range(min(count, wilds_held) + 1)
        for group in combinations(cards, count - wilds)
    }

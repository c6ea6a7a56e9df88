"""Lists the cards of a hand that might make a play. The rules then say which of them are legal.

Some cards are one integer here, with the two words of `Cards` side by side. Unlike cards can then be added.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, islice, product
from typing import Any

from sim import cards as c
from sim.bits import NIBBLE
from sim.cards.kinds import MOST_ALIKE, NO_PATTERN, Pattern, length_at
from sim.cards.notation import base_cards
from sim.cards.plays import Shape
from sim.compiled import Kernel
from sim.engine.observation import ObservationBuffer
from sim.engine.step import Step
from sim.job import Job
from sim.players.decision import LEGAL, MAX_ACTIONS, PLAY_ACTION, Decision, action_in, put_action
from variants.interactive.actions import SLOT
from variants.kinds import Kinds
from variants.messages import refusal

_WORD = 1 << 64
_BOTH_WORDS = 1 + _WORD
_RANKS = [(NIBBLE << 4 * rank) * _BOTH_WORDS for rank in range(c.BIG_JOKER + 1)]


def _joined(cards: c.Cards) -> int:
    return cards.ones + cards.twos * _WORD


def parted(cards: int) -> c.Cards:
    return c.Cards(cards % _WORD, cards // _WORD)


@lru_cache(maxsize=1 << 14)
def _subsets(cards: int, size: int, every_suit: bool = True) -> tuple[int, ...]:
    """Return each distinct choice of so many of the cards, or only the first."""
    chosen = combinations(c.card_numbers(parted(cards)), size) if size >= 0 else ()
    return tuple(_joined(base_cards(each)) for each in dict.fromkeys(chosen))[: None if every_suit else 1]


def _attached(
    ranks: Sequence[int], size: int, most_ranks: int, alike: int, every_suit: bool
) -> Iterator[int]:
    """Yield each choice of so many cards from those of some ranks."""
    if size == 0:
        yield 0
    elif 0 < size <= most_ranks * alike:
        for (place, cards), count in product(enumerate(ranks, 1), range(1, min(alike, size) + 1)):
            if parts := _subsets(cards, count, every_suit):
                for rest in _attached(ranks[place:], size - count, most_ranks - 1, alike, every_suit):
                    yield from (part + rest for part in parts)


def card_choices(
    kinds: Kinds, shape: Shape, hand: c.Cards, wild: int, *, every_suit: bool = True
) -> Iterator[int]:
    """Yield choices of a hand's cards, fewest wilds first, among which are all that make this shape."""
    held, name, row = _joined(hand), kinds.names[shape.kind], kinds.patterns[shape.kind]
    if shape.size == hand.ones.bit_count() + 2 * hand.twos.bit_count():  # It may be short of attachments.
        yield held
        return
    if name == "joker_bomb":
        yield from _subsets(held & c.JOKER_CARDS * _BOTH_WORDS, shape.size)
        return
    if row == NO_PATTERN:
        each, length = (1, shape.size) if name == "straight_flush" else (shape.size, 1)
        row = Pattern(each, length, length, 0, 0)
    length, wilds = length_at(row, shape.size), held & wild * _BOTH_WORDS
    # A sequence that runs below the 2 begins with the ace.
    ranks = [_RANKS[rank if rank >= 0 else c.ACE] for rank in range(shape.rank, shape.rank - length, -1)]
    body, loose = [held - wilds & rank for rank in ranks], shape.size - row.each * length
    others = (
        [cards for rank in _RANKS if rank not in ranks and (cards := held - wilds & rank)] if loose else []
    )
    limits = (row.pairs * length, 2) if row.pairs else (loose, MOST_ALIKE)
    for used in range(shape.size + 1):
        if not (chosen_wilds := _subsets(wilds, used, every_suit)):
            return
        # Each wild stands in one rank of the body or, after those, among the attached cards.
        for places in combinations_with_replacement(range(length + bool(loose)), used):
            parts = [_subsets(cards, row.each - places.count(n), every_suit) for n, cards in enumerate(body)]
            if all(parts):
                for attached in _attached(others, loose - places.count(length), *limits, every_suit):
                    yield from map(sum, product(*parts, chosen_wilds, [attached]))


def _with_other_cards(kinds: Kinds, actions: bytes, hand: c.Cards, wild: int) -> Iterator[bytes]:
    done = set()
    for action in SLOT.iter_unpack(actions):
        what, kind, rank, size, _, _, card, attached, demand, painted, _ = action
        if what != PLAY_ACTION:
            yield SLOT.pack(*action)
        elif (alike := (kind, rank, size, attached, demand)) not in done:
            done.add(alike)
            for cards in card_choices(kinds, Shape(kind, rank, size), hand, wild):
                twos, ones = divmod(cards, _WORD)
                for one, colour in _paintings(ones | twos) if painted != c.NO_CARD else [(painted, painted)]:
                    yield SLOT.pack(what, kind, rank, size, ones, twos, card, attached, demand, one, colour)


def _paintings(cards: int) -> Iterator[tuple[int, int]]:
    return product(c.card_numbers(c.Cards(cards, 0)), range(c.SUITS))


def with_other_cards(kinds: Kinds, actions: bytes, hand: c.Cards, wild: int) -> bytes:
    """Return the codes of these actions with each choice of cards, and each way of painting one of them."""
    found = list(islice(_with_other_cards(kinds, actions, hand, wild), MAX_ACTIONS + 1))
    if len(found) > MAX_ACTIONS:
        raise refusal("There are too many ways to choose the cards to list them.")
    return b"".join(found)


def legal_filter(step: Step, module: str) -> Kernel:
    """Make a game's kernel that keeps the legal ones of a buffer's actions, and counts them."""

    def keep_legal(job: Job, session: Any, game: Any, buffer: ObservationBuffer) -> int:
        game, decision = (
            step.settle_options(session.state, game),
            Decision(job.decision.seat, job.decision.phase),
        )
        kept = 0
        for place in range(buffer.actions.length):
            action = action_in(buffer.actions.slots[place])
            if step.check(session.state, decision, action, game).reason == LEGAL:
                put_action(buffer.actions.slots[kept], action)
                kept += 1
        return kept

    return Kernel(keep_legal, f"{module}.keep_legal")

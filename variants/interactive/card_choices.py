"""Lists the cards of a hand that might make a play. The rules then say which of them are legal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

from sim import cards as c
from sim.bits import count_at
from sim.cards.functions import COLOUR_NAMES
from sim.cards.notation import RANK_NAMES, card_name, read_cards
from sim.cards.plays import Shape
from variants.interactive.actions import Play
from variants.interactive.view import View


def _fillings(
    pattern: int, size: int, naturals: Sequence[int], wilds: Sequence[int]
) -> Iterator[tuple[int, ...]]:
    """Yield each choice of cards that gives the pattern's count of each rank, with wilds for any gaps."""
    chosen: set[tuple[int, ...]] = {()}
    needed = 0
    for rank in range(len(RANK_NAMES)):
        if count := count_at(pattern, rank):
            needed += count
            held = [card for card in naturals if c.rank_of(card) == rank]
            groups = {group for number in range(count + 1) for group in combinations(held, number)}
            chosen = {a + b for a, b in product(chosen, groups) if len(a + b) + len(wilds) >= needed}
    for cards in chosen:
        for rest in combinations(wilds, size - len(cards)):
            yield tuple(sorted(cards + rest))


def with_other_cards(view: View, play: Play) -> Iterator[Play]:
    """Yield the play with each choice of cards, fewest wilds first, and each way of painting one of them."""
    variant = view.variant
    if play.kind not in variant.kind_names:
        yield play
        return
    base = [card for card in sorted(read_cards(view.hand, variant.function_cards)) if card < c.FUNCTION]
    wild = read_cards(view.wilds)
    naturals, wilds = [card for card in base if card not in wild], [card for card in base if card in wild]
    shape = Shape(variant.kind_names.index(play.kind), RANK_NAMES.index(play.rank), play.size)
    found = {
        cards
        for pattern in variant.hands.rank_patterns(shape)
        for cards in _fillings(pattern, play.size, naturals, wilds)
    }
    for cards in sorted(found, key=lambda cards: (sum(card in wild for card in cards), cards)):
        names = tuple(map(card_name, cards))
        for palette in product(dict.fromkeys(names), COLOUR_NAMES[: c.SUITS]) if play.palette else [None]:
            yield replace(play, cards=names, palette=palette)

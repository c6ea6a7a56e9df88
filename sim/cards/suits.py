"""Finds suits for cards that were typed by rank alone, and cards for those typed as a wild or a joker."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from sim import cards as c
from sim.cards.functions import NO_FUNCTION_CARDS, FunctionCards
from sim.cards.notation import ANY_JOKER, ANY_WILD, BARE, RANK_NAMES, card_name, read_cards
from sim.errors import InputError

_ATTEMPTS = 100
# What a hand gains from its suits, worst first: each should stay as the named cards alone have it.
Gain = Callable[[Sequence[int]], tuple[int, ...]]


class Typed(NamedTuple):
    cards: list[int]
    guessed: list[int]  # those of them whose suits were chosen here
    is_forced: bool = False  # whether every choice tried gained something


def name_cards(
    typed: Sequence[int], deck: Mapping[int, int], wilds: Sequence[str], source: str = "this game's deck"
) -> list[int]:
    """Replace each typed `wild`, and each joker of unstated size, with a card from the deck."""
    cards = list(typed)
    if ANY_JOKER not in cards and ANY_WILD not in cards:
        return cards
    wild_cards, jokers = sorted(read_cards(wilds)), [c.SMALL_JOKER_CARD, c.BIG_JOKER_CARD]
    if ANY_JOKER in cards and not set(jokers) <= set(wild_cards):
        raise InputError("'王' could be either joker. Write 大王 or JOKER_B, 小王 or JOKER_S.")
    if not wild_cards:
        raise InputError("The cards include a wild, but this game has none.")

    def is_free(card: int) -> bool:
        rank = c.rank_of(card)
        spare = [deck.get(each, 0) - cards.count(each) for each in deck if c.rank_of(each) == rank]
        return cards.count(card) < deck.get(card, 0) and sum(spare) > cards.count(BARE + rank)

    for vague, choices, what in ((ANY_JOKER, jokers, "jokers"), (ANY_WILD, wild_cards, "wilds")):
        while vague in cards:
            card = next(filter(is_free, choices), None)
            if card is None:
                raise InputError(f"The cards include more {what} than {source} has.")
            cards[cards.index(vague)] = card
    return cards


def suit_up(
    typed: Sequence[int],
    deck: Mapping[int, int],
    gain: Gain,
    source: str = "this game's deck",
    functions: FunctionCards = NO_FUNCTION_CARDS,
) -> Typed:
    """Choose suits that the deck can supply, and that help the hand as little as possible.

    The deck is given as the number of copies of each card.
    """
    named = [card for card in typed if card < BARE]
    ranks = [card - BARE for card in typed if card >= BARE]
    for card, copies in Counter(named).items():
        if copies > deck.get(card, 0):
            name = card_name(card, functions)
            raise InputError(f"The cards include {copies} of {name}, but {source} has {deck.get(card, 0)}.")
    for rank in set(ranks):
        suits = [c.card_of(rank, suit) for suit in range(c.SUITS)]
        wanted, there = (
            ranks.count(rank) + sum(card in suits for card in named),
            sum(deck.get(s, 0) for s in suits),
        )
        if wanted > there:
            raise InputError(
                f"The cards include {wanted} of rank {RANK_NAMES[rank]}, but {source} has {there}."
            )
    tried, chance = [], Random(0)
    for _ in range(_ATTEMPTS):
        cards = list(named)
        for rank in chance.sample(ranks, len(ranks)):
            suits = [c.card_of(rank, suit) for suit in chance.sample(range(c.SUITS), c.SUITS)]
            free = [card for card in suits if cards.count(card) < deck.get(card, 0)]
            cards.append(min(free, key=lambda card: (gain([*cards, card]), card not in cards)))
        if gain(cards) == gain(named):
            return Typed(cards, cards[len(named) :])
        tried.append(cards)
    best = min(tried, key=gain)
    return Typed(best, best[len(named) :], is_forced=True)

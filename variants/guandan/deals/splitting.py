"""Splits a hand into the fewest plays, by taking any play after which the exact count is one less."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sim.cards import SUITS, suit_of
from sim.cards.notation import RANK_NAMES, base_cards, card_names, read_cards
from sim.cards.plays import Shape
from variants.guandan.rules.plays import is_bomb
from variants.interactive.actions import Play
from variants.interactive.card_choices import card_choices, parted
from variants.interactive.protocol import Playable


def _without(cards: Sequence[str], play: Play) -> list[str]:
    return list((Counter(cards) - Counter(play.cards)).elements())


def _plays_to_try(variant: Playable, cards: Sequence[str], wilds: Sequence[str]) -> Iterator[Play]:
    """List the hand's leads, then those of each suit, and then each lead with every choice of ranks."""
    hands, kinds = variant.hands, variant.kind_names
    leads = hands.possible_leads(cards, wilds)
    yield from sorted(leads, key=lambda play: (not is_bomb(kinds.index(play.kind)), -play.size))
    for suit in range(SUITS):  # Without straights, a straight flush's suit may matter.
        suited = [card for card in cards if card in wilds or suit_of(read_cards(card)[0]) == suit]
        yield from (play for play in hands.possible_leads(suited, wilds) if is_bomb(kinds.index(play.kind)))
    hand, wild = base_cards(read_cards(cards)), base_cards(read_cards(wilds)).ones
    for lead in sorted(leads, key=lambda play: play.size):
        shape = Shape(kinds.index(lead.kind), RANK_NAMES.index(lead.rank), lead.size)
        for chosen in card_choices(variant.kinds, shape, hand, wild, every_suit=False):
            yield from hands.plays_made_of(card_names(parted(chosen)), wilds)[:1]


def split(variant: Playable, cards: Sequence[str], wilds: Sequence[str], level: int) -> list[Play]:
    """Return a split into the fewest plays, with bombs taken first where there is a choice."""
    schema, plays = variant.schema(), []

    def fewest(some: Sequence[str]) -> int:
        return schema.count_in_hand("fewest_plays", read_cards(some), level)

    for wanted in reversed(range(fewest(cards))):
        choices = _plays_to_try(variant, cards, wilds)
        plays.append(next(play for play in choices if fewest(_without(cards, play)) == wanted))
        cards = _without(cards, plays[-1])
    return plays

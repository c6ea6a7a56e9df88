"""Lists the cards of a hand that might make a play. The rules then say which of them are legal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice, product

from sim import cards as c
from sim.bits import count_at, only
from sim.cards.functions import COLOUR_NAMES
from sim.cards.kinds import MOST_ALIKE, NO_PATTERN, Pattern, body_ranks, length_at
from sim.cards.notation import RANK_NAMES, card_name, read_cards
from variants.interactive.actions import Play
from variants.interactive.protocol import Playable
from variants.interactive.view import View
from variants.messages import refusal

_MOST_CHOICES = 50_000
Counts = tuple[int, ...]  # by rank


def _body(play: Play, row: Pattern) -> int:
    """Return the most cards of each rank that a play's body has."""
    rank = RANK_NAMES.index(play.rank)
    if row != NO_PATTERN:
        return row.each * body_ranks(rank, length_at(row, play.size))
    if play.kind == "straight_flush":
        return body_ranks(rank, play.size)
    return c.MAX_DECKS * c.JOKER_RANKS if play.kind == "joker_bomb" else play.size * only(rank)


def _natural_counts(play: Play, row: Pattern, held: Counts, wilds: int) -> Iterator[Counts]:
    """Yield each count of natural cards by rank that the wilds might make up to the play."""
    body = _body(play, row)
    attachments = (row.singles + row.pairs) * length_at(row, play.size)
    alike = 2 if row.pairs else MOST_ALIKE if row.singles else 0
    most = [min(cards, count_at(body, rank) or alike) for rank, cards in enumerate(held)]

    def extend(counts: Counts, room: int, gaps: int) -> Iterator[Counts]:
        rank, lacking = len(counts), play.size - sum(counts)
        if min(room, lacking) < 0 or gaps > wilds or lacking > sum(most[rank:]) + wilds:
            return
        if rank == len(held):
            yield counts
            return
        for cards in range(most[rank], -1, -1):
            if needed := count_at(body, rank):
                yield from extend((*counts, cards), room, gaps + (needed - cards) * (rank < c.RANKS))
            else:
                yield from extend((*counts, cards), room - (min(cards, 1) if row.pairs else cards), gaps)

    return extend((), attachments, 0)


def card_choices(
    variant: Playable, play: Play, hand: Sequence[str], wilds: Sequence[str], *, every_suit: bool = True
) -> Iterator[tuple[str, ...]]:
    """Yield choices of a hand's cards, among which are all that make a play of this kind, rank and size."""
    row, wild = variant.kinds.patterns[variant.kind_names.index(play.kind)], read_cards(wilds)
    if row != NO_PATTERN and not length_at(row, play.size):  # It is a last play, short of attachments.
        yield play.cards
        return
    base = [card for card in sorted(read_cards(hand, variant.function_cards)) if card < c.FUNCTION]
    spare = [card for card in base if card in wild]
    ranks = [[card for card in base if c.rank_of(card) == rank] for rank in range(len(RANK_NAMES))]
    ranks = [[card for card in cards if card not in wild] for cards in ranks]
    for counts in _natural_counts(play, row, tuple(map(len, ranks)), len(spare)):
        parts = zip([*ranks, spare], [*counts, play.size - sum(counts)], strict=True)
        choices = product(*(dict.fromkeys(combinations(cards, count)) for cards, count in parts))
        for chosen in choices if every_suit else islice(choices, 1):
            yield tuple(map(card_name, sorted(chain(*chosen))))


def with_other_cards(view: View, play: Play) -> Iterator[Play]:
    """Yield the play with each choice of cards, fewest wilds first, and each way of painting one of them."""
    if play.kind not in view.variant.kind_names:
        yield play
        return
    wilds = view.wilds
    found = list(islice(card_choices(view.variant, play, view.hand, wilds), _MOST_CHOICES + 1))
    if len(found) > _MOST_CHOICES:
        raise refusal("There are too many ways to choose the cards of {play} to list them.", play=play)
    for names in sorted(found, key=lambda names: (sum(name in wilds for name in names), read_cards(names))):
        for palette in product(dict.fromkeys(names), COLOUR_NAMES[: c.SUITS]) if play.palette else [None]:
            yield replace(play, cards=names, palette=palette)

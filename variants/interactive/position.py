"""Checks a position as people describe it, and turns it into a kernel's `StartPosition`."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from typing import Any

import numpy as np

from sim import cards as c
from sim.cards.functions import FunctionCards
from sim.cards.notation import BARE, RANK_NAMES, card_name, read_cards, read_rank
from sim.cards.plays import NO_SHAPE, NOTHING, Shape, put_shape
from sim.cards.suits import Typed, name_cards, suit_up
from sim.compiled.records import as_records, width_of
from sim.errors import InputError
from sim.parsing import find_name, match_name, tidy, whole_number
from sim.players.position import StartPosition
from variants.interactive.actions import Play
from variants.interactive.move_parser import list_alternatives, prefer_flushes, read_kind
from variants.interactive.protocol import CheckedPosition, Hand, Playable, Position, ToBeat

_UNKNOWN = re.compile(r"\?(\d+)|\?")
_WHOLE_DECK = "this game's deck"
_HOW_TO_BEAT = "Give the play to beat as cards, or as a kind, a rank and a size: 'pair 8 2'."
_OUT = ("out", "none", "-", "出完", "")


def _check_size(variant: Playable, size: int) -> None:
    most = variant.hands.max_size()
    if size > most:
        raise InputError(f"A hand has {size} cards, but one in this game has at most {most}.")


def _refuse_foreign_fields(variant: Playable, position: Position) -> None:
    """Refuse what a game does not have, which would otherwise be ignored."""
    for name in ("direction", "banned", "demand", "wild_rank", "stock"):
        is_given = getattr(position, name) not in (getattr(Position, name), [], {}, "")
        if is_given and name not in variant.hands.own_fields:
            what = "bans" if name == "banned" else f"{name.replace('_', ' ')} to give"
            raise InputError(f"{variant.preset} has no {what}.")


def named_parts(given: Mapping[str, Any]) -> dict[str, Any]:
    """Check the names of the keyword arguments that describe a position, besides its hands."""
    return {match_name("argument", name, list(Position.__annotations__)[1:]): v for name, v in given.items()}


def _as_text(given: Iterable[object]) -> str:
    return tidy(given if isinstance(given, str) else " ".join(map(str, given)))


def _unknown_cards(count: object) -> int:
    return whole_number("A number of unknown cards", count, 0, 60)


def split_hand(hand: Hand | int, functions: FunctionCards) -> tuple[list[int], int]:
    """Return a hand's cards as they were typed, and how many more it has that are unknown."""
    if not isinstance(hand, Iterable):
        return [], _unknown_cards(hand)
    text = _as_text(hand)
    if find_name(text, _OUT) is not None:
        return [], 0
    unknown = sum(_unknown_cards(count or 1) for count in _UNKNOWN.findall(text))
    return read_cards(_UNKNOWN.sub(" ", text), functions), unknown


def _kind_joined(variant: Playable, words: Sequence[str]) -> list[str]:
    """Join as many of the first words as together are a kind's name or title, such as `full house`."""
    for count, gap in product(range(len(words), 1, -1), "_ "):
        if find_name(joined := gap.join(words[:count]), variant.kinds.spellings):
            return [joined, *words[count:]]
    return list(words)


def read_play(variant: Playable, to_beat: ToBeat | Hand | None) -> tuple[list[int], list[str]]:
    """Return the cards of a play, and the words that declare it. Either may be missing."""
    match to_beat:
        case None:
            return [], []
        case (kind, rank, int(size)):
            return [], [str(kind), str(rank), str(size)]
    if not isinstance(to_beat, Iterable):
        raise InputError(_HOW_TO_BEAT)
    text = _as_text(to_beat)
    cards, *declared = re.split(r"\s+as\s+", text, maxsplit=1, flags=re.IGNORECASE)
    try:  # Cards come first, since a kind's name or title might read as cards.
        return read_cards(cards, variant.function_cards), _kind_joined(variant, "".join(declared).split())
    except InputError:
        if (words := _kind_joined(variant, text.split())) and find_name(words[0], variant.kinds.spellings):
            return [], words
        raise


def _named_shape(variant: Playable, words: Sequence[str]) -> Shape:
    """Read a play that is given as a kind, a rank and a size, and check that the game has it."""
    if len(words) != len(Shape._fields):
        raise InputError(_HOW_TO_BEAT)
    kind, size = read_kind(variant.kinds, words[0]), words[2]
    top = Shape(
        variant.kind_names.index(kind), read_rank(words[1]), whole_number("A play's size", size, 1, 54)
    )
    if not variant.hands.has_shape(top):
        raise InputError(f"{variant.name} has no {kind} of rank {RANK_NAMES[top.rank]} and size {top.size}.")
    return top


def _shape_of_cards(
    variant: Playable, cards: Sequence[int], declared: Sequence[str], wilds: Sequence[str]
) -> Shape:
    names = [card_name(card) for card in cards if card < c.FUNCTION]
    readings = variant.hands.plays_made_of(names, wilds)
    if not readings:
        raise InputError(f"The cards to beat, {' '.join(names) or 'none'}, are not a play.")
    kind = read_kind(variant.kinds, declared[0]) if declared else None
    rank = RANK_NAMES[read_rank(declared[1])] if len(declared) > 1 else None
    meant = prefer_flushes(
        [play for play in readings if kind in (None, play.kind) and rank in (None, play.rank)], variant.kinds
    )
    if len(meant) != 1:
        example = f"{' '.join(names)} as {list_alternatives(readings[-1:])}"
        choices = list_alternatives(readings)
        raise InputError(f"The cards to beat could be {choices}. Say which, as in '{example}'.")
    return Shape(variant.kind_names.index(meant[0].kind), RANK_NAMES.index(meant[0].rank), len(names))


def assign_suits(variant: Playable, piles: Sequence[Sequence[int]], wilds: Sequence[str]) -> list[Typed]:
    """Give suits to several groups of cards from one deck. Cards typed with suits are served first."""
    deck = Counter(variant.deck())
    named = iter(name_cards([card for pile in piles for card in pile], deck, wilds))
    piles = [list(islice(named, len(pile))) for pile in piles]
    suited = [card for pile in piles for card in pile if card < BARE]
    suit_up(suited, deck, variant.hands.suit_advantages, _WHOLE_DECK, variant.function_cards)
    deck.subtract(suited)
    typed = []
    for pile in piles:
        is_shared = any(other for other in piles if other is not pile)
        source = "the rest of the deck" if is_shared else _WHOLE_DECK
        available = deck + Counter(card for card in pile if card < BARE)
        typed.append(suit_up(pile, available, variant.hands.suit_advantages, source, variant.function_cards))
        deck.subtract(typed[-1].guessed)
    return typed


def _read_table(
    variant: Playable, hands: Sequence[Sequence[int]], position: Position
) -> tuple[list[Typed], Shape]:
    """Read the hands, the cards to beat and the played cards, all from one deck.

    Return those groups of cards in that order, and the shape of the play to beat.
    """
    on_table, declared = read_play(variant, position.to_beat)
    wilds = variant.hands.wilds(position.wild_rank)
    played = read_cards(position.played, variant.function_cards)
    piles = assign_suits(variant, [*hands, on_table, played], wilds)
    if on_table:
        return piles, _shape_of_cards(variant, piles[-2].cards, declared, wilds)
    return piles, _named_shape(variant, declared) if declared else NO_SHAPE


def _seats_before(position: Position, turn: int, seats: int) -> list[int]:
    """Return the other seats, going back from the one whose turn it is."""
    if position.direction not in (1, -1):
        raise InputError(f"The direction is 1 or -1, not {position.direction!r}.")
    return [(turn - step * position.direction) % seats for step in range(1, seats)]


def _maker(position: Position, before: Sequence[int], stated: Sequence[int | None], top: Shape) -> int:
    if position.maker is None:
        return next((seat for seat in before if stated[seat] != 0), before[0])
    maker = whole_number("The seat that made the play to beat", position.maker, 0, len(stated) - 1)
    if top.kind == NOTHING or maker not in before:
        raise InputError("A maker needs a play to beat, and cannot be the seat whose turn it is.")
    return maker


def _place_cards(start_position: Any, checked: CheckedPosition, deck: Counter[int]) -> None:
    """Put the known cards in their slots, and pool the rest of the deck for the slots that are left."""
    known = [card for hand in checked.hands for card in hand.cards]
    pool = list((deck - Counter([*known, *checked.gone])).elements())
    unknown = sum(checked.sizes) - len(known)
    if unknown > len(pool):
        raise InputError(
            f"The hands need {unknown} unknown cards, but only {len(pool)} are left in the deck."
        )
    slots = [
        card
        for hand, size in zip(checked.hands, checked.sizes, strict=True)
        for card in hand.cards + [c.NO_CARD] * (size - len(hand.cards))
    ]
    slots += [c.NO_CARD] * (len(pool) - unknown) + list(checked.gone)
    start_position.slots[: len(slots)] = slots
    start_position.cuts[1 : len(checked.sizes) + 1] = np.cumsum(checked.sizes)
    start_position.pooled, start_position.pool[: len(pool)] = len(pool), pool


def check_position(variant: Playable, position: Position) -> CheckedPosition:
    _refuse_foreign_fields(variant, position)
    seats = len(variant.sides())
    is_list = isinstance(position.hands, Sequence) and not isinstance(position.hands, str)
    if not is_list or not 1 <= len(position.hands) <= seats:
        raise InputError(f"Give a list of hands, one for each seat from 0, and at most {seats}.")
    given = [None if hand is None else split_hand(hand, variant.function_cards) for hand in position.hands]
    given += [None] * (seats - len(given))
    (*hands, table, played), top = _read_table(variant, [hand[0] if hand else [] for hand in given], position)

    turn = whole_number("The seat whose turn it is", position.turn, 0, seats - 1)
    before, stated = _seats_before(position, turn, seats), [hand and len(hand[0]) + hand[1] for hand in given]
    maker = _maker(position, before, stated, top)
    sizes = variant.hands.fill_sizes(stated, maker, top.size)
    for size in sizes:
        _check_size(variant, size)
    if not sizes[turn]:
        raise InputError(f"It is seat {turn}'s turn, but it has no cards.")

    memory, gone = np.zeros(width_of(StartPosition), np.int64), table.cards + played.cards
    checked = CheckedPosition(position, memory, hands, sizes, gone, top, turn, maker, table.cards)
    checked.notes.extend(dict.fromkeys(filter(None, map(variant.hands.note_on_suits, hands))))
    start_position: Any = as_records(memory, StartPosition)[0]
    _place_cards(start_position, checked, Counter(variant.deck()))
    start_position.is_given, start_position.direction = True, position.direction
    start_position.seat, start_position.maker = turn, maker
    put_shape(start_position.top, top)
    if top.kind != NOTHING:
        start_position.passed = sum(1 << seat for seat in before[: before.index(maker)])
    variant.hands.complete_position(start_position, checked)
    return checked


def stock_size(variant: Playable, position: Position) -> int:
    """Check a position, and return how many of its cards are left to draw."""
    return int(as_records(check_position(variant, position).start_position, StartPosition)[0].stock_size)


def legal_plays(variant: Playable, hand: Hand, position: Position) -> list[Play]:
    """List what one typed hand may play. The position's own hands are not read."""
    _refuse_foreign_fields(variant, position)
    cards = read_cards(hand, variant.function_cards)
    _check_size(variant, len(cards))
    (typed, *_), top = _read_table(variant, [cards], position)
    if note := variant.hands.note_on_suits(typed):
        warnings.warn(note, stacklevel=3)
    return variant.hands.legal_plays(typed.cards, top, position)

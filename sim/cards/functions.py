"""Function cards: the cards that form no plays, and have effects instead.

A set of function cards is one word, with a bit for each copy in the deck. The copies of a card lie side by
side, and a card's *number* is the place of its first. A set that has k copies of a card has that card's
lowest k bits, so `functions & 1 << number` says whether it has any.

`starts` describes the deck: it has the bit of each card's number, and one more just above the last copy.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Final, Literal

from sim.bits import highest_bit, lowest_bit
from sim.cards.core import FUNCTION, GREEN, RED
from sim.compiled import rule

MAX_FUNCTIONS: Final = 48  # in a deck
MAX_ROWS: Final = 24  # that have any copies
COLOUR_NAMES = ("black", "red", "yellow", "blue", "green")
_COLOURS_IN_CHINESE = dict(zip(COLOUR_NAMES, "黑红黄蓝绿", strict=True))

Timing = Literal["before_turn", "with_play", "as_turn"]


@rule
def add_copy(functions: int, card: int) -> int:
    """Add one copy of a card, which is given as the bit of its number. The carry finds the place."""
    return functions | functions + card


@rule
def remove_copy(functions: int, card: int, starts: int) -> int:
    """Take away one copy of a card that is held, which is given as the bit of its number."""
    apart = functions & ~(starts ^ card)  # The carry must stop at the next card.
    return functions ^ ((apart + card) & ~apart) >> 1


@rule
def number_at(place: int, starts: int) -> int:
    """Return the number of the card that has a copy at this place."""
    return highest_bit(starts & ((2 << place) - 1))


@dataclass(frozen=True)
class FunctionCard:
    """One card of a variant's table, with all its copies. `docs/rules.md` explains the effects."""

    name: str
    row: str  # the row of the table that defines it
    titles: tuple[str, ...] = ()  # what people may call that row
    colour: str | None = None
    copies: int = 0
    timing: Timing = "before_turn"
    bans_colour: bool = False
    banned_kinds: tuple[str, ...] = ()
    turns: int = 0
    binds_opponents: bool = False  # and nobody else
    effects: Mapping[str, int] = field(default_factory=dict)  # any others that it has, with their amounts

    @property
    def bans(self) -> bool:
        return self.bans_colour or bool(self.banned_kinds)

    @property
    def only_bans(self) -> bool:
        """Whether it has no effect besides any ban."""
        return not self.effects

    def has(self, effect: str) -> bool:
        return effect in self.effects


class FunctionCards:
    """A variant's function cards, by their card numbers and by their names.

    A card with no copies is numbered beyond any deck, so that it can still be named in a message.
    """

    def __init__(self, cards: Sequence[FunctionCard]) -> None:
        in_deck = [card for card in cards if card.copies]
        starts = [0, *accumulate(card.copies for card in in_deck)]
        self.starts = sum(1 << start for start in starts)
        self.in_deck = {FUNCTION + start: card for start, card in zip(starts, in_deck, strict=False)}
        absent = [card for card in cards if not card.copies][:MAX_FUNCTIONS]
        self.by_number = self.in_deck | dict(enumerate(absent, FUNCTION + MAX_FUNCTIONS))
        self.numbers = {card.name: number for number, card in self.by_number.items()}
        self.rows = list(dict.fromkeys(card.row for card in in_deck))  # those with any copies

    def __getitem__(self, name: str) -> FunctionCard:
        return self.by_number[self.numbers[name]]

    def deck(self) -> dict[int, int]:
        return {number: card.copies for number, card in self.in_deck.items()}

    def packed(self, cards: Iterable[int]) -> int:
        """Return the set of the function cards among these card numbers."""
        counts = Counter(card for card in cards if card in self.in_deck)
        return sum((1 << count) - 1 << card - FUNCTION for card, count in counts.items())

    def unpacked(self, functions: int) -> list[int]:
        """Return the card number of each copy in a set."""
        cards, functions = [], int(functions)
        while functions:
            cards.append(FUNCTION + number_at(lowest_bit(functions), self.starts))
            functions &= functions - 1
        return cards

    def names(self, functions: int) -> list[str]:
        return [self.in_deck[card].name for card in self.unpacked(functions)]

    def every_copy(self, cards: Iterable[FunctionCard]) -> int:
        """Return the set that has all the deck's copies of these cards."""
        return self.packed(self.numbers[card.name] for card in cards for _ in range(card.copies))

    def of_rows(self, *rows: str) -> int:
        return self.every_copy(card for card in self.in_deck.values() if card.row in rows)

    def spellings(self) -> dict[str, list[int]]:
        """Return the cards that each word may mean. A title without its colour may mean several."""
        found: dict[str, list[int]] = {}
        for number, card in self.by_number.items():
            words = {*card.titles, card.row}
            if card.colour:
                colour = _COLOURS_IN_CHINESE[card.colour]
                words |= {
                    form for t in card.titles for form in (colour + t, f"{colour}色{t}", f"{t}_{card.colour}")
                }
            for word in {word.upper() for word in words}:
                found.setdefault(word, []).append(number)
        return found | {name: [number] for name, number in self.numbers.items()}


PAPER_TITLES: Final = {"ban": "禁止", "green_ban": "绿禁止", "reverse": "反转", "palette": "调色盘"}
# A game without function cards still knows the paper's by name, to say that its deck lacks them.
NO_FUNCTION_CARDS: Final = FunctionCards(
    [
        *(
            FunctionCard(f"{row}_{colour}".upper(), row, (PAPER_TITLES[row],), colour)
            for row in ("ban", "reverse")
            for colour in COLOUR_NAMES[RED:GREEN]
        ),
        FunctionCard("BAN_GREEN", "green_ban", (PAPER_TITLES["green_ban"],)),
        FunctionCard("PALETTE", "palette", (PAPER_TITLES["palette"],), effects={"paint": 1}),
    ]
)

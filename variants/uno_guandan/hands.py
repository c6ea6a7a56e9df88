"""The plays that a hand of UNO-Guandan makes, and the positions that can be given."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.cards import FUNCTION, RED, SUITS, put
from sim.cards.functions import COLOUR_NAMES
from sim.cards.notation import base_cards
from sim.cards.plays import NOTHING, Shape
from sim.cards.suits import Typed
from sim.compiled.records import as_records
from sim.errors import InputError
from sim.parsing import find_name, match_name, split_list, whole_number
from variants.guandan.hands import GuandanHands
from variants.interactive.actions import Play
from variants.interactive.protocol import Bans, CheckedPosition, Position
from variants.uno_guandan.card_table import card_table, game_rules
from variants.uno_guandan.options import UnoOptions
from variants.uno_guandan.rules import moves
from variants.uno_guandan.rules.cards import CardTable
from variants.uno_guandan.rules.legal import list_moves

_IN_CHINESE = dict(zip("黑红黄蓝", COLOUR_NAMES, strict=False))


class UnoHands(GuandanHands):
    options: UnoOptions
    own_fields = ("direction", "banned", "demand")

    def legal_plays(self, cards: Sequence[int], top: Shape, given: Position) -> list[Play]:
        functions = self.variant.function_cards
        colours, kinds = (sum(1 << each for each in bans) for bans in self._read_bans(given.banned))
        whole = moves.Hand(base_cards(cards), functions.packed(cards))
        table = as_records(card_table(functions, self.variant.kinds), CardTable)[0]
        limits, uno = moves.Limits(colours, _demanded(given.demand), kinds), game_rules(self.options).uno
        return self.variant.codec.listed(list_moves, whole, top, limits, table, self._round_rules(), uno)

    def _read_bans(self, banned: Bans) -> tuple[dict[int, int], dict[int, int]]:
        """Read `red`, `red:2`, `pair:3` or `{"red": 2}` as the turns left, by colour and by kind of play.

        A ban is new unless its turns are given.
        """
        texts = (
            [f"{name}:{turns}" for name, turns in banned.items()] if isinstance(banned, Mapping) else banned
        )
        longest = dict.fromkeys(COLOUR_NAMES[RED:SUITS], self.options.ban_turns)
        for card in sorted(self.variant.function_cards.in_deck.values(), key=lambda card: card.turns):
            longest |= dict.fromkeys(
                [str(card.colour)] if card.bans_colour else card.banned_kinds, card.turns
            )
        what = "colour" if set(longest) <= set(COLOUR_NAMES) else "colour or kind to ban"
        left: dict[str, int] = {}
        spellings = self.variant.kinds.spellings
        for typed, _, turns in (name.partition(":") for text in split_list(texts) for name in text.split()):
            kind = spellings.get(find_name(_in_english(typed), spellings) or "", "")
            name = kind if kind in longest else match_name(what, _in_english(typed), longest)
            count = whole_number("The turns left of a ban", turns or longest[name], 1, longest[name])
            if left.setdefault(name, count) != count:
                raise InputError(f"The ban of {typed} is given twice, with different turns left.")
        return (
            {colour: left[name] for colour, name in enumerate(COLOUR_NAMES) if name in left},
            {kind: left[name] for kind, name in enumerate(self.variant.kind_names) if name in left},
        )

    def max_size(self) -> int:
        cards = self.variant.function_cards.in_deck.values()
        return super().max_size() + sum(card.effects.get("draw", 0) * card.copies for card in cards)

    def note_on_suits(self, typed: Typed) -> str | None:
        note = super().note_on_suits(typed)
        return (
            note and "Cards without suits are given colours, as far as can be with no wild or straight flush."
        )

    def complete_position(self, start_position: Any, checked: CheckedPosition) -> None:
        super().complete_position(start_position, checked)
        by_colour, by_kind = self._read_bans(checked.given.banned)
        start_position.ban_turns[list(by_colour)] = list(by_colour.values())
        start_position.kind_ban_turns[list(by_kind)] = list(by_kind.values())
        start_position.demanded = _demanded(checked.given.demand)
        put(start_position.on_table, base_cards(checked.on_table))
        in_deck = self.variant.function_cards.in_deck
        for card in (in_deck[card] for card in checked.on_table if card >= FUNCTION):
            if card.timing != "with_play":
                raise InputError(f"{card.name} is no part of the play to beat. Give any ban as banned.")
            if card.has("demand") and not card.has("skip") and not start_position.demanded:
                raise InputError(
                    f"With {card.name} on the table, give its demand too, and the direction of play."
                )
        alone = any(card.has("demand") and card.timing != "with_play" for card in in_deck.values())
        if start_position.demanded and checked.top.kind == NOTHING and not alone:
            raise InputError("A demand comes with a play to beat.")
        for seat, (hand, size) in enumerate(zip(checked.hands, checked.sizes, strict=True)):
            if (
                len(hand.cards) == size > 0
                and min(hand.cards) >= FUNCTION
                and self.options.going_out != "all_cards"
            ):
                raise InputError(f"Seat {seat} has only function cards, so it is out.")
        checked.notes.append(
            "Moves are those after any bans before this turn. Say which colours are banned with --banned."
        )


def _in_english(colour: str) -> str:
    return _IN_CHINESE.get(colour.removesuffix("色"), colour)


def _demanded(name: str | None) -> int:
    return (
        1 << COLOUR_NAMES.index(match_name("colour", _in_english(name), COLOUR_NAMES[:SUITS])) if name else 0
    )

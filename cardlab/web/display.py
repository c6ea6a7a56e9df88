"""Cards, hands and events as the page draws them, in the current language."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from rich.text import Text

from experiments.core.experiment import describe_variant
from experiments.core.marks import N_
from experiments.render.cards import face_of
from experiments.render.i18n import language, listing, paragraph, term, tr
from experiments.render.titles import Titles
from experiments.replay.record import deck_of
from sim.cards import RANKS
from sim.cards.functions import COLOUR_NAMES, FunctionCard
from sim.cards.kinds import length_at
from sim.cards.notation import RANK_NAMES, SUIT_LETTERS
from variants import Play, Variant, View
from variants.interactive.actions import attached_to

Json = dict[str, Any]
_JOKERS = {"JOKER_S": N_("small joker"), "JOKER_B": N_("big joker")}
TIMINGS = {
    "before_turn": N_("Play it alone, before a turn"),
    "with_play": N_("Attach it to a play"),
    "as_turn": N_("Play it alone, in place of a pass"),
}
_SOUTH, _EAST, _NORTH, _WEST = N_("South"), N_("East"), N_("North"), N_("West")
_SEATS = {
    2: (_SOUTH, _NORTH),
    3: (_SOUTH, _EAST, _WEST),
    4: (_SOUTH, _EAST, _NORTH, _WEST),
    5: (_SOUTH, _EAST, N_("Northeast"), N_("Northwest"), _WEST),
    6: (_SOUTH, _EAST, N_("Northeast"), _NORTH, N_("Northwest"), _WEST),
}
_TWO_COLOURS = {"yellow": "red", "blue": "black"}


def _rank_of(card: str) -> str:
    return card[1:] if card[0] in SUIT_LETTERS else card


class TitlesInWords(Titles):
    """Names jokers, function cards and seats in words, since nobody types them here."""

    def __init__(self, variant: Variant[Any]) -> None:
        super().__init__(describe_variant(variant))
        self._functions, self._directions = variant.function_cards, _SEATS[len(variant.sides())]

    def of_seat(self, seat: int) -> str:
        return tr(self._directions[seat])

    def of_card(self, card: str) -> str:
        if card not in self._functions.numbers:
            return tr(_JOKERS.get(card, card))
        title, colour = self.of_row(self._functions[card].row), self._functions[card].colour
        return tr("{title} ({colour})", colour=term(colour), title=title) if colour else title


class CardDisplay:
    """Describes a variant's cards. A view of a round settles the wilds and the order of ranks."""

    def __init__(self, variant: Variant[Any], view: View | None = None) -> None:
        self.titles, self._variant, self._functions = TitlesInWords(variant), variant, variant.function_cards
        self._wilds = view.wilds if view else ()
        self._ranks = variant.hands.ranks_in_order(view.level) if view else []

    def card(self, name: str) -> Json:
        face = {"id": name, **face_of(name, self.titles)._asdict(), "wild": name in self._wilds}
        face["colour"] = self._colour(face["colour"])
        if not face["suit"]:
            face["name"] = self.titles.of_card(name)
        if name in _JOKERS and language() == "zh":  # Both names are short enough to print on the card.
            face["rank"] = face["name"]
        if name not in self._functions.numbers:
            return face
        card = self._functions[name]
        about = paragraph(*(tr("{sentence}.", sentence=use) for use in self._uses(card)))
        effects = {"ban": card.bans or card.row == "green_ban", **card.effects}
        return face | {"effects": effects, "about": about}

    def _colour(self, colour: str) -> str:
        """Each suit has its own colour only where there are function cards to name it."""
        return colour if self._functions.in_deck else _TWO_COLOURS.get(colour, colour)

    def pieces(self, text: Text) -> list[tuple[str, str]]:
        """Split a transcript's line into pieces, each with any colour of its cards."""
        pieces, done = [], 0
        for start, end, style in text.spans:
            if style in (*COLOUR_NAMES, "default"):
                pieces += [(text.plain[done:start], ""), (text.plain[start:end], self._colour(str(style)))]
                done = end
        return [*pieces, (text.plain[done:], "")]

    def of_rows(self) -> dict[str, list[Json]]:
        """Return each row's function cards, but for those that have no copies."""
        rows = groupby(self._functions.in_deck.values(), lambda card: card.row)
        return {row: [self.card(card.name) for card in cards] for row, cards in rows}

    def _uses(self, card: FunctionCard) -> Iterator[str]:
        yield tr(TIMINGS[card.timing])
        if card.bans:
            what = listing(map(self.titles.of_kind, card.banned_kinds)) or tr("its colour")
            yield tr("It starts a {turns}-turn ban of {what}", what=what, turns=card.turns)
        if card.bans and card.binds_opponents:
            yield tr("It binds opponents only")
        for effect, amount in card.effects.items():
            meaning = tr(self._variant.options.values(f"cards.{card.row}.{effect}").meaning)
            yield meaning if amount is True else f"{meaning} ({amount})"
        if not (card.bans or card.effects):
            yield tr("It has no effect")

    def _group(self, name: str) -> tuple[int, str]:
        """Function cards come first, by their timing, then wilds, and then the ranks from the strongest."""
        if name in self._functions.numbers:
            return -2, self._functions[name].timing
        if name in self._wilds:
            return -1, ""
        return self._ranks[::-1].index(_rank_of(name)), ""

    def in_order(self, names: Iterable[str]) -> list[Json]:
        return [self.card(name) for name in sorted(names, key=self._group)]

    def by_rank(self, hand: Iterable[str]) -> list[list[Json]]:
        groups = groupby(sorted(hand, key=self._group), self._group)
        return [[self.card(name) for name in names] for _, names in groups]

    def by_play(self, hand: Sequence[str], plays: Sequence[Play]) -> list[list[Json]]:
        """Group a hand into these plays, the longest first, after any cards that are in none of them."""
        left = Counter(hand) - Counter(card for play in plays for card in play.cards)
        ordered = sorted(plays, key=lambda play: (-play.size, self._group(play.cards[-1])))
        return self.by_rank(left.elements()) + [self._laid_out(play) for play in ordered]

    def _laid_out(self, play: Play) -> list[Json]:
        """Put a play's body first, from low to high. A wild lies in the place that it `stands_for`."""
        left, faces = list(play.cards), []
        for rank in self._body(play):
            fitting = [name for name in left if name not in self._wilds and _rank_of(name) == rank]
            if name := next(iter(fitting or [name for name in left if name in self._wilds]), None):
                left.remove(name)
                faces.append(self.card(name) | ({} if _rank_of(name) == rank else {"stands_for": rank}))
        return [*faces, *map(self.card, left)]

    def _body(self, play: Play) -> list[str]:
        """Return the rank of each card in a play's body."""
        row = self._variant.kinds.in_play().get(play.kind)
        if play.kind == "straight_flush":
            each, length = 1, play.size
        elif row:
            each, length = row.each, length_at(row.pattern, play.size)
        else:
            return [play.rank] * play.size * (play.kind == "bomb")
        top = RANK_NAMES.index(play.rank)
        ranks = [RANK_NAMES[(top - step) % RANKS] for step in range(length - 1, 0, -1)]
        return [rank for rank in (*ranks, play.rank) for _ in range(each)]

    def by_strength(self, actions: Iterable[Play]) -> list[Play]:
        """Sort actions from the weakest, with bombs last."""

        def strength(action: Play) -> tuple[int, ...]:
            is_bomb = action.kind in self._variant.options.bombs_named
            ranks = self._ranks if len(set(self._body(action))) == 1 or is_bomb else RANK_NAMES
            rank = ranks.index(action.rank) if action.rank else -1
            return action.kind == "joker_bomb", action.size * is_bomb, rank, len(self.cards_used(action))

        return sorted(actions, key=strength)

    def unseen(self, seen: Iterable[str]) -> list[Json]:
        """Count the deck's cards of each rank, from the strongest, but for these."""
        left = Counter(map(_rank_of, deck_of(self._variant).elements()))
        left.subtract(map(_rank_of, seen))
        colours = {joker: self.card(joker)["colour"] for joker in _JOKERS}
        return [
            {"rank": self.titles.of_card(rank), "joker": colours.get(rank), "count": left[rank]}
            for rank in self._ranks[::-1]
            if rank in left
        ]

    def cards_used(self, action: Play) -> list[str]:
        return [*action.cards, *attached_to(action, self._functions)]

    def in_full(self, action: Play) -> str:
        """Put an action into words, with all that must be said to make it."""
        if not action.rank:
            return str(self.card(action.cards[0])["name"]) if action.cards else tr("Pass")
        text = self._declared(action)
        if action.palette:
            painted, colour = action.palette
            text += tr(", painting {card} {colour}", card=self.card(painted)["name"], colour=term(colour))
        for card in filter(None, [action.reverse, *action.attached]):
            text += tr(", with {card}", card=self.titles.of_card(card))
        return text + tr(", demanding {colour}", colour=term(action.demand)) if action.demand else text

    def _declared(self, play: Play) -> str:
        return tr("{kind}, {rank}", kind=self.titles.of_kind(play.kind), rank=self.titles.of_card(play.rank))

    def action(self, action: Play) -> Json:
        """Describe an action. A painted card has its new colour as `paint`."""
        painted, paint = action.palette or (None, None)
        cards = [*self._laid_out(action), *map(self.card, attached_to(action, self._functions))]
        if painted:
            next(card for card in cards if card["id"] == painted)["paint"] = paint
        return {
            "cards": cards,
            "text": self._declared(action) if action.rank else "" if cards else tr("Pass"),
            "painted": painted and self.card(painted),
            "paint": paint,
            "demand": action.demand,
        }

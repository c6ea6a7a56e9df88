"""The plays that a hand of Guandan makes, and the positions that can be given."""

from collections.abc import Sequence
from typing import Any

from sim.bits import bit_count, only
from sim.cards import JOKER_RANKS, ONE_DECK, TWO, Cards, copies_of, rank_of
from sim.cards.notation import RANK_NAMES, base_cards, card_names, read_cards
from sim.cards.plays import NO_SHAPE, Shape
from sim.cards.suits import Typed
from sim.errors import InputError
from variants.guandan.deals import splitting
from variants.guandan.deals.usual import SEATS, sequence_ranks, sequence_steps, stronger_ranks
from variants.guandan.options import GuandanOptions
from variants.guandan.rules.legal import list_plays
from variants.guandan.rules.params import RANDOM_LEVEL, TEAMS, RoundRules, allows, round_rules
from variants.guandan.rules.plays import (
    FULL_HOUSE,
    JOKER_BOMB,
    flush_tops,
    formable,
    holding_of,
    is_sequence,
    is_sized,
)
from variants.interactive.actions import Play
from variants.interactive.protocol import CheckedPosition, HandRules, Position


class GuandanHands(HandRules):
    options: GuandanOptions

    def _round_rules(self) -> RoundRules:
        rules = self.options.guandan_rules()
        if rules.level == RANDOM_LEVEL:
            raise InputError("Legal plays depend on the level: set the option level to a rank, not random.")
        return round_rules(rules.level, rules)

    def wilds(self, wild_rank: str | int | None = None) -> list[str]:
        return card_names(Cards(self._round_rules().wild, 0))

    def ranks_in_order(self, level: str | None) -> list[str]:
        at = RANK_NAMES.index(str(level))
        return sorted(RANK_NAMES, key=lambda rank: -stronger_ranks(RANK_NAMES.index(rank), at).bit_count())

    def legal_plays(self, cards: Sequence[int], top: Shape, given: Position) -> list[Play]:
        return self.variant.codec.listed(list_plays, base_cards(cards), top, self._round_rules())

    def possible_leads(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        game = self.options.guandan_rules()
        usual = TWO if game.level == RANDOM_LEVEL else game.level
        rules = round_rules(rank_of(read_cards(wilds)[0]) if wilds else usual, game)
        return self.variant.codec.listed(list_plays, base_cards(read_cards(cards)), NO_SHAPE, rules)

    def has_shape(self, shape: Shape) -> bool:
        rules = self._round_rules()
        everything = holding_of(copies_of(ONE_DECK, self.options.decks), rules.wild)
        return (
            is_sized(shape.kind, shape.size, rules)
            and allows(rules, shape.kind)
            and formable(everything, shape.kind, shape.size, rules) & only(shape.rank) > 0
        )

    def rank_patterns(self, shape: Shape) -> list[int]:
        kind, rank, size = shape
        if is_sequence(kind, self._round_rules()):
            length, width = sequence_steps(kind)
            return [width * sequence_ranks(rank, length)]
        if kind == FULL_HOUSE:
            return [3 * only(rank) + 2 * only(pair) for pair in range(len(RANK_NAMES)) if pair != rank]
        return [2 * JOKER_RANKS if kind == JOKER_BOMB else size * only(rank)]

    def fewest_split(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        count, level = self.variant.schema().count_in_hand, self._round_rules().level
        return splitting.split(
            cards,
            wilds,
            lambda some: self.possible_leads(some, wilds),
            lambda some: count("fewest_plays", read_cards(some), level),
        )

    def fewest_plays_bombs_free(self, cards: Sequence[str], wilds: Sequence[str]) -> int | None:
        level = self._round_rules().level
        return self.variant.schema().count_in_hand("fewest_plays_bombs_free", read_cards(cards), level)

    def max_size(self) -> int:
        return -(-sum(self.variant.deck().values()) // SEATS)

    def fill_sizes(self, stated: Sequence[int | None], maker: int, on_table: int) -> list[int]:
        """Give each unstated hand the largest stated size, or its dealt size if a stated hand is full."""
        share, odd = divmod(sum(self.variant.deck().values()), SEATS)
        usual = max(filter(None, stated), default=share)
        if usual < share:
            return [usual if size is None else size for size in stated]
        unstated = [seat for seat, size in enumerate(stated) if size is None]
        longer = unstated[: max(0, odd - sum(size == share + 1 for size in stated))]
        dealt = [share + 1 if seat in longer else share for seat in range(SEATS)]
        dealt[maker] -= on_table
        return [dealt[seat] if size is None else size for seat, size in enumerate(stated)]

    def suit_advantages(self, cards: Sequence[int]) -> tuple[int, ...]:
        holding = holding_of(
            base_cards(cards), 0 if self.options.level == "random" else self._round_rules().wild
        )
        return holding.wilds, bit_count(flush_tops(holding.suited, holding.wilds))

    def note_on_suits(self, typed: Typed) -> str | None:
        if typed.is_forced:
            return "Cards without suits are given suits, but none avoid every wild and straight flush."
        return (
            "Cards without suits are taken as neither wild nor part of a straight flush."
            if typed.guessed
            else None
        )

    def complete_position(self, start_position: Any, checked: CheckedPosition) -> None:
        if any(not checked.sizes[seat] and not checked.sizes[seat + TEAMS] for seat in range(TEAMS)):
            raise InputError("Both seats of a team are out, so the round is over.")
        if not all(checked.sizes):
            checked.notes.append(
                "A seat is out, which settles who wins: the lowest such seat is taken to have been first."
            )

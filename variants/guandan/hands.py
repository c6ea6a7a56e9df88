"""The plays that a hand of Guandan makes, and the positions that can be given."""

from collections.abc import Sequence
from typing import Any

from sim.bits import bit_count, only
from sim.cards import ONE_DECK, TWO, Cards, copies_of, rank_of
from sim.cards.notation import RANK_NAMES, base_cards, card_names, read_cards
from sim.cards.plays import NO_SHAPE, Shape
from sim.cards.ranks import strength
from sim.cards.suits import Typed
from sim.errors import InputError
from variants.guandan.deals import splitting
from variants.guandan.options import GuandanOptions
from variants.guandan.rules.legal import list_plays
from variants.guandan.rules.params import RANDOM_LEVEL, TEAMS, RoundRules, allows, round_rules
from variants.guandan.rules.plays import flush_tops, formable, holding_of, is_sized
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
        return sorted(RANK_NAMES, key=lambda rank: strength(RANK_NAMES.index(rank), at))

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
            and shape.size <= self.max_size()
            and allows(rules, shape.kind)
            and formable(everything, shape.kind, shape.size, rules) & only(shape.rank) > 0
        )

    def fewest_split(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        return splitting.split(self.variant, cards, wilds, self._round_rules().level)

    def fewest_plays_bombs_free(self, cards: Sequence[str], wilds: Sequence[str]) -> int | None:
        level = self._round_rules().level
        return self.variant.schema().count_in_hand("fewest_plays_bombs_free", read_cards(cards), level)

    def _cards_dealt(self) -> int:
        size = self.options.hand_size
        return sum(self.variant.deck().values()) if size == "all" else size * self.options.seats

    def max_size(self) -> int:
        return -(-self._cards_dealt() // self.options.seats)

    def fill_sizes(self, stated: Sequence[int | None], maker: int, on_table: int) -> list[int]:
        """Give each unstated hand the largest stated size, or its dealt size if a stated hand is full."""
        share, odd = divmod(self._cards_dealt(), self.options.seats)
        usual = max(filter(None, stated), default=share)
        if usual < share:
            return [usual if size is None else size for size in stated]
        unstated = [seat for seat, size in enumerate(stated) if size is None]
        longer = unstated[: max(0, odd - sum(size == share + 1 for size in stated))]
        dealt = [share + 1 if seat in longer else share for seat in range(len(stated))]
        dealt[maker] = max(0, dealt[maker] - on_table)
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
        if not all(any(checked.sizes[team::TEAMS]) for team in range(TEAMS)):
            raise InputError("All the seats of a team are out, so the round is over.")
        if (count := sum(checked.sizes) + len(checked.gone)) > (dealt := self._cards_dealt()):
            raise InputError(
                f"The hands and the played cards come to {count} cards, but only {dealt} are dealt."
            )
        start_position.stock_size = sum(self.variant.deck().values()) - dealt
        if not all(checked.sizes):
            checked.notes.append(
                "A seat is out, which settles who wins: the lowest such seat is taken to have been first."
            )

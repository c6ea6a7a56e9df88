"""The plays that a hand of Gandengyan makes, and the positions that can be given."""

from collections.abc import Sequence
from typing import Any

from sim.bits import only
from sim.cards import RANKS, Cards, distinct, rank_of
from sim.cards.notation import RANK_NAMES, base_cards, card_names, read_cards, read_rank
from sim.cards.plays import NO_SHAPE, NOTHING, Shape
from sim.errors import InputError
from sim.parsing import whole_number
from variants.gandengyan.deals import fewest
from variants.gandengyan.deals.plays_needed import terms_of
from variants.gandengyan.options import GandengyanOptions
from variants.gandengyan.rules.decks import MOST_CARDS, all_cards
from variants.gandengyan.rules.legal import list_plays
from variants.gandengyan.rules.plays import (
    BOMB_KINDS,
    BOTH_JOKERS,
    formable,
    holding_of,
    is_sized,
)
from variants.gandengyan.rules.round import wild_cards
from variants.interactive.actions import Play
from variants.interactive.protocol import CheckedPosition, HandRules, Position


class GandengyanHands(HandRules):
    options: GandengyanOptions
    own_fields = ("wild_rank", "stock")

    def _wild(self, wild_rank: str | int | None) -> int:
        if wild_rank is None:
            return BOTH_JOKERS * self.options.game_rules().wild_jokers
        if not self.options.game_rules().turns_a_card or read_rank(wild_rank) >= RANKS:
            raise InputError(f"{wild_rank} cannot be the wild rank in {self.variant.name}.")
        return wild_cards(read_rank(wild_rank))

    def wilds(self, wild_rank: str | int | None = None) -> list[str]:
        return card_names(Cards(self._wild(wild_rank) & self.options.deck, 0))

    def ranks_in_order(self, level: str | None) -> list[str]:
        return [*RANK_NAMES[1:RANKS], RANK_NAMES[0], *RANK_NAMES[RANKS:]]

    def legal_plays(self, cards: Sequence[int], top: Shape, given: Position) -> list[Play]:
        self.options.check_hand(len(cards))
        wild, rules = self._wild(given.wild_rank), self.options.game_rules()
        return self.variant.codec.listed(list_plays, base_cards(cards), wild, top, rules)

    def possible_leads(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        hand, wild = base_cards(read_cards(cards)), distinct(base_cards(read_cards(wilds)))
        rules = self.options.game_rules()._replace(wild_in_last_play=True, short_last_play=False)
        self.options.check_hand(len(cards))
        return self.variant.codec.listed(list_plays, hand, wild, NO_SHAPE, rules)

    def has_shape(self, shape: Shape) -> bool:
        rules = self.options.game_rules()
        deck = holding_of(all_cards(rules), self._wild(None), MOST_CARDS + 1)
        deck = deck._replace(wilds=self.options.most_wilds)
        return is_sized(shape, rules) and formable(deck, shape.kind, shape.size, only(shape.rank), rules) > 0

    def fewest_split(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play] | None:
        return self._split(cards, wilds, bomb_cost=1)

    def fewest_plays_bombs_free(self, cards: Sequence[str], wilds: Sequence[str]) -> int | None:
        has_bombs = self.options.game_rules().in_play & BOMB_KINDS
        plays = self._split(cards, wilds, bomb_cost=0) if has_bombs else None
        return sum(play.kind not in self.options.bombs_named for play in plays) if plays else None

    def _split(self, cards: Sequence[str], wilds: Sequence[str], bomb_cost: int) -> list[Play] | None:
        hand, wild = base_cards(read_cards(cards)), distinct(base_cards(read_cards(wilds)))
        return fewest.split(
            hand, wild, terms_of(self.options.game_rules(), bomb_cost), self.variant.kind_names
        )

    def fill_sizes(self, stated: Sequence[int | None], maker: int, on_table: int) -> list[int]:
        """Give each unstated hand its opening size. Seat 0 dealt, or without partners the play's maker."""
        o = self.options
        spent = 0 if o.draw == "refill" else on_table
        dealer = maker if on_table and o.sides == "each" else 0
        usual = [o.hand_size] * o.seats
        usual[dealer] += o.dealer_extra
        usual[maker] = max(1, usual[maker] - spent)
        return [usual[seat] if size is None else size for seat, size in enumerate(stated)]

    def complete_position(self, start_position: Any, checked: CheckedPosition) -> None:
        position = checked.given
        if not all(checked.sizes):
            raise InputError("A seat has no cards, so the game is over.")
        dealt = self.dealt_sizes()
        left = self.options.deck_size - sum(checked.sizes) - len(checked.gone)
        if self.options.draw == "refill" and any(
            size > self.options.hand_size + self.options.dealer_extra for size in checked.sizes
        ):
            raise InputError(
                f"A hand has {max(checked.sizes)} cards, but one in this game has at most {max(dealt)}."
            )
        is_late = self.options.draw == "refill" and min(checked.sizes) < self.options.hand_size
        if position.stock is None and self.options.draw == "none":
            stock = min(left, self.options.deck_size - sum(dealt))
        elif position.stock is None:
            stock = 0 if is_late else left
        else:
            stock = whole_number("The stock", position.stock, 0, left)
        self.options.check_hand(max(*checked.sizes, self.options.hand_size), stock)
        start_position.wild = 0 if position.wild_rank is None else self._wild(position.wild_rank)
        start_position.stock_size = stock
        is_untouched = stock == left and len(checked.gone) <= checked.top.size
        start_position.is_opening = (
            is_untouched and checked.top.kind == NOTHING and checked.turn == 0 and checked.sizes == dealt
        )
        if not is_untouched:
            start_position.have_played = (1 << len(dealt)) - 1
        elif checked.top.kind != NOTHING:
            start_position.have_played = self.options.first_lead_counts << checked.maker
        if start_position.is_opening and position.wild_rank is not None:
            turned = (read_rank(position.wild_rank) - 1) % RANKS
            if not any(rank_of(card) == turned for card in start_position.pool[: start_position.pooled]):
                raise InputError(f"No card is left to turn that would make {position.wild_rank} wild.")
        if position.wild_rank is None and self.options.game_rules().turns_a_card:
            checked.notes.append(
                "Without --wild-rank only jokers are wild, but an opening is played out with any turned card."
            )

"""Gandengyan as a variant, and its presets."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from sim.analysis.schema import Schema
from sim.bits import only
from sim.cards import ONE_DECK, RANKS, Cards, card_numbers, cards_in, rank_of
from sim.cards.notation import RANK_NAMES, base_cards, card_names, read_cards, read_rank
from sim.cards.plays import NO_SHAPE, NOTHING, Shape
from sim.compiled import Kernel
from sim.compiled.records import column_numbers
from sim.engine.dealt import Opening
from sim.engine.history import LoggedEvent
from sim.engine.simulation import Simulation
from sim.errors import InputError
from sim.parsing import whole_number
from sim.players.lineup import seatings_of
from sim.players.spec import Player, chunk_for, player_keys
from sim.players.state import FORBID_BOMBS
from sim.players.weights import settings
from sim.stats.counting import Figures
from variants.base import Variant
from variants.gandengyan import metrics as rows
from variants.gandengyan import schema, transcript
from variants.gandengyan.deals import dealt, exact, fewest, sampled
from variants.gandengyan.engine import look, play_rounds
from variants.gandengyan.options import GandengyanOptions
from variants.gandengyan.players import arrangement
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.redeal import redeal
from variants.gandengyan.rules.decks import DECK_SIZE, MOST_CARDS, all_cards
from variants.gandengyan.rules.legal import list_plays
from variants.gandengyan.rules.plays import (
    BOTH_JOKERS,
    KIND_NAMES,
    PAIR_RUN,
    STRAIGHT,
    WILD_IN_LAST_PLAY,
    formable,
    holding_of,
    is_sized,
    run_ranks,
    width_of,
)
from variants.gandengyan.rules.round import wild_cards
from variants.gandengyan.session import Session
from variants.interactive.actions import Play
from variants.interactive.position import CheckedPosition, Position, refuse_extras
from variants.interactive.protocol import Event, Hand, ToBeat
from variants.interactive.view import View
from variants.messages import message
from variants.outcomes import total_metrics


class Gandengyan(Variant[GandengyanOptions]):
    kind_names = KIND_NAMES
    payoff_column = "points"
    weights = Weights
    game = "gandengyan"
    networks = Path(__file__).parent / "players" / "learned"

    def legal_plays(
        self, hand: Hand, to_beat: ToBeat | Hand | None = None, *, wild_rank: str | int | None = None
    ) -> list[Play]:
        """List the plays that a hand may make. Without `wild_rank`, only the jokers are wild."""
        cards, top = self._read_hand_and_top(hand, to_beat, wild_rank)
        wild, rules = self._wild(wild_rank), self.options.game_rules()
        return self._list_actions(list_plays, base_cards(cards), wild, top, rules)

    def _wild(self, wild_rank: str | int | None) -> int:
        if wild_rank is None:
            return BOTH_JOKERS
        if not self.options.game_rules().turns_a_card or read_rank(wild_rank) >= RANKS:
            raise InputError(f"{wild_rank} cannot be the wild rank in {self.name}.")
        return wild_cards(read_rank(wild_rank))

    def sides(self) -> Sequence[int]:
        return range(self.options.seats)

    def deal_simulations(self) -> list[Simulation]:
        rules = self.options.game_rules()
        return [
            Simulation(
                sampled.measure_hands,
                rules,
                sampled.Workspace,
                sampled.HandRow,
                sampled.hand_metrics(rules),
                150_000,
            )
        ]

    def exact_odds(self, metric: str) -> Figures:
        r = self.options.game_rules()
        deal = exact.Deal(
            r.seats,
            r.hand_size,
            r.dealer_extra,
            r.turns_a_card,
            r.ace_two_three,
            r.pair_of_twos,
            r.pair_runs,
            r.bombs,
            r.wild_as_two,
            self.options.decks,
        )
        return exact.METRICS[metric](deal)

    def build_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        rules = self.options.game_rules()
        weights = settings(Weights, column_numbers(Session).weights, players)
        metrics = rows.play_metrics(column_numbers(rows.GameRow), player_keys(players), matches, rules)
        if matches:
            metrics += total_metrics(column_numbers(rows.GameRow), players, "Total for the match", "Points")
        seatings = seatings_of(players)
        chunk = chunk_for(players, 120_000 // seatings // (rules.match_games if matches else 1))
        return Simulation(
            play_rounds,
            rules,
            Session,
            rows.GameRow,
            metrics,
            chunk,
            players,
            seatings,
            matches,
            weights,
            rule_features=["two_decks"] if rules.two_decks else [],
        )

    def schema(self) -> Schema:
        return schema.of_gandengyan(self.options.game_rules())

    def hands_simulation(self) -> Simulation:
        return Simulation(dealt.deal_hands, self.options.game_rules(), sampled.Workspace, Opening, [], 50_000)

    def deck(self) -> dict[int, int]:
        return dict.fromkeys(card_numbers(Cards(ONE_DECK, 0)), self.options.decks)

    def restrictions(self) -> dict[str, int]:
        return {"no-bombs": FORBID_BOMBS} if self.options.bombs else {}

    def has_shape(self, shape: Shape) -> bool:
        rules = self.options.game_rules()
        everything = holding_of(all_cards(rules), BOTH_JOKERS, MOST_CARDS)
        return (
            is_sized(shape, rules)
            and formable(everything, shape.kind, shape.size, only(shape.rank), rules) > 0
        )

    def round_events(self, workspace: Any) -> list[Event]:
        return list(transcript.game_events(workspace, self.options.game_rules()))

    def closing_events(self, workspace: Any, row: Any, matches: bool) -> Iterator[Event]:
        return transcript.closing_events(workspace, row, self.options.game_rules())

    def public_events(self, logged: Sequence[LoggedEvent]) -> list[Event]:
        return [transcript.move_event(event) for event in logged]

    def rank_patterns(self, shape: Shape) -> list[int]:
        kind, rank, size = shape
        width = width_of(kind)
        return [width * run_ranks(rank, size // width) if kind in (STRAIGHT, PAIR_RUN) else size * only(rank)]

    def observation_kernel(self) -> Kernel:
        return look

    def redeal_kernel(self) -> Kernel:
        return redeal

    def ranks_in_order(self, level: str | None) -> list[str]:
        return [*RANK_NAMES[1:RANKS], RANK_NAMES[0], *RANK_NAMES[RANKS:]]

    def wilds(self, wild_rank: str | int | None = None) -> list[str]:
        return card_names(Cards(self._wild(wild_rank), 0))

    def possible_leads(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        hand, wild = base_cards(read_cards(cards)), base_cards(read_cards(wilds)).once
        rules = self.options.game_rules()._replace(wild_in_last_play=True)
        return self._list_actions(list_plays, hand, wild, NO_SHAPE, rules)

    def fewest_split(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play] | None:
        return self._split(cards, wilds, len)

    def fewest_plays_bombs_free(self, cards: Sequence[str], wilds: Sequence[str]) -> int | None:
        plays = self._split(cards, wilds, fewest.besides_bombs) if self.options.bombs else None
        return fewest.besides_bombs(plays) if plays else None

    def _split(
        self, cards: Sequence[str], wilds: Sequence[str], count: Callable[[Sequence[Play]], int]
    ) -> list[Play] | None:
        never_last = () if self.options.wild_in_last_play else wilds
        return fewest.split(cards, never_last, lambda some: self.plays_made_of(some, wilds), count)

    def arrangement(self, workspace: Any, seat: int) -> list[Play]:
        hand, wild = Cards(*map(int, cards_in(workspace.state.hands[seat]))), int(workspace.state.table.wild)
        return arrangement.arrange(hand, wild, self.options.game_rules())

    def why_illegal(self, reason: int, view: View, play: Play) -> str:
        if reason == WILD_IN_LAST_PLAY:
            return message("The play that empties a hand may contain no wild.")
        if view.to_beat is None:
            return message("A wild may not be led alone.")
        if self.options.wild_single == "never":
            return message("A wild may not be played alone.")
        if self.options.wild_as_two:
            return message("A lone wild may only answer a single, as a rank that the hand lacks.")
        return message(
            "A lone wild may only answer a single, as a rank that the hand lacks, and never as a 2."
        )

    def fill_hand_sizes(self, stated: Sequence[int | None], maker: int, on_table: int) -> list[int]:
        """Give each unstated hand its opening size. The dealer is the maker of the play, or else seat 0."""
        o = self.options
        spent = 0 if o.draw == "refill" else on_table
        dealer = maker if on_table else 0
        usual = [o.hand_size] * o.seats
        usual[dealer] = max(1, o.hand_size + o.dealer_extra - spent)
        return [usual[seat] if size is None else size for seat, size in enumerate(stated)]

    def position_notes(self, position: Position, checked: CheckedPosition) -> list[str]:
        note = "Without --wild-rank only jokers are wild, but an opening is played out with any turned card."
        return [note] if position.wild_rank is None and self.options.game_rules().turns_a_card else []

    def complete_position(self, start_position: Any, position: Position, checked: CheckedPosition) -> None:
        refuse_extras(position, self.preset, "direction", "banned", "demand")
        if not all(checked.sizes):
            raise InputError("A seat has no cards, so the game is over.")
        dealt = self.fill_hand_sizes([None] * len(checked.sizes), 0, 0)
        left = self.options.decks * DECK_SIZE - sum(checked.sizes) - len(checked.gone)
        if self.options.draw == "refill" and any(
            size > self.options.hand_size + self.options.dealer_extra for size in checked.sizes
        ):
            raise InputError(
                f"A hand has {max(checked.sizes)} cards, but one in this game has at most {max(dealt)}."
            )
        is_late = self.options.draw == "refill" and min(checked.sizes) < self.options.hand_size
        if position.stock is None:
            stock = 0 if is_late else left
        else:
            stock = whole_number("The stock", position.stock, 0, left)
        start_position.wild = 0 if position.wild_rank is None else self._wild(position.wild_rank)
        start_position.stock_size = stock
        is_untouched = stock == left and len(checked.gone) <= checked.top.size
        start_position.is_opening = (
            is_untouched and checked.top.kind == NOTHING and checked.turn == 0 and checked.sizes == dealt
        )
        if not is_untouched:
            start_position.have_played = (1 << len(dealt)) - 1
        elif checked.top.kind != NOTHING:
            start_position.have_played = 1 << checked.maker
        if start_position.is_opening and position.wild_rank is not None:
            turned = (read_rank(position.wild_rank) - 1) % RANKS
            if not any(rank_of(card) == turned for card in start_position.pool[: start_position.pooled]):
                raise InputError(f"No card is left to turn that would make {position.wild_rank} wild.")


_CLASSIC = GandengyanOptions(
    dealer_extra=1,
    wilds="jokers",
    draw="trick_winner",
    wild_single="never",
    wild_in_last_play=True,
    pair_of_twos=True,
    pair_runs=True,
    bombs=True,
    pass_is_final=False,
    held_doubles=False,
    spring="each_loser",
)
PRESETS = [
    ("Gandengyan (干瞪眼) with a turned-up wild rank", Gandengyan("gandengyan", GandengyanOptions())),
    ("Gandengyan as commonly played, with bombs", Gandengyan("gandengyan-classic", _CLASSIC)),
]

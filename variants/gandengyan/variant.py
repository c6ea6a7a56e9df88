"""Gandengyan as a variant, and its presets."""

from collections.abc import Iterator, Sequence
from typing import Any

from sim.bits import only
from sim.cards import ONE_DECK, RANKS, Cards, listed
from sim.counting import Figures
from sim.errors import InputError
from sim.ledger import Ledger, Opening
from sim.minds import BOMBS
from sim.notation import base_cards, read_hand, read_rank
from sim.players import Player, check_restrictions, chunk_for, player_keys
from sim.records import blank, blank_array, columns
from sim.shapes import MAX_SHAPES, PlaySlot, Shape, Shapes
from sim.survey import Survey
from sim.weights import settings
from variants.base import Event, Hand, Play, ToBeat, Variant
from variants.gandengyan import deals, exact, ledger, rows
from variants.gandengyan.engine import Sitting, play_games
from variants.gandengyan.listing import list_plays
from variants.gandengyan.options import GandengyanOptions
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.plays import BOTH_JOKERS, KIND_NAMES, formable, holding_of, is_sized
from variants.gandengyan.round import DECK_SIZE, wild_cards
from variants.gandengyan.transcript import game_events


class Gandengyan(Variant[GandengyanOptions]):
    rules_version = 1
    players_version = 1
    kind_names = KIND_NAMES
    weights = Weights

    def legal_plays(
        self, hand: Hand, to_beat: ToBeat | None = None, *, wild_rank: str | int | None = None
    ) -> list[Play]:
        """One play for each kind, rank and size. Without `wild_rank`, only the jokers are wild."""
        rules, wild = self.options.game_rules(), BOTH_JOKERS
        if wild_rank is not None:
            if not rules.turns_a_card or read_rank(wild_rank) >= RANKS:
                raise InputError(f"{wild_rank} cannot be the wild rank in {self.name}.")
            wild = wild_cards(read_rank(wild_rank))
        cards = base_cards(read_hand(hand, self.deck(), DECK_SIZE))
        plays = blank_array(PlaySlot, MAX_SHAPES)
        found = list_plays(cards.once, wild, self._read_top(to_beat), rules, blank(Shapes), plays)
        return [self._play_in(slot) for slot in plays[:found]]

    def deal_surveys(self) -> list[Survey]:
        rules = self.options.game_rules()
        return [
            Survey(deals.measure_hands, rules, deals.Workspace, deals.Row, deals.hand_metrics(rules), 150_000)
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
        )
        return exact.METRICS[metric](deal)

    def play_survey(self, players: Sequence[Player], matches: bool) -> Survey:
        rules = self.options.game_rules()
        check_restrictions(players, self.forbiddable(), self.name)
        weights = settings(Weights, columns(Sitting).weights, players)
        metrics = rows.play_metrics(columns(rows.Row), player_keys(players), matches, rules)
        seatings = rules.seats if len(players) > 1 else 1
        chunk = chunk_for(players, 80_000 // seatings // (rules.match_games if matches else 1))
        return Survey(
            play_games, rules, Sitting, rows.Row, metrics, chunk, players, seatings, matches, weights
        )

    def ledger(self) -> Ledger:
        return ledger.of_gandengyan(self.options.game_rules())

    def hands_survey(self) -> Survey:
        return Survey(ledger.deal_hands, self.options.game_rules(), deals.Workspace, Opening, [], 50_000)

    def deck(self) -> dict[int, int]:
        return dict.fromkeys(listed(Cards(ONE_DECK, 0)), 1)

    def forbiddable(self) -> int:
        return BOMBS * self.options.bombs

    def _is_shape(self, shape: Shape) -> bool:
        rules, everything = self.options.game_rules(), holding_of(ONE_DECK, BOTH_JOKERS, DECK_SIZE)
        return (
            is_sized(shape, rules)
            and formable(everything, shape.kind, shape.size, only(shape.rank), rules) > 0
        )

    def _seated(self, seating: int) -> list[int]:
        return [rows.player_at(seat, seating) for seat in range(self.options.seats)]

    def _round_events(self, workspace: Any, row: Any, matches: bool) -> Iterator[Event]:
        return game_events(workspace, row, self.options.game_rules())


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

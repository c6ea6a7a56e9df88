"""Gandengyan as a variant, and its presets."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from sim.analysis.schema import Schema
from sim.cards import ONE_DECK, Cards, card_numbers
from sim.compiled.records import column_numbers
from sim.engine.simulation import Simulation
from sim.minds import FORBID_BOMBS
from sim.players.lineup import seatings_of
from sim.players.spec import Player, chunk_for, player_keys
from sim.players.weights import settings
from variants.base import DealOdds, Variant
from variants.gandengyan import metrics as rows
from variants.gandengyan import schema
from variants.gandengyan.engine import ENGINE
from variants.gandengyan.hands import GandengyanHands
from variants.gandengyan.odds import deal_odds
from variants.gandengyan.options import GandengyanOptions
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.redeal import redeal
from variants.gandengyan.rules.plays import KIND_NAMES
from variants.gandengyan.session import Session
from variants.gandengyan.stepping import GandengyanStepping
from variants.interactive.protocol import HandRules, Stepping
from variants.kinds import Kinds
from variants.outcomes import total_metrics


class Gandengyan(Variant[GandengyanOptions]):
    kinds = Kinds(KIND_NAMES, (None,) * len(KIND_NAMES), frozenset())
    payoff_column = "points"
    weights = Weights
    game = "gandengyan"
    players_version = 2
    networks = Path(__file__).parent / "players" / "learned"

    def sides(self) -> Sequence[int]:
        return range(self.options.seats)

    def build_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        rules = self.options.game_rules()
        weights = settings(Weights, column_numbers(Session).weights, players)
        metrics = rows.play_metrics(column_numbers(rows.GameRow), player_keys(players), matches, rules)
        if matches:
            metrics += total_metrics(column_numbers(rows.GameRow), players, "Total for the match", "Points")
        seatings = seatings_of(players)
        chunk = chunk_for(players, 120_000 // seatings // (rules.match_games if matches else 1))
        return Simulation(
            ENGINE,
            rules,
            Session,
            rows.GameRow,
            metrics,
            chunk,
            players,
            seatings,
            matches,
            weights,
        )

    def schema(self) -> Schema:
        return schema.of_gandengyan(self.options.game_rules())

    def deck(self) -> dict[int, int]:
        return dict.fromkeys(card_numbers(Cards(ONE_DECK, 0)), self.options.decks)

    def restrictions(self) -> dict[str, int]:
        return {"no-bombs": FORBID_BOMBS} if self.options.bombs else {}

    @cached_property
    def odds(self) -> DealOdds:
        return deal_odds(self.options)

    @cached_property
    def hands(self) -> HandRules:
        return GandengyanHands(self)

    @cached_property
    def stepping(self) -> Stepping:
        return GandengyanStepping(self, ENGINE.observe, redeal)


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

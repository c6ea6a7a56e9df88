"""Gandengyan as a variant, and its presets."""

from collections.abc import Sequence
from functools import cached_property
from math import sqrt

from sim.analysis.schema import Schema
from sim.cards import Cards, card_numbers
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
from variants.gandengyan.players.learned.rules import describe_rules
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.rules.plays import BOMB_KINDS
from variants.gandengyan.session import Session
from variants.gandengyan.stepping import GandengyanStepping
from variants.interactive.protocol import HandRules, Stepping
from variants.kinds import Kinds
from variants.outcomes import total_metrics

_LONG_HAND = 10  # cards


class Gandengyan(Variant[GandengyanOptions]):
    payoff_column = "points"
    weights = Weights
    game = "gandengyan"
    players_version = 5

    @cached_property
    def networks(self) -> str:  # type: ignore[override]
        """Rules with most of Dou Dizhu's traits call for such other play that they have their own."""
        options = self.options
        traits = options.follow == "any_higher", options.draw == "none", options.hand_size >= _LONG_HAND
        return "variants.gandengyan.players.learned" + (".doudizhu" if sum(traits) >= 2 else "")

    @cached_property
    def kinds(self) -> Kinds:
        return self.options.numbered_kinds()

    def sides(self) -> Sequence[int]:
        """Seat 0 deals a single game. In a match, the sides move with the deal."""
        seats = range(self.options.seats)
        return [min(seat, 1) for seat in seats] if self.options.sides == "dealer_alone" else seats

    def build_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        rules = self.options.game_rules()
        weights = settings(Weights, column_numbers(Session).weights, players)
        metrics = rows.play_metrics(
            column_numbers(rows.GameRow), player_keys(players), matches, rules, self.kind_names
        )
        if matches:
            metrics += total_metrics(column_numbers(rows.GameRow), players, "Total for the match", "Points")
        seatings = seatings_of(players)
        games = 120_000 if rules.is_usual else min(60_000, 14_000_000 // rules.hand_size**2)
        chunk = chunk_for(players, games // seatings // (rules.match_games if matches else 1))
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
        return schema.of_gandengyan(self.options.game_rules(), self.kind_names, self.sides())

    def deck(self) -> dict[int, int]:
        return dict.fromkeys(card_numbers(Cards(self.options.deck, 0)), self.options.decks)

    def rule_inputs(self) -> Sequence[float]:
        return describe_rules(self.options)

    def usual_payoff(self) -> int:
        """A loser pays about its hand, after doubling, and a winner gets that from each."""
        options = self.options
        paid = 2 if options.payment == "stake" else options.hand_size
        return round(min(paid, options.payment_cap or paid) * sqrt(options.seats - 1))

    def restrictions(self) -> dict[str, int]:
        return {"no-bombs": FORBID_BOMBS} if self.options.game_rules().in_play & BOMB_KINDS else {}

    @cached_property
    def odds(self) -> DealOdds:
        return deal_odds(self.options)

    @cached_property
    def hands(self) -> HandRules:
        return GandengyanHands(self)

    @cached_property
    def stepping(self) -> Stepping:
        return GandengyanStepping(self, ENGINE.observe, ENGINE.redeal)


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

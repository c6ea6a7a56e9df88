"""Guandan as a variant, and its presets."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import Any, ClassVar, TypeVar

from sim.analysis.schema import Schema
from sim.cards import ONE_DECK, Cards, card_numbers
from sim.compiled.records import column_numbers
from sim.engine.simulation import Simulation
from sim.errors import InputError
from sim.minds import FORBID_BOMBS
from sim.players.lineup import seatings_of
from sim.players.spec import Player, chunk_for
from sim.players.weights import settings
from sim.stats.metrics import Metric
from variants.base import DealOdds, Variant
from variants.guandan import metrics as rows
from variants.guandan import schema
from variants.guandan.engine import ENGINE
from variants.guandan.hands import GuandanHands
from variants.guandan.odds import deal_odds
from variants.guandan.options import GuandanOptions
from variants.guandan.players.learned.rules import describe_rules
from variants.guandan.players.weights import Weights
from variants.guandan.rules.params import team_of
from variants.guandan.rules.plays import BOMB_KINDS
from variants.guandan.session import Session
from variants.guandan.stepping import GuandanStepping
from variants.interactive.protocol import HandRules, Stepping
from variants.kinds import Kinds

_O = TypeVar("_O", bound=GuandanOptions)
_CARDS = tuple(card_numbers(Cards(ONE_DECK, 0)))
_ROUNDS_A_MATCH = 12  # roughly; it only sizes chunks


class Guandan(Variant[_O]):
    payoff_column = "levels"
    weights: ClassVar[Any] = Weights
    game = "guandan"
    players_version = 5
    networks = "variants.guandan.players.learned"

    @cached_property
    def kinds(self) -> Kinds:
        return self.options.numbered_kinds()

    def sides(self) -> Sequence[int]:
        return [team_of(seat) for seat in range(self.options.seats)]

    def build_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        if matches and self.options != self.for_matches().options:
            raise InputError("The option level is for single rounds. For a match, set start_level.")
        weights = settings(Weights, column_numbers(Session).weights, players)
        metrics = self._play_metrics(column_numbers(rows.RoundRow), players, matches)
        seatings = seatings_of(players)
        chunk = chunk_for(players, 60_000 // seatings // (_ROUNDS_A_MATCH if matches else 1))
        rules = self.options.guandan_rules()
        return Simulation(
            ENGINE, rules, Session, rows.RoundRow, metrics, chunk, players, seatings, matches, weights
        )

    def _play_metrics(self, c: rows.RoundRow, players: Sequence[Player], matches: bool) -> list[Metric]:
        options = self.options
        of_rounds = rows.round_metrics(c, players, options.play_rules(), self.kind_names)
        if not matches:
            return of_rounds
        return [
            *rows.match_metrics(c, players, options.seats, options.tribute, options.match_rounds),
            *of_rounds,
            *rows.standing_metrics(c, players, options.seats, options.match_rounds),
        ]

    def schema(self) -> Schema:
        return schema.of_guandan(self.options)

    def deck(self) -> dict[int, int]:
        return dict.fromkeys(_CARDS, self.options.decks) | self.function_cards.deck()

    def rule_inputs(self) -> Sequence[float]:
        return describe_rules(self.options)

    def usual_payoff(self) -> int:
        return max(1, round(fmean(self.options.level_steps)))

    def restrictions(self) -> dict[str, int]:
        has_bombs = BOMB_KINDS & self.options.play_rules().in_play
        return {"no-bombs": FORBID_BOMBS} if has_bombs else {}

    @cached_property
    def odds(self) -> DealOdds:
        return deal_odds(self.options, self.function_cards)

    @cached_property
    def hands(self) -> HandRules:
        return GuandanHands(self)

    @cached_property
    def stepping(self) -> Stepping:
        return GuandanStepping(self, ENGINE.observe, ENGINE.redeal)


PRESETS = [
    ("Guandan (掼蛋) by the competition rules", Guandan("guandan", GuandanOptions())),
    (
        "Guandan with three house rules",
        Guandan(
            "guandan-club",
            GuandanOptions(
                plate_beats_full_house_and_tube=True, tribute_leader="receiver", anti_tribute="team"
            ),
        ),
    ),
]

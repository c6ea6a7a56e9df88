"""UNO-Guandan as a variant, and its preset."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from sim.analysis.schema import Schema
from sim.cards.functions import FunctionCards
from sim.compiled.records import column_numbers
from sim.engine.simulation import Simulation
from sim.players.spec import Player
from sim.players.weights import settings
from sim.stats.metrics import Metric
from variants.base import DealOdds
from variants.guandan.variant import Guandan
from variants.interactive.protocol import HandRules, Stepping
from variants.uno_guandan import metrics as rows
from variants.uno_guandan.card_table import card_table, function_cards, game_rules
from variants.uno_guandan.engine import ENGINE
from variants.uno_guandan.hands import UnoHands
from variants.uno_guandan.odds import deal_odds
from variants.uno_guandan.options import UnoOptions
from variants.uno_guandan.players.learned.rules import describe_rules
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.schema import with_function_cards
from variants.uno_guandan.session import UnoSession
from variants.uno_guandan.stepping import UnoStepping


@lru_cache(maxsize=64)
def _metrics_of(cards: FunctionCards, kind_names: tuple[str, ...]) -> list[Metric]:
    """Describing them takes longer than a short run does, and most options leave them as they are."""
    return rows.function_metrics(column_numbers(rows.UnoRoundRow), cards, kind_names)


class UnoGuandan(Guandan[UnoOptions]):
    weights = Weights
    game = "uno-guandan"
    networks = "variants.uno_guandan.players.learned"
    training_games = 300_000

    @cached_property
    def function_cards(self) -> FunctionCards:
        return function_cards(self.options)

    def _function_metrics(self) -> list[Metric]:
        return list(_metrics_of(self.function_cards, self.kinds.names))

    def build_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        plain = super().build_simulation(players, matches)
        c, at = column_numbers(rows.UnoRoundRow), column_numbers(UnoSession)
        cards = card_table(self.function_cards, self.kinds).tolist()
        return replace(
            plain,
            kernel=ENGINE,
            rules=game_rules(self.options),
            workspace=UnoSession,
            row=rows.UnoRoundRow,
            metrics=self._play_metrics(c, players, matches) + self._function_metrics(),
            settings=settings(Guandan.weights, at.weights, players)
            | settings(Weights, at.uno_weights, players)
            | dict(enumerate(cards, int(at.state.table.cards.starts))),
            chunk=max(1, plain.chunk // 2),
        )

    def schema(self) -> Schema:
        return with_function_cards(
            super().schema(), self.function_cards, self._function_metrics(), self.kind_names
        )

    def rule_inputs(self) -> Sequence[float]:
        return describe_rules(self.options)

    def restrictions(self) -> dict[str, int]:
        table = self.function_cards
        rows = {"no-bans": ["ban", "green_ban"], "no-reverses": ["reverse"], "no-function-cards": table.rows}
        rows |= {f"no-{card.row.replace('_', '-')}": [card.row] for card in table.by_number.values()}
        return super().restrictions() | {name: table.of_rows(*each) << 1 for name, each in rows.items()}

    @cached_property
    def odds(self) -> DealOdds:
        return deal_odds(self.options, self.function_cards)

    @cached_property
    def hands(self) -> HandRules:
        return UnoHands(self)

    @cached_property
    def stepping(self) -> Stepping:
        return UnoStepping(self, ENGINE.observe, ENGINE.redeal)


PRESETS = [("Guandan with the paper's twelve UNO cards", UnoGuandan("uno-guandan", UnoOptions()))]

"""The odds of Gandengyan's deals, simulated and exact."""

from sim.engine.dealt import Opening
from sim.engine.simulation import Simulation
from variants.base import DealOdds
from variants.gandengyan.deals import dealt
from variants.gandengyan.deals.exact import ExactOdds
from variants.gandengyan.deals.sampled import (
    CommonRow,
    HandRow,
    Workspace,
    hand_metrics,
    measure_common_hands,
    measure_hands,
)
from variants.gandengyan.options import GandengyanOptions
from variants.gandengyan.rules.params import is_common


def deal_odds(options: GandengyanOptions) -> DealOdds:
    rules = options.game_rules()
    metrics = hand_metrics(rules, options.numbered_kinds().names)
    kernel, row = (measure_common_hands, CommonRow) if is_common(rules) else (measure_hands, HandRow)
    exact = ExactOdds(options)
    return DealOdds(
        [Simulation(kernel, rules, Workspace, row, metrics, 150_000)],
        Simulation(dealt.deal_hands, rules, Workspace, Opening, [], 50_000),
        exact.figures,
        exact.dealing,
    )

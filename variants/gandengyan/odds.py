"""The odds of Gandengyan's deals, simulated and exact."""

from sim.engine.dealt import Opening
from sim.engine.simulation import Simulation
from variants.base import DealOdds
from variants.gandengyan.deals import dealt
from variants.gandengyan.deals.exact import ExactOdds
from variants.gandengyan.deals.sampled import HandRow, Workspace, hand_metrics, measure_hands
from variants.gandengyan.options import GandengyanOptions


def deal_odds(options: GandengyanOptions) -> DealOdds:
    rules = options.game_rules()
    metrics = hand_metrics(rules, options.numbered_kinds().names)
    return DealOdds(
        [Simulation(measure_hands, rules, Workspace, HandRow, metrics, 150_000)],
        Simulation(dealt.deal_hands, rules, Workspace, Opening, [], 50_000),
        ExactOdds(options).figures,
    )

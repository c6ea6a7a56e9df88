"""The odds of Gandengyan's deals, simulated and exact."""

from dataclasses import fields

from sim.engine.dealt import Opening
from sim.engine.simulation import Simulation
from variants.base import DealOdds
from variants.gandengyan.deals import dealt, exact
from variants.gandengyan.deals.sampled import HandRow, Workspace, hand_metrics, measure_hands
from variants.gandengyan.options import GandengyanOptions


def deal_odds(options: GandengyanOptions) -> DealOdds:
    rules = options.game_rules()
    known = options.model_dump() | {"turned_rank": rules.turns_a_card}
    deal = exact.Deal(**{field.name: known[field.name] for field in fields(exact.Deal)})
    return DealOdds(
        [Simulation(measure_hands, rules, Workspace, HandRow, hand_metrics(rules), 150_000)],
        Simulation(dealt.deal_hands, rules, Workspace, Opening, [], 50_000),
        lambda metric: exact.METRICS[metric](deal),
    )

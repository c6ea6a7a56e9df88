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
    deal = {field.name: known[field.name] for field in fields(exact.Deal)}
    is_listed = (
        rules.is_usual and not (options.leave_out or options.without_kinds) and options.smallest_bomb == 3
    )
    return DealOdds(
        [
            Simulation(
                measure_hands,
                rules,
                Workspace,
                HandRow,
                hand_metrics(rules, options.numbered_kinds().names),
                150_000,
            )
        ],
        Simulation(dealt.deal_hands, rules, Workspace, Opening, [], 50_000),
        lambda metric: (
            exact.METRICS[metric](exact.Deal(**deal)) if is_listed and metric in exact.METRICS else {}
        ),
    )

"""The odds of Guandan's deals, simulated and exact."""

from functools import partial

from sim.cards.dealer import Dealer
from sim.cards.functions import FunctionCards
from sim.engine.dealt import Opening
from sim.engine.simulation import Simulation
from sim.stats.counting import Figures
from variants.base import DealOdds
from variants.guandan.deals import dealt, exact, fewest, sampled
from variants.guandan.options import GuandanOptions
from variants.guandan.rules.params import RANDOM_LEVEL


def deal_odds(options: GuandanOptions, functions: FunctionCards) -> DealOdds:
    game, others = options.guandan_rules(), sum(functions.deck().values())
    rules = sampled.DealRules(game, functions.starts)
    slow = partial(
        Simulation, rules=rules, workspace=fewest.FewestWorkspace, row=fewest.FewestRow, chunk=4_000
    )
    simulations = [
        Simulation(
            sampled.measure_bombs, rules, Dealer, sampled.BombRow, sampled.bomb_metrics(others), 400_000
        ),
        Simulation(sampled.measure_kinds, rules, Dealer, sampled.KindRow, sampled.kind_metrics(), 125_000),
        slow(fewest.measure_fewest, metrics=[fewest.fewest_metric()], optional=True),
        slow(fewest.measure_bombs_free, metrics=[fewest.bombs_free_metric()], optional=True),
    ]
    level = None if game.level == RANDOM_LEVEL else game.level
    deal = exact.Deal(level, game.wilds, others, frozenset(options.without_kinds))

    def count(metric: str) -> Figures:
        return exact.METRICS[metric](deal) if metric in exact.METRICS else {}

    return DealOdds(simulations, Simulation(dealt.deal_hands, rules, Dealer, Opening, [], 50_000), count)

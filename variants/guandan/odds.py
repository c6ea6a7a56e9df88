"""The odds of Guandan's deals, simulated and exact."""

from sim.cards.dealer import Dealer
from sim.cards.functions import FunctionCards
from sim.engine.dealt import Opening
from sim.engine.simulation import Simulation
from sim.stats.counting import Figures
from variants.base import DealOdds
from variants.guandan.deals import dealt, exact, fewest, sampled
from variants.guandan.options import GuandanOptions


def _fewest_plays(deal: sampled.DealRules, bombs_free: bool) -> Simulation:
    rules, metrics = fewest.fewest_rules(deal, bombs_free), [fewest.fewest_metric(bombs_free)]
    workspace, row = fewest.FewestWorkspace, fewest.FewestRow
    return Simulation(fewest.measure_fewest, rules, workspace, row, metrics, 4_000, optional=True)


def deal_odds(options: GuandanOptions, functions: FunctionCards) -> DealOdds:
    game, others = options.guandan_rules(), sum(functions.deck().values())
    rules = sampled.DealRules(game, functions.starts)
    of_bombs, of_kinds = (
        sampled.bomb_metrics(game.play, others),
        sampled.kind_metrics(game.play, options.kind_numbers()),
    )
    simulations = [
        Simulation(sampled.measure_bombs, rules, Dealer, sampled.BombRow, of_bombs, 400_000),
        Simulation(sampled.measure_kinds, rules, Dealer, sampled.KindRow, of_kinds, 125_000),
        _fewest_plays(rules, bombs_free=False),
        _fewest_plays(rules, bombs_free=True),
    ]
    deal = exact.Deal(options)

    def count(metric: str) -> Figures:
        return exact.METRICS[metric](deal) if metric in exact.METRICS else {}

    hands = Simulation(dealt.deal_hands, rules, Dealer, Opening, [], 50_000)
    return DealOdds(simulations, hands, count, deal.dealing)

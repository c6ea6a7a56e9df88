"""The odds of UNO-Guandan's deals, which are Guandan's and those of the colours and the function cards."""

from sim.cards.dealer import Dealer
from sim.cards.functions import FunctionCards
from sim.engine.simulation import Simulation
from variants.base import DealOdds
from variants.guandan import odds as guandan
from variants.guandan.deals.exact import Deal
from variants.guandan.deals.sampled import DealRules
from variants.uno_guandan.card_table import game_rules
from variants.uno_guandan.deals.colours import ColourRow, colour_metrics, measure_colours
from variants.uno_guandan.deals.functions import exact_row_odds, row_simulations
from variants.uno_guandan.options import UnoOptions


def deal_odds(options: UnoOptions, functions: FunctionCards) -> DealOdds:
    plain = guandan.deal_odds(options, functions)
    metrics = colour_metrics(options.kind_numbers())
    by_colour = Simulation(measure_colours, game_rules(options), Dealer, ColourRow, metrics, 15_000)
    by_row = row_simulations(DealRules(options.guandan_rules(), functions.starts), functions)
    return plain._replace(
        simulations=[*plain.simulations, by_colour, *by_row],
        exact=lambda metric: exact_row_odds(metric, functions, Deal(options).hand) or plain.exact(metric),
    )

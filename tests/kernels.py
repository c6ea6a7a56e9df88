"""Compiles the kernels that the tests need.

A process types each rule only once, and a game's kernels share most of their rules. So two processes start at
opposite ends of the list of games, and share a game only where they meet.
"""

from functools import partial

from cardlab import hand, load
from sim.execution.workers import in_parallel
from sim.players.spec import read_players
from variants.uno_guandan.deals.draws import draw_simulation

# UNO-Guandan uses many of Guandan's rules.
GAMES = ("uno-guandan", "guandan", "gandengyan")


def compile_all():
    list(in_parallel(_compile_in_order, iter([(1,), (-1,)]), 2))


def _compile_in_order(step):
    for game in GAMES[::step]:
        variant = load(game)
        for calls in (_warmups(variant), _first_uses(variant)):
            for call in calls[::step]:
                call()


def _warmups(variant):
    playing = variant.play_simulation(read_players("search:1,planner"), False)
    simulations = [playing, *variant.odds.simulations, variant.odds.hands]
    if variant.game == "uno-guandan":
        simulations.append(draw_simulation())
    return [warmup for simulation in simulations for warmup in simulation.warmups().values()]


def _first_uses(variant):
    """Calls that list plays, arrange a hand, play one out, choose cards, and solve an endgame."""
    advise = partial(hand, "S3 S4", variant, games=1, players="greedy", jobs=1)
    uses = [partial(variant.legal_plays, "S3"), lambda: variant.new_game().arrangement(), advise]
    uses.append(partial(_choose_cards, variant))
    if variant.game == "guandan":
        uses.append(partial(advise, others=["S5", "S6", "S7"]))
    return uses


def _choose_cards(variant):
    view = variant.new_game().view()
    view.card_choices(view.legal_actions[0])

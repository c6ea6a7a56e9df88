"""Compiles common kernels once, before xdist's workers would each do so, and sets the install tests apart."""

import signal
from functools import partial
from operator import call

import pytest

from sim.execution.runner import Backend, Task, run_tasks
from sim.execution.workers import in_parallel
from sim.players.spec import read_players
from tests.support import GAMES
from variants import load
from variants.uno_guandan.deals.draws import draw_simulation

PLAYERS = ("learned", "search:1", "planner")


def pytest_addoption(parser):
    parser.addoption("--install", action="store_true", help="also run the slow tests that install cardlab")


def pytest_configure(config):
    config.addinivalue_line("markers", "install: installs cardlab afresh; runs only with --install")
    config.addinivalue_line("markers", "slow: takes seconds, or compiles; `-m 'not slow'` leaves these out")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--install"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("install")])
        items[:] = [item for item in items if not item.get_closest_marker("install")]


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(specs):
    # UNO-Guandan takes longest, so it goes first.
    variants = [load(game) for game in sorted(GAMES, reverse=True)]
    simulations = [
        *(
            variant.play_simulation(read_players(players), False)
            for players in PLAYERS
            for variant in variants
        ),
        draw_simulation(),
        *(simulation for variant in variants for simulation in variant.odds.simulations),
    ]
    run_tasks([Task(simulation, 1) for simulation in simulations], 1, Backend(len(specs)))
    # These need the kernels above, or are small.
    calls = [
        partial(_look_and_list, variant) for variant in variants if not variant.stepping.observe.is_compiled
    ]
    schemas = [variant.schema() for variant in variants]
    evaluators = {
        kernel: warm for schema in schemas for kernel, warm in schema.warmups(schema.valued).items()
    }
    calls += [warm for kernel, warm in evaluators.items() if not kernel.is_compiled]
    list(in_parallel(call, ((each,) for each in calls), len(specs)))


@pytest.fixture(autouse=True)
def _ctrl_c_as_before():
    """A command that runs in this process expects it to exit, and changes the handler for that."""
    before = signal.getsignal(signal.SIGINT)
    yield
    signal.signal(signal.SIGINT, before)


def _look_and_list(variant):
    variant.legal_plays("S3")
    variant.new_game()

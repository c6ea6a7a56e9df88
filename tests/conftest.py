"""Compiles common kernels once, before xdist's workers would each do so, and sets the install tests apart."""

import gc
import signal

import pytest
from hypothesis import settings

from sim.execution.runner import Backend, Task, run_tasks
from sim.players.spec import read_players
from tests import support
from tests.support import GAMES
from variants import load
from variants.uno_guandan.deals.draws import draw_simulation

ON_REQUEST = {"install": "installs cardlab afresh", "thorough": "takes minutes, or has a large sample"}
PLAYERS = ("search:1", "planner")


def pytest_addoption(parser):
    for mark, meaning in ON_REQUEST.items():
        parser.addoption(f"--{mark}", action="store_true", help=f"also run each test that {meaning}")


def pytest_configure(config):
    for mark, meaning in ON_REQUEST.items():
        config.addinivalue_line("markers", f"{mark}: {meaning}; runs only with --{mark}")
    config.addinivalue_line("markers", "slow: takes seconds, or compiles; `-m 'not slow'` leaves these out")
    support.is_thorough = config.getoption("thorough")
    examples = support.sized(100, 400)
    settings.register_profile("ours", derandomize=True, database=None, deadline=None, max_examples=examples)
    settings.load_profile("ours")


def pytest_collection_modifyitems(config, items):
    unwanted = [mark for mark in ON_REQUEST if not config.getoption(mark)]
    left_out = [item for item in items if any(map(item.get_closest_marker, unwanted))]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def pytest_collection_finish():
    """As in the command, the many objects that imports make are not searched for garbage again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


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


@pytest.fixture(autouse=True)
def _ctrl_c_as_before():
    """A command that runs in this process expects it to exit, and changes the handler for that."""
    before = signal.getsignal(signal.SIGINT)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(autouse=True)
def _no_adapting(monkeypatch, request):
    """Finding out whether `learned` has mastered some rules takes half a minute."""
    if request.module.__name__ != "tests.experiments.training.test_adapting":
        monkeypatch.setattr("experiments.training.adapting._is_preset", lambda _: True)

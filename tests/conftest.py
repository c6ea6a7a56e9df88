"""Has the kernels compiled before xdist's workers start, and chooses and orders the tests."""

import gc
import signal

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from tests import kernels, support

ON_REQUEST = {"install": "installs cardlab afresh", "thorough": "takes minutes, or has a large sample"}


def pytest_addoption(parser):
    for mark, meaning in ON_REQUEST.items():
        parser.addoption(f"--{mark}", action="store_true", help=f"also run each test that {meaning}")


def pytest_configure(config):
    for mark, meaning in ON_REQUEST.items():
        config.addinivalue_line("markers", f"{mark}: {meaning}; runs only with --{mark}")
    config.addinivalue_line("markers", "slow: takes seconds, or compiles; `-m 'not slow'` leaves these out")
    config.addinivalue_line("markers", "first: takes so long that a worker might otherwise end on it alone")
    support.is_thorough = config.getoption("thorough")
    examples = support.sized(100, 400)
    settings.register_profile("ours", derandomize=True, database=None, deadline=None, max_examples=examples)
    settings.load_profile("ours")
    # Hypothesis would parse our loaded modules for constants, which is slow and depends on the tests' order.
    providers._get_local_constants = providers.Constants


def pytest_collection_modifyitems(config, items):
    unwanted = [mark for mark in ON_REQUEST if not config.getoption(mark)]
    left_out = dict.fromkeys(item for item in items if any(map(item.get_closest_marker, unwanted)))
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]
    items.sort(key=lambda item: not item.get_closest_marker("first"))


def pytest_collection_finish():
    """As in the command, the many objects that imports make are not searched for garbage again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    kernels.compile_all()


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

"""Ctrl-C, at the moments that timing alone would seldom hit."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from joblib.externals.loky.process_executor import _ExecutorManagerThread

from sim.execution import interrupts
from sim.execution.workers import in_parallel
from tests.support import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs signal masks")]

# In a new process, since the first workers of all are the ones that Python's resource tracker exposes.
STARTING = """
import contextlib, psutil, signal
from sim.execution import interrupts, workers
real = interrupts.held

@contextlib.contextmanager
def interrupting():
    with real():
        yield
        for child in psutil.Process().children():
            child.send_signal(signal.SIGINT)

interrupts.held = interrupting
signal.signal(signal.SIGINT, signal.default_int_handler)
print(list(workers.in_parallel(abs, zip([-1, -2, -3]), 2)))
"""


@pytest.fixture(autouse=True)
def listening():
    """Background jobs ignore Ctrl-C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def test_workers_that_are_starting_do_not_hear_it():
    done = subprocess.run([sys.executable, "-c", STARTING], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[1, 2, 3]\n", "")


def test_a_command_that_is_exiting_is_left_to_it():
    exiting = "import atexit, signal; atexit.register(signal.raise_signal, signal.SIGINT)"
    script = f"{exiting}; from cardlab.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "--version"], cwd=ROOT, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.split()[0], done.stderr) == (0, "cardlab", "")


def test_it_is_heard_after_the_hold_even_if_another_thread_took_it():
    go, steps = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and signal.raise_signal(signal.SIGINT))
    other.start()

    def work():
        with interrupts.held():
            go.set()
            other.join()
            steps.append("started")

    with pytest.raises(KeyboardInterrupt):
        work()
    assert steps == ["started"]


def test_it_abandons_a_call_that_cannot_hear_it():
    release = threading.Event()

    def call():
        signal.raise_signal(signal.SIGINT)
        release.wait()

    try:
        with pytest.raises(KeyboardInterrupt):
            interrupts.interruptible(call)
        assert interrupts.has_abandoned_call()
    finally:
        release.set()
    while interrupts.has_abandoned_call():  # Later tests run commands, which would then end this process.
        time.sleep(0.01)


def test_stopping_just_as_a_call_is_handed_in_is_quiet(monkeypatch):
    real, crashes = _ExecutorManagerThread.flag_executor_shutting_down, []

    def with_a_late_call(manager):
        manager.work_ids_queue.put(-1)
        real(manager)

    monkeypatch.setattr(threading, "excepthook", crashes.append)
    results = in_parallel(time.sleep, zip([0, 600, 600]), 2)
    next(results)
    with monkeypatch.context() as patch:
        patch.setattr(_ExecutorManagerThread, "flag_executor_shutting_down", with_a_late_call)
        results.close()
    assert crashes == []
    assert list(in_parallel(abs, zip([-1, -2]), 2)) == [1, 2]

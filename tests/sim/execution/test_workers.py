"""Calls on worker processes."""

import os
import time

import pytest

from sim.execution.workers import in_parallel

_KEPT = []


def grow(place):
    """Keep 320 MB in the third call, when loky has taken its first measure of the worker."""
    if place == 2:
        _KEPT.append(b"x" * 320_000_000)
    time.sleep(1.1 if place == 2 else 0.2)  # loky measures a worker at most once a second.
    return place, os.getpid()


@pytest.mark.slow
def test_a_worker_that_grows_is_replaced_without_a_warning_or_a_lost_call(recwarn):
    places, workers = zip(*in_parallel(grow, zip(range(16)), 2), strict=True)
    assert places == tuple(range(16))
    assert workers[2] not in workers[3:]
    assert [str(warning.message) for warning in recwarn] == []

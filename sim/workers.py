"""Calls a function many times over, on worker processes."""

import signal
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any


def in_parallel(
    function: Callable[..., Any], calls: Iterator[tuple[Any, ...]], jobs: int
) -> Generator[Any, None, None]:
    """The function's result for each tuple of arguments, in order."""
    if jobs == 1:
        yield from (function(*arguments) for arguments in calls)
        return
    from joblib import Parallel, delayed

    with Parallel(n_jobs=jobs, return_as="generator", batch_size=1, max_nbytes=None) as parallel:
        with _interrupts_held():
            results = parallel(delayed(function)(*arguments) for arguments in calls)
        yield from results


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers started meanwhile never hear Ctrl-C. This process hears it afterwards, and stops them."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)

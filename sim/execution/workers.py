"""Makes many calls on this machine's worker processes."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar, cast

from sim.errors import RunError
from sim.execution import interrupts

_T = TypeVar("_T")

_WAVE = 100  # how many calls are handed out at once for each worker
_POLL = 0.2  # seconds
_DIED = "A worker process died. It may have been killed, or have run out of memory."
_OWN = threading.local()


def in_parallel(
    function: Callable[..., Any], calls: Iterator[tuple[Any, ...]], jobs: int
) -> Generator[Any, None, None]:
    """Yield the function's result for each tuple of arguments, in order. No worker starts without a call."""
    first = list(islice(calls, jobs))
    calls, jobs = chain(first, calls), len(first)
    if jobs <= 1:
        yield from (function(*arguments) for arguments in calls)
        return
    try:
        yield from _in_waves((partial(function, *arguments) for arguments in calls), jobs)
    except BrokenExecutor:
        raise RunError(_DIED) from None


def _in_waves(calls: Iterator[Callable[[], _T]], jobs: int) -> Generator[_T, None, None]:
    """Yield the calls' results in order, handing joblib a limited number of calls at a time.

    joblib starts a call whenever one ends, so without a limit results would pile up behind a slow one.
    """
    from joblib import Parallel, delayed

    preparing = {"initializer": _prepare_worker, "initargs": (os.getpid(),)}
    while wave := list(islice(calls, _WAVE * jobs)):
        with _quietly(), ExitStack() as stack:
            with interrupts.held():
                parallel = Parallel(jobs, return_as="generator", batch_size=1, max_nbytes=None, **preparing)
                stack.enter_context(parallel)
                results = stack.enter_context(closing(parallel(delayed(call)() for call in wave)))
            yield from results


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide what joblib and loky say about events that lose no work.

    An early stop brings joblib's warning, and loky's error over a call just handed in. Between two calls,
    loky also replaces a worker that has grown by 300 MB, as one that compiles does, or has long been idle.
    """
    report = threading.excepthook

    def hook(crash: threading.ExceptHookArgs) -> None:
        if (crash.exc_type, crash.thread and crash.thread.name) != (KeyError, "ExecutorManagerThread"):
            report(crash)

    threading.excepthook = hook
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
            warnings.filterwarnings("ignore", "A worker stopped while some jobs")
            yield
    finally:
        threading.excepthook = report


def _prepare_worker(parent: int) -> None:
    """Make a worker leave Ctrl-C to its parent, and exit if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if sys.platform == "win32" and (process := multiprocessing.parent_process()):
            process.join()  # There, a process keeps the number of a parent that has ended.
        else:
            while os.getppid() == parent:
                time.sleep(_POLL)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def in_own_process(call: Callable[[], _T]) -> _T:
    """Make a call in a process that belongs to this thread.

    Bots on a cluster need one, since a worker's other threads also draw from the global random generators.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    if not hasattr(_OWN, "process"):
        multiprocessing.current_process().daemon = False  # A daemon may start no process.
        _OWN.process = ProcessPoolExecutor(1, initializer=_prepare_worker, initargs=(os.getpid(),))
    try:
        return cast(_T, _OWN.process.submit(call).result())
    except BrokenExecutor:
        del _OWN.process
        raise RunError(_DIED) from None

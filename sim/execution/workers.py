"""Makes many calls on this machine's worker processes, or through any other back end of joblib."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar, cast

from sim.errors import RunError
from sim.execution import interrupts

_T = TypeVar("_T")

ASIDE = "cardlab-aside"  # names the threads of `aside`
_WAVE = 100  # calls for each worker
_POLL = 0.2  # seconds
_DIED = "A worker process died. It may have been killed, or have run out of memory."
_OWN = threading.local()


def in_parallel(
    function: Callable[..., Any], calls: Iterator[tuple[Any, ...]], jobs: int
) -> Generator[Any, None, None]:
    """The function's result for each tuple of arguments, in order. No worker starts without a call."""
    first = list(islice(calls, jobs))
    calls, jobs = chain(first, calls), len(first)
    if jobs <= 1:
        yield from (function(*arguments) for arguments in calls)
        return
    try:
        yield from in_waves(
            (partial(function, *arguments) for arguments in calls),
            lambda: jobs,
            interrupts.held,
            initializer=_serve,
            initargs=(os.getpid(),),
        )
    except BrokenExecutor:
        raise RunError(_DIED) from None


def in_waves(
    calls: Iterator[Callable[[], _T]],
    workers: Callable[[], int],
    starting: Callable[[], AbstractContextManager[None]] = nullcontext,
    **backend: Any,
) -> Generator[_T, None, None]:
    """joblib starts a call whenever one ends, so only waves keep results from piling up behind a slow one."""
    from joblib import Parallel, delayed

    while wave := list(islice(calls, _WAVE * (jobs := workers()))):
        with _stopping_quietly(), ExitStack() as stack:
            with starting():
                parallel = Parallel(jobs, return_as="generator", batch_size=1, max_nbytes=None, **backend)
                stack.enter_context(parallel)
                results = stack.enter_context(closing(parallel(delayed(call)() for call in wave)))
            yield from results


@contextmanager
def _stopping_quietly() -> Iterator[None]:
    """Stopped early, joblib warns, and loky may trip over a call just handed in, after killing workers."""
    report = threading.excepthook

    def hook(crash: threading.ExceptHookArgs) -> None:
        if (crash.exc_type, crash.thread and crash.thread.name) != (KeyError, "ExecutorManagerThread"):
            report(crash)

    threading.excepthook = hook
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
            yield
    finally:
        threading.excepthook = report


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive one that was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def in_own_process(call: Callable[[], _T]) -> _T:
    """For bots on a cluster, whose workers' other threads also draw from the global random generators."""
    from multiprocessing import current_process

    from joblib.externals.loky import ProcessPoolExecutor

    if not hasattr(_OWN, "process"):
        current_process().daemon = False  # or it could start none. The child ends with it anyway.
        _OWN.process = ProcessPoolExecutor(1, initializer=_serve, initargs=(os.getpid(),))
    try:
        return cast(_T, _OWN.process.submit(call).result())
    except BrokenExecutor:
        del _OWN.process
        raise RunError(_DIED) from None


def aside(call: Callable[[], _T], check: Callable[[], None] = lambda: None) -> _T:
    """Make a call in another thread, since compiled code and the compiler cannot hear Ctrl-C."""
    outcome: Future[_T] = Future()

    def make() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=make, name=ASIDE, daemon=True)
    thread.start()
    thread.join(_POLL)
    while thread.is_alive():
        check()
        thread.join(_POLL)
    return outcome.result()

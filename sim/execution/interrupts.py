"""Makes Ctrl-C stop a run at once and cleanly, even while workers start or compiled code runs."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from types import FrameType
from typing import TypeVar

_T = TypeVar("_T")

_THREAD_NAME = "cardlab-interruptible"
_POLL = 0.2  # seconds


def _is_listening() -> bool:
    """Return whether this thread gets Ctrl-C. Only the main one does, and none in a background job."""
    return threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT))


@contextmanager
def _handled_by(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    if not _is_listening():
        yield
        return
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def _masked() -> Iterator[None]:
    """Block Ctrl-C in this thread, and in the processes that it starts meanwhile."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # The first worker would start it, and that clears the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def held() -> Iterator[None]:
    """Hold Ctrl-C back until the end of the context. Workers that start within it never get Ctrl-C."""
    heard: list[int] = []
    try:
        with _handled_by(lambda number, _: heard.append(number)), _masked():
            yield
    finally:
        if heard:
            signal.raise_signal(signal.SIGINT)


def interruptible(call: Callable[[], _T]) -> _T:
    """Make a call in another thread and wait for it, since compiled code and the compiler ignore Ctrl-C."""
    outcome: Future[_T] = Future()

    def make() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=make, name=_THREAD_NAME, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(_POLL)
    return outcome.result()


def has_abandoned_call() -> bool:
    """Return whether a call that Ctrl-C cut short in `interruptible` is still running."""
    return any(thread.name == _THREAD_NAME for thread in threading.enumerate())


def let_exit() -> None:
    """Ignore one Ctrl-C, so that a process that has only its workers left to stop can finish."""
    if _is_listening():
        signal.signal(signal.SIGINT, lambda number, _: signal.signal(number, signal.SIG_DFL))

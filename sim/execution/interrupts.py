"""Keeps Ctrl-C from the moments at which it would end in a traceback."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

_PATIENCE = 1.0  # seconds that Ctrl-C waits for an import
_RETRY = 0.02  # seconds


def _is_listening() -> bool:
    """Only the main thread hears Ctrl-C, and a background job does not."""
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
    """Processes started meanwhile inherit the mask."""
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
    """Workers started meanwhile never hear Ctrl-C. This process hears it afterwards, and stops them."""
    heard: list[int] = []
    try:
        with _handled_by(lambda number, _: heard.append(number)), _masked():
            yield
    finally:
        if heard:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def between_imports() -> Iterator[None]:
    """Ctrl-C lets an import end first. A compiled library would report it as a failure to load."""
    deadline: float | None = None

    def hear(number: int, frame: FrameType | None) -> None:
        nonlocal deadline
        deadline = deadline or time.monotonic() + _PATIENCE
        is_importing = any("importlib._bootstrap" in at.f_code.co_filename for at, _ in walk_stack(frame))
        if not is_importing or time.monotonic() > deadline:
            raise KeyboardInterrupt
        retry = threading.Timer(_RETRY, signal.raise_signal, [number])
        retry.daemon = True
        retry.start()

    with _handled_by(hear):
        yield


def let_exit() -> None:
    """For a process that has only its workers left to stop. It takes a second Ctrl-C to cut that short."""
    if _is_listening():
        signal.signal(signal.SIGINT, lambda number, _: signal.signal(number, signal.SIG_DFL))

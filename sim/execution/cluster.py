"""Makes calls on a dask.distributed cluster. Its scheduler gives a dead worker's calls to another."""

import hashlib
import logging
import platform
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from sim.errors import GameError, InputError, RunError
from sim.parsing import tidy

_T = TypeVar("_T")

_CONNECT = 5  # seconds
_PATIENCE = 60  # seconds without any worker, once a run has begun
_AHEAD = 20  # how many calls are on their way at once for each of the workers' threads


@cache
def code_version() -> str:
    """Describe what must be alike on all machines: cardlab's version, its code, and Python's version.

    The package `cardlab` is left out, since a worker runs nothing of the command line or the page.
    """
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    files = (file for package in ("sim", "variants", "experiments") for file in (root / package).rglob("*"))
    for file in sorted((f for f in files if f.suffix in (".py", ".json")), key=lambda f: f.parts):
        digest.update(file.read_bytes().replace(b"\r", b""))
    python = ".".join(platform.python_version_tuple()[:2])
    return f"cardlab {version('cardlab')} (code {digest.hexdigest()[:8]}, Python {python})"


def _other_version(worker: str, theirs: object, ours: str) -> str:
    has = theirs if isinstance(theirs, str) else "no cardlab that it can load"
    return f"{worker} has {has}, but this is {ours}. Install the same version on every worker."


def _checked(wanted: str, call: Callable[[], _T]) -> _T:
    """Make a call on a worker if it has the wanted code. It may have joined after the first check."""
    if code_version() != wanted:
        raise RunError(_other_version("A worker", code_version(), wanted))
    return call()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A cluster needs dask. Install cardlab with its extra: pip install ".[cluster]".'
        ) from None
    for name in list(logging.root.manager.loggerDict):  # What goes wrong is told in one message instead.
        if name.partition(".")[0] in ("distributed", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            return Client(tidy(address) or "no address", timeout=_CONNECT, set_as_default=False)
    except Exception:
        raise InputError(
            f"No dask scheduler answers at '{address}'. Give its address, as in tcp://host:8786."
        ) from None


class Cluster:
    """A connection to a dask scheduler. It refuses a cluster that could not do the work."""

    def __init__(self, address: str) -> None:
        self._address, self._client = address, _connect(address)
        self._threads, self._asked_at = 0, 0.0
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_CONNECT)
        except TimeoutError:
            raise InputError(f"The scheduler at '{self._address}' has no workers.") from None
        for worker, theirs in self._client.run(code_version, on_error="return").items():
            if theirs != code_version():
                raise InputError(_other_version(f"The worker at {worker}", theirs, code_version()))

    def _count_threads(self) -> int:
        """Count the workers' threads, asking the scheduler at most once a second."""
        if time.monotonic() - self._asked_at > 1:
            self._threads = sum(self._client.nthreads(callback_timeout=_PATIENCE).values())
            self._asked_at = time.monotonic()
        return self._threads

    def _result(self, future: Any) -> Any:
        """Wait for a call, for as long as the cluster has workers or has only just lost them."""
        had_workers_at = time.monotonic()
        while not future.done():
            with suppress(TimeoutError):
                future.exception(timeout=1)
            if self._count_threads():
                had_workers_at = time.monotonic()
            elif time.monotonic() - had_workers_at > _PATIENCE:
                raise RunError(f"The cluster has had no workers for {_PATIENCE} seconds.")
        return future.result()

    def run_calls(self, calls: Iterator[Callable[[], _T]]) -> Generator[_T, None, None]:
        """Yield the calls' results in order."""
        waiting = deque[Any]()
        try:
            for call in calls:
                waiting.append(self._client.submit(_checked, code_version(), call, pure=False))
                if len(waiting) > _AHEAD * self._count_threads():
                    yield self._result(waiting.popleft())
            while waiting:
                yield self._result(waiting.popleft())
        except (GameError, InputError, RunError):
            raise
        except (Exception, CancelledError) as error:
            reason = f"{type(error).__name__}: {error}".splitlines()[0][:200]
            raise RunError(f"The cluster at '{self._address}' was lost, or failed ({reason}).") from None

    def close(self) -> None:
        """Disconnect. The scheduler then drops any calls that are left."""
        with suppress(OSError):  # It may be gone.
            self._client.close(timeout=1)

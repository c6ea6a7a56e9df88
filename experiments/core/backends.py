"""Opens the back end that a run asks for: processes on this machine, a cluster or a GPU."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace

from sim.errors import InputError
from sim.execution.checkpoints import Checkpoints
from sim.execution.runner import Backend, Progress, Work
from sim.parsing import find_name, match_name, whole_number

MAX_JOBS = 1024
_base: ContextVar[Backend] = ContextVar("base_backend")


def read_jobs(jobs: object) -> int:
    """The number of processes. None, or joblib's -1, is one for each core."""
    if jobs is None or str(jobs).strip() == "-1":
        from joblib import cpu_count

        return int(cpu_count())
    return whole_number("The number of jobs", jobs, 1, MAX_JOBS)


def _gpu() -> Callable[[Work], Work]:
    # Each missing piece of CUDA fails in a way of its own.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        from sim.execution import gpu

        if gpu.is_available():
            return gpu.moved
    raise InputError(
        "No CUDA GPU can be used here. It needs an NVIDIA GPU with its driver, and cardlab's extra: "
        'pip install ".[gpu]". The processor gives the same result.'
    )


def is_gpu(device: str) -> bool:
    return bool(find_name(device, ["gpu"])) or match_name("device", device, ["cpu", "cuda"]) == "cuda"


@contextmanager
def interactive_runs(progress: Progress, checkpoints: Checkpoints | None) -> Iterator[None]:
    """Make the runs in this block report progress, keep checkpoints and stop at once on Ctrl-C."""
    token = _base.set(Backend(progress=progress, checkpoints=checkpoints, is_interruptible=True))
    try:
        yield
    finally:
        _base.reset(token)


@contextmanager
def open_backend(jobs: object, scheduler: str | None = None, device: str = "cpu") -> Iterator[Backend]:
    backend, on_gpu = replace(_base.get(Backend()), jobs=read_jobs(jobs)), is_gpu(device)
    if on_gpu and scheduler is not None:
        raise InputError("Run on a cluster or on this machine's GPU, not both.")
    token = _base.set(Backend())  # A user's bot may start runs of its own, which share nothing with this one.
    try:
        if on_gpu:
            yield replace(backend, device=_gpu())
        elif scheduler is not None:
            from sim.execution.cluster import Cluster

            with closing(Cluster(scheduler)) as cluster:
                yield replace(backend, cluster=cluster)
        else:
            yield backend
    finally:
        _base.reset(token)

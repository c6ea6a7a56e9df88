"""Opens the back end that a run asks for: processes on this machine, a cluster or a GPU."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from experiments.core.commands import ClusterArguments, EventArguments, RunArguments
from sim.errors import InputError
from sim.execution.runner import Backend, Work
from sim.parsing import find_name, match_name, whole_number

MAX_JOBS = 1024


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


def is_on_gpu(asked: RunArguments) -> bool:
    device = asked.device if isinstance(asked, EventArguments) else "cpu"
    return bool(find_name(device, ["gpu"])) or match_name("device", device, ["cpu", "cuda"]) == "cuda"


@contextmanager
def open_backend(asked: RunArguments, backend: Backend) -> Iterator[Backend]:
    backend = replace(backend, jobs=read_jobs(asked.jobs))
    scheduler = asked.scheduler if isinstance(asked, ClusterArguments) else None
    if is_on_gpu(asked):
        if scheduler is not None:
            raise InputError("Run on a cluster or on this machine's GPU, not both.")
        yield replace(backend, device=_gpu())
    elif scheduler is not None:
        from sim.execution.cluster import Cluster

        with closing(Cluster(scheduler)) as cluster:
            yield replace(backend, cluster=cluster)
    else:
        yield backend

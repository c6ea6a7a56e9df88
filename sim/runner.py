"""Runs tasks in chunks. The result depends on neither the workers nor the size of a chunk."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from operator import call
from typing import Protocol

from sim.compiled import Kernel
from sim.totals import Tallied, Totals
from sim.workers import in_parallel

_WORTH_WORKERS = 6  # chunks; fewer are done sooner than workers can start


class Work(Protocol):
    @property
    def chunk(self) -> int:
        """Units that take roughly a fifth of a second."""

    def warmups(self) -> Mapping[Kernel, Callable[[], object]]:
        """For each kernel that it uses, a call that does nothing but compile it."""

    def tally(self, seed: int, units: range) -> Totals: ...


@dataclass(frozen=True)
class Task:
    work: Work
    units: int


class Watcher(Protocol):
    def compiling(self) -> None:
        """Kernels must be compiled first."""

    def advance(self, label: str, share: float) -> None:
        """A further share of all the work is done. A negative share takes some back."""


@dataclass(frozen=True)
class Crew:
    """Who does the work. Nothing here changes a result."""

    jobs: int = 1
    watcher: Watcher | None = None


def run(tasks: Sequence[Task], seed: int, crew: Crew) -> list[Tallied]:
    done = [Tallied() for _ in tasks]
    firsts = [tallied.units for tallied in done]
    compile_ahead([task.work for task in tasks], crew)
    left = sum((task.units - first) / task.work.chunk for task, first in zip(tasks, firsts, strict=True))
    calls = ((tasks[number].work.tally, seed, units) for number, units in _chunks(tasks, firsts))
    with closing(in_parallel(call, calls, crew.jobs if left > _WORTH_WORKERS else 1)) as results:
        for (number, units), totals in zip(_chunks(tasks, firsts), results, strict=True):
            done[number] = done[number].plus(len(units), totals)
            if crew.watcher:
                crew.watcher.advance("simulating", len(units) / tasks[number].work.chunk / left)
    return done


def compile_ahead(works: Sequence[Work], crew: Crew) -> None:
    """Compile each kernel once, side by side. Every worker then finds them in the cache."""
    warmups = {kernel: warmup for work in works for kernel, warmup in work.warmups().items()}
    if needed := [(warmup,) for kernel, warmup in warmups.items() if not kernel.is_compiled]:
        if crew.watcher:
            crew.watcher.compiling()
        list(in_parallel(call, iter(needed), crew.jobs if len(needed) > 1 else 1))


def _chunks(tasks: Sequence[Task], firsts: Sequence[int]) -> Iterator[tuple[int, range]]:
    """Each task's chunks in order, and all tasks abreast, so that a stopped run has some of each."""

    def of_task(number: int) -> Iterator[tuple[int, range]]:
        units, chunk = tasks[number].units, tasks[number].work.chunk
        for first in range(firsts[number], units, chunk):
            yield number, range(first, min(first + chunk, units))

    return heapq.merge(*map(of_task, range(len(tasks))), key=lambda c: c[1].start / tasks[c[0]].units)

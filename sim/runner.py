"""Runs kernels over many units, in chunks, on any number of processes."""

import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from sim.compiled import Kernel
from sim.errors import GameError
from sim.job import FAULTS, Job
from sim.metrics import Metric
from sim.players import Player
from sim.records import Record, as_records, blank, width_of
from sim.tally import Adder, Integers, Layout, Tally

_BLOCK_INTEGERS = 1 << 18  # 2 MB of rows, which stay in the processor's cache until they are tallied
_WORTH_WORKERS = 6  # chunks; fewer are done sooner than workers can start


@dataclass(frozen=True)
class Survey:
    """A kernel, ready to run: `kernel(job, workspace, rules, rows)` fills zeroed rows and counts them."""

    kernel: Kernel
    rules: tuple[Any, ...]
    workspace: type[Record]
    row: type[Record]
    metrics: Sequence[Metric]
    chunk: int  # units that take roughly a fifth of a second
    players: Sequence[Player] = ()
    seatings: int = 1
    matches: bool = False
    settings: Mapping[int, int] = field(
        default_factory=dict
    )  # the workspace's columns that do not start at zero
    optional: bool = False  # too slow to run unless one of its metrics is asked for


@dataclass(frozen=True)
class Task:
    survey: Survey
    units: int
    label: str = ""


class Watcher(Protocol):
    def compiling(self) -> None:
        """Kernels must be compiled first."""

    def advance(self, label: str, share: float) -> None:
        """A further share of all the work is done."""


class Blocks:
    """The rows of a range of units, a block at a time, in one buffer."""

    def __init__(self, survey: Survey, seed: int, units: range, *, recording: bool = False) -> None:
        memory = np.zeros(width_of(survey.workspace), np.int64)
        memory[list(survey.settings)] = list(survey.settings.values())
        self.survey, self.workspace, self.job = survey, as_records(memory, survey.workspace)[0], blank(Job)
        job, width = self.job, width_of(survey.row)
        job.seed, job.unit, job.stop = seed, units.start, units.stop
        job.seatings, job.matches, job.recording = survey.seatings, survey.matches, recording
        for slot, player in enumerate([*survey.players[:1], *survey.players[-1:]]):
            player.describe_in(job.players[slot])
        # A history holds one round, so a recording stops after each.
        self._rows = np.empty((1 if recording else _BLOCK_INTEGERS // width, width), np.int64)

    def __iter__(self) -> Iterator[Integers]:
        survey, job = self.survey, self.job
        records = as_records(self._rows, survey.row)
        while True:
            self._rows.view(np.uint8).fill(0)  # as bytes, which is faster
            filled = survey.kernel(job, self.workspace, survey.rules, records)
            if job.fault:
                raise GameError(f"{FAULTS[job.fault]}: seed {job.seed}, game {job.unit}.")
            yield self._rows[:filled]
            if job.unit == job.stop:
                return


def tally_chunk(survey: Survey, seed: int, units: range) -> Integers:
    adder = Adder(Layout(survey.metrics), width_of(survey.row))
    for rows in Blocks(survey, seed, units):
        adder.add(rows)
    return adder.totals


def run(tasks: Sequence[Task], seed: int, jobs: int, watcher: Watcher | None = None) -> list[Tally]:
    """Tally each task. The result depends on neither `jobs` nor the size of a chunk."""
    uncompiled = {task.survey.kernel: task.survey for task in tasks if not task.survey.kernel.is_compiled}
    if uncompiled:
        if watcher:
            watcher.compiling()
        # Each kernel once, side by side. Every worker then finds them in the cache.
        empty = ((survey, seed, range(0)) for survey in uncompiled.values())
        list(in_parallel(tally_chunk, empty, min(jobs, len(uncompiled))))

    def chunks() -> Iterator[tuple[int, range]]:
        for number, task in enumerate(tasks):
            for first in range(0, task.units, task.survey.chunk):
                yield number, range(first, min(first + task.survey.chunk, task.units))

    work = sum(task.units / task.survey.chunk for task in tasks)
    tallies = [Tally(task.survey.metrics) for task in tasks]
    calls = ((tasks[number].survey, seed, units) for number, units in chunks())
    results = in_parallel(tally_chunk, calls, jobs if work > _WORTH_WORKERS else 1)
    for (number, units), totals in zip(chunks(), results, strict=True):
        tallies[number].add(len(units), totals)
        if watcher:
            watcher.advance(tasks[number].label, len(units) / tasks[number].survey.chunk / work)
    return tallies


def in_parallel(function: Callable[..., Any], calls: Iterator[tuple[Any, ...]], jobs: int) -> Iterator[Any]:
    """The function's result for each tuple of arguments, in order."""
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

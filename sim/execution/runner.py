"""Runs tasks in chunks. The result depends on neither who does them, nor their size, nor any stop."""

import heapq
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from sim.compiled import Kernel
from sim.engine.move_digests import with_move_digests
from sim.errors import GameError, RunError
from sim.execution.checkpoints import Checkpoints
from sim.execution.workers import aside, in_own_process, in_parallel
from sim.stats.totals import MoveDigests, TaskTotals, Totals, digest_of

if TYPE_CHECKING:
    from sim.engine.simulation import Simulation
    from sim.execution.cluster import Cluster

_WORTH_WORKERS = 6  # chunks; fewer are done sooner than workers can start
_SAMPLE = 20  # times smaller is a task's first chunk
_MOST_SAMPLE = 2_000


class Work(Protocol):
    @property
    def chunk(self) -> int:
        """Units that take roughly a fifth of a second."""

    @property
    def simulations(self) -> Sequence["Simulation"]: ...

    def warmups(self) -> Mapping[Kernel, Callable[[], object]]:
        """For each kernel that it uses, a call that does nothing but compile it."""

    def tally(self, seed: int, units: range) -> Totals: ...


@runtime_checkable
class WritesFiles(Protocol):
    """Work that writes a file for each chunk that it tallies."""

    def without_files(self) -> Work:
        """The same work, writing nothing."""

    def keep_whole_files(self, units: int) -> list[range]:
        """Delete the files that are damaged or go beyond so many units, and return the units left without."""


@dataclass(frozen=True)
class Task:
    work: Work
    units: int

    @property
    def has_bots(self) -> bool:
        return any(simulation.bot_runner for simulation in self.work.simulations)


class Progress(Protocol):
    def compiling(self) -> None:
        """Kernels must be compiled first."""

    def resuming(self, share: float) -> None:
        """So much of the work was done before."""

    def found_changes(self) -> None:
        """Games that were played again came out differently, so their work starts afresh."""

    def found_no_moves(self) -> None:
        """The checkpoint has no record of a bot's moves, so that bot's work starts afresh."""

    def rewriting(self, units: int) -> None:
        """The files of so many units are damaged or missing, and will be written again."""

    def advance(self, label: str, share: float) -> None:
        """A further share of the work that was left is done."""


@dataclass(frozen=True)
class Backend:
    """Who does the work. Nothing here changes a result."""

    jobs: int = 1
    progress: Progress | None = None
    checkpoints: Checkpoints | None = None
    cluster: "Cluster | None" = None
    device: Callable[[Work], Work] | None = None  # moves work to a GPU
    is_prompt: bool = False  # whether Ctrl-C abandons a call that this process is in

    def make(self, calls: Iterator[Callable[[], Any]], is_small: bool) -> Generator[Any, None, None]:
        if self.cluster:
            return self.cluster.make(calls)
        jobs = 1 if is_small or self.device else self.jobs
        return in_parallel(aside if jobs == 1 and self.is_prompt else call, zip(calls), jobs)


class Stopped(KeyboardInterrupt):
    """Ctrl-C, with what each task had come to."""

    def __init__(self, done: Sequence[TaskTotals], share: float) -> None:
        self.done, self.share = done, share


def run_tasks(
    tasks: Sequence[Task], seed: int, backend: Backend, identity: Mapping[str, Any] | None = None
) -> list[TaskTotals]:
    """A run with an identity goes on from any checkpoint, and leaves one."""
    tasks = [replace(task, work=backend.device(task.work)) if backend.device else task for task in tasks]
    kept = backend.checkpoints if identity else None
    done = [TaskTotals()] * len(tasks)
    if kept and identity:
        # Nothing can know all that a bot reads, so its finished run is not used again.
        is_reusable = not any(task.has_bots for task in tasks)
        done = kept.load(identity, [task.units for task in tasks], is_reusable=is_reusable)
    if not backend.cluster:
        compile_ahead([task.work for task in tasks], backend)
    stored, done = done, _still_true(tasks, done, seed, backend)
    if kept and _left(tasks, done) > _left(tasks, stored):
        kept.save(done)  # What was discarded must not be found later beside new files.
    if backend.progress and any(tallied.units for tallied in done):
        backend.progress.resuming(_share_done(tasks, done))
    try:
        _mend_files(tasks, done, seed, backend)
        _go_on(tasks, done, seed, backend, kept)
        _mend_files(tasks, done, seed, backend)
    except BaseException as error:
        if kept:
            with suppress(RunError):
                kept.save(done)
            if isinstance(error, GameError):  # It could never end, so it need not hold the folder.
                kept.finish()
        if isinstance(error, KeyboardInterrupt):
            raise Stopped(done, _share_done(tasks, done)) from None
        raise
    if kept:
        kept.save(done)
    return done


def _go_on(
    tasks: Sequence[Task], done: list[TaskTotals], seed: int, backend: Backend, kept: Checkpoints | None
) -> None:
    firsts, left = [tallied.units for tallied in done], _left(tasks, done)
    with closing(_tallies(tasks, _chunks(tasks, firsts), seed, backend, left <= _WORTH_WORKERS)) as results:
        for (number, units), (totals, moves) in zip(_chunks(tasks, firsts), results, strict=True):
            done[number] = done[number].plus(len(units), totals, moves)
            if kept:
                kept.save(done, if_due=True)
            if backend.progress:
                backend.progress.advance("simulating", len(units) / tasks[number].work.chunk / left)


def _tallies(
    tasks: Sequence[Task], chunks: Iterable[tuple[int, range]], seed: int, backend: Backend, is_small: bool
) -> Generator[tuple[Totals, MoveDigests], None, None]:
    """The totals and the bots' moves of each chunk, which is a task's number and some of its units."""
    plays = (partial(tasks[number].work.tally, seed, units) for number, units in chunks)
    calls = (partial(with_move_digests, play) for play in plays)
    if backend.cluster and any(task.has_bots for task in tasks):
        calls = (partial(in_own_process, each) for each in calls)
    return backend.make(calls, is_small)


def _left(tasks: Sequence[Task], done: Sequence[TaskTotals] = ()) -> float:
    """In chunks."""
    pairs = zip(tasks, done or [TaskTotals()] * len(tasks), strict=True)
    return sum((task.units - tallied.units) / task.work.chunk for task, tallied in pairs)


def _share_done(tasks: Sequence[Task], done: Sequence[TaskTotals]) -> float:
    return 1 - _left(tasks, done) / _left(tasks)


def _are_few(tasks: Sequence[Task], chunks: Iterable[tuple[int, range]]) -> bool:
    return sum(len(units) / tasks[number].work.chunk for number, units in chunks) <= _WORTH_WORKERS


def _still_true(
    tasks: Sequence[Task], done: Sequence[TaskTotals], seed: int, backend: Backend
) -> list[TaskTotals]:
    """A task starts again if its games now come out differently, as after an edit to a rule or to a bot."""
    tasks = [
        replace(task, work=task.work.without_files()) if isinstance(task.work, WritesFiles) else task
        for task in tasks
    ]
    begun = {number: tallied for number, tallied in enumerate(done) if tallied.units}
    with_bots = {number for number in begun if tasks[number].has_bots}
    unrecorded = with_bots if any(not begun[number].moves for number in with_bots) else set()
    checkable = {number: tallied for number, tallied in begun.items() if number not in unrecorded}
    changed = _with_other_totals(tasks, checkable, seed, backend)
    if changed & with_bots or not _moves_repeat(tasks, checkable, seed, backend):
        changed |= with_bots  # A bot that has changed in one task cannot be trusted in another.
    if backend.progress and unrecorded:
        backend.progress.found_no_moves()
    if backend.progress and changed:
        backend.progress.found_changes()
    return [
        TaskTotals() if number in changed | unrecorded else tallied for number, tallied in enumerate(done)
    ]


def _with_other_totals(
    tasks: Sequence[Task], done: Mapping[int, TaskTotals], seed: int, backend: Backend
) -> set[int]:
    """Play each task's first chunk again, and return the numbers of the tasks whose totals differ."""
    chunks = [(number, range(tallied.sample)) for number, tallied in done.items()]
    results = zip(done, _tallies(tasks, chunks, seed, backend, len(chunks) <= _WORTH_WORKERS), strict=True)
    return {number for number, (totals, _) in results if digest_of(totals) != done[number].check}


def _moves_repeat(tasks: Sequence[Task], done: Mapping[int, TaskTotals], seed: int, backend: Backend) -> bool:
    """Play again each unit whose moves were recorded, and return whether all the moves are the same."""
    chunks = [(number, range(unit, unit + 1)) for number, tallied in done.items() for unit in tallied.moves]
    if backend.progress and chunks:
        backend.progress.advance("checking the bot's moves", 0)
    with closing(_tallies(tasks, chunks, seed, backend, _are_few(tasks, chunks))) as results:
        return all(
            moves.get(units.start) == done[number].moves[units.start]
            for (number, units), (_, moves) in zip(chunks, results, strict=True)
        )


def _mend_files(tasks: Sequence[Task], done: Sequence[TaskTotals], seed: int, backend: Backend) -> None:
    """Play again the units that are done but have no whole file. Their totals are already counted."""
    chunks = [
        (number, gap[first : first + task.work.chunk])
        for number, task in enumerate(tasks)
        if isinstance(task.work, WritesFiles)
        for gap in task.work.keep_whole_files(done[number].units)
        for first in range(0, len(gap), task.work.chunk)
    ]
    if backend.progress and chunks:
        backend.progress.rewriting(sum(len(units) for _, units in chunks))
    for _ in _tallies(tasks, chunks, seed, backend, _are_few(tasks, chunks)):
        pass


def compile_ahead(works: Sequence[Work], backend: Backend) -> None:
    """Compile each kernel once, side by side. Every worker then finds them in the cache."""
    warmups = {kernel: warmup for work in works for kernel, warmup in work.warmups().items()}
    if needed := [warmup for kernel, warmup in warmups.items() if not kernel.is_compiled]:
        if backend.progress:
            backend.progress.compiling()
        list(replace(backend, cluster=None).make(iter(needed), len(needed) == 1))


def _chunks(tasks: Sequence[Task], firsts: Sequence[int]) -> Iterator[tuple[int, range]]:
    """Each task's chunks in order, and all tasks abreast, so that a stopped run has some of each."""

    def of_task(number: int) -> Iterator[tuple[int, range]]:
        units, chunk, start = tasks[number].units, tasks[number].work.chunk, firsts[number]
        if not start:
            start = min(units, chunk // _SAMPLE + 1, _MOST_SAMPLE)
            yield number, range(start)
        for first in range(start, units, chunk):
            yield number, range(first, min(first + chunk, units))

    return heapq.merge(*map(of_task, range(len(tasks))), key=lambda c: c[1].start / tasks[c[0]].units)

"""Runs tasks in chunks. The result is the same for any back end and chunk size, and after any restart."""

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
from sim.execution.checkpoints import Checkpoints, TaskName
from sim.execution.interrupts import interruptible
from sim.execution.workers import in_own_process, in_parallel
from sim.stats.totals import MoveDigests, TaskTotals, Totals, digest_of

if TYPE_CHECKING:
    from sim.engine.simulation import Simulation
    from sim.execution.cluster import Cluster

_WORTH_WORKERS = 6  # So few chunks are done sooner than workers can start.
_CHUNK_SECONDS = 0.2
# A task's first chunk is small, since it is played again to check a checkpoint.
_FIRST_CHUNK_DIVISOR = 20
_LARGEST_FIRST_CHUNK = 2_000


class Work(Protocol):
    """Anything that turns a range of units into totals: a `Simulation`, or a `Reducer` of its rows."""

    @property
    def chunk(self) -> int:
        """The number of units that take roughly a fifth of a second."""

    @property
    def simulations(self) -> Sequence["Simulation"]:
        """The simulations that it runs."""

    def warmups(self) -> Mapping[Kernel, Callable[[], object]]:
        """For each kernel that it uses, return a call that does nothing but compile it."""

    def tally(self, seed: int, units: range) -> Totals:
        """Play these units, and return their totals."""


@runtime_checkable
class WritesFiles(Protocol):
    """Work that writes a file for each chunk that it tallies."""

    def without_files(self) -> Work:
        """Return the same work, but writing nothing."""

    def keep_whole_files(self, units: int) -> list[range]:
        """Delete the files that are damaged or go beyond so many units, and return the units left without."""


@dataclass(frozen=True)
class Task:
    """Some work, and how many units of it to do."""

    work: Work
    units: int
    # With these a checkpoint still finds the task after a later release has added others around it.
    name: str = ""
    part: str = ""

    @property
    def has_bots(self) -> bool:
        return any(simulation.bot_runner for simulation in self.work.simulations)


class Progress(Protocol):
    """Is told how a run is going, so that it can show that."""

    def compiling(self) -> None:
        """Kernels must be compiled first."""

    def resuming(self, share: float) -> None:
        """This share of the work was done before."""

    def found_changes(self) -> None:
        """Some stored work is now played or measured differently, so it starts afresh."""

    def found_no_moves(self) -> None:
        """The checkpoint has no record of a bot's moves, so that bot's work starts afresh."""

    def rewriting(self, units: int) -> None:
        """The files of so many units are damaged or missing, and will be written again."""

    def training(self, variant: str, games: int) -> None:
        """A player is about to be trained for this variant, as a piece of work of its own."""

    def begin_again(self) -> None:
        """One piece of work is done, and any further shares are of the next."""

    def advance(self, label: str, share: float) -> None:
        """A further share of the work that was left is done."""


@dataclass(frozen=True)
class Backend:
    """Where and how tasks are run. Nothing here changes a result."""

    jobs: int = 1
    progress: Progress | None = None
    checkpoints: Checkpoints | None = None
    cluster: "Cluster | None" = None
    device: Callable[[Work], Work] | None = None  # moves work to a GPU
    is_interruptible: bool = False  # whether Ctrl-C abandons a call that this process is in

    def run_calls(self, calls: Iterator[Callable[[], Any]], is_small: bool) -> Generator[Any, None, None]:
        """Yield the calls' results in order. A small amount of work stays in this process."""
        if self.cluster:
            return self.cluster.run_calls(calls)
        jobs = 1 if is_small or self.device else self.jobs
        return in_parallel(interruptible if jobs == 1 and self.is_interruptible else call, zip(calls), jobs)


class Stopped(KeyboardInterrupt):
    """Raised on Ctrl-C, with each task's totals so far and the share of the work that they are."""

    def __init__(self, done: Sequence[TaskTotals], share: float) -> None:
        self.done, self.share = done, share


def run_tasks(
    tasks: Sequence[Task],
    seed: int,
    backend: Backend,
    identity: Mapping[str, Any] | None = None,
    *,
    is_stage: bool = False,
) -> list[TaskTotals]:
    """Run the tasks, and return each one's totals.

    The identity is all that settles the run but its size. A run that has one resumes from the back end's
    checkpoint, and leaves a checkpoint. The stages of one run share an identity, but no task's name.
    """
    if backend.device:
        tasks = [replace(task, work=backend.device(task.work)) for task in tasks]
    checkpoints = backend.checkpoints if identity else None
    done = [TaskTotals()] * len(tasks)
    has_left_out = False
    if checkpoints and identity:
        # Nothing can know all that a bot reads, so its finished run is not used again.
        is_reusable = not any(task.has_bots for task in tasks)
        names = [TaskName(task.part, task.name) for task in tasks]
        done = checkpoints.load(
            identity, names, [task.units for task in tasks], is_reusable=is_reusable, is_stage=is_stage
        )
        has_left_out = checkpoints.has_left_out
    if not backend.cluster:
        compile_ahead([task.work for task in tasks], backend, _worth_specialising(tasks, done, backend))
    stored, done = done, _without_stale(tasks, done, seed, backend, has_left_out)
    if checkpoints and _chunks_left(tasks, done) > _chunks_left(tasks, stored):
        checkpoints.save(done)  # What was discarded must not be found later beside new files.
    if backend.progress and any(so_far.units for so_far in done):
        backend.progress.resuming(_share_done(tasks, done))
    try:
        _rewrite_files(tasks, done, seed, backend)
        _run_remaining(tasks, done, seed, backend, checkpoints)
        _rewrite_files(tasks, done, seed, backend)
    except BaseException as error:
        if checkpoints:
            with suppress(RunError):
                checkpoints.save(done)
            if isinstance(error, GameError):  # It could never end, so it need not hold the folder.
                checkpoints.finish()
        if isinstance(error, KeyboardInterrupt):
            raise Stopped(done, _share_done(tasks, done)) from None
        raise
    if checkpoints:
        checkpoints.save(done)
    return done


def _run_remaining(
    tasks: Sequence[Task],
    done: list[TaskTotals],
    seed: int,
    backend: Backend,
    checkpoints: Checkpoints | None,
) -> None:
    """Run the chunks that are left, and add each one's totals to `done`."""
    firsts, left = [so_far.units for so_far in done], _chunks_left(tasks, done)
    with closing(
        _run_chunks(tasks, _chunks(tasks, firsts), seed, backend, left <= _WORTH_WORKERS)
    ) as results:
        for (number, units), (totals, moves) in zip(_chunks(tasks, firsts), results, strict=True):
            done[number] = done[number].plus(len(units), totals, moves)
            if checkpoints:
                checkpoints.save(done, if_due=True)
            if backend.progress:
                backend.progress.advance("simulating", len(units) / tasks[number].work.chunk / left)


def _run_chunks(
    tasks: Sequence[Task], chunks: Iterable[tuple[int, range]], seed: int, backend: Backend, is_small: bool
) -> Generator[tuple[Totals, MoveDigests], None, None]:
    """Yield the totals and the bots' moves of each chunk, which is a task's number and some of its units."""
    plays = (partial(tasks[number].work.tally, seed, units) for number, units in chunks)
    calls = (partial(with_move_digests, play) for play in plays)
    if backend.cluster and any(task.has_bots for task in tasks):
        calls = (partial(in_own_process, each) for each in calls)
    return backend.run_calls(calls, is_small)


def _chunks_left(tasks: Sequence[Task], done: Sequence[TaskTotals] = ()) -> float:
    """Return how many chunks of work are left."""
    pairs = zip(tasks, done or [TaskTotals()] * len(tasks), strict=True)
    return sum((task.units - so_far.units) / task.work.chunk for task, so_far in pairs)


def _share_done(tasks: Sequence[Task], done: Sequence[TaskTotals]) -> float:
    return 1 - _chunks_left(tasks, done) / _chunks_left(tasks)


def _are_few(tasks: Sequence[Task], chunks: Iterable[tuple[int, range]]) -> bool:
    return sum(len(units) / tasks[number].work.chunk for number, units in chunks) <= _WORTH_WORKERS


def _without_stale(
    tasks: Sequence[Task], done: Sequence[TaskTotals], seed: int, backend: Backend, has_left_out: bool
) -> list[TaskTotals]:
    """Empty the totals of each task whose games now come out differently, as after an edit to a bot."""
    tasks = [
        replace(task, work=task.work.without_files()) if isinstance(task.work, WritesFiles) else task
        for task in tasks
    ]
    begun = {number: so_far for number, so_far in enumerate(done) if so_far.units}
    with_bots = {number for number in begun if tasks[number].has_bots}
    unrecorded = with_bots if any(not begun[number].moves for number in with_bots) else set()
    checkable = {number: so_far for number, so_far in begun.items() if number not in unrecorded}
    changed = _with_other_totals(tasks, checkable, seed, backend)
    if changed & with_bots or not _moves_repeat(tasks, checkable, seed, backend):
        changed |= with_bots  # A bot that has changed in one task cannot be trusted in another.
    if backend.progress and unrecorded:
        backend.progress.found_no_moves()
    if backend.progress and (changed or has_left_out):
        backend.progress.found_changes()
    return [TaskTotals() if number in changed | unrecorded else so_far for number, so_far in enumerate(done)]


def _with_other_totals(
    tasks: Sequence[Task], done: Mapping[int, TaskTotals], seed: int, backend: Backend
) -> set[int]:
    """Play each task's first chunk again, and return the numbers of the tasks whose totals differ.

    A digest passes over later groups of metrics. A part of a larger run must have those too, since its
    report has no place to say that they cover fewer games. Its totals may have further names, of rare cases
    that the first chunk does not meet.
    """
    chunks = [(number, range(so_far.sample)) for number, so_far in done.items()]
    results = zip(done, _run_chunks(tasks, chunks, seed, backend, len(chunks) <= _WORTH_WORKERS), strict=True)
    return {
        number
        for number, (totals, _) in results
        if digest_of(totals) != done[number].check
        or (tasks[number].part and totals.keys() - done[number].totals.keys())
    }


def _moves_repeat(tasks: Sequence[Task], done: Mapping[int, TaskTotals], seed: int, backend: Backend) -> bool:
    """Play again each unit whose moves were recorded, and return whether all the moves are the same."""
    chunks = [(number, range(unit, unit + 1)) for number, so_far in done.items() for unit in so_far.moves]
    if backend.progress and chunks:
        backend.progress.advance("checking the bot's moves", 0)
    with closing(_run_chunks(tasks, chunks, seed, backend, _are_few(tasks, chunks))) as results:
        return all(
            moves.get(units.start) == done[number].moves[units.start]
            for (number, units), (_, moves) in zip(chunks, results, strict=True)
        )


def _rewrite_files(tasks: Sequence[Task], done: Sequence[TaskTotals], seed: int, backend: Backend) -> None:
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
    for _ in _run_chunks(tasks, chunks, seed, backend, _are_few(tasks, chunks)):
        pass


def compile_ahead(works: Sequence[Work], backend: Backend, specialised: Iterable["Simulation"] = ()) -> None:
    """Compile each kernel once, side by side. Every worker then finds them in the cache."""
    warmups = {kernel: warmup for work in works for kernel, warmup in work.warmups().items()}
    warmups |= {kernel: each.specialise for each in specialised if (kernel := each.specialised)}
    if needed := [warmup for kernel, warmup in warmups.items() if not kernel.is_compiled]:
        if backend.progress:
            backend.progress.compiling()
        list(replace(backend, cluster=None).run_calls(iter(needed), len(needed) == 1))


def _worth_specialising(
    tasks: Sequence[Task], done: Sequence[TaskTotals], backend: Backend
) -> Iterator["Simulation"]:
    for task, so_far in () if backend.device else zip(tasks, done, strict=True):
        seconds = _chunks_left([task], [so_far]) * _CHUNK_SECONDS / backend.jobs / len(task.work.simulations)
        yield from (each for each in task.work.simulations if each.repays_specialising(seconds))


def _chunks(tasks: Sequence[Task], firsts: Sequence[int]) -> Iterator[tuple[int, range]]:
    """Yield each task's chunks in order, interleaving the tasks so that a stopped run has some of each."""

    def of_task(number: int) -> Iterator[tuple[int, range]]:
        units, chunk, start = tasks[number].units, tasks[number].work.chunk, firsts[number]
        if not start:
            start = min(units, chunk // _FIRST_CHUNK_DIVISOR + 1, _LARGEST_FIRST_CHUNK)
            yield number, range(start)
        for first in range(start, units, chunk):
            yield number, range(first, min(first + chunk, units))

    return heapq.merge(*map(of_task, range(len(tasks))), key=lambda c: c[1].start / tasks[c[0]].units)

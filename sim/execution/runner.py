"""Runs tasks in chunks. The result is the same for any back end and chunk size, and after any restart."""

import heapq
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import starmap, takewhile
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

Chunk = tuple[int, range]  # a task's number, and some of its units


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


class Progress:
    """Hears how a run is going, and shows nothing. A subclass overrides what it shows."""

    def advance(self, label: str, share: float) -> None:
        """A further share of the work that was left is done."""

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

    def trying(self, variant: str) -> None:
        """A short training is about to show whether `learned` has mastered this variant."""

    def begin_again(self) -> None:
        """One piece of work is done, and any further shares are of the next."""


@dataclass(frozen=True)
class Backend:
    """Where and how tasks are run. Nothing here changes a result."""

    jobs: int = 1
    progress: Progress = field(default_factory=Progress)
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


class BotError(GameError):
    """A bot failed in the game or match numbered `unit`. What was played before it is not lost."""

    stopped: Stopped | None = None  # set by the runner
    result: Any = None  # the figures of those games, set by the experiment

    def __init__(self, message: str, unit: int = 0) -> None:
        super().__init__(message)
        self.unit = unit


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
    run = _Run(tasks, seed, backend, [TaskTotals()] * len(tasks))
    checkpoints = backend.checkpoints if identity else None
    if checkpoints and identity:
        # Nothing can know all that a bot reads, so its finished run is not used again.
        is_reusable = not any(task.has_bots for task in tasks)
        names, wanted = [TaskName(task.part, task.name) for task in tasks], [task.units for task in tasks]
        run.done = checkpoints.load(identity, names, wanted, is_reusable=is_reusable, is_stage=is_stage)
    if not backend.cluster:
        compile_ahead([task.work for task in tasks], backend, run.worth_specialising())
    if checkpoints:
        run.resume(checkpoints)
    try:
        run.rewrite_files()
        run.play_the_rest(checkpoints)
        run.rewrite_files()
    except BaseException as error:
        if checkpoints:
            with suppress(RunError):
                checkpoints.save(run.done)
            if isinstance(error, GameError):  # It could never end, so it need not hold the folder.
                checkpoints.finish()
        if isinstance(error, BotError):
            run.play_up_to(error.unit)
            error.stopped = Stopped(run.done, run.share_done)
        if isinstance(error, KeyboardInterrupt):
            raise Stopped(run.done, run.share_done) from None
        raise
    if checkpoints:
        checkpoints.save(run.done)
    return run.done


def compile_ahead(works: Sequence[Work], backend: Backend, specialised: Iterable["Simulation"] = ()) -> None:
    """Compile each kernel once, side by side. Every worker then finds them in the cache."""
    warmups = {kernel: warmup for work in works for kernel, warmup in work.warmups().items()}
    warmups |= {kernel: each.specialise for each in specialised if (kernel := each.specialised)}
    if needed := [warmup for kernel, warmup in warmups.items() if not kernel.is_compiled]:
        backend.progress.compiling()
        list(replace(backend, cluster=None).run_calls(iter(needed), len(needed) == 1))


@dataclass
class _Run:
    """Some tasks, and the totals of what has been done of each."""

    tasks: Sequence[Task]
    seed: int
    backend: Backend
    done: list[TaskTotals]

    def _chunks_left(self) -> list[float]:
        pairs = zip(self.tasks, self.done, strict=True)
        return [(task.units - so_far.units) / task.work.chunk for task, so_far in pairs]

    @property
    def share_done(self) -> float:
        return 1 - sum(self._chunks_left()) / sum(task.units / task.work.chunk for task in self.tasks)

    def worth_specialising(self) -> Iterator["Simulation"]:
        for task, left in () if self.backend.device else zip(self.tasks, self._chunks_left(), strict=True):
            seconds = left * _CHUNK_SECONDS / self.backend.jobs / len(task.work.simulations)
            yield from (each for each in task.work.simulations if each.repays_specialising(seconds))

    def _play(
        self, chunks: Iterable[Chunk], size: float, *, with_files: bool = True
    ) -> Generator[tuple[Totals, MoveDigests], None, None]:
        """Yield the totals and the bots' moves of each chunk. Together they are `size` full chunks."""
        works = [task.work for task in self.tasks]
        works = [w.without_files() if isinstance(w, WritesFiles) and not with_files else w for w in works]
        calls = (partial(with_move_digests, partial(works[n].tally, self.seed, units)) for n, units in chunks)
        if self.backend.cluster and any(task.has_bots for task in self.tasks):
            calls = (partial(in_own_process, each) for each in calls)
        return self.backend.run_calls(calls, size <= _WORTH_WORKERS)

    def _size(self, chunks: Iterable[Chunk]) -> float:
        return sum(len(units) / self.tasks[number].work.chunk for number, units in chunks)

    def _rest(self, firsts: Sequence[int]) -> Iterator[Chunk]:
        """Yield each task's chunks in order, interleaving the tasks so a stopped run has some of each."""

        def of_task(number: int, start: int) -> Iterator[Chunk]:
            units, chunk = self.tasks[number].units, self.tasks[number].work.chunk
            if not start:
                start = min(units, chunk // _FIRST_CHUNK_DIVISOR + 1, _LARGEST_FIRST_CHUNK)
                yield number, range(start)
            for first in range(start, units, chunk):
                yield number, range(first, min(first + chunk, units))

        by_task = starmap(of_task, enumerate(firsts))
        return heapq.merge(*by_task, key=lambda chunk: chunk[1].start / self.tasks[chunk[0]].units)

    def play_the_rest(self, checkpoints: Checkpoints | None) -> None:
        firsts, left = [so_far.units for so_far in self.done], sum(self._chunks_left())
        with closing(self._play(self._rest(firsts), left)) as results:
            for (number, units), (totals, moves) in zip(self._rest(firsts), results, strict=True):
                self.done[number] = self.done[number].plus(len(units), totals, moves)
                if checkpoints:
                    checkpoints.save(self.done, if_due=True)
                self.backend.progress.advance("simulating", self._size([(number, units)]) / left)

    def play_up_to(self, unit: int) -> None:
        """Play again what was lost with the chunk in which a bot failed at this unit."""
        rest = takewhile(lambda chunk: chunk[1].start < unit, self._rest([each.units for each in self.done]))
        chunks = [(number, units[: unit - units.start]) for number, units in rest]
        try:
            with closing(self._play(chunks, self._size(chunks), with_files=False)) as results:
                for (number, units), (totals, moves) in zip(chunks, results, strict=True):
                    self.done[number] = self.done[number].plus(len(units), totals, moves)
        except GameError as error:  # A chunk is played network by network, so an earlier unit may fail too.
            if isinstance(error, BotError) and error.unit < unit:
                self.play_up_to(error.unit)

    def resume(self, checkpoints: Checkpoints) -> None:
        """Empty the totals of each task whose games now come out differently, as after an edit to a bot."""
        progress, begun = self.backend.progress, [n for n, so_far in enumerate(self.done) if so_far.units]
        with_bots = {number for number in begun if self.tasks[number].has_bots}
        unrecorded = with_bots if any(not self.done[number].moves for number in with_bots) else set()
        checkable = [number for number in begun if number not in unrecorded]
        changed = self._with_other_totals(checkable)
        if changed & with_bots or not self._moves_repeat(checkable):
            changed |= with_bots  # A bot that has changed in one task cannot be trusted in another.
        if unrecorded:
            progress.found_no_moves()
        if changed or checkpoints.has_left_out:
            progress.found_changes()
        if stale := changed | unrecorded:
            self.done = [TaskTotals() if n in stale else so_far for n, so_far in enumerate(self.done)]
            checkpoints.save(self.done)  # What was discarded must not be found later beside new files.
        if len(begun) > len(stale):
            progress.resuming(self.share_done)

    def _with_other_totals(self, numbers: Sequence[int]) -> set[int]:
        """Play these tasks' first chunks again, and return the numbers of those whose totals differ."""
        chunks = [(number, range(self.done[number].sample)) for number in numbers]
        results = zip(numbers, self._play(chunks, len(chunks), with_files=False), strict=True)
        return {number for number, (totals, _) in results if digest_of(totals) != self.done[number].check}

    def _moves_repeat(self, numbers: Sequence[int]) -> bool:
        """Play again each unit whose moves were recorded, and return whether all the moves are the same."""
        chunks = [(number, range(unit, unit + 1)) for number in numbers for unit in self.done[number].moves]
        if chunks:
            self.backend.progress.advance("checking the bot's moves", 0)
        with closing(self._play(chunks, self._size(chunks), with_files=False)) as results:
            return all(
                moves.get(units.start) == self.done[number].moves[units.start]
                for (number, units), (_, moves) in zip(chunks, results, strict=True)
            )

    def rewrite_files(self) -> None:
        """Play again the units that are done but have no whole file. Their totals are already counted."""
        chunks = [
            (number, gap[first : first + task.work.chunk])
            for number, task in enumerate(self.tasks)
            if isinstance(task.work, WritesFiles)
            for gap in task.work.keep_whole_files(self.done[number].units)
            for first in range(0, len(gap), task.work.chunk)
        ]
        if chunks:
            self.backend.progress.rewriting(sum(len(units) for _, units in chunks))
            list(self._play(chunks, self._size(chunks)))

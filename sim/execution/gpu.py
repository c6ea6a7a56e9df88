"""Runs a simulation on a CUDA device, from the same functions as on the processor.

Each thread is a small worker: it has its own job, workspace and rows, plays a range of units with the
simulation's kernel, and adds them up with `tally.add_rows`. The threads' totals are then summed exactly.
"""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, partial
from inspect import signature
from typing import Any, Final, cast

import numpy as np
from numba import cuda

from sim.cards.dealer import MAX_SEATS
from sim.compiled import Kernel
from sim.compiled.instructions import INSTRUCTIONS, as_instruction
from sim.compiled.kernel import RULES
from sim.compiled.records import dtype_of, offset_of, width_of
from sim.engine.simulation import RowBatches, Simulation, fault_error
from sim.errors import InputError, RunError
from sim.execution.runner import Work
from sim.job import Job, is_running
from sim.learning.policy import Learning
from sim.minds import LEARNED
from sim.stats.tally import MOMENTS, Layout, add_rows, exact_totals
from sim.stats.totals import CELLS, Totals, by_network

_BLOCK: Final = 128  # threads
_PROCESSOR_REGISTERS: Final = 65_536
_THREAD_REGISTERS: Final = 256  # A game's kernel needs up to 254, and they are handed out in eights.
_BLOCKS_A_PROCESSOR: Final = _PROCESSOR_REGISTERS // (_THREAD_REGISTERS * _BLOCK)
_SIMULATED_THREADS: Final = 3
_SLOWER: Final = 200  # roughly, is a thread than a core; it only sizes chunks
_PARTS: Final = 32  # of the threads, which are summed side by side
_LOW_BITS: Final = 32
# A `Learning`, in integers: the networks, which all threads share, and then each thread's own part.
_NETWORKS, _SHARED, _SETTLED = (
    offset_of(Learning, name) // 8 for name in ("experience", "offset", "options")
)
_OWN: Final = width_of(Learning) - _SHARED


IS_SIMULATED: Final = "simulator" in cuda.jit.__module__


def is_available() -> bool:
    """Say whether there is a GPU and numba-cuda, or else numba's CUDA simulator."""
    return bool(IS_SIMULATED or ("numba_cuda" in cuda.__file__ and cuda.is_available()))


def moved(work: Work) -> Work:
    if not isinstance(work, Simulation) or work.start_position is not None:
        raise InputError("A GPU tallies only the built-in metrics, without events or saved games.")
    for player in work.players:
        if not player.kind.runs_on_gpu:
            raise InputError(f"A GPU runs random, greedy, planner and learned, but not {player.name}.")
    return OnDevice(work)


@cache
def _known_to_cuda(function: Any) -> None:
    """Let device code call a function by its Python name."""
    from numba.cuda.extending import intrinsic, overload
    from numba.cuda.types import int64

    if function in INSTRUCTIONS:
        overload(function, strict=False, target="cuda")(as_instruction(function, intrinsic, int64))
    else:
        overload(function, strict=False, target="cuda")(lambda *_: function)


def device_function(kernel: Kernel, workspace: type, row: type, has_networks: bool) -> Callable[..., None]:
    """Make the function that each thread runs. Each array of `memory` has a part for each thread."""
    plain, add = kernel.function, add_rows.function
    job_type, workspace_type, row_type, learning_type = (
        np.dtype((np.record, dtype_of(layout))) for layout in (Job, workspace, row, Learning)
    )

    def deal(job: Job, session: Any, rules: Any, rows: Any, learnings: Any, thread: int) -> int:
        return plain(job, session, rules, rows)

    def play_scripted(job: Job, session: Any, rules: Any, rows: Any, learnings: Any, thread: int) -> int:
        return plain(job, session, rules, rows, None)

    def play_learned(job: Job, session: Any, rules: Any, rows: Any, learnings: Any, thread: int) -> int:
        learning = learnings[thread * _OWN : _SHARED + (thread + 1) * _OWN].view(learning_type)[0]
        learning.offset = 8 * thread * _OWN
        return plain(job, session, rules, rows, learning)

    fill = (
        play_learned if has_networks else play_scripted if "learning" in signature(plain).parameters else deal
    )
    for function in () if IS_SIMULATED else (*INSTRUCTIONS, *RULES, plain, fill, add):
        _known_to_cuda(function)

    def play(start: Any, rules: Any, layout: Any, memory: Any, share: int) -> None:
        first_job, settings, settled = start
        jobs, workspaces, batches, totals, units, bins, in_use, faults, learnings = memory
        thread = cuda.grid(1)
        if thread >= len(jobs):
            return
        for place in range(len(first_job)):
            jobs[thread, place] = first_job[place]
        for place in range(len(settings)):
            workspaces[thread, settings[place, 0]] = settings[place, 1]
        for place in range(len(settled)):
            learnings[_SHARED + thread * _OWN + place] = settled[place]
        job, own = jobs[thread].view(job_type)[0], workspaces[thread].view(workspace_type)[0]
        rows, sums, used = batches[thread], totals[:, :, thread], 0
        job.unit += thread * share * job.step
        job.stop = min(job.stop, job.unit + share * job.step)
        while is_running(job):
            rows[:] = 0
            filled = fill(job, own, rules, rows.view(row_type)[:, 0], learnings, thread)
            open_unit = units[:, thread], bins[:, thread], in_use[:, thread]
            used = add(rows[:filled], sums, *layout, *open_unit, used)
        faults[thread, 0], faults[thread, 1] = job.fault, job.unit

    return play


def collect(totals: Any, sums: Any) -> None:
    """Add up and clear the threads' totals, in two halves that cannot overflow."""
    parts = sums.shape[2]
    for task in range(cuda.grid(1), sums.size // 2, cuda.gridsize(1)):
        line, part = divmod(task, parts)
        cell, moment = divmod(line, MOMENTS)
        high = low = 0
        for thread in range(part, totals.shape[2], parts):
            total = totals[cell, moment, thread]
            if total:
                high, low = high + (total >> _LOW_BITS), low + (total & ((1 << _LOW_BITS) - 1))
                totals[cell, moment, thread] = 0
        sums[cell, moment, part, 0], sums[cell, moment, part, 1] = high, low


def clear(integers: Any) -> None:
    integers[cuda.grid(1) :: cuda.gridsize(1)] = 0


@cache
def _compiled(kernel: Kernel, workspace: Any, row: Any, has_networks: bool) -> Any:
    return cuda.jit(device_function(kernel, workspace, row, has_networks))


@contextmanager
def _on_device() -> Iterator[None]:
    """Silence the warnings about integers that wrap and about small launches, which are both intended."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        raise RunError(f"The GPU failed ({type(error).__name__}: {str(error).strip()[:300]}).") from error


@dataclass(frozen=True)
class OnDevice:
    """The `sim.execution.runner.Work` that tallies a simulation on a GPU."""

    simulation: Simulation

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.simulation.metrics)

    @property
    def has_networks(self) -> bool:
        return bool(self.simulation.lineup.kinds >> LEARNED & 1)

    def _shapes(self, threads: int) -> list[tuple[int, ...]]:
        """Return the shape of each array on the device.

        Sums have the thread as their last axis, so that threads that add to one cell touch adjacent memory.
        """
        cells, width = len(self._layout.pers), width_of(self.simulation.row)
        records = [(width_of(Job),), (width_of(self.simulation.workspace),), (MAX_SEATS, width)]
        sums = [(cells, MOMENTS), (width,), (cells,), (cells + 1,)]
        return [
            *((threads, *shape) for shape in records),
            *((*shape, threads) for shape in sums),
            (threads, 2),
            (_SHARED + threads * _OWN if self.has_networks else 1,),
        ]

    @cached_property
    def _threads(self) -> int:
        if IS_SIMULATED:
            return _SIMULATED_THREADS
        one, two = (8 * sum(int(np.prod(shape)) for shape in self._shapes(threads)) for threads in (1, 2))
        part = 2 if self.simulation.players else 8  # of the free memory; deal odds run several at once
        room = (cuda.current_context().get_memory_info().free // part - one) // (two - one) // _BLOCK
        return _BLOCK * max(
            1, min(int(room), _BLOCKS_A_PROCESSOR * int(cuda.get_current_device().MULTIPROCESSOR_COUNT))
        )

    @property
    def _grid(self) -> tuple[int, int]:
        return -(-self._threads // _BLOCK), min(self._threads, _BLOCK)

    @cached_property
    def _memory(self) -> tuple[Any, ...]:
        shapes = self._shapes(self._threads)
        arrays = [cuda.device_array(int(np.prod(shape)), np.int64) for shape in shapes]
        for array in arrays:
            _helper(clear)[self._grid](array)
        return tuple(array.reshape(shape) for array, shape in zip(arrays, shapes, strict=True))

    @property
    def chunk(self) -> int:
        return self._threads * max(1, self.simulation.chunk // _SLOWER) * self.simulation.networks

    @property
    def simulations(self) -> list[Simulation]:
        return [self.simulation]

    def warmups(self) -> Mapping[Any, Callable[[], object]]:
        """Return a call that compiles the device code, which is done afresh in each run."""
        return {_Uncached(): lambda: self.tally(0, range(0))}

    def tally(self, seed: int, units: range) -> Totals:
        return by_network(partial(self._launch, seed), units, self.simulation.networks)

    def _launch(self, seed: int, units: range) -> Totals:
        simulation, layout, batches = self.simulation, self._layout, RowBatches(self.simulation, seed, units)
        settings = np.array([*simulation.settings.items()], np.int64).reshape(-1, 2)
        settled = np.zeros(0, np.int64)
        with _on_device():
            if self.has_networks:
                learning = np.frombuffer(cast(Any, batches.learning).data, np.int64)
                self._memory[-1][:_NETWORKS].copy_to_device(learning[:_NETWORKS])
                settled = learning[_SHARED:_SETTLED]
            start = tuple(map(cuda.to_device, (batches.job_memory, settings, settled)))
            cells = tuple(map(cuda.to_device, (layout.numerators, layout.pers, layout.sources)))
            records: Any = simulation.workspace, simulation.row
            play = _compiled(simulation.specialised or simulation.kernel, *records, self.has_networks)
            play[self._grid](start, simulation.rules, cells, self._memory, -(-len(units) // self._threads))
            sums = cuda.device_array((len(layout.pers), MOMENTS, min(_PARTS, self._grid[0]), 2), np.int64)
            _helper(collect)[self._grid](self._memory[3], sums)
            halves, faults = sums.copy_to_host().sum(axis=2).astype(object), self._memory[-2].copy_to_host()
        for fault, unit in faults[faults[:, 0] != 0][:1]:
            raise fault_error(fault, seed, unit)
        return {CELLS: exact_totals((halves[..., 0] << _LOW_BITS) + halves[..., 1])}


class _Uncached:
    is_compiled = False


@cache
def _helper(function: Callable[..., None]) -> Any:
    return cuda.jit(function)

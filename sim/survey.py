"""A kernel with all that it needs, and the rows that it writes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from sim.compiled import Kernel
from sim.errors import GameError
from sim.job import FAULTS, Job
from sim.metrics import Metric
from sim.players import Player
from sim.records import Record, as_records, blank, width_of
from sim.tally import CELLS, Adder, Integers, Layout
from sim.totals import Totals

_BLOCK_INTEGERS = 1 << 18  # 2 MB of rows, which stay in the processor's cache until they are tallied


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
    # The workspace's columns that do not start at zero.
    settings: Mapping[int, int] = field(default_factory=dict)
    replaying: bool = False
    watching: bool = False
    optional: bool = False  # too slow to run unless one of its metrics is asked for

    def warmups(self) -> dict[Kernel, Callable[[], object]]:
        return {self.kernel: partial(self.tally, 0, range(0))}

    def tally(self, seed: int, units: range) -> Totals:
        adder = Adder(Layout(self.metrics), width_of(self.row))
        for rows in Blocks(self, seed, units):
            adder.add(rows)
        return {CELLS: adder.totals}


class Blocks:
    """The rows of a range of units, a block at a time, in one buffer."""

    def __init__(
        self,
        survey: Survey,
        seed: int,
        units: range,
        *,
        recording: bool = False,
        integers: int = _BLOCK_INTEGERS,
    ) -> None:
        memory = np.zeros(width_of(survey.workspace), np.int64)
        memory[list(survey.settings)] = list(survey.settings.values())
        self.survey, self.workspace, self.job = survey, as_records(memory, survey.workspace)[0], blank(Job)
        job, width = self.job, width_of(survey.row)
        job.seed, job.unit, job.stop = seed, units.start, units.stop
        job.seatings, job.matches, job.recording = survey.seatings, survey.matches, recording
        job.replaying, job.watching = survey.replaying, survey.watching
        for slot, player in enumerate([*survey.players[:1], *survey.players[-1:]]):
            player.describe_in(job.players[slot])
        # A history holds one round, so a recording stops after each.
        self._rows = np.empty((1 if recording else integers // width, width), np.int64)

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

"""A kernel with all that it needs, and the rows that it writes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from sim.compiled import Kernel
from sim.compiled.features import Features, features_named
from sim.compiled.records import Integers, Record, aligned_array, as_records, width_of
from sim.engine.job import FAULTS, Job
from sim.engine.position import StartPosition
from sim.engine.turns import Turn, TurnBatch
from sim.errors import GameError
from sim.learning.network import quantize
from sim.learning.policy import Learning
from sim.players.lineup import numbers_by_seat
from sim.players.spec import Player, features_for
from sim.players.state import PlayerConfig
from sim.stats.metrics import Metric
from sim.stats.tally import Accumulator, Layout
from sim.stats.totals import Totals

_BLOCK_INTEGERS = 1 << 16  # 512 kB of rows, which stay in the processor's cache until they are tallied
_BATCH_TURNS = 1 << 15


@dataclass(frozen=True)
class Simulation:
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
    turn_details: int | None = None  # which details of each turn to log, or None to log no turns
    optional: bool = False  # too slow to run unless one of its metrics is asked for
    start_position: Integers | None = None  # a `sim.engine.position.StartPosition`
    # Where Python plays a seat, `bot_runner(batches, one_by_one)` plays the rounds and `look` observes them.
    bot_runner: "Callable[[RowBatches, bool], Iterator[Integers]] | None" = None
    look: Kernel | None = None
    is_general: bool = False  # whether its options are ones that only the general build's players follow
    rule_features: Sequence[str] = ()  # the parts of the kernel that these rules need: see `Features`

    @property
    def simulations(self) -> list["Simulation"]:
        return [self]

    def features(self, recording: bool = False) -> Features:
        """Return the parts of the kernel that this simulation uses."""
        keeps_more = recording or self.watching or self.turn_details is not None
        is_plain = not (keeps_more or self.is_general) and self.start_position is None
        return features_named([*features_for(self.players, is_plain).names, *self.rule_features])

    def build(self, recording: bool = False) -> Kernel:
        return self.kernel.built_for(self.features(recording))

    def warmups(self) -> dict[Kernel, Callable[[], object]]:
        """A tally of no units compiles the kernel, and `look` too if there is one."""
        build = self.build()
        return {self.look if self.look and build.is_compiled else build: partial(self.tally, 0, range(0))}

    def tally(self, seed: int, units: range) -> Totals:
        return self.add_up(units, RowBatches(self, seed, units))

    def add_up(self, units: range, batches: Iterable[Integers]) -> Totals:
        """Add up the metrics. A `sim.analysis.reducer.Reducer` adds up other things from the same rows."""
        layout = Layout(self.metrics)
        accumulator = Accumulator(layout, width_of(self.row))
        for rows in batches:
            accumulator.add(rows)
        return layout.split(accumulator.totals)


def fault_error(fault: int, seed: int, unit: int) -> GameError:
    return GameError(f"{FAULTS[fault]}: seed {seed}, game {unit}.")


class RowBatches:
    """The rows of a range of units, a block at a time, in one buffer."""

    def __init__(
        self,
        simulation: Simulation,
        seed: int,
        units: range,
        *,
        recording: bool = False,
        integers: int = _BLOCK_INTEGERS,
    ) -> None:
        self.simulation, self._recording = simulation, recording
        self.features = simulation.features(recording)
        self.memory, self.job_memory = (np.zeros(width_of(r), np.int64) for r in (simulation.workspace, Job))
        self.memory[list(simulation.settings)] = list(simulation.settings.values())
        self.workspace = as_records(self.memory, simulation.workspace)[0]
        self.job: Job = as_records(self.job_memory, Job)[0]
        # A history holds one round, so a recording stops after each.
        job, width, recording = (
            self.job,
            width_of(simulation.row),
            recording or simulation.bot_runner is not None,
        )
        self.rows = np.empty((1 if recording else integers // width, width), np.int64)
        self.turns = np.zeros(
            (0 if simulation.turn_details is None else _BATCH_TURNS, width_of(Turn)), np.int64
        )
        job.turn_details = simulation.turn_details or 0
        job.seed, job.unit, job.stop = seed, units.start, units.stop
        job.seatings, job.matches, job.recording = simulation.seatings, simulation.matches, recording
        job.replaying, job.watching = simulation.replaying, simulation.watching
        if simulation.start_position is not None:
            job.start_position = as_records(simulation.start_position, StartPosition)[0]
        for slot, player in enumerate(simulation.players):
            self.seat_player(player, job.players[slot], slot)
        seated = numbers_by_seat(simulation.players)
        job.seats, job.seated[: len(seated)] = len(seated), seated

    @cached_property
    def learning(self) -> Learning:
        return cast(Learning, aligned_array(Learning, 1)[0])

    def seat_player(self, player: Player, config: PlayerConfig, slot: int) -> None:
        """Describe a player to the kernel, and put any network that it has in a slot."""
        player.describe_in(config)
        config.slot = slot
        if player.trained:
            quantize(player.trained.model["policy"], self.learning.networks[slot])

    def bound_kernel(self, features: Features) -> Callable[[], int]:
        """Return a call that fills the rows, and says how many it filled."""
        simulation = self.simulation
        arguments = [self.job, self.workspace, simulation.rules, as_records(self.rows, simulation.row)]
        build = simulation.kernel.built_for(features)
        if build.features is not None:  # It runs on the turn loop.
            arguments += [as_records(self.turns, Turn), self.learning if build.features.learned else None]
        return build.bound(*arguments)

    def with_turns(self) -> Iterator[TurnBatch]:
        for rows in self:
            yield TurnBatch(rows, self.turns[: self.job.turns_logged])
            self.job.turns_logged = 0

    def check(self) -> None:
        if self.job.fault:
            raise fault_error(self.job.fault, self.job.seed, self.job.unit)

    def __iter__(self) -> Iterator[Integers]:
        simulation, job = self.simulation, self.job
        if simulation.bot_runner:
            yield from simulation.bot_runner(self, self._recording)
            return
        fill = self.bound_kernel(self.features)
        while True:
            self.rows.view(np.uint8).fill(0)  # as bytes, which is faster
            filled = fill()
            self.check()
            yield self.rows[:filled]
            if job.unit == job.stop:
                return

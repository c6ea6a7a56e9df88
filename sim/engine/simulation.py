"""A kernel with all that it needs, and the rows that it writes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from sim.compiled import Kernel
from sim.compiled.memory import room_for
from sim.compiled.records import Integers, Record, as_records, blank, width_of
from sim.engine.kernels import Engine
from sim.engine.loop import Lineup
from sim.engine.observation import ObservationBuffer
from sim.engine.search import Searching
from sim.engine.turns import Turn, TurnBatch
from sim.errors import GameError
from sim.job import FAULTS, Job
from sim.learning.network import LOGIT
from sim.learning.policy import ADVISER
from sim.minds import LEARNED, RANDOM, SEARCH, PlayerConfig
from sim.players.kinds import KINDS
from sim.players.lineup import numbers_by_seat
from sim.players.position import StartPosition
from sim.players.spec import Player
from sim.stats.metrics import Metric
from sim.stats.tally import Accumulator, Layout
from sim.stats.totals import CELLS, Totals, by_network

_BLOCK_INTEGERS = 1 << 16  # 512 kB of rows, which stay in the processor's cache until they are tallied
_BATCH_TURNS = 1 << 14
SEARCH_SETTINGS = {"most_cards": 60, "horizon": 24, "most_shortfall": 10 * LOGIT, "trust": LOGIT // 2}

Warmups = dict[Kernel, Callable[[], object]]  # For each kernel, a call that does nothing but compile it.


@dataclass(frozen=True)
class Simulation:
    """A kernel, ready to run: `kernel(job, workspace, rules, rows)` fills zeroed rows and counts them.

    A game on the turn loop has an `Engine` in its place.
    """

    kernel: Kernel | Engine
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
    start_position: Integers | None = None  # a `sim.players.position.StartPosition`
    # Where Python plays a seat, `bot_runner(batches, one_by_one)` plays the rounds.
    bot_runner: "Callable[[RowBatches, bool], Iterator[Integers]] | None" = None
    trains: bool = False  # whether a learner writes down its experience
    rule_inputs: Sequence[float] = ()  # what networks are told of the rules
    usual_payoff: int = 1
    # What other questions about the game need. It is compiled with the turn loop, so that they never wait.
    other_kernels: Callable[[], Warmups] = dict

    @property
    def simulations(self) -> list["Simulation"]:
        return [self]

    @cached_property
    def lineup(self) -> Lineup:
        kinds = {player.kind.number for player in self.players if not player.kind.in_python}
        kinds |= {RANDOM for player in self.players if player.noise}
        kinds |= {LEARNED for player in self.players if player.kind.has_networks}
        return Lineup(sum(1 << kind for kind in kinds), any(player.forbidden for player in self.players))

    @property
    def is_plain(self) -> bool:
        """Whether it plays fresh deals with compiled players, and keeps only their rows."""
        keeps_more = self.watching or self.turn_details is not None
        return not (keeps_more or self.trains or self.bot_runner or self.start_position is not None)

    @property
    def specialised(self) -> Kernel | None:
        """A faster kernel for just these players and options. It is used once it has been compiled."""
        if isinstance(self.kernel, Engine) and self.is_plain and not self.lineup.kinds >> SEARCH & 1:
            return self.kernel.specialised(self.lineup, self.rules)
        return None

    def repays_specialising(self, seconds: float) -> bool:
        return isinstance(self.kernel, Engine) and seconds >= self.kernel.long_run

    def specialise(self) -> None:
        if kernel := self.specialised:
            batches = RowBatches(self, 0, range(0))
            kernel.bound(*batches.arguments, batches.learning)

    def warmups(self) -> Warmups:
        engine = self.kernel
        if not isinstance(engine, Engine):
            return {engine: partial(self.tally, 0, range(0))}
        warmups: Warmups = {engine.loop: self._compile_loop}
        for kind, kernel in engine.players.items():
            if self.lineup.kinds >> kind & 1:
                warmups[kernel] = partial(self._compile_player, kind)
        if self.bot_runner or not engine.loop.is_compiled:
            warmups |= {engine.observe: self._compile_observe} | self.other_kernels()
        return warmups

    def _compile_loop(self) -> None:
        RowBatches(replace(self, players=()), 0, range(0), recording=True).bound_kernel()

    def _compile_player(self, kind: int) -> None:
        batches = RowBatches(self, 0, range(0))
        cast(Engine, self.kernel).players[kind].bound(*batches.arguments[:3], batches.learning)

    def _compile_observe(self) -> None:
        cast(Engine, self.kernel).observe.bound(
            *RowBatches(self, 0, range(0)).arguments[:3], blank(ObservationBuffer)
        )

    @property
    def is_compiled(self) -> bool:
        return all(kernel.is_compiled for kernel in self.warmups())

    @property
    def networks(self) -> int:
        """How many networks share its games."""
        return max([1, *(len(player.networks) for player in self.players)])

    def tally(self, seed: int, units: range) -> Totals:
        return by_network(lambda own: self.add_up(own, RowBatches(self, seed, own)), units, self.networks)

    def add_up(self, units: range, batches: Iterable[Integers]) -> Totals:
        """Add up the metrics. A `sim.analysis.reducer.Reducer` adds up other things from the same rows."""
        accumulator = Accumulator(Layout(self.metrics), width_of(self.row))
        for rows in batches:
            accumulator.add(rows)
        return {CELLS: accumulator.totals}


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
        learning: Searching | None = None,
    ) -> None:
        self.simulation, self._recording, self._units = simulation, recording, units
        self._in_slots: dict[int, object] = {}
        if learning is not None:
            self.learning = learning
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
        job.seed, job.unit, job.stop, job.step = seed, units.start, units.stop, units.step
        job.seatings, job.matches, job.recording = simulation.seatings, simulation.matches, recording
        # Any player may be asked for advice in a recorded game.
        job.kinds = (1 << len(KINDS)) - 1 if recording else simulation.lineup.kinds
        job.is_plain = simulation.is_plain and not recording
        job.replaying, job.watching = simulation.replaying, simulation.watching
        if simulation.start_position is not None:
            job.start_position = as_records(simulation.start_position, StartPosition)[0]
        for slot, player in enumerate(simulation.players):
            self.seat_player(player, job.players[slot], slot)
        seated = numbers_by_seat(simulation.players)
        job.seats, job.seated[: len(seated)] = len(seated), seated
        job.swaps = any(player.swaps for player in simulation.players)

    @cached_property
    def learning(self) -> Searching:
        layout = cast(Engine, self.simulation.kernel).memory
        memory = as_records(room_for(layout), layout)[0]
        for name, value in (SEARCH_SETTINGS | {"usual_payoff": self.simulation.usual_payoff}).items():
            memory[name] = value
        return cast(Searching, memory)

    def seat_player(self, player: Player, config: PlayerConfig, slot: int) -> None:
        """Describe a player to the kernel, and put in a slot those of its networks that will play."""
        player.describe_in(config)
        config.slot, units, count = slot, self._units, len(player.networks)
        if not count or self._in_slots.get(slot) == (player.kind, player.networks):
            return
        self._in_slots[slot] = player.kind, player.networks
        own, rule_inputs = self.learning.slots[slot], self.simulation.rule_inputs
        self.learning.networks[slot] = count
        for place in range(count) if units.step % count else [units.start % count]:
            player.networks[place].copy_to(own.policies, place, "policy", rule_inputs)
            player.networks[place].copy_to(own.screens, place, "screen", rule_inputs)
            if player.kind.number == SEARCH:
                player.networks[place].copy_to(own.critics, place, "critic", rule_inputs)

    def seat_adviser(self, player: Player) -> None:
        """Make this the player that is asked for advice."""
        self.seat_player(player, self.job.decision.adviser, ADVISER)
        self.link(player.kind.number)

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.job, self.workspace, self.simulation.rules, as_records(self.rows, self.simulation.row)

    def link(self, kind: int) -> None:
        """Let the turn loop call a kind of player, which is compiled if it never was."""
        engine = cast(Engine, self.simulation.kernel)
        if kind in engine.players and not engine.addresses[kind]:
            engine.addresses[kind] = engine.players[kind].address(*self.arguments[:3], self.learning)
        if kind == SEARCH:
            self.link(LEARNED)
            self.learning.policy_address = engine.addresses[LEARNED]

    def bound_kernel(self) -> Callable[[], int]:
        """Return a call that fills the rows, and says how many it filled."""
        engine = self.simulation.kernel
        if not isinstance(engine, Engine):
            return engine.bound(*self.arguments)
        if self.job.is_plain and (specialised := self.simulation.specialised) and specialised.is_compiled:
            return specialised.bound(*self.arguments, self.learning)
        for kind in engine.players:
            if self.simulation.lineup.kinds >> kind & 1:
                self.link(kind)
        return engine.loop.bound(
            *self.arguments, as_records(self.turns, Turn), self.learning, engine.addresses
        )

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
        fill = self.bound_kernel()
        while True:
            self.rows.view(np.uint8).fill(0)  # as bytes, which is faster
            filled = fill()
            self.check()
            yield self.rows[:filled]
            if job.unit >= job.stop:
                return

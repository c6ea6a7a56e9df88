"""Speed on one core, against a yardstick measured in the same run, and how runs scale."""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from itertools import product
from typing import Any, NamedTuple

from experiments import defaults, simulate
from experiments.render.document import Cell, Document, ReportTable
from experiments.render.i18n import tr
from experiments.training.trainer import Trainer
from sim.engine.simulation import Simulation
from sim.errors import RunError
from sim.execution.runner import Backend, Progress, Task, run_tasks
from sim.players.spec import read_players
from variants import Play, View, load

REPEATS = 5
_YARDSTICK_SECONDS = 0.5
_FEWEST_GAMES = 16
_GAMES = 500_000
_TURN_GAMES = {"greedy": 50_000, "learned": 2_000}
_BOT = "a bot in Python"
_ENGINES = ("guandan", "uno-guandan", "gandengyan")
_TRAINING_STEPS = 8  # in a turn

# The variant, its players (none for deals alone), and the target as a multiple of the yardstick.
WORK = (
    ("guandan", None, 300),
    ("guandan", "random", 10),
    ("guandan", "greedy", 50),
    ("guandan", "planner", 8),
    ("guandan", "learned", 3),
    ("uno-guandan", "greedy", 25),
    ("uno-guandan", "planner", 5),
    ("uno-guandan", "learned", 2),
    ("gandengyan", "greedy", 80),
    ("gandengyan", "planner", 30),
    ("gandengyan", "learned", 8),
    ("doudizhu", "random", 30),
    ("guandan", "search", None),
    ("uno-guandan", "search", None),
    ("gandengyan", "search", None),
    ("guandan", _BOT, None),
)

_REPORTING = """
import atexit, os, sys
from cardlab.cli import main
if os.path.exists("/proc/self/status"):
    atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
main()
"""


def measure(progress: Progress, *, is_brief: bool) -> Document:
    """In brief it has only the speeds, which fill one screen. The rest takes about as long again."""
    speeds, yardstick = _speeds(progress)
    tables = [ReportTable("Speed", ["Work", "Per second", "Times the yardstick", "Target"], speeds)]
    if not is_brief:
        tables += [_waits(yardstick), _scaling(progress)]
    notes = [
        tr("One core, processor time, best of {count}.", count=REPEATS),
        "" if yardstick else tr("The yardstick needs OpenSpiel: pip install open-spiel"),
        tr("To time waits and scaling too, add --format full.") if is_brief else "",
    ]
    return Document("Benchmark", notes, tables)


def _rounded(number: float | None) -> float | None:
    return number and float(f"{number:.3g}")


def _yardstick() -> float:
    """Random games of OpenSpiel's Dou Dizhu, driven from Python, in a second of processor time."""
    import pyspiel

    game, choose = pyspiel.load_game("dou_dizhu"), random.Random(0).choice
    finished, started = 0, time.process_time()
    while time.process_time() - started < _YARDSTICK_SECONDS:
        position = game.new_initial_state()
        while not position.is_terminal():
            position.apply_action(choose(position.legal_actions()))
        finished += 1
    return finished / (time.process_time() - started)


def _rate(simulation: Simulation) -> float:
    """One chunk just as a worker runs it, tallies included."""
    started = time.process_time()
    units = max(simulation.chunk, _FEWEST_GAMES)
    simulation.tally(defaults.SEED, range(units))
    return units / (time.process_time() - started)


def _timer(simulation: Simulation, progress: Progress) -> Callable[[], float]:
    """Players are timed in the kernel that a long run gets."""
    specialised = simulation.specialised
    if not (specialised or simulation).is_compiled:
        progress.compiling()
    if specialised:
        simulation.specialise()
    simulation.tally(defaults.SEED, range(1))
    return partial(_rate, simulation)


def _training_timer(name: str, progress: Progress) -> Callable[[], float]:
    """Whole steps of training in one thread: playing, finding the gradient and following it."""
    variant = load(name)
    start = variant.shipped_networks()[0]
    trainer = Trainer([variant], variant.training_games, defaults.SEED, start)
    if not trainer.is_compiled:
        progress.compiling()
    trainer.step()

    def rate() -> float:
        started = time.process_time()
        for _ in range(_TRAINING_STEPS):
            trainer.step()
        return _TRAINING_STEPS * trainer.games_a_step / (time.process_time() - started)

    return rate


def _speeds(progress: Progress) -> tuple[list[list[Cell]], float | None]:
    """Return the table and the yardstick's rate. Turns rotate, so that a noisy spell hits all alike."""
    timers: dict[str, Callable[[], float]] = {}
    targets: dict[str, float | None] = {}
    for name, players, target in WORK:
        variant = load(name)
        simulation = (
            variant.play_simulation(read_players(_First if players == _BOT else players), False)
            if players
            else variant.odds.simulations[0]
        )
        work = f"{name} games, {players}" if players else f"{name} deals, four hands measured"
        timers[work], targets[work] = _timer(simulation, progress), target
    timers |= {f"{name} games, training": _training_timer(name, progress) for name in _ENGINES}
    yardstick = "yardstick: OpenSpiel Dou Dizhu games, random"
    if find_spec("pyspiel"):
        timers[yardstick] = _yardstick
    best = dict.fromkeys(timers, 0.0)
    for _ in range(REPEATS):
        for work, timer in timers.items():
            best[work] = max(best[work], timer())
            progress.advance("timing", 1 / (REPEATS * len(timers)))
    unit = best.get(yardstick)
    return [
        [work, round(rate), _rounded(unit and rate / unit), targets.get(work)] for work, rate in best.items()
    ], unit


class _First:
    """A bot that does not think."""

    def choose(self, view: View) -> Play:
        return view.legal_actions[0]


class _Timed(NamedTuple):
    seconds: float
    first_line: float  # seconds until it was printed
    memory: float | None  # the peak in MB, where the system tells


def _command(line: str, is_first: bool = False) -> _Timed:
    """Time a whole command, in an empty folder. A first run has nothing compiled."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        command, started = [sys.executable, "-P", "-c", _REPORTING, *line.split()], time.perf_counter()
        environment = os.environ | ({"CARDLAB_CACHE": folder} if is_first else {})
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, cwd=folder, env=environment
        ) as run:
            printed = [time.perf_counter() - started for _ in run.stdout or ()]
        if run.returncode:
            raise RunError(f"cardlab {line} failed.")
        errors.seek(0)
        peak = re.search(rb"VmHWM:\s+(\d+)", errors.read())
        return _Timed(time.perf_counter() - started, printed[0], int(peak[1]) / 1000 if peak else None)


def _waits(yardstick: float | None) -> ReportTable:
    """Time what a user waits for with two workers. The targets are in games of the yardstick."""
    first = _command("simulate guandan --games 1000 --jobs 2", is_first=True)
    study = _command("reproduce --jobs 2", is_first=True)
    comparison = _command("compare guandan uno-guandan --jobs 2")
    waits = [
        ("simulate guandan --games 1000, with nothing compiled", first.seconds, 75_000),
        ("compare guandan uno-guandan", comparison.seconds, 220_000),
        ("reproduce with nothing compiled, until the exact tables", study.first_line, 40_000),
        ("reproduce with nothing compiled, until the report", study.seconds, 1_100_000),
    ]
    lines = ((what, _rounded(s), _rounded(yardstick and s * yardstick), most) for what, s, most in waits)
    return ReportTable("Waits", ["Wait", "Seconds", "Games of the yardstick", "Target"], lines)


def _share_by_turn(game: str, player: str) -> float:
    """Return the speed of a question about turns, as a share of the plain run's."""

    def seconds(**question: Any) -> float:
        started = time.process_time()
        simulate(game, _TURN_GAMES[player], players=player, jobs=1, **question)
        return time.process_time() - started

    plain = min(seconds() for _ in range(2))
    return plain / min(seconds(per="turn", event="action = 'pass'") for _ in range(2))


def _turn_rate(variant: str, player: str) -> float:
    simulation = load(variant).play_simulation(read_players(player), False)
    turns = simulate(variant, simulation.chunk, players=player, metrics="turns", jobs=1).table["estimate"][0]
    return max(_rate(simulation) for _ in range(3)) * float(turns)


def _seconds(simulation: Simulation, games: int, jobs: int) -> float:
    started = time.perf_counter()
    run_tasks([Task(simulation, games)], defaults.SEED, Backend(jobs))
    return time.perf_counter() - started


def _scaling(progress: Progress) -> ReportTable:
    """By the clock, with greedy Guandan rounds unless the line says otherwise."""
    progress.advance("timing whole runs", 0)
    simulation = load("guandan").play_simulation(read_players("greedy"), False)
    small = min(_command("simulate guandan --games 1000 --jobs 1").seconds for _ in range(3))
    short, long = (
        _command(f"simulate guandan --players greedy --jobs 1 --games {n * _GAMES}") for n in (1, 10)
    )
    _seconds(simulation, _GAMES, 2)  # starts the workers
    turns = [{jobs: _seconds(simulation, 3 * _GAMES, jobs) for jobs in (1, 2)} for _ in range(3)]
    one, two = (min(turn[jobs] for turn in turns) for jobs in (1, 2))
    checks = [
        ("Seconds for the command that plays 1,000 learned rounds", small, "< 2"),
        ("Speed of two running workers, against one", one / two, ">= 1.8"),
        (f"Time for {10 * _GAMES:,} rounds, against a tenth", long.seconds / short.seconds, "<= 10.5"),
        ("Peak memory of the shorter run, in MB", short.memory, "< 500"),
        ("Peak memory of the longer run, in MB", long.memory, "< 500"),
    ]
    for player in ("greedy", "planner"):
        six, four = (_turn_rate(name, player) for name in ("guandan-six", "guandan"))
        checks.append((f"Speed of a turn of guandan-six against guandan, {player}", six / four, ">= 0.5"))
    for game, player in product(_ENGINES, _TURN_GAMES):
        checks.append((f"Speed of --per turn in {game}, {player}", _share_by_turn(game, player), ">= 0.5"))
    lines = ((what, _rounded(measured), target) for what, measured, target in checks)
    return ReportTable("Scaling", ["Measure", "Value", "Target"], lines)

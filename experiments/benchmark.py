"""Speed on one core, against a yardstick measured in the same run."""

import random
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from experiments import defaults
from sim.players import read_players
from sim.runner import Watcher
from sim.survey import Survey
from variants import load

REPEATS = 5
_YARDSTICK_SECONDS = 0.5
_FEWEST_GAMES = 16

# The variant, its players (none for deals alone), and the target as a multiple of the yardstick.
WORK = (
    ("guandan", None, 200),
    ("guandan", "greedy", 25),
    ("uno-guandan", "greedy", 15),
    ("gandengyan", "greedy", 40),
    ("guandan", "random", 5),
    ("guandan", "planner", 5),
    ("uno-guandan", "planner", 3),
    ("gandengyan", "planner", None),
    ("guandan", "search", None),
    ("uno-guandan", "search", None),
)


class Speed(NamedTuple):
    work: str
    per_second: float
    multiple: float | None  # none without the yardstick
    target: float | None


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


def _rate(survey: Survey) -> float:
    """One chunk just as a worker runs it, tallies included."""
    started = time.process_time()
    units = max(survey.chunk, _FEWEST_GAMES)
    survey.tally(defaults.SEED, range(units))
    return units / (time.process_time() - started)


def measure_speeds(watcher: Watcher) -> list[Speed]:
    """The best of several turns each, taken in rotation so that a noisy spell hits all alike."""
    timers: dict[str, Callable[[], float]] = {}
    targets: dict[str, float | None] = {}
    for name, players, target in WORK:
        variant = load(name)
        survey = variant.play_survey(read_players(players), False) if players else variant.deal_surveys()[0]
        if not survey.kernel.is_compiled:
            watcher.compiling()
        survey.tally(defaults.SEED, range(1))
        work = f"{name} games, {players}" if players else f"{name} deals, four hands measured"
        timers[work], targets[work] = partial(_rate, survey), target
    yardstick = "yardstick: OpenSpiel Dou Dizhu games, random"
    if find_spec("pyspiel"):
        timers[yardstick] = _yardstick
    best = dict.fromkeys(timers, 0.0)
    for _ in range(REPEATS):
        for work, timer in timers.items():
            best[work] = max(best[work], timer())
            watcher.advance("timing", 1 / (REPEATS * len(timers)))
    unit = best.get(yardstick)
    return [
        Speed(work, rate, rate / unit if unit else None, targets.get(work)) for work, rate in best.items()
    ]

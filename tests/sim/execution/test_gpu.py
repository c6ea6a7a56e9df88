"""The GPU's tallies are the processor's: in numba's simulator, and on any real GPU."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest

import experiments
from experiments import odds, simulate
from experiments.render.progress import ProgressBar
from sim.errors import InputError
from sim.players.spec import read_players
from tests.support import GAMES, ROOT
from variants import load

# The simulator must be chosen before numba is imported, so it gets a process of its own.
SIMULATED = """
import json, sys
import experiments
from sim.errors import InputError
for name, variant, arguments in json.loads(sys.argv[1]):
    try:
        print(json.dumps(getattr(experiments, name)(variant, device="cuda", **arguments).table.to_dicts()))
    except InputError as error:
        print(json.dumps(str(error)))
"""


def in_simulator(*questions):
    printed = subprocess.check_output(
        [sys.executable, "-c", SIMULATED, json.dumps(questions)],
        env=os.environ | {"NUMBA_ENABLE_CUDASIM": "1", "PYTHONPATH": str(ROOT)},
        encoding="utf-8",
    )
    return [json.loads(line) for line in printed.splitlines()]


def has_gpu():
    if not find_spec("numba_cuda"):
        return False
    from sim.execution import gpu

    return gpu.is_available()


def answered(questions):
    return [
        getattr(experiments, name)(variant, **arguments, jobs=1).table.to_dicts()
        for name, variant, arguments in questions
    ]


@pytest.mark.slow
@pytest.mark.first
def test_the_simulator_gives_the_processors_results_and_refuses_what_does_not_port():
    deals = {"deals": 7, "metrics": ["wilds", "can_form_with_wilds"]}
    greedy = {"games": 4, "players": "greedy", "seed": 3}
    duel = {"games": 1, "players": "planner,random", "metrics": ["turns", "plays_by_kind"]}
    questions = [
        *(("odds", game, deals) for game in GAMES),
        *(("simulate", game, arguments) for game in GAMES for arguments in (greedy, duel)),
        ("simulate", "gandengyan match_games=4", {"matches": 2, "players": "greedy", "metrics": "turns"}),
        # With five games, two threads play the first network's.
        ("simulate", "gandengyan-classic seats=2 hand_size=3", {"games": 5}),
    ]
    *found, search, event = in_simulator(
        *questions,
        ("simulate", "gandengyan", {"players": "search"}),
        ("odds", "gandengyan", {"event": "wilds > 0"}),
    )
    assert found == answered(questions)
    assert "not search" in search
    assert "without events" in event


@pytest.mark.thorough
@pytest.mark.parametrize("game", GAMES)
def test_the_simulator_plays_the_default_player_in_every_game(game):
    question = "simulate", game, {"games": 5}
    assert in_simulator(question) == answered([question])


def threads_launched(monkeypatch, free):
    """On a made-up H100 with so many bytes free, and the bytes that they take."""
    from sim.execution import gpu

    memory = SimpleNamespace(free=free, total=80 * 10**9)
    device = SimpleNamespace(
        current_context=lambda: SimpleNamespace(get_memory_info=lambda: memory),
        get_current_device=lambda: SimpleNamespace(MULTIPROCESSOR_COUNT=132),
    )
    monkeypatch.setattr(gpu, "cuda", device)
    monkeypatch.setattr(gpu, "IS_SIMULATED", False)
    work = gpu.OnDevice(load("guandan").play_simulation(read_players("greedy"), False))
    return work._threads, sum(8 * np.prod(shape) for shape in work._shapes(work._threads))


def test_a_launch_fills_the_registers_once(monkeypatch):
    assert threads_launched(monkeypatch, 80 * 10**9)[0] == 132 * 256


def test_a_launch_takes_at_most_half_of_the_free_memory(monkeypatch):
    free = 10**9
    assert free / 4 < threads_launched(monkeypatch, free)[1] <= free / 2


def test_a_run_on_a_gpu_does_not_promise_that_later_ones_skip_compiling(capsys):
    ProgressBar(on_gpu=True).compiling()
    assert "in every run" in capsys.readouterr().err


def test_without_a_gpu_the_flag_is_refused():
    if has_gpu():
        pytest.skip("there is a GPU")
    with pytest.raises(InputError, match="No CUDA GPU"):
        odds("guandan", device="cuda")


@pytest.mark.parametrize("game", GAMES)
def test_a_real_gpu_gives_the_processors_result(game):
    if not has_gpu():
        pytest.skip("needs a GPU")
    assert odds(game, "3M", device="cuda").table.equals(odds(game, "3M").table)
    for players in ("greedy", "planner,random", "learned"):
        assert simulate(game, "100k", players=players, device="cuda").table.equals(
            simulate(game, "100k", players=players).table
        )


@pytest.mark.skipif(
    not (find_spec("numba_cuda") or os.environ.get("CI")), reason="needs the extra gpu, but no GPU"
)
@pytest.mark.slow
@pytest.mark.first
@pytest.mark.parametrize(
    ("game", "players"),
    [
        ("gandengyan", "learned"),
        *(pytest.param(game, "learned,planner:5%", marks=pytest.mark.thorough) for game in GAMES),
    ],
)
def test_the_kernels_compile_for_an_h100(game, players, monkeypatch):
    from numba import cuda
    from numba.cuda import dispatcher
    from numba.cuda.typing.typeof import typeof

    from sim.execution import gpu

    def compiled(function, *arguments):
        ptx, _ = cuda.compile_ptx(function, tuple(map(typeof, arguments)), cc=(9, 0))
        return ".entry" in ptx and ".extern .func" not in ptx

    def zeros(dimensions):
        return np.zeros([2] * dimensions, np.int64)

    monkeypatch.setattr(dispatcher, "get_current_device", lambda: SimpleNamespace(compute_capability=(9, 0)))
    assert compiled(gpu.clear, zeros(1))
    assert compiled(gpu.collect, zeros(3), zeros(4))
    for simulation in (
        *load(game).odds.simulations,
        load(game).play_simulation(read_players(players), False),
    ):
        work, kernel = gpu.OnDevice(simulation), simulation.specialised or simulation.kernel
        play = gpu.device_function(kernel, simulation.workspace, simulation.row, work.has_networks)
        memory = tuple(zeros(len(shape)) for shape in work._shapes(2))
        assert compiled(
            play, (zeros(1), zeros(2), zeros(1)), simulation.rules, (zeros(1), zeros(1), zeros(2)), memory, 1
        )

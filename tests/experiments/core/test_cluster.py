"""A real scheduler and workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client

from sim.execution import cluster
from tests.experiments.processes import ENVIRONMENT, go_on, paused
from tests.support import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs process groups")]

RUN = "simulate guandan --players greedy --games 60k --format json"
BOT = """
import random
class Any:
    def choose(self, view):
        return random.choice(view.legal_actions)
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def dask(tmp_path):
    """Starts one of dask's programs, and kills it afterwards."""
    with ExitStack() as stack:

        def start(line, code=ROOT):
            listening = f"--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:{free_port()}"
            command = [sys.executable, "-m", "dask", *line.split(), *listening.split()]
            env = ENVIRONMENT | {"PYTHONPATH": str(code)}
            process = stack.enter_context(
                subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            return process

        yield start


def test_a_cluster_gives_the_local_result_whatever_befalls_it(cardlab, dask, tmp_path):
    """One test, since a cluster is slow to start."""
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    scheduler, there = dask(f"scheduler --port {port}"), f"--scheduler {address}"
    workers = [dask(f"worker {address} --no-nanny --nthreads {threads}") for threads in (1, 2)]
    with Client(address, timeout=60, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)

        with paused(f"{RUN} {there}") as process:
            workers[0].kill()
            code, out, err = go_on(process)
        assert (code, out, err) == (0, cardlab(f"{RUN} --jobs 1").out, "")

        Path("bot.py").write_text(BOT)
        shutil.copy(ROOT / "variants/gandengyan/players/learned/1.npz", "mine.npz")
        for line in (
            "compare guandan guandan-club --games 600 --players greedy",
            "design gandengyan --vary hand_size --minimize turns --budget 9k",
            "odds gandengyan --deals 9k --event twos>0 --by wilds",
            "simulate gandengyan --games 900 --players mine.npz,planner",
            "simulate guandan --games 150 --players bot.py:Any,greedy",
        ):
            assert json.loads(cardlab(f"{line} --format json {there}").out) == json.loads(
                cardlab(f"{line} --format json --jobs 1").out
            )

        for package in ("sim", "variants", "experiments", "cardlab"):
            shutil.copytree(ROOT / package, tmp_path / "other" / package)
        (tmp_path / "other" / "variants" / "extra.py").write_text("NEW = 1\n")
        stranger = dask(f"worker {address} --no-nanny --nthreads 1", tmp_path / "other")
        client.wait_for_workers(2, timeout=60)
        code, out, err = cardlab(f"{RUN} {there}")
        assert (code, out, err.count("\n"), "same version" in err) == (2, "", 1, True)
        stranger.terminate()
        stranger.wait()

    with paused(f"{RUN} {there} --metric finish --out out") as process:
        scheduler.kill()
        code, _, err = go_on(process)
    assert (code, err.count("\n"), "was lost" in err) == (1, 1, True), err
    assert (
        cardlab(f"{RUN} --metric finish --out out --jobs 1").out
        == cardlab(f"{RUN} --metric finish --jobs 1").out
    )


def test_an_unreachable_scheduler(cardlab, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT", 0.3)
    code, out, err = cardlab(f"{RUN} --scheduler 127.0.0.1:{free_port()}")
    assert (code, out, err.count("\n"), "No dask scheduler answers" in err) == (2, "", 1, True)

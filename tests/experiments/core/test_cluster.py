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
from tests.experiments.processes import ENVIRONMENT, go_on, midway, paused
from tests.support import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs process groups")]

RUN = "simulate gandengyan --players greedy --metric turns --games 100k --format json"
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

        def start(line):
            listening = f"--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:{free_port()}"
            command = [sys.executable, "-m", "dask", *line.split(), *listening.split()]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=tmp_path, env=ENVIRONMENT, stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            return process

        yield start


def test_a_cluster_gives_the_local_result_whatever_befalls_it(cardlab, dask, tmp_path, no_report):
    """One test, since a cluster is slow to start."""
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    scheduler, there = dask(f"scheduler --port {port}"), f"--scheduler {address}"
    workers = [dask(f"worker {address} --no-nanny --nthreads {threads}") for threads in (1, 2)]
    whole = cardlab(f"{RUN} --jobs 1").out
    with Client(address, timeout=60, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)

        with midway(workers[0].kill):
            outcome = cardlab(f"{RUN} {there}")
        assert outcome == (0, whole, "")

        Path("bot.py").write_text(BOT)
        shutil.copy(ROOT / "variants/gandengyan/players/learned/1.npz", "mine.npz")
        for line in (
            "compare gandengyan gandengyan-classic --games 100 --players greedy",
            "design gandengyan --vary hand_size=4,5 --minimize turns --budget 4k",
            "odds gandengyan --deals 9k --event twos>0 --by wilds",
            "simulate gandengyan --games 90 --players mine.npz,planner",
            "simulate gandengyan --games 150 --players bot.py:Any,greedy",
        ):
            assert json.loads(cardlab(f"{line} --format json {there}").out) == json.loads(
                cardlab(f"{line} --format json --jobs 1").out
            )

    for package in ("sim", "variants", "experiments"):
        shutil.copytree(
            ROOT / package, tmp_path / "other" / package, ignore=shutil.ignore_patterns("*.np?", "*.pyc")
        )
    (tmp_path / "other" / "variants" / "extra.py").write_text("NEW = 1\n")
    with pytest.MonkeyPatch.context() as patch:  # This process then has other code than the workers.
        patch.setattr(cluster, "__file__", str(tmp_path / "other/sim/execution/cluster.py"))
        cluster.code_version.cache_clear()
        code, out, err = cardlab(f"{RUN} {there}")
    cluster.code_version.cache_clear()
    assert (code, out, err.count("\n"), "same version" in err) == (2, "", 1, True)

    with paused(f"{RUN} {there} --out out") as process:
        scheduler.kill()
        code, _, err = go_on(process)
    assert (code, err.count("\n"), "was lost" in err) == (1, 1, True), err
    assert cardlab(f"{RUN} --out out --jobs 1").out == whole


def test_an_unreachable_scheduler(cardlab, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT", 0.3)
    code, out, err = cardlab(f"{RUN} --scheduler 127.0.0.1:{free_port()}")
    assert (code, out, err.count("\n"), "No dask scheduler answers" in err) == (2, "", 1, True)

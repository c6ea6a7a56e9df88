"""Runs the command as a real process, which can be stopped at a known point of its work."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count

import psutil
import pytest

from experiments.render.progress import ProgressBar
from sim.players.kinds import KINDS
from tests.support import ROOT

ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}

# With small chunks, saved after each. After the twelfth it says so, and waits for a line of input.
PAUSING = """
import sys
from cardlab.cli import main
from experiments.render.progress import ProgressBar
from dataclasses import replace
from sim.execution import checkpoints
from sim.players.kinds import KINDS
checkpoints._EVERY, checkpoints._COST, chunks = 0, 1e9, []
KINDS["greedy"] = replace(KINDS["greedy"], cost=40)

def advance(self, label, share):
    chunks.append(share)
    if sum(map(bool, chunks)) == 12 and share:
        print(flush=True)
        sys.stdin.readline()

ProgressBar.advance = advance
main()
"""


@contextmanager
def paused(line):
    with subprocess.Popen(
        [sys.executable, "-c", PAUSING, *line.split()],
        env=ENVIRONMENT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # Background jobs ignore it.
    ) as process:
        try:
            assert process.stdout.readline() == "\n", process.stderr.read()
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def go_on(process):
    """Its status, output and errors. The pipes close only once every worker has ended too."""
    out, err = process.communicate("\n", timeout=120)
    return process.returncode, out, err


def workers_of(process=None):
    """Those of this process, by default."""
    children = psutil.Process(process and process.pid).children()
    return [child for child in children if "LokyProcess" in str(_words_of(child))]


def _words_of(child):
    with suppress(psutil.Error):  # It may have ended.
        return child.cmdline()


@contextmanager
def midway(act):
    """Like `paused`, for a command that runs in this process: it does something after its twelfth chunk."""
    chunks = count(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(KINDS, "greedy", replace(KINDS["greedy"], cost=40))
        patch.setattr(ProgressBar, "advance", lambda _, label, share: share and next(chunks) == 12 and act())
        yield
    assert next(chunks) > 12

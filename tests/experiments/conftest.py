import sys
from typing import NamedTuple

import pytest

from cardlab.cli import main
from experiments.render.html import Picture
from experiments.render.progress import ProgressBar
from experiments.reports import saving


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cardlab(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ProgressBar, "compiling", lambda _: None)  # Its notice depends on the tests before.

    def call(line, *more):
        monkeypatch.setattr(sys, "argv", ["cardlab", *line.split(), *more])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return call


@pytest.fixture
def no_embedded_font(monkeypatch):
    """Saves pages without cutting a Chinese font for each, which takes half a second."""
    monkeypatch.setattr("experiments.render.fonts.embedded_font", lambda _: None)


@pytest.fixture
def blank_plots(monkeypatch, no_embedded_font):
    """Saves results without drawing, which takes seconds, for tests that never look at a plot."""
    blank = Picture(b"<svg></svg>", "")
    monkeypatch.setattr(saving, "save_plots", lambda _, page, *rest: dict.fromkeys(page.plots, blank))


@pytest.fixture
def no_report(monkeypatch):
    """Leaves only checkpoints and trained players in an output folder, for tests that read nothing else."""
    monkeypatch.setattr("experiments.reports.replacing.save_run", lambda *_: "report.html")


@pytest.fixture
def quick_hands():
    """`hand` asks its player about few deals, and ranks a hand among few. Its `undo` restores both."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("experiments.advice.experiment._ASKED", 3)
        patch.setattr("experiments.advice.experiment.RANKED_DEALS", 200)
        yield patch

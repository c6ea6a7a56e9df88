"""A failed or interrupted run leaves earlier output whole."""

from pathlib import Path

import polars as pl
import pytest

from experiments.reports import saving
from sim.engine.simulation import RowBatches
from sim.job import ILLEGAL_MOVE
from tests.experiments.open_files import hold_open

QUESTION = "simulate guandan --players greedy --metric finish"
RUN = f"{QUESTION} --jobs 1 --out out"
pytestmark = pytest.mark.usefixtures("blank_plots")


def contents():
    return {
        path: path.is_file() and path.read_bytes()
        for path in Path().rglob("*")
        if ".checkpoints" not in path.parts
    }


@pytest.fixture
def earlier(cardlab):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("the user's own")
    assert cardlab(f"{RUN} --games 10").code == 0
    return contents()


def test_a_good_run_replaces_its_own_files_and_no_others(cardlab, earlier):
    assert cardlab(f"{RUN} --games 20").code == 0
    assert contents().keys() == earlier.keys()
    assert [path.name for path, data in contents().items() if data and data == earlier[path]] == ["notes.txt"]


@pytest.mark.parametrize("out", ["out", "new/folder"])
def test_an_illegal_move(cardlab, earlier, monkeypatch, out):
    def faulty_kernel(batches):
        return lambda: setattr(batches.job, "fault", ILLEGAL_MOVE)

    monkeypatch.setattr(RowBatches, "bound_kernel", faulty_kernel)
    outcome = cardlab(f"{QUESTION} --jobs 1 --games 20 --seed 4 --out {out}")
    assert outcome[:2] == (1, "")
    assert outcome.err.endswith("cardlab: A player made an illegal move: seed 4, game 0.\n")
    assert contents() == earlier


def test_a_full_disk_after_the_tables_are_written(cardlab, earlier, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(saving, "save_plots", fail)
    code, out, err = cardlab(f"{RUN} --games 20")
    assert (code, out) == (1, "")
    assert err.splitlines()[-1].startswith("cardlab: No space left on device. The work so far is saved")
    assert contents() == earlier


def test_a_failure_while_files_are_moved_into_place(cardlab, earlier):
    (table,) = Path("out").glob("*.md")
    table.unlink()
    table.mkdir()
    before = contents()
    assert cardlab(f"{RUN} --games 20").code == 1
    assert contents() == before


@pytest.mark.parametrize("pattern", ["*.csv", "*.tex"])
def test_a_table_that_is_open_in_excel(cardlab, earlier, monkeypatch, pattern):
    with monkeypatch.context() as patch:
        refused = hold_open(patch, pattern)
        code, _, err = cardlab(f"{RUN} --games 20")
    assert (code, contents()) == (1, earlier)
    assert err.splitlines()[-1].startswith(f"cardlab: Cannot write '{refused[0]}': it is open in another")
    assert "100% of the work done" in cardlab(f"{RUN} --games 20").err


def test_a_users_own_folder_of_checkpoints_is_left(cardlab):
    Path("out/.checkpoints").mkdir(parents=True)
    own = {Path("out/.checkpoints", name): name for name in ("model.pt", ".gitignore", "unfinished.new")}
    for path, text in own.items():
        path.write_text(text)
    assert cardlab(f"{RUN} --games 10 --save-games games.parquet").code == 0
    assert {path: path.read_text() for path in own} == own


def test_only_saved_games_are_replaced_by_saved_games(cardlab):
    pl.DataFrame({"price": [1]}).write_parquet("prices.parquet")
    Path("text.parquet").write_text("the user's own")
    before = contents()
    for name in ("prices.parquet", "text.parquet"):
        code, _, err = cardlab(f"{RUN} --games 10 --save-games {name}")
        assert (code, "not a file of saved games" in err, contents()) == (2, True, before)
    for games in (10, 20):
        cardlab(f"{QUESTION} --jobs 1 --games {games} --save-games games.parquet")
        assert len(pl.read_parquet("games.parquet")) == games


def test_ctrl_c(cardlab, earlier, monkeypatch):
    """`test_resuming.py` sends a real signal."""

    def interrupt(*_):
        raise KeyboardInterrupt

    for owner, step in ((RowBatches, "bound_kernel"), (saving, "save_plots")):
        with monkeypatch.context() as patch:
            patch.setattr(owner, step, interrupt)
            assert (cardlab(f"{RUN} --games 20").code, contents()) == (130, earlier)

"""The files that each release wrote still open. `tests/stored/releases/capture.py` made them."""

import json
import shlex
import zipfile
from pathlib import Path

import polars as pl
import pytest

from experiments import read_result, simulate
from sim import migrations
from sim.learning.files import read_trained
from tests.support import ROOT, sized
from variants import load
from variants.registry import preset_options

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("blank_plots")]

FOLDER = ROOT / "tests" / "stored" / "releases"


def stored(kind):
    names = []
    for path in sorted(FOLDER.glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            commands = (Path(name) for name in archive.namelist() if name.endswith("command.txt"))
            names += [f"{path.stem}/{each.parent}" for each in commands if each.parent.name.startswith(kind)]
    assert names
    return pytest.mark.parametrize("name", names)


@pytest.fixture
def words(name, tmp_path, monkeypatch):
    """Enters a folder with the files that a command left, and gives that command's words."""
    release, folder = name.split("/")
    with zipfile.ZipFile(FOLDER / f"{release}.zip") as archive:
        archive.extractall(tmp_path, [each for each in archive.namelist() if each.startswith(f"{folder}/")])
    monkeypatch.chdir(tmp_path / folder)
    return shlex.split(Path("command.txt").read_text("utf-8"))


@stored("result")
def test_a_result_opens_whole_and_gives_a_report(cardlab, words):
    (path,) = Path("out").glob("*.json")
    before, result = json.loads(path.read_bytes()), read_result(path)
    assert result.table.select(*before["rows"][0]).to_dicts() == before["rows"]
    for lang in sized(["zh"], ["en", "zh"]):
        assert cardlab(f"report out --out {lang} --lang {lang} --jobs 1").code == 0
        assert read_result(next(Path(lang).glob("*.json"))).table.equals(result.table)
    migrated = json.loads(result.to_json())
    assert migrations.result(migrated, preset_options()) == migrated


@stored("stopped")
def test_a_stopped_run_ends_as_one_that_never_stopped(cardlab, words, no_report):
    if words[0] in ("simulate", "compare") and "--players" not in words:  # The changelog's upgrade step.
        words += ["--players", "planner" if words[0] == "simulate" else "greedy,planner"]
    code, out, err = cardlab("", *words, "--format", "json")
    assert code == 0, err
    assert "Going on from a checkpoint" in err
    assert ("starts afresh" in err) == (words[0] == "compare")  # Its duel has too few deals to be migrated.
    written = {path: path.read_bytes() for path in Path().glob("*.parquet")}
    assert not [*Path().rglob("unfinished.json"), *Path().rglob("*.checkpoint")]
    is_same = cardlab("", *words, "--format", "json", "--restart").out == out
    assert is_same == (words[0] != "train")  # That goes on from its own network, by today's steps.
    assert all(pl.read_parquet(data).equals(pl.read_parquet(path)) for path, data in written.items())


@stored("transcript")
def test_a_transcript_is_replayed_event_for_event(cardlab, words):
    code, out, err = cardlab("replay printed.jsonl --format json")
    assert code == 0, err
    _, *events = Path("printed.jsonl").read_text("utf-8").splitlines()
    assert list(map(json.loads, out.splitlines()[1:])) == list(map(json.loads, events))


@stored("variant")
def test_a_variant_file_gives_the_same_rules(words):
    assert load("printed.toml").options == load(words[1]).options


@stored("result-train")
def test_a_trained_player_plays_as_it_did(words):
    before = read_result(next(Path("out").glob("*.json")))
    assert read_trained("mine.npz").digest == before.run["trained"][0]["digest"]
    wins = before.find("win_rate", "planner")
    again = simulate("gandengyan", wins.n, players="mine.npz,planner", jobs=1)
    # Weights are now rounded otherwise, which changes a few close decisions.
    assert again.find("player_win_rate", "mine.npz").estimate == pytest.approx(wins.estimate, abs=0.005)


@pytest.mark.parametrize(
    ("base", "options", "player", "version"),
    [
        ("guandan", {}, "planner", 5),
        ("guandan", {}, "search:8", 1),
        ("uno-guandan", {}, "learned", 1),
        ("gandengyan", {}, "planner", 5),
        ("gandengyan", {"hand_size": 8}, "planner", 1),
        ("gandengyan", {"hand_size": 8}, "greedy", 5),
    ],
)
def test_a_checkpoint_goes_on_only_if_its_players_play_as_they_did(base, options, player, version):
    identity = {"base": base, "options": options, "players_version": 1, "players": [player]}
    migrated = migrations.checkpoint({"format": 1, "identity": identity, "tasks": []}, preset_options(), [])
    assert migrated["identity"]["players_version"] == version

"""No game is lost: those on disk, and those that are saved."""

import json
import shutil
from pathlib import Path

import pytest

from cardlab.web.kept import MOST_FINISHED
from cardlab.web.lobby import Lobby
from tests.cardlab.web.serving import SHORT, Client, Refused, hand_of

STORED = Path(__file__).parents[2] / "stored" / "open-game-1.json"


@pytest.fixture
def folder(monkeypatch, tmp_path):
    monkeypatch.setenv("CARDLAB_GAMES", str(tmp_path / "games"))
    return tmp_path / "games"


def position(frame):
    return {
        part: frame[part] for part in ("title", "rules", "hand", "log", "seats", "limits", "offer", "result")
    }


@pytest.mark.parametrize(
    ("game", "round_number", "lines"), [("uno-guandan-plus", 0, 12), ("gandengyan", 0, 0), ("doudizhu", 2, 3)]
)
def test_a_game_goes_on_after_a_restart_and_from_its_saved_file(ask, game, round_number, lines):
    options = {"kinds": {"pair": {"title": "双"}}} | ({"hand_size": 5} if round_number else {})
    name = ask.start(game, options, match=True)
    frame = next(f for f in ask.frames(name) if f["round"] == round_number and len(f["log"]) >= lines)
    again = Client(Lobby())
    assert again("games")["games"][0].items() >= {"id": name, "round": round_number}.items()
    assert position(again("view", id=name)) == position(frame)
    opened = again("open_game", ask("save", id=name)["text"].encode())
    assert again("view", **opened)["watch"]["goes_on"]
    reopened = again("view", id=(name := again("take_over", **opened)["id"]))
    assert Lobby().kept.read(name)[0].deals
    assert position(reopened) | {"title": "", "rules": ""} == position(frame) | {"title": "", "rules": ""}


def test_a_written_record_is_opened_taken_over_and_kept(ask):
    text = "rules: guandan\nhand: S3 S9 SK\nhand: KK ?2\nhand: 4\nhand: 5 6\n0: S3\n"
    watched = ask("open_game", text)["id"]
    assert "dealt at random" in ask("view", id=watched)["watch"]["notes"][-1]
    frame = ask.after(name := ask("take_over", id=watched, stop=1)["id"], 4)
    again = Client(Lobby())
    assert position(again("view", id=name)) == position(frame)
    assert ask("undo", id=name, at=frame["at"])["players"] == ["person", *["greedy"] * 3]


def test_the_stored_sample_opens(folder):
    folder.mkdir()
    shutil.copy(STORED, folder / "1.json")
    ask = Client(Lobby())
    frame = ask("view", id="1")
    assert (frame["title"], frame["round"], frame["viewer"]) == ("我们的规则", 1, 1)
    assert frame["players"] == ["greedy", "person", "greedy", "greedy"]
    assert json.loads(ask("save", id="1")["text"].partition("\n")[0])["take_overs"][0]["moves"] == 10
    assert (folder / "1.json").read_bytes() == STORED.read_bytes()


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"format": 2}, "newer format"),
        ({"seed": 9}, "damaged"),
        ({"decisions": [7]}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_played_is_refused_and_left(ask, lobby, change, why):
    lobby.kept.folder.mkdir(exist_ok=True)
    (lobby.kept.folder / "2.json").write_text(json.dumps(json.loads(STORED.read_bytes()) | change))
    with pytest.raises(Refused, match=why):
        ask("view", id="2")
    assert "2" in [game["id"] for game in ask("games")["games"]]


def test_only_finished_games_are_deleted_unasked(folder):
    ask = Client(Lobby())
    unfinished, *others = (ask.start("gandengyan", SHORT, seed) for seed in range(MOST_FINISHED + 2))
    ask("view", id=unfinished)
    for name in others:
        ask.after(name)
    assert len({ask("save", id=name)["file"] for name in others}) == len(others)
    assert [game["is_over"] for game in ask("games")["games"]] == [True] * MOST_FINISHED + [False]
    (folder.parent / "other.json").write_text("{}")
    for name in (unfinished, "../other"):
        ask("delete", id=name)
    assert (len(list(folder.iterdir())), (folder.parent / "other.json").exists()) == (MOST_FINISHED, True)


def test_a_game_goes_on_with_a_warning_if_the_disk_fails(folder):
    folder.write_text("a file")
    ask = Client(Lobby())
    frame = ask.after(ask.start("gandengyan"), 3)
    assert (len(frame["log"]), "save it before you stop" in frame["warning"]) == (2, True)


def test_a_saved_game_says_who_made_which_moves(ask, cardlab):
    table = ask("take_over", id=ask.start("uno-guandan", seat=None), stop=12, seat=2)["id"]
    ask.after(table, 9)
    Path("game.jsonl").write_text(text := ask("save", id=table)["text"], "utf-8")
    name = ask("open_game", text)["id"]
    assert [ask("view", id=name, stop=stop)["players"][2] for stop in (11, 12)] == ["greedy", "person"]
    lines = cardlab("replay game.jsonl --format full").out.splitlines()
    seatings = [number for number, line in enumerate(lines) if line.startswith("Players")]
    assert ["person" in lines[number] for number in seatings] == [False, True]
    assert "leads" in lines[seatings[1] - 13]


def test_a_seat_that_is_out_cannot_be_taken_over(ask):
    name = ask.start("guandan", seat=None)
    stop = ask("view", id=name, stop=10**6)["watch"]["stop"] - 1
    first = [seat["place"] for seat in ask("view", id=name, stop=stop)["seats"]].index("1st")
    with pytest.raises(Refused, match="That seat is out"):
        ask("take_over", id=name, stop=stop, seat=first)


@pytest.mark.thorough
def test_a_match_of_over_20_000_events_is_saved_whole_and_opens_again(ask):
    text = ask("save", id=ask.start("gandengyan", {"match_games": 230}, seat=None, match=True))["text"]
    last = ask("view", id=ask("open_game", text)["id"], stop=10**6)
    assert (text.count("\n") > 20_000, len(text) > 1_000_000, last["result"]["is_over"]) == (True, True, True)


def test_a_large_file_that_was_cut_opens_as_far_as_it_goes(ask):
    text = ask("save", id=ask.start("guandan", seat=None))["text"]
    last = ask("view", id=ask("open_game", " " * 2_000_000 + text[:3001])["id"], stop=10**6)
    assert (last["watch"]["is_cut"], len(hand_of(last)) < 27) == (True, True)


@pytest.mark.parametrize("file", [b'base = "guandan"', b"\x89PNG\0\xff", b'{"run": {}}', b"hello"])
def test_another_file_is_said_to_be_no_saved_game(ask, file):
    with pytest.raises(Refused, match=r"is no saved game\. To make one, press Save"):
        ask("open_game", file)

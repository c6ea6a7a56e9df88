"""A trained player's file holds only data, and a bad one is refused with its cause."""

import json

import numpy as np
import pytest

import cardlab
from sim.errors import InputError
from sim.learning.files import read_trained, write_trained
from sim.players.spec import read_players
from tests.support import transcript
from variants import load


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "我的, 新.npz"
    with path.open("wb") as file:
        write_trained(load("gandengyan").shipped_networks()[0], file)
    return path


def rewrite(path, **changes):
    with np.load(path) as stored:
        parts = dict(stored)
    np.savez(path, **parts | {name: change(parts[name]) for name, change in changes.items()})


def test_a_file_plays_as_the_network_that_was_saved(saved):
    games = [
        transcript(load("gandengyan"), players, 0)[1:]
        for players in (str(saved), saved, "learned", "planner")
    ]
    assert games[0] == games[1] == games[2] != games[3]


def test_a_file_takes_modifiers(saved):
    player, other = read_players(f"{saved}:no-bombs:5%,planner")
    assert (player.name, player.restrictions, player.noise) == (f"{saved.name}:no-bombs:5%", ("no-bombs",), 5)
    assert other.name == "planner"


def test_a_file_for_another_game_is_refused(saved):
    with pytest.raises(InputError, match="trained for gandengyan, and cannot play guandan"):
        cardlab.simulate("guandan", 1, players=saved)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_bytes(path.read_bytes()[:5000] + b"?" + path.read_bytes()[5001:]),
        lambda path: np.savez(path, other=np.zeros(3)),
        lambda path: rewrite(path, parameters=lambda numbers: numbers[1:]),
        lambda path: rewrite(path, parameters=lambda numbers: numbers * np.float32("nan")),
        lambda path: rewrite(path, parameters=lambda numbers: numbers + 100),
        lambda path: rewrite(path, parameters=lambda _: np.zeros(2_000_000, np.float32)),
        lambda path: rewrite(path, about=lambda _: np.array("[1]")),
        lambda path: rewrite(path, about=lambda _: np.array({"format": 1}, object)),
    ],
)
def test_a_damaged_file_is_refused(saved, damage):
    damage(saved)
    with pytest.raises(InputError, match="is damaged"):
        read_trained(saved)


def test_a_newer_file_and_a_missing_one_are_refused(saved):
    rewrite(saved, about=lambda about: np.array(json.dumps(json.loads(str(about)) | {"format": 3})))
    with pytest.raises(InputError, match=r"format 3.*upgrade"):
        read_trained(saved)
    with pytest.raises(InputError, match=r"There is no file 'none.*cardlab train"):
        read_players("none.npz")

"""The player `outside`, against a client of our own on a port of our own."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from websockets import InvalidStatus
from websockets.sync.client import connect

from experiments import simulate
from experiments.core.loopback import listen
from experiments.outside import server
from tests.experiments.outside.client import LINE, PASS, SEQUENCES, Client
from tests.referees.cards import Play
from tests.referees.guandan import plays as referee
from variants import GameError, InputError, load

KINDS = {"Single": "single", "Pair": "pair", "Trips": "triple", "ThreePair": "tube", "TwoTrips": "plate"}
KINDS |= {
    "ThreeWithTwo": "full_house",
    "Straight": "straight",
    "StraightFlush": "straight_flush",
    "Bomb": "bomb",
}


@pytest.fixture
def seat(monkeypatch):
    """Has clients connect in order to the next run. What they find wrong is raised at the end."""
    with listen(0) as listening, ThreadPoolExecutor(5) as threads:
        port, playing = listening.getsockname()[1], []
        monkeypatch.setattr(server, "listen", lambda _: listening)

        def opened(name, **more):
            return connect(f"ws://127.0.0.1:{port}/game/{name}", proxy=None, **more)

        def join(clients, first, **more):
            first(opened)
            playing.extend([threads.submit(client.play, opened(client.name, **more)) for client in clients])

        def finished():
            joining.pop().result(20)
            for each in playing:
                each.result(20)

        def start(*clients, first=lambda _: None, **more):
            joining.append(threads.submit(join, clients, first, **more))
            return finished

        joining, start.port = [], port
        yield start


def ours(name):
    """Write one of their cards or ranks as the referees do."""
    return {"SB": "JOKER_S", "HR": "JOKER_B", "B": "JOKER_S", "R": "JOKER_B"}.get(name) or name.replace(
        "T", "10"
    )


def declared(action):
    kind, rank, cards = action
    if rank == "JOKER":
        return Play("joker_bomb", "JOKER_B", 4)
    top = LINE[LINE.index(rank) + len(cards) // SEQUENCES[kind] - 1] if kind in SEQUENCES else rank
    return Play(KINDS[kind], ours(top), len(cards))


def test_bots_keep_their_seats_while_the_deals_turn_and_are_offered_every_play(seat):
    first, second, variant = Client("甲"), Client("two"), load("guandan", level="random")
    finished = seat(first, second, origin=f"ws://127.0.0.1:{seat.port}")
    result = simulate(variant, 3, players="greedy,Outside", jobs=2)
    finished()
    assert (result.run["outside"], first.farewell) == (["甲", "two"], "The run is over.")
    assert "--players greedy,outside" in result.run["repeat"]
    deals = [variant.new_game(game=game).history[0]["hands"] for game in range(3)]
    for client, position in ((first, 1), (second, 3)):
        told = [(frame["myPos"], sorted(map(ours, frame["handCards"]))) for frame in client.of("beginning")]
        assert told == [(position, sorted(deal[(position + turn) % 4])) for deal in deals for turn in (0, 1)]
    wins = sum(frame["order"][0] % 2 for frame in first.of("episodeOver"))
    assert result.find("player_win_rate", "outside").estimate == wins / 6
    assert [(frame["curTimes"], frame["settingTimes"]) for frame in first.of("gameOver")] == [
        (n + 1, 6) for n in range(6)
    ]
    assert first.frames[-1]["victoryNum"] == [6 - wins, wins] * 2
    options = variant.options.model_dump(mode="json")
    for act in first.of("play", "act"):
        hand, level = list(map(ours, act["handCards"])), ours(act["curRank"])
        at = {
            "hand": hand,
            "level": level,
            "to_beat": act["greaterAction"] and declared(act["greaterAction"]),
        }
        assert sorted(
            (declared(a), tuple(sorted(map(ours, a[2])))) for a in act["actionList"] if a != PASS
        ) == sorted(
            (play, cards)
            for play in referee.legal_plays(at, options)
            for cards in referee.card_choices(hand, Play(*play), "H" + level, options)
        )


@pytest.mark.slow
def test_four_bots_play_a_match_with_tribute(seat):
    clients = [Client(str(number)) for number in range(4)]
    finished = seat(*clients)
    result = simulate("guandan match_rounds=7", matches=1, players="outside")
    finished()
    assert [client.seat for client in clients] == [0, 1, 2, 3]
    paid, returned, refused = (clients[0].of(stage) for stage in ("tribute", "back", "anti-tribute"))
    assert len(paid) == len(returned) == 6 - len(refused) and refused  # noqa: PT018
    assert sum(len(frame["result"]) for frame in paid) == sum(len(c.of("tribute", "act")) for c in clients)
    assert clients[0].frames[-1]["victoryNum"][0] == result.find("match_win_rate", "0+2").estimate
    levels = [{(act["selfRank"], act["oppoRank"]) for act in c.of("play", "act")} for c in clients]
    assert levels[0] == levels[2] == {pair[::-1] for pair in levels[1]} != levels[1]


def test_one_bot_in_a_lineup_holds_each_hand_in_turn_and_no_page_gets_a_seat(seat):
    def pages(opened):
        for origin in ("https://example.com", "http://127.0.0.1:1", "null"):
            with pytest.raises(InvalidStatus, match="403"):
                opened("page", origin=origin)

    finished = seat(client := Client(), first=pages, origin=f"http://127.0.0.1:{seat.port}")
    simulate("guandan", 1, lineup="greedy,greedy,outside,greedy")
    finished()
    hands = load("guandan").new_game().history[0]["hands"]
    told = [(frame["myPos"], sorted(map(ours, frame["handCards"]))) for frame in client.of("beginning")]
    assert told == [(2, sorted(hands[seat])) for seat in (2, 3, 0, 1)]


def test_a_site_that_points_its_name_at_this_machine_is_no_program():
    assert not server._is_a_program({"host": "example.com:23456", "origin": "http://example.com:23456"})


def test_outside_bots_are_rated_with_other_players(seat):
    finished = seat(first := Client(), Client("partner"))
    result = simulate("guandan", 1, players="greedy,outside,random")
    finished()
    assert [frame["myPos"] for frame in first.of("beginning")] == [1] * 4
    wins = sum(frame["order"][0] % 2 for frame in first.of("episodeOver"))
    lost, won = (
        result.find("player_win_rate", pair).estimate for pair in ("greedy,outside", "outside,random")
    )
    assert first.frames[-1]["victoryNum"][1] == wins == 2 * (1 - lost + won)


class Failing(Client):
    """Fails in the second seating of the second deal."""

    def __init__(self, failure):
        super().__init__("faulty")
        self.failure = failure

    def answer(self, socket, frame):
        if len(self.of("beginning")) < 4:
            super().answer(socket, frame)
        else:
            self.failure(socket)


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        (lambda socket: socket.close(), "left"),
        (lambda socket: socket.send("pass\x1b"), "but sent 'pass'"),
        (lambda socket: socket.send('{"actIndex": -1}'), "with N from 0 to"),
        (lambda socket: socket.send(b'{"actIndex": false}'), "with N from 0 to"),
    ],
)
def test_a_bot_that_fails_is_named_and_the_deals_before_are_kept(seat, failure, said):
    finished = seat(Client(), faulty := Failing(failure))
    with pytest.raises(
        GameError, match=f"seed 1, game 1, the outside bot 'faulty' in seat 2 .*{said}"
    ) as raised:
        simulate("guandan", 5, players="outside,greedy")
    finished()
    assert (raised.value.result.run["count"], raised.value.result.run["partial"]) == (1, pytest.approx(0.2))
    assert said == "left" or said in faulty.farewell


def test_the_command_prints_its_address_and_reports_a_silent_bot(seat, cardlab, monkeypatch, blank_plots):
    def ask(self, frames, usual=server.Connection.ask):
        if self.winners.total() == 3:  # No answer is coming, so there is no need to wait long.
            monkeypatch.setattr(server, "ANSWER_SECONDS", 0.2)
        return usual(self, frames)

    monkeypatch.setattr(server.Connection, "ask", ask)
    finished = seat(Failing(lambda _: None), Client())
    code, out, err = cardlab(
        "simulate guandan --players outside,greedy --metric turns --format json --out kept"
    )
    finished()
    assert f"ws://127.0.0.1:{seat.port}/game/" in err
    assert (code, err.endswith("did not answer within 0.2 seconds.\n"), json.loads(out)["run"]["count"]) == (
        1,
        True,
        1,
    )
    assert [path.name for path in Path("kept").glob("*.json")] == [
        "guandan-games-outside+greedy-partial.json"
    ]


@pytest.mark.parametrize(
    ("variant", "asked", "said"),
    [
        ("uno-guandan", {}, "cannot play uno-guandan"),
        ("guandan-six", {}, "cannot play guandan-six"),
        ("guandan", {"precision": 0.1}, "not a precision"),
        ("guandan", {"port": 70_000}, "port must be from"),
        ("guandan", {"port": 1, "players": "greedy"}, "is for the player outside"),
    ],
)
def test_what_outside_bots_cannot_do_is_refused(variant, asked, said):
    with pytest.raises(InputError, match=said):
        simulate(variant, **{"players": "outside,greedy"} | asked)

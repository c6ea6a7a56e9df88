"""Requests as the page makes them, straight to a lobby or to a real server on this machine."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import islice
from threading import Thread
from urllib.parse import urlsplit

from cardlab.web.app import answer
from cardlab.web.playing import PlayedGame
from cardlab.web.server import server_for
from experiments.core.loopback import HOST, listen
from experiments.replay.record import GameRecord
from variants import load

SHORT = {"seats": 2, "draw": "none"}  # options for a round of Gandengyan that takes few moves


class Refused(Exception):
    pass


class Client:
    def __init__(self, lobby):
        self.lobby = lobby

    def post(self, action, body, lang):
        response = answer(self.lobby, action, body, lang)
        return response.status_code, response.body

    def __call__(self, action, data=None, lang="en", **fields):
        body = data or json.dumps(fields)
        status, text = self.post(action, body.encode() if isinstance(body, str) else body, lang)
        if status != 200:
            assert status < 500
            raise Refused(json.loads(text)["error"])
        return json.loads(text)

    def start(self, base, options=None, seed=1, player="greedy", seat=0, **more):
        """Start a game with the person in a seat, or in none, and return its id."""
        players = [
            None if each == seat else player for each in range(len(load(base, **options or {}).sides()))
        ]
        rules = {"base": base, "options": options or {}}
        return self("start", rules=rules, players=players, seed=str(seed), **more)["id"]

    def frames(self, name):
        """Play a game to its end by the hints, and yield each frame."""
        frame = self("view", id=name)
        while True:
            yield frame
            if frame["result"] and frame["result"]["is_over"]:
                return
            hint = (frame["offer"]["phase"] or frame["offer"]["early"]) and self("hint", id=name)["hint"]
            if hint:
                cards = [card["id"] for card in hint["cards"]]
                frame = self("move", id=name, at=frame["at"], cards=cards, choice=hint["choice"])
            else:
                frame = self("step", id=name, at=frame["at"])

    def after(self, name, count=None):
        """Return the frame after so many, or the last."""
        *_, frame = islice(self.frames(name), count)
        return frame


class HttpClient(Client):
    def __init__(self, address):
        self.address, self.port = address, urlsplit(address).port
        self.root = urlsplit(address).path.rstrip("/")

    def send(self, method, path, body=None, headers=None):
        with closing(HTTPConnection(HOST, self.port, timeout=900)) as connection:
            connection.request(method, self.root + path, body, headers or {})
            response = connection.getresponse()
            return response, response.read()

    def post(self, action, body, lang):
        response, text = self.send("POST", f"/api/{action}?lang={lang}", body)
        return response.status, text


@contextmanager
def serving(lobby):
    server = server_for(lobby, "token")
    with listen(0) as listening:
        client = HttpClient(f"http://{HOST}:{listening.getsockname()[1]}/token/")
        thread = Thread(target=server.run, args=[[listening]])
        thread.start()
        try:
            yield client
        finally:
            server.should_exit = True
            thread.join()


def hand_of(frame):
    return sorted(card["id"] for stack in frame["hand"]["rank"] for card in stack)


def seated(lobby, variant, seat=0, **position):
    """Open a table at a given position, and return its id."""
    players = ["greedy"] * len(variant.sides())
    record = GameRecord(variant, 1, 0, False, [*players[:seat], "person", *players[seat + 1 :]])
    record.game = variant.new_game(**position)
    record._start = record._recent = 0, record.game.copy()
    return lobby.add(PlayedGame(record, seat, players))

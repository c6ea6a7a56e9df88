"""A bot for the competition's platform, written from its description. It checks all that it is told."""

import json
from collections import Counter
from contextlib import suppress
from random import Random

from websockets import ConnectionClosed

KINDS = [
    "Single",
    "Pair",
    "Trips",
    "ThreePair",
    "ThreeWithTwo",
    "TwoTrips",
    "Straight",
    "StraightFlush",
    "Bomb",
]
SEQUENCES = {"ThreePair": 2, "TwoTrips": 3, "Straight": 1, "StraightFlush": 1}  # cards of each rank
LINE = "A23456789TJQKA"
PASS = ["PASS", "PASS", "PASS"]
MOVE = ("curPos", "curAction", "greaterPos", "greaterAction")


class Client:
    def __init__(self, name="client"):
        self.name, self.frames, self.rng = name, [], Random(name)

    def of(self, stage, kind="notify"):
        return [frame for frame in self.frames if (frame["type"], frame["stage"]) == (kind, stage)]

    def play(self, socket):
        with socket, suppress(ConnectionClosed):
            for text in socket:
                self.frames.append(frame := json.loads(text))
                if frame["type"] == "act":
                    self.check_act(frame)
                    self.answer(socket, frame)
                else:
                    self.hear(frame)
        self.farewell = socket.close_reason

    def answer(self, socket, frame):
        actions = frame["actionList"]
        longest = max(range(len(actions)), key=lambda n: len(actions[n][2]) * (actions[n] != PASS))
        socket.send(json.dumps({"actIndex": self.rng.choice([longest, self.rng.randrange(len(actions))])}))

    def hear(self, frame):
        match frame["stage"]:
            case "beginning":
                self.seat, self.hand, self.rest = frame["myPos"], Counter(frame["handCards"]), [27] * 4
                self.areas, self.out, self.gone, self.last = [None] * 4, [], Counter(), None
            case "tribute" | "back":
                for giver, receiver, card in frame["result"]:
                    self.rest[giver] -= 1
                    self.rest[receiver] += 1
                    self.hand[card] += (receiver == self.seat) - (giver == self.seat)
            case "anti-tribute":
                assert frame["antiNums"] == len(frame["antiPos"]) > 0
                assert (self.seat in frame["antiPos"]) == (self.hand["HR"] > 0)
            case "play":
                seat, action, *greater = move = [frame[name] for name in MOVE]
                cards = [] if action == PASS else action[2]
                assert greater == ([seat, action] if cards else self.last[2:])
                self.last, self.areas[seat] = move, action
                self.rest[seat] -= len(cards)
                self.gone.update(cards)
                self.hand.subtract(cards if seat == self.seat else [])
                self.out += [] if self.rest[seat] else [seat]
            case "episodeOver":
                assert (sorted(frame["order"]), frame["order"][: len(self.out)]) == ([0, 1, 2, 3], self.out)
                left = dict(frame["restCards"])
                assert [len(left.get(seat, [])) for seat in range(4)] == self.rest
                assert Counter(left.get(self.seat, [])) == self.hand
                assert list(sum(map(Counter, left.values()), self.gone).values()) == [2] * 54

    def check_act(self, frame):
        level, actions = frame["curRank"], frame["actionList"]
        ranks = [*(rank for rank in LINE[1:] if rank != level), level, "B", "R", "JOKER"]

        def place(action):
            kind, rank, cards = action
            height = LINE.index(rank) if kind in SEQUENCES else ranks.index(rank)
            return KINDS.index(kind), len(cards), height, cards.count("H" + level)

        in_order = sorted(
            self.hand.elements(), key=lambda card: (ranks.index(card[1]), "SHCD".index(card[0]))
        )
        assert frame["handCards"] == in_order
        assert frame["publicInfo"] == [
            {"rest": n, "playArea": a} for n, a in zip(self.rest, self.areas, strict=True)
        ]
        assert frame["indexRange"] == len(actions) - 1
        assert level in (frame["selfRank"], frame["oppoRank"])
        is_following = frame["greaterPos"] != -1
        assert [frame[name] for name in MOVE] == (self.last if is_following else [-1, None, -1, None])
        assert (actions[0] == PASS) == is_following
        if frame["stage"] != "play":
            assert all(kind == rank == frame["stage"] and self.hand[card] for kind, rank, (card,) in actions)
            return
        plays = actions[is_following:]
        assert plays == sorted(plays, key=place)
        for kind, rank, cards in plays:
            if each := SEQUENCES.get(kind):
                meant = [LINE[LINE.index(rank) + number // each] for number in range(len(cards))]
            else:
                meant = {"ThreeWithTwo": rank * 3, "Bomb": "BBRR" if rank == "JOKER" else rank * 10}.get(
                    kind, rank * 3
                )
            assert all(card[1] == due or card == "H" + level for card, due in zip(cards, meant, strict=False))

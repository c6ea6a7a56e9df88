"""The frames of the NJUPT Guandan competition's platform (v1006), which many public bots speak."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from experiments.outside.server import Frame, Server
from sim.cards.notation import RANK_NAMES
from variants.interactive.actions import Play, play_in
from variants.interactive.bot_runner import remote_seats
from variants.interactive.protocol import Event
from variants.interactive.stepper import Stepper
from variants.interactive.view import View

Action = tuple[str, str, Any]  # a kind, a rank and cards

SEATS = 4
_RANKS, _SUITS = "23456789TJQKABR", "SHCD"
_JOKERS = {"JOKER_S": "SB", "JOKER_B": "HR"}
# Each kind's name there, and how many ranks its body has. Bots depend on this order.
_KINDS = {
    "single": ("Single", 1),
    "pair": ("Pair", 1),
    "triple": ("Trips", 1),
    "tube": ("ThreePair", 3),
    "full_house": ("ThreeWithTwo", 1),
    "plate": ("TwoTrips", 2),
    "straight": ("Straight", 5),
    "straight_flush": ("StraightFlush", 5),
    "bomb": ("Bomb", 1),
}
_STAGES = {"play": "play", "tribute": "tribute", "return": "back"}  # by phase, or by event
_PASS = "PASS", "PASS", "PASS"
_NO_MOVE: tuple[int, Action | None] = -1, None


def _rank(name: str | int | None) -> str:
    return _RANKS[RANK_NAMES.index(str(name))]


def _card(name: str) -> str:
    return _JOKERS.get(name) or name[0] + _rank(name[1:])


def _strength(rank: str, level: str) -> float:
    return _RANKS.index("A") + 0.5 if rank == level else _RANKS.index(rank)


def _place(card: str, level: str) -> tuple[float, int]:
    return _strength(card[1], level), _SUITS.index(card[0])


def _in_order(names: Iterable[str], level: str) -> list[str]:
    return sorted(map(_card, names), key=lambda card: _place(card, level))


@lru_cache(maxsize=1 << 14)
def _written(play: Play, level: str, wilds: tuple[str, ...], stage: str) -> tuple[tuple[float, ...], Action]:
    """Return an action's place in the list, and the action as it is sent."""
    if play.kind == "pass":
        return (), _PASS
    cards = _in_order(play.cards, level)
    if play.kind == "give":
        return _place(cards[0], level), (stage, stage, cards)
    if play.kind == "joker_bomb":
        return (list(_KINDS).index("bomb"), play.size, len(_RANKS)), ("Bomb", "JOKER", cards)
    (kind, length), top = _KINDS[play.kind], RANK_NAMES.index(play.rank)
    ranks = [_RANKS[rank] if rank >= 0 else "A" for rank in range(top - length + 1, top + 1)]
    spare = [_card(name) for name in play.cards if name in wilds]
    natural, used, body = [card for card in cards if card not in spare], len(spare), list[str]()
    each = 3 if play.kind == "full_house" else play.size // length
    for rank in ranks:  # A wild goes in the place of the card that it stands for.
        own = [card for card in natural if card[1] == rank]
        body += own + [spare.pop() for _ in range(each - len(own))]
    attached = [card for card in natural if card[1] not in ranks] + spare
    height = top if length > 1 else _strength(ranks[0], level)
    ties = (number for card in attached + body for number in _place(card, level))
    return (list(_KINDS).index(play.kind), play.size, height, used, *ties), (kind, ranks[0], body + attached)


def _notice(stage: str, **fields: Any) -> Frame:
    return {"type": "notify", "stage": stage, **fields}


class Relay:
    """Plays one seat of one game or match, by asking the outside bot that has it.

    Duplicate play moves the players round the table. A bot must stay where it is, so it is shown the table
    turned back. It hears of the other seats' moves when it is next to act, or when the round ends.
    """

    def __init__(self, server: Server, stepper: Stepper, seat: int) -> None:
        self._stepper, self._seat, simulation = stepper, seat, stepper.batches.simulation
        first = remote_seats(simulation.players)[0]
        self._turn = int(stepper.batches.job.seating) + first - server.positions[0]
        self._position, self._is_match = self._at(seat), simulation.matches
        self._bot, self._games = server.bots[self._position], server.games

    def _at(self, seat: int) -> int:
        return (seat - self._turn) % SEATS

    def start_game(self, view: View) -> None:
        deal = view.variant.stepping.round_events(self._stepper.batches.workspace)[0]
        self._level, self._wilds, self._heard = _rank(view.level), view.wilds, 0
        self._hands = {self._at(seat): Counter(hand) for seat, hand in enumerate(deal["hands"])}
        self._last_actions: dict[int, Action] = {}
        self._move = self._to_beat = _NO_MOVE
        self._unsent = [_notice("beginning", handCards=self._hand(self._position), myPos=self._position)]

    def _hand(self, position: int) -> list[str]:
        return _in_order(self._hands[position].elements(), self._level)

    def _moves(self, is_lead: bool = False) -> Frame:
        values = _NO_MOVE * 2 if is_lead else self._move + self._to_beat
        return dict(zip(("curPos", "curAction", "greaterPos", "greaterAction"), values, strict=True))

    def _news(self, history: Sequence[Event]) -> list[Frame]:
        """Return the frames that the bot has not had yet."""
        frames, self._unsent = self._unsent, []
        for name, events in groupby(history[self._heard :], lambda event: event["event"]):
            if name in ("play", "pass"):
                frames += map(self._play_notice, events)
            elif name in ("tribute", "return"):
                frames.append(_notice(_STAGES[name], result=list(map(self._gift, events))))
            elif name == "tribute_refused":
                holders = [position for position in range(SEATS) if self._hands[position]["JOKER_B"]]
                frames.append(_notice("anti-tribute", antiNums=len(holders), antiPos=holders))
        self._heard = len(history)
        return frames

    def _play_notice(self, event: Event) -> Frame:
        position, play = self._at(event["seat"]), play_in(event)
        action = self._last_actions[position] = _written(play, self._level, self._wilds, "play")[1]
        self._hands[position].subtract(play.cards)
        self._move = position, action
        self._to_beat = self._move if play.cards else self._to_beat
        return _notice("play", **self._moves())

    def _gift(self, event: Event) -> tuple[int, int, str]:
        giver, receiver = self._at(event["seat"]), self._at(event["to"])
        self._hands[giver][event["card"]] -= 1
        self._hands[receiver][event["card"]] += 1
        return giver, receiver, _card(event["card"])

    def choose(self, view: View) -> Play:
        news, stage = self._news(view.history), _STAGES[str(view.phase)]
        written = ((*_written(play, self._level, self._wilds, stage), play) for play in view.all_actions())
        _, actions, plays = zip(*sorted(written, key=lambda each: each[0]), strict=True)
        levels = list(map(_rank, view.standings)) if self._is_match else [self._level] * SEATS
        act = {
            "type": "act",
            "stage": stage,
            "handCards": self._hand(self._position),
            "publicInfo": [
                {"rest": self._hands[position].total(), "playArea": self._last_actions.get(position)}
                for position in range(SEATS)
            ],
            "selfRank": levels[self._seat],
            "oppoRank": levels[self._seat - 1],
            "curRank": self._level,
            **self._moves(is_lead=view.to_beat is None),
            "actionList": actions,
            "indexRange": len(actions) - 1,
        }
        chosen: Play = plays[self._bot.ask([*news, act])]
        return chosen

    def end_game(self, history: Sequence[Event]) -> None:
        frames, result = self._news(history), next(event for event in history if event["event"] == "result")
        out = list(map(self._at, result["order"]))
        # The last place goes to the seat with most cards, and of equals to the nearest after the first out.
        left = [position % SEATS for position in range(out[0] + SEATS, out[0], -1)]
        left = sorted((each for each in left if each not in out), key=lambda each: self._hands[each].total())
        rest = [(position, self._hand(position)) for position in sorted(left)]
        frames.append(_notice("episodeOver", order=out + left, curRank=self._level, restCards=rest))
        if history[-1]["event"] == "match_result" or not self._is_match:
            frames += self._match_notices(history[-1]["winner"])
        self._bot.send(frames)

    def _match_notices(self, team: int | None) -> list[Frame]:
        """A single round counts as a match."""
        winners, games = self._bot.winners, self._games
        winners[None if team is None else self._at(team) % 2] += 1
        over = _notice("gameOver", curTimes=winners.total(), settingTimes=games)
        result = _notice("gameResult", victoryNum=[winners[0], winners[1]] * 2, draws=[winners[None]] * SEATS)
        return [over, result] if winners.total() == games else [over]

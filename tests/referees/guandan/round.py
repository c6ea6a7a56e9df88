"""Guandan: the turns of one round, from the first lead until a team is out."""

from collections import Counter

from tests.referees.cards import DECK, Play, base_cards, count_play, spend
from tests.referees.guandan.plays import beats, legal_plays, makes, wild_card
from tests.referees.transcript import require


class Round:
    TURN_EVENTS = ("play", "pass")

    def __init__(self, hands, level, leader, options):
        self.hands = [list(hand) for hand in hands]
        self.seats = range(len(hands))
        self.level = level
        self.options = options
        self.wild = wild_card(level, options)
        self.seat = leader  # Whose turn it is.
        self.direction = 1
        self.table = None  # The play to beat,
        self.maker = None  # who made it,
        self.passed = set()  # and who has passed since.
        self.order = []  # The seats that are out.
        self.statistics = {
            "turns": 0,
            "plays": 0,
            "plays_by_kind": Counter(),
            "bombs_played": 0,
            "bombs_by_size": Counter(),
            "tricks": 0,
            "leader": leader,
        }

    @staticmethod
    def deck(options):
        return list(DECK * options["decks"])

    def team_of(self, seat):
        """The seat and then its partners, in order of play."""
        return self.seats_from(seat)[::2]

    def over(self):
        return any(set(self.team_of(seat)) <= set(self.order) for seat in (0, 1))

    def result(self):
        first = self.order[0]
        place = len(self.order) if set(self.team_of(first)) <= set(self.order) else len(self.seats)
        return {"order": self.order, "winner": first % 2, "finish": f"1-{place}"}

    def payers(self):
        """The losers behind all the winners, in seat order from the first seat, or else the last seat."""
        first = self.order[0]
        left = sorted(set(self.seats) - set(self.order), key=lambda seat: (seat - first) % len(self.seats))
        losers = [seat for seat in left if seat not in self.team_of(first)]
        return losers or [max(left, key=lambda seat: len(base_cards(self.hands[seat])))]

    def position(self):
        to_beat = tuple(self.table) if self.table else None
        return {"hand": list(self.hands[self.seat]), "level": self.level, "to_beat": to_beat}

    def legal(self):
        return legal_plays(self.position(), self.options)

    def follow_turn(self, transcript, on_turn=None):
        self.before_turn(transcript)
        if on_turn:
            on_turn(self.position(), self.legal())
        event = transcript.take(*self.TURN_EVENTS)
        require(event["seat"] == self.seat, f"out of turn: seat {self.seat} is to move")
        self.statistics["turns"] += 1
        self.take_turn(event)

    def before_turn(self, transcript):
        """Nothing happens between turns in plain Guandan."""

    def take_turn(self, event):
        if event["event"] == "pass":
            self.pass_turn()
            return
        play = Play(event["kind"], event["rank"], len(event["cards"]))
        spend(self.hands[self.seat], event["cards"])
        require(makes(event["cards"], play, self.wild, self.options), f"the cards do not make {play}")
        self.lay(play)

    def lay(self, play):
        """Put on the table a play whose cards have left the hand."""
        require(beats(play, None, self.level, self.options), f"these rules have no {play.kind}")
        require(beats(play, self.table, self.level, self.options), f"{play} does not beat {self.table}")
        count_play(self.statistics, play, leads=self.table is None)
        if play.kind == "bomb":
            self.statistics["bombs_by_size"][play.size] += 1
        self.table, self.maker, self.passed = play, self.seat, set()
        if self.is_out(self.hands[self.seat]):
            self.order.append(self.seat)
        self.seat = self.next_in(self.seat)

    def pass_turn(self):
        require(self.table is not None, "the leader must play")
        self.passed.add(self.seat)
        if set(self.seats) - set(self.order) - self.passed - {self.maker}:
            self.seat = self.next_in(self.seat)
        elif self.maker not in self.order:
            self.give_lead(self.maker)
        elif self.options["partner_leads"]:
            self.give_lead(next(seat for seat in self.team_of(self.maker) if seat not in self.order))
        else:
            self.give_lead(self.next_in(self.maker))

    def give_lead(self, seat):
        self.seat, self.table, self.maker, self.passed = seat, None, None, set()

    def is_out(self, hand):
        return not hand

    def seats_from(self, seat):
        """All the seats in order of play, starting with this one."""
        return [(seat + step * self.direction) % len(self.seats) for step in self.seats]

    def next_in(self, seat):
        return next(other for other in self.seats_from(seat)[1:] if other not in self.order)

"""Gandengyan: the turns, draws and score of one game."""

from collections import Counter

from tests.referees.cards import Play, count_play, rank_of, spend
from tests.referees.gandengyan.plays import is_wild, legal_plays, why_illegal
from tests.referees.transcript import require, require_stated


class Game:
    def __init__(self, hands, stock, wild_rank, dealer, options):
        self.hands = [list(hand) for hand in hands]
        self.stock = list(stock)
        self.wild_rank = wild_rank
        self.options = options
        self.seat = dealer  # Whose turn it is.
        self.table = None  # The play to beat,
        self.maker = None  # who made it,
        self.passed = set()  # and whose passes stand.
        self.have_played = set()
        self.winner = None
        self.blocked = False
        self.counts = {"turns": 0, "plays": 0, "plays_by_kind": Counter(), "bombs_played": 0, "tricks": 0}
        self._give_lead(dealer)

    def over(self):
        return self.winner is not None or self.blocked

    def position(self):
        to_beat = tuple(self.table) if self.table else None
        return {"hand": list(self.hands[self.seat]), "wild_rank": self.wild_rank, "to_beat": to_beat}

    def legal(self):
        return legal_plays(self.position(), self.options)

    def take_turn(self, event):
        """Make a play or a pass. Returns the draws that follow it, as (seat, cards)."""
        require(event["seat"] == self.seat, f"out of turn: seat {self.seat} is to move")
        self.counts["turns"] += 1
        draws = self._play(event) if event["event"] == "play" else self._pass()
        if self.winner is None:
            waiting = [seat for seat in self._seats_from(self.seat + 1) if seat not in self.passed]
            if waiting == [self.maker]:
                draws += self._draw_after_trick()
                self._give_lead(self.maker)
            else:
                self.seat = waiting[0]
        return [(seat, cards) for seat, cards in draws if cards]

    def follow_turn(self, transcript, on_turn=None):
        if on_turn:
            on_turn(self.position(), self.legal())
        for seat, cards in self.take_turn(transcript.take("play", "pass")):
            require_stated(transcript.take("draw"), seat=seat, cards=cards)

    def _play(self, event):
        position, hand = self.position(), self.hands[self.seat]
        play = Play(event["kind"], event["rank"], len(event["cards"]))
        spend(hand, event["cards"])
        complaint = why_illegal(event["cards"], play, position, self.options)
        require(complaint is None, complaint)
        count_play(self.counts, play, leads=self.table is None)
        self.table, self.maker = play, self.seat
        self.have_played.add(self.seat)
        if not self.options["pass_is_final"]:
            self.passed = set()
        if not hand:
            self.winner = self.seat
        elif self.options["draw"] == "refill":
            return [self._draw(self.seat, max(0, self.options["hand_size"] - len(hand)))]
        return []

    def _pass(self):
        require(self.table is not None, "the leader must play")
        self.passed.add(self.seat)
        return []

    def _draw(self, seat, count):
        cards, self.stock = self.stock[:count], self.stock[count:]
        self.hands[seat] += cards
        return seat, cards

    def _draw_after_trick(self):
        drawers = {"refill": [], "trick_winner": [self.maker], "everyone": self._seats_from(self.maker)}
        return [self._draw(seat, 1) for seat in drawers[self.options["draw"]]]

    def _give_lead(self, first):
        """Clear the table for the first seat from this one that can lead."""
        self.table, self.maker, self.passed = None, None, set()
        for seat in self._seats_from(first):
            self.seat = seat
            if self.legal():
                return
        self.blocked = True

    def _seats_from(self, seat):
        return [(seat + step) % len(self.hands) for step in range(len(self.hands))]

    def _losers(self):
        return [] if self.blocked else self._seats_from(self.winner)[1:]

    def spring(self):
        """Whether the game is a spring, paid for or not."""
        shut_out = [seat not in self.have_played for seat in self._losers()]
        return not self.blocked and (any if self.options["spring"] == "each_loser" else all)(shut_out)

    def scores(self):
        scores = [0] * len(self.hands)
        for seat in self._losers():
            hand = self.hands[seat]
            if len(hand) == 1 and self.options.get("last_card_free", False):
                continue
            doublings = self.counts["bombs_played"] if self.options.get("bombs_double", True) else 0
            if self.options["held_doubles"]:
                doublings += sum(rank_of(card) == "2" or is_wild(card, self.wild_rank) for card in hand)
            if self.options["spring"] == "table":
                doublings += self.spring()
            elif self.options["spring"] == "each_loser":
                doublings += seat not in self.have_played
            payment = len(hand) * 2**doublings
            if self.options.get("payment_cap", 0):
                payment = min(payment, self.options["payment_cap"])
            scores[seat] -= payment
            scores[self.winner] += payment
        return scores

"""Gandengyan: the turns, draws and score of one game."""

from collections import Counter
from itertools import product
from math import inf, prod

from tests.referees.cards import BOMB_KINDS, JOKERS, Play, count_play, rank_of, spend
from tests.referees.gandengyan.plays import can_play, in_play, is_wild, legal_plays, why_illegal
from tests.referees.transcript import require, require_stated


class Game:
    def __init__(self, hands, stock, wild_rank, dealer, options):
        self.hands = [list(hand) for hand in hands]
        self.stock = list(stock)
        self.wild_rank = wild_rank
        self.options = options
        self.dealer = dealer
        self.seat = dealer  # Whose turn it is.
        self.table = None  # The play to beat,
        self.maker = None  # who made it,
        self.passed = set()  # and whose passes stand.
        self.have_played = set()
        self.bombs = []  # Those played.
        self.winner = None  # The seat that went out.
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
        if self.options["first_lead_counts"] or (self.seat, self.counts["plays"]) != (self.dealer, 1):
            self.have_played.add(self.seat)
        if play.kind in BOMB_KINDS:
            self.bombs.append(play)
        if not self.options["pass_is_final"]:
            self.passed = set()
        if not hand:
            self.winner = self.seat
        elif self.options["draw"] == "refill":
            return [self._draw(self.seat, max(0, self.options["hand_size"] - len(hand)))]
        return []

    def _pass(self):
        require(self.table is not None, "the leader must play")
        bound = self.options["must_beat"] and can_play(self.position(), self.options)
        require(not bound, "a seat that can beat the table may not pass")
        self.passed.add(self.seat)
        return []

    def _draw(self, seat, count):
        cards, self.stock = self.stock[:count], self.stock[count:]
        self.hands[seat] += cards
        return seat, cards

    def _draw_after_trick(self):
        drawers = {"trick_winner": [self.maker], "everyone": self._seats_from(self.maker)}
        return [self._draw(seat, 1) for seat in drawers.get(self.options["draw"], [])]

    def _give_lead(self, first):
        """Clear the table for the first seat from this one that can lead."""
        self.table, self.maker, self.passed = None, None, set()
        for seat in self._seats_from(first):
            self.seat = seat
            if can_play(self.position(), self.options):
                return
        self.blocked = True

    def _seats_from(self, seat):
        return [(seat + step) % len(self.hands) for step in range(len(self.hands))]

    def rivals(self, seat):
        if self.options["sides"] == "dealer_alone" and seat != self.dealer:
            return [self.dealer]
        return self._seats_from(seat)[1:]

    def _losers(self):
        return [] if self.blocked else self.rivals(self.winner)

    def spring(self):
        """Whether the game is a spring, paid for or not."""
        shut_out = [seat not in self.have_played for seat in self._losers()]
        return not self.blocked and (any if self.options["spring"] == "each_loser" else all)(shut_out)

    def result(self):
        scores, losers, cap = [0] * len(self.hands), self._losers(), self.options["payment_cap"]
        winners = [seat for seat in self._seats_from(0) if losers and seat not in losers]
        for loser, winner in product(losers, winners):
            payment = min(self._payment(loser), cap // len(winners) if cap else inf)
            scores[loser] -= payment
            scores[winner] += payment
        result = {"winner": self.winner, "scores": scores}
        return result | {"winners": winners} if self.options["sides"] == "dealer_alone" else result

    def _payment(self, seat):
        """What a loser owes each winner."""
        hand, options = self.hands[seat], self.options
        if len(hand) == 1 and options["last_card_free"]:
            return 0
        naturals = Counter(rank_of(card) for card in hand if not is_wild(card, self.wild_rank, options))
        doublings = {"table": self.spring(), "each_loser": seat not in self.have_played}.get(
            options["spring"], 0
        )
        if options["held_doubles"]:
            doublings += naturals["2"] + len(hand) - naturals.total()
        if options["held_bombs_double"] and in_play("bomb", options):
            doublings += sum(count >= options["smallest_bomb"] for count in naturals.values())
        if options["held_bombs_double"] and in_play("joker_bomb", options):
            doublings += sum(card in JOKERS for card in hand) >= 2
        factor = prod(map(self._factor, self.bombs)) if options["bombs_double"] else 1
        return (len(hand) if options["payment"] == "cards" else 1) * factor * 2**doublings

    def _factor(self, bomb):
        factors = self.options["bomb_factors"]
        by_size = dict(enumerate(factors, self.options["smallest_bomb"]))
        return by_size.get(bomb.size, factors[-1]) if bomb.kind == "bomb" else factors[-1]

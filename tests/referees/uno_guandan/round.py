"""UNO-Guandan: what the function cards do to the turns of a round."""

from collections import Counter
from dataclasses import dataclass

from tests.referees.cards import Play, base_cards, spend
from tests.referees.guandan.round import Round
from tests.referees.transcript import Event, require, require_stated
from tests.referees.uno_guandan.function_cards import function_cards
from tests.referees.uno_guandan.plays import (
    PALETTE,
    can_play,
    colours_shown,
    final_demands,
    legal_plays,
    may_bundle,
    obeys,
)

NO_BANS = {"banned": [], "banned_kinds": []}


@dataclass
class Ban:
    colour: str | None
    kinds: list
    bound_seats: list
    turns_left: int
    has_restricted: bool = False


class UnoRound(Round):
    TURN_EVENTS = ("play", "pass", "yield", "discard")

    def __init__(self, hands, level, leader, options):
        super().__init__(hands, level, leader, options)
        self.cards = function_cards(options)
        self.bans = []  # Those still running; never a green one.
        self.demand = None
        self.skips = 0  # The turns that are still to be lost.
        self.this_trick = []  # The base cards played in this trick,
        self.earlier_tricks = []  # and those of earlier tricks that nobody has taken.
        self.draw_due = (0, [])  # How many cards the seat to move must now take, and from which.
        self.last_mover = None
        self.new_bans = 0  # Those played just before this turn, green ones too.
        self.early = []  # Each card played just before this turn, after its seat.
        self.statistics |= {
            "cards_played": Counter(),
            "cards_drawn": 0,
            "skipped_turns": 0,
            "bans": Counter(),
            "reverses": 0,
            "palettes": 0,
            "harvests": 0,
            "yields": 0,
            "restriction": Counter(),
            "bans_that_restricted": Counter(),
        }

    @staticmethod
    def deck(options):
        cards = function_cards(options).values()
        return Round.deck(options) + [card.name for card in cards for _ in range(card.copies)]

    def is_out(self, hand):
        return not (hand if self.options["going_out"] == "all_cards" else base_cards(hand))

    def binding_bans(self):
        """The running bans that bind the seat to move."""
        return [ban for ban in self.bans if self.seat in ban.bound_seats]

    def banned(self):
        return sorted({ban.colour for ban in self.binding_bans()} - {None})

    def position(self):
        kinds = sorted({kind for ban in self.binding_bans() for kind in ban.kinds})
        return super().position() | {"banned": self.banned(), "banned_kinds": kinds, "demand": self.demand}

    def legal(self):
        return set() if self.skips else legal_plays(self.position(), self.options)

    def can_play(self, **changes):
        """Whether the seat to move has a legal play, with these parts of the position changed."""
        return can_play(self.position() | changes, self.options)

    def seats_asked(self):
        """The seats that may play cards before this turn, in the order they are asked."""
        if self.options["ban_timing"] == "after_own_turn":
            seats = [] if self.last_mover is None else [self.last_mover]
        else:
            seats = self.seats_from(self.seat if self.last_mover is None else self.last_mover)
        return [seat for seat in seats if base_cards(self.hands[seat])]

    def before_turn(self, transcript):
        self.new_bans, self.early, asked = 0, [], []
        while transcript.upcoming() in ("ban", "card"):
            event = transcript.take("ban", "card")
            seat, waiting = event["seat"], [seat for seat in self.seats_asked() if seat not in asked]
            if [seat] != asked[-1:]:
                require(seat in waiting, f"seat {seat} may not ban now, only {asked[-1:] + waiting}")
                asked += waiting[: waiting.index(seat) + 1]  # The seats before it have had their chance.
            card = self._spend_card(seat, event["card"], "before_turn")
            require(event["event"] == card.event_name(), f"the event should be {card.event_name()!r}")
            self.play_before_turn(seat, card)
            self.follow_draw(transcript)

    def play_before_turn(self, seat, card):
        """Let a card that has left the seat's hand take effect."""
        self.early.append((seat, card))
        if card.ban or not card.effects():
            self.new_bans += 1
            self.statistics["bans"][card.colour or "green"] += 1
        self._reverse([card])
        self._restrict(seat, [card], card.colour if card.demand else self.demand)
        self.draw_due = self._draw_due([card], self.earlier_tricks)

    def follow_turn(self, transcript, on_turn=None):
        super().follow_turn(transcript, on_turn)
        self.follow_draw(transcript)

    def follow_draw(self, transcript):
        """The seat to move takes any cards that it owes."""
        (count, source), self.draw_due = self.draw_due, (0, [])
        if not count:
            return
        event = transcript.take("draw")
        require_stated(event, seat=self.seat)
        require(len(event["cards"]) == count, f"the seat must take {count} cards")
        require(Counter(event["cards"]) <= Counter(source), "only cards of earlier tricks may be taken")
        spend(self.earlier_tricks, event["cards"])
        self.hands[self.seat] += event["cards"]
        self.statistics["cards_drawn"] += count

    def give_lead(self, seat):
        self.earlier_tricks, self.this_trick = self.earlier_tricks + self.this_trick, []
        super().give_lead(seat)

    def must_yield(self):
        """Whether this turn, if it has no play, is a yield."""
        if self.skips:
            return False
        if self.demand is not None:
            return True
        if not self.binding_bans():
            return False
        if self.options["yield_when"] == "any_pass":
            return True
        return not self.can_play() and self.can_play(**NO_BANS)

    def take_turn(self, event):
        plays, seat, drawable = event["event"] == "play", self.seat, list(self.earlier_tricks)
        self.last_mover = seat
        if self.skips:
            cards, demand = self._lose_turn(event), None
        else:
            require(not event.get("skipped"), "this turn is not skipped")
            self._count_restrictions(plays)
            if plays:
                cards, demand = self._play(event), event.get("demand")
            else:
                cards = self._decline(event)
                demand = next((card.colour for card in cards if card.demand), None)
        for ban in self.bans:
            ban.turns_left -= 1
            self.statistics["harvests"] += plays and ban.turns_left == 0
        self.bans = [ban for ban in self.bans if ban.turns_left]
        self._restrict(seat, cards, demand)
        if not self.over():
            self.draw_due = self._draw_due(cards, drawable)

    def _spend_card(self, seat, name, timing):
        require(name in self.cards, f"{name} is not a function card")
        require(self.cards[name].timing == timing, f"{name} is not played {timing}")
        spend(self.hands[seat], [name])
        self.statistics["cards_played"][name] += 1
        return self.cards[name]

    def _reverse(self, cards):
        for card in cards:
            if card.reverse:
                self.direction = -self.direction
                self.statistics["reverses"] += 1

    def _restrict(self, seat, cards, demand):
        """Start the bans, skips and demand of the seat's cards, from the coming turn."""
        for card in cards:
            if card.ban:
                bound = [other for other in self.seats if card.binds == "all" or other % 2 != seat % 2]
                colour, kinds = (card.colour, []) if card.ban == "colour" else (None, card.ban)
                self.bans.append(Ban(colour, kinds, bound, card.turns))
            self.skips += card.skip
        self.demand = None if self.skips else demand

    @staticmethod
    def _draw_due(cards, drawable):
        return min(sum(card.draw for card in cards), len(drawable)), list(drawable)

    def _lose_turn(self, event):
        require(event["event"] == "pass" and event.get("skipped") is True, "this turn is skipped")
        require("card" not in event, "a skipped seat plays no card")
        self.skips -= 1
        self.statistics["skipped_turns"] += 1
        self._move_on(yields=False)
        return []

    def _play(self, event):
        """Make a play. Returns the cards attached to it."""
        cards = list(event["cards"])
        play = Play(event["kind"], event["rank"], len(cards))
        spend(self.hands[self.seat], cards)
        attached, palette = self._spend_attached(event), None
        require(not attached or may_bundle(play, self.options), "only a single may carry a function card")
        if event.get("palette") is not None:
            named = Event(event["palette"])
            palette = named["card"], named["colour"]
            self.statistics["palettes"] += 1
        colours = colours_shown(cards, play, palette, self.wild, self.options)
        require(
            obeys(colours, self.banned(), self.demand),
            f"the play shows {sorted(colours)} with {self.banned()} banned and {self.demand} demanded",
        )
        require(play.kind not in self.position()["banned_kinds"], f"a {play.kind} is banned")
        demands = final_demands(attached, colours, self.options)
        require(event.get("demand") in demands, f"this play may demand only {sorted(demands)}")
        self._reverse(attached)
        self.this_trick += cards
        self.lay(play)
        return attached

    def _spend_attached(self, event):
        """Take a play's function cards from the hand. Returns them in the order of cards."""
        listed = list(event.get("attached", ()))
        reverse = [] if event.get("reverse") is None else [event["reverse"]]
        attached = [self._spend_card(self.seat, name, "with_play") for name in listed + reverse]
        for card in attached:
            require((card.row == "reverse") == (card.name in reverse), f"{card.name} is in the wrong field")
            require(not (card.name == PALETTE and card.paint), "a palette that paints is not listed")
        paints = event.get("palette") is not None
        if paints and not any(card.paint for card in attached):
            attached.append(self._spend_card(self.seat, PALETTE, "with_play"))
        require(sum(card.paint for card in attached) == paints, "a painted card needs one card that paints")
        require(len({card.row for card in attached}) == len(attached), "a play carries one card of a row")
        return [card for card in self.cards.values() if card in attached]

    def _decline(self, event):
        """A pass, a yield or a discard. Returns the card played in place of a pass, if any, in a list."""
        hand, yields, cards = self.hands[self.seat], self.must_yield(), []
        due = "discard" if not base_cards(hand) else "yield" if yields else "pass"
        require(due != "pass" or self.table is not None, "the leader must play")
        require(event["event"] == due, f"without a play, this turn is a {due}")
        if due == "discard":
            require_stated(event, yields=yields)
            spend(hand, [event["card"]])
            if not hand:
                self.order.append(self.seat)
        elif "card" in event:
            require(due == "pass", "no card is played in place of a yield")
            cards = [self._spend_card(self.seat, event["card"], "as_turn")]
            self._reverse(cards)
        self.statistics["yields"] += yields
        self._move_on(yields)
        return cards

    def _move_on(self, yields):
        if yields or self.table is None:
            self.give_lead(self.next_in(self.seat))
        else:
            self.pass_turn()

    def _count_restrictions(self, plays):
        banned = self.banned()
        liftings = {("ban", colour): {"banned": set(banned) - {colour}} for colour in banned}
        if self.demand is not None:
            liftings["demand", self.demand] = {"demand": None}
        table = self.table.kind if self.table else "lead"
        counts = self.statistics["restriction"]
        for (source, colour), lifted in liftings.items():
            if not self.can_play(**lifted):
                continue
            counts[source, colour, table, "open"] += 1
            if not self.can_play():
                counts[source, colour, table, "restricted"] += 1
                if source == "ban":
                    self._credit_bans(colour)
            elif not plays:
                counts[source, colour, table, "declined"] += 1

    def _credit_bans(self, colour):
        for ban in self.binding_bans():
            if ban.colour == colour and not ban.has_restricted:
                ban.has_restricted = True
                self.statistics["bans_that_restricted"][colour] += 1

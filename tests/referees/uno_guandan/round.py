"""UNO-Guandan: what the function cards do to the turns of a round."""

from collections import Counter
from dataclasses import dataclass

from tests.referees.cards import Play, base_cards, spend
from tests.referees.guandan.round import Round
from tests.referees.transcript import Event, require, require_stated
from tests.referees.uno_guandan.plays import (
    BANS,
    PALETTE,
    REVERSES,
    can_play,
    colours_shown,
    demands_open,
    legal_plays,
    may_bundle,
    obeys,
)


@dataclass
class Ban:
    colour: str
    turns_left: int
    has_restricted: bool = False


class UnoRound(Round):
    TURN_EVENTS = ("play", "pass", "yield", "discard")

    def __init__(self, hands, level, leader, options):
        super().__init__(hands, level, leader, options)
        self.bans = []  # Those still running; never a green one.
        self.demand = None
        self.last_mover = None
        self.new_bans = 0  # Those played just before this turn, green ones too.
        self.statistics |= {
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
        return (
            Round.deck(options)
            + ["BAN_RED", "BAN_YELLOW", "BAN_BLUE"] * options["bans_per_colour"]
            + ["BAN_GREEN"] * options["green_bans"]
            + list(REVERSES) * options["reverses_per_colour"]
            + [PALETTE] * options["palettes"]
        )

    def is_out(self, hand):
        return not (hand if self.options["going_out"] == "all_cards" else base_cards(hand))

    def banned(self):
        return sorted({ban.colour for ban in self.bans})

    def position(self):
        return super().position() | {"banned": self.banned(), "demand": self.demand}

    def legal(self):
        return legal_plays(self.position(), self.options)

    def can_play(self, **changes):
        """Whether the seat to move has a legal play, with these parts of the position changed."""
        return can_play(self.position() | changes, self.options)

    def seats_asked(self):
        """The seats that may ban before this turn, in the order they are asked."""
        if self.options["ban_timing"] == "after_own_turn":
            seats = [] if self.last_mover is None else [self.last_mover]
        else:
            seats = self.seats_from(self.seat if self.last_mover is None else self.last_mover)
        return [seat for seat in seats if base_cards(self.hands[seat])]

    def before_turn(self, transcript):
        asked, self.new_bans = self.seats_asked(), 0
        while transcript.upcoming() == "ban":
            event = transcript.take("ban")
            seat, card = event["seat"], event["card"]
            require(seat in asked, f"seat {seat} may not ban now, only {asked}")
            asked = asked[asked.index(seat) :]  # The seats before it have had their chance.
            require(card in BANS, f"{card} is not a ban")
            spend(self.hands[seat], [card])
            self.new_bans += 1
            self.statistics["bans"][BANS[card]] += 1
            if BANS[card] != "green":
                self.bans.append(Ban(BANS[card], self.options["ban_turns"]))

    def must_yield(self):
        """Whether this turn, if it has no play, is a yield."""
        if self.demand is not None:
            return True
        if not self.bans:
            return False
        if self.options["yield_when"] == "any_pass":
            return True
        return not self.can_play() and self.can_play(banned=[])

    def take_turn(self, event):
        plays = event["event"] == "play"
        self.last_mover = self.seat
        self._count_restrictions(plays)
        if plays:
            self._play(event)
        else:
            self._decline(event)
        for ban in self.bans:
            ban.turns_left -= 1
            self.statistics["harvests"] += plays and ban.turns_left == 0
        self.bans = [ban for ban in self.bans if ban.turns_left]
        self.demand = event.get("demand") if plays else None

    def _play(self, event):
        hand, cards = self.hands[self.seat], list(event["cards"])
        play = Play(event["kind"], event["rank"], len(cards))
        reverse, palette = event.get("reverse"), None
        spend(hand, cards)
        if event.get("palette") is not None:
            require(may_bundle(play, self.options), "only a single may carry the palette")
            spend(hand, [PALETTE])
            named = Event(event["palette"])
            palette = named["card"], named["colour"]
            self.statistics["palettes"] += 1
        colours = colours_shown(cards, play, palette, self.wild, self.options)
        require(
            obeys(colours, self.banned(), self.demand),
            f"the play shows {sorted(colours)} with {self.banned()} banned and {self.demand} demanded",
        )
        if reverse is None:
            require(event.get("demand") is None, "a demand needs a reverse")
        else:
            require(reverse in REVERSES, f"{reverse} is not a reverse")
            require(may_bundle(play, self.options), "only a single may carry a reverse")
            spend(hand, [reverse])
            demands = demands_open(reverse, colours, self.options)
            require(event["demand"] in demands, f"this reverse may demand only {sorted(demands)}")
            self.direction = -self.direction
            self.statistics["reverses"] += 1
        self.lay(play)

    def _decline(self, event):
        """A pass, a yield or a discard."""
        hand, yields = self.hands[self.seat], self.must_yield()
        due = "discard" if not base_cards(hand) else "yield" if yields else "pass"
        require(due != "pass" or self.table is not None, "the leader must play")
        require(event["event"] == due, f"without a play, this turn is a {due}")
        if due == "discard":
            require_stated(event, yields=yields)
            spend(hand, [event["card"]])
            if not hand:
                self.order.append(self.seat)
        self.statistics["yields"] += yields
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
        for ban in self.bans:
            if ban.colour == colour and not ban.has_restricted:
                ban.has_restricted = True
                self.statistics["bans_that_restricted"][colour] += 1

"""UNO-Guandan as a variant, and its preset."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sim.cards import FUNCTION, NO_CARD, RED, REVERSE, SUITS, function_counts
from sim.dealer import Dealer
from sim.hands import function_columns
from sim.history import logged
from sim.ledger import Ledger, metric_fields
from sim.minds import BANS, PALETTES, REVERSES
from sim.notation import COLOUR_NAMES, base_cards, card_name
from sim.players import Player
from sim.records import blank, blank_array, columns
from sim.shapes import Shapes
from sim.survey import Survey
from sim.typed import match_name
from sim.weights import settings
from variants.base import Event, Hand, Play, ToBeat
from variants.guandan.transcript import closing_events
from variants.guandan.variant import Guandan
from variants.uno_guandan import colours, moves, rows, transcript
from variants.uno_guandan.engine import Sitting, play_rounds
from variants.uno_guandan.listing import MAX_MOVES, MoveSlot, list_moves
from variants.uno_guandan.options import UnoOptions
from variants.uno_guandan.players.weights import Weights


class UnoGuandan(Guandan[UnoOptions]):
    weights = Weights

    def legal_plays(
        self,
        hand: Hand,
        to_beat: ToBeat | None = None,
        *,
        banned: str | Iterable[str] = (),
        demand: str | None = None,
    ) -> list[Play]:
        """One play for each kind, rank, size and attachment, under bans and a demand named by colour."""
        cards = self._read_hand(hand)
        functions = function_counts(Counter(cards))
        limits = moves.Limits(
            _colour_set(banned.replace(",", " ").split() if isinstance(banned, str) else banned, RED),
            _colour_set([demand] if demand else [], 0),
        )
        slots, rules = blank_array(MoveSlot, MAX_MOVES), self.options.game_rules().uno
        whole, top = moves.Hand(base_cards(cards), functions), self._read_top(to_beat)
        found = list_moves(whole, top, limits, self._terms(), rules, blank(Shapes), slots)
        return [self._move_in(slot) for slot in slots[:found]]

    def deal_surveys(self) -> list[Survey]:
        rules, metrics = self.options.game_rules(), colours.colour_metrics()
        by_colour = Survey(colours.measure_colours, rules, Dealer, colours.Row, metrics, 15_000)
        return [*super().deal_surveys(), by_colour]

    def play_survey(self, players: Sequence[Player], matches: bool) -> Survey:
        plain, c, at = super().play_survey(players, matches), columns(rows.Row), columns(Sitting)
        return replace(
            plain,
            kernel=play_rounds,
            rules=self.options.game_rules(),
            workspace=Sitting,
            row=rows.Row,
            metrics=self._play_metrics(c.plain, players, matches) + rows.function_metrics(c),
            settings=settings(Guandan.weights, at.plain.weights, players)
            | settings(Weights, at.weights, players),
            chunk=max(1, plain.chunk // 2),
        )

    def ledger(self) -> Ledger:
        plain, functions = super().ledger(), function_columns()
        prized = [*(f"{colour}_bans" for colour in COLOUR_NAMES[RED:]), "reverse_cards", "palette_cards"]
        return Ledger(
            plain.sides,
            {**plain.fields, **metric_fields(rows.function_metrics(columns(rows.Row)))},
            {**plain.hand_columns, **functions},
            {**plain.prized, **dict.fromkeys(prized, "function cards")},
        )

    def forbiddable(self) -> int:
        o = self.options
        held = {BANS: o.bans_per_colour + o.green_bans, REVERSES: o.reverses_per_colour, PALETTES: o.palettes}
        return super().forbiddable() | sum(thing for thing, copies in held.items() if copies)

    def _function_cards(self) -> dict[int, int]:
        return self.options.function_cards()

    def _move_in(self, slot: MoveSlot) -> Play:
        play = self._play_in(slot.play)
        if slot.reverse != moves.NO_REVERSE:
            reverse = card_name(FUNCTION + REVERSE + slot.reverse)
            play = replace(play, reverse=reverse, demand=COLOUR_NAMES[slot.demand])
        if slot.painted != NO_CARD:
            play = replace(play, palette=(card_name(slot.painted), COLOUR_NAMES[slot.paint]))
        return play

    def _round_events(self, workspace: Any, row: Any, matches: bool) -> Iterator[Event]:
        events: list[Event] = []
        for event in logged(workspace.plain.history):
            transcript.add_event(events, event)
        yield from events
        yield from closing_events(workspace.plain, row.plain, matches)


def _colour_set(names: Iterable[str], first: int) -> int:
    return sum(
        {1 << COLOUR_NAMES.index(match_name("colour", name, COLOUR_NAMES[first:SUITS])) for name in names}
    )


PRESETS = [("Guandan with the paper's twelve UNO cards", UnoGuandan("uno-guandan", UnoOptions()))]

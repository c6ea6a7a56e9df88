"""UNO-Guandan as a variant, and its preset."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sim.analysis.schema import Schema
from sim.bits import has_bit
from sim.cards import BAN, FUNCTION, GREEN, RED, SUITS, function_counts, is_reverse
from sim.cards.dealer import Dealer
from sim.cards.notation import COLOUR_NAMES, base_cards
from sim.cards.plays import NOTHING
from sim.cards.suits import Typed
from sim.compiled import Kernel
from sim.compiled.records import column_numbers
from sim.engine.decision import action_in
from sim.engine.simulation import Simulation
from sim.errors import InputError
from sim.parsing import match_name, split_list, whole_number
from sim.players.spec import Player
from sim.players.state import FORBID_BANS, FORBID_PALETTES, FORBID_REVERSES
from sim.players.weights import settings
from variants.guandan.variant import Guandan
from variants.interactive.actions import Play, action_of
from variants.interactive.position import CheckedPosition, Position
from variants.interactive.protocol import Hand, ToBeat
from variants.interactive.view import View
from variants.uno_guandan import metrics as rows
from variants.uno_guandan import transcript
from variants.uno_guandan.deals import colours
from variants.uno_guandan.engine import look, play_rounds
from variants.uno_guandan.options import UnoOptions
from variants.uno_guandan.players import arrangement
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules import moves
from variants.uno_guandan.rules.legal import list_moves
from variants.uno_guandan.schema import with_function_cards
from variants.uno_guandan.session import UnoSession

_IN_CHINESE = dict(zip("黑红黄蓝", COLOUR_NAMES, strict=False))


class UnoGuandan(Guandan[UnoOptions]):
    weights = Weights
    _list_plan = arrangement.list_plan
    _add_event = staticmethod(transcript.add_event)
    _not_in_positions = ("wild_rank", "stock")

    def legal_plays(
        self,
        hand: Hand,
        to_beat: ToBeat | Hand | None = None,
        *,
        banned: str | Iterable[str] | Mapping[str, int] = (),
        demand: str | None = None,
    ) -> list[Play]:
        """One play for each kind, rank, size and attachment, under bans and a demand named by colour."""
        cards, top = self._read_hand_and_top(hand, to_beat)
        functions = function_counts(Counter(cards))
        bans, demanded = self._read_bans(banned), _demanded(demand)
        limits = moves.Limits(sum(1 << colour for colour in bans), demanded)
        whole = moves.Hand(base_cards(cards), functions)
        return self._list_actions(
            list_moves, whole, top, limits, self._round_rules(), self.options.game_rules().uno
        )

    def _read_bans(self, banned: str | Iterable[str] | Mapping[str, int]) -> dict[int, int]:
        """The turns left, by colour: `red`, `red:2` or `{"red": 2}`. A ban is new unless that is said."""
        texts = (
            [f"{colour}:{turns}" for colour, turns in banned.items()]
            if isinstance(banned, Mapping)
            else banned
        )
        named = (name.partition(":") for text in split_list(texts) for name in text.split())
        most = self.options.ban_turns
        bans: dict[int, int] = {}
        for name, _, turns in named:
            colour, left = _colour(name, RED), whole_number("The turns left of a ban", turns or most, 1, most)
            if bans.setdefault(colour, left) != left:
                raise InputError(f"The ban of {name} is given twice, with different turns left.")
        return bans

    def deal_simulations(self) -> list[Simulation]:
        rules, metrics = self.options.game_rules(), colours.colour_metrics()
        by_colour = Simulation(colours.measure_colours, rules, Dealer, colours.ColourRow, metrics, 15_000)
        return [*super().deal_simulations(), by_colour]

    def build_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        plain, c, at = (
            super().build_simulation(players, matches),
            column_numbers(rows.UnoRoundRow),
            column_numbers(UnoSession),
        )
        return replace(
            plain,
            kernel=play_rounds,
            rules=self.options.game_rules(),
            workspace=UnoSession,
            row=rows.UnoRoundRow,
            metrics=self._play_metrics(c, players, matches) + rows.function_metrics(c),
            settings=settings(Guandan.weights, at.weights, players)
            | settings(Weights, at.uno_weights, players),
            chunk=max(1, plain.chunk // 2),
        )

    def schema(self) -> Schema:
        return with_function_cards(super().schema())

    def possible_restrictions(self) -> int:
        o = self.options
        held = {
            FORBID_BANS: o.bans_per_colour + o.green_bans,
            FORBID_REVERSES: o.reverses_per_colour,
            FORBID_PALETTES: o.palettes,
        }
        return super().possible_restrictions() | sum(thing for thing, copies in held.items() if copies)

    def _function_cards(self) -> dict[int, int]:
        return self.options.function_cards()

    def observation_kernel(self) -> Kernel:
        return look

    def note_on_suits(self, typed: Typed) -> str | None:
        note = super().note_on_suits(typed)
        return (
            note and "Cards without suits are given colours, as far as can be with no wild or straight flush."
        )

    def position_notes(self, position: Position, checked: CheckedPosition) -> list[str]:
        note = "Moves are those after any bans before this turn. Say which colours are banned with --banned."
        return [*super().position_notes(position, checked), note]

    def complete_position(self, start_position: Any, position: Position, checked: CheckedPosition) -> None:
        super().complete_position(start_position, position, checked)
        for colour, turns in self._read_bans(position.banned).items():
            start_position.ban_turns[colour] = turns
        start_position.demanded = _demanded(position.demand)
        if any(BAN + RED <= card - FUNCTION <= BAN + GREEN for card in checked.on_table):
            raise InputError("A ban is no part of the play to beat. Give its colour as banned.")
        if any(map(is_reverse, checked.on_table)) and not start_position.demanded:
            raise InputError("With a reverse on the table, give its demand too, and the direction of play.")
        if start_position.demanded and checked.top.kind == NOTHING:
            raise InputError("A demand comes with a play to beat.")
        for seat, (hand, size) in enumerate(zip(checked.hands, checked.sizes, strict=True)):
            if (
                len(hand.cards) == size > 0
                and min(hand.cards) >= FUNCTION
                and self.options.going_out != "all_cards"
            ):
                raise InputError(f"Seat {seat} has only function cards, so it is out.")

    def why_illegal(self, reason: int, view: View, play: Play) -> str:
        if reason == moves.SHOWS_BANNED:
            move = moves.move_in(action_in(action_of(play, self.kind_names)))
            shown = moves.colours_shown(move, self.options.game_rules().uno)
            colour = next(name for name in view.banned if has_bit(shown, COLOUR_NAMES.index(name)))
            return f"The play shows {colour}, which is banned."
        return {
            moves.MISSES_DEMAND: f"The play must show {view.demand}, which a reverse demands.",
            moves.CANNOT_CARRY: "A reverse or the palette may be attached only to a single.",
            moves.CANNOT_DEMAND: f"{play.reverse} cannot demand {play.demand} on this play.",
        }[reason]


def _colour(name: str, first: int) -> int:
    return COLOUR_NAMES.index(
        match_name("colour", _IN_CHINESE.get(name.removesuffix("色"), name), COLOUR_NAMES[first:SUITS])
    )


def _demanded(name: str | None) -> int:
    return 1 << _colour(name, 0) if name else 0


PRESETS = [("Guandan with the paper's twelve UNO cards", UnoGuandan("uno-guandan", UnoOptions()))]

"""UNO-Guandan as a variant, and its preset."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sim.analysis.schema import Schema
from sim.bits import has_bit
from sim.cards import FUNCTION, RED, SUITS, put
from sim.cards.dealer import Dealer
from sim.cards.functions import COLOUR_NAMES, FunctionCards
from sim.cards.notation import base_cards
from sim.cards.plays import NOTHING
from sim.cards.suits import Typed
from sim.compiled import Kernel
from sim.compiled.records import as_records, column_numbers
from sim.engine.decision import action_in
from sim.engine.history import LoggedEvent
from sim.engine.simulation import Simulation
from sim.errors import InputError
from sim.parsing import match_name, split_list, whole_number
from sim.players.spec import Player
from sim.players.weights import settings
from sim.stats.counting import Figures
from sim.stats.metrics import Metric
from variants.guandan.variant import Guandan
from variants.interactive.actions import Play, action_of
from variants.interactive.position import CheckedPosition, Position
from variants.interactive.protocol import Event, Hand, ToBeat
from variants.interactive.view import View
from variants.messages import message
from variants.uno_guandan import metrics as rows
from variants.uno_guandan import transcript
from variants.uno_guandan.card_table import are_the_papers, card_table, function_cards, game_rules
from variants.uno_guandan.deals import colours, functions
from variants.uno_guandan.engine import look, play_rounds
from variants.uno_guandan.options import UnoOptions
from variants.uno_guandan.players import arrangement
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.redeal import redeal
from variants.uno_guandan.rules import moves
from variants.uno_guandan.rules.cards import CardTable
from variants.uno_guandan.rules.legal import list_moves
from variants.uno_guandan.schema import with_function_cards
from variants.uno_guandan.session import UnoSession

_IN_CHINESE = dict(zip("黑红黄蓝", COLOUR_NAMES, strict=False))


class UnoGuandan(Guandan[UnoOptions]):
    weights = Weights
    game = "uno-guandan"
    networks = Path(__file__).parent / "players" / "learned"
    training_games = 300_000
    _not_in_positions = ("wild_rank", "stock")

    def legal_plays(
        self,
        hand: Hand,
        to_beat: ToBeat | Hand | None = None,
        *,
        banned: str | Iterable[str] | Mapping[str, int] = (),
        demand: str | None = None,
    ) -> list[Play]:
        """One play for each kind, rank, size and attachment, under bans and a demand."""
        cards, top = self._read_hand_and_top(hand, to_beat)
        colours, kinds = (sum(1 << each for each in bans) for bans in self._read_bans(banned))
        whole = moves.Hand(base_cards(cards), self.function_cards.packed(cards))
        table = as_records(card_table(self.function_cards), CardTable)[0]
        limits, uno = moves.Limits(colours, _demanded(demand), kinds), game_rules(self.options).uno
        return self._list_actions(list_moves, whole, top, limits, table, self._round_rules(), uno)

    @cached_property
    def function_cards(self) -> FunctionCards:
        return function_cards(self.options)

    def _read_bans(
        self, banned: str | Iterable[str] | Mapping[str, int]
    ) -> tuple[dict[int, int], dict[int, int]]:
        """Read `red`, `red:2`, `pair:3` or `{"red": 2}` as the turns left, by colour and by kind of play.

        A ban is new unless its turns are given.
        """
        texts = (
            [f"{name}:{turns}" for name, turns in banned.items()] if isinstance(banned, Mapping) else banned
        )
        longest = dict.fromkeys(COLOUR_NAMES[RED:SUITS], self.options.ban_turns)
        for card in sorted(self.function_cards.in_deck.values(), key=lambda card: card.turns):
            longest |= dict.fromkeys(
                [str(card.colour)] if card.bans_colour else card.banned_kinds, card.turns
            )
        what = "colour" if set(longest) <= set(COLOUR_NAMES) else "colour or kind to ban"
        left: dict[str, int] = {}
        for typed, _, turns in (name.partition(":") for text in split_list(texts) for name in text.split()):
            name = match_name(what, _in_english(typed), longest)
            count = whole_number("The turns left of a ban", turns or longest[name], 1, longest[name])
            if left.setdefault(name, count) != count:
                raise InputError(f"The ban of {typed} is given twice, with different turns left.")
        return (
            {colour: left[name] for colour, name in enumerate(COLOUR_NAMES) if name in left},
            {kind: left[name] for kind, name in enumerate(self.kind_names) if name in left},
        )

    def deal_simulations(self) -> list[Simulation]:
        rules, metrics = game_rules(self.options), colours.colour_metrics()
        by_colour = Simulation(colours.measure_colours, rules, Dealer, colours.ColourRow, metrics, 15_000)
        by_row = functions.row_simulations(self._deal_rules(), self.function_cards)
        return [*super().deal_simulations(), by_colour, *by_row]

    def exact_odds(self, metric: str) -> Figures:
        return functions.exact_row_odds(metric, self.function_cards) or super().exact_odds(metric)

    def _function_metrics(self) -> list[Metric]:
        c = column_numbers(rows.UnoRoundRow)
        return rows.function_metrics(c, self.function_cards, are_the_papers(self.options))

    def build_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        plain, c, at = (
            super().build_simulation(players, matches),
            column_numbers(rows.UnoRoundRow),
            column_numbers(UnoSession),
        )
        return replace(
            plain,
            kernel=play_rounds,
            rules=game_rules(self.options),
            workspace=UnoSession,
            row=rows.UnoRoundRow,
            metrics=self._play_metrics(c, players, matches) + self._function_metrics(),
            settings=settings(Guandan.weights, at.weights, players)
            | settings(Weights, at.uno_weights, players)
            | dict(enumerate(card_table(self.function_cards).tolist(), int(at.state.table.cards.starts))),
            chunk=max(1, plain.chunk // 2),
        )

    def schema(self) -> Schema:
        return with_function_cards(super().schema(), self.function_cards, self._function_metrics())

    def restrictions(self) -> dict[str, int]:
        table = self.function_cards
        rows = {"no-bans": ["ban", "green_ban"], "no-reverses": ["reverse"], "no-function-cards": table.rows}
        rows |= {f"no-{card.row.replace('_', '-')}": [card.row] for card in table.by_number.values()}
        return super().restrictions() | {name: table.of_rows(*each) << 1 for name, each in rows.items()}

    def max_hand_size(self) -> int:
        drawn = sum(
            card.effects.get("draw", 0) * card.copies for card in self.function_cards.in_deck.values()
        )
        return super().max_hand_size() + drawn

    def _add_event(self, events: list[Event], event: LoggedEvent) -> None:
        transcript.add_event(events, event, self.function_cards)

    def arrangement(self, workspace: Any, seat: int) -> list[Play]:
        planner = workspace.seat_states[seat].planner
        return self._list_actions(
            arrangement.list_plan, planner, seat, workspace.state, game_rules(self.options)
        )

    def observation_kernel(self) -> Kernel:
        return look

    def redeal_kernel(self) -> Kernel:
        return redeal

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
        by_colour, by_kind = self._read_bans(position.banned)
        start_position.ban_turns[list(by_colour)] = list(by_colour.values())
        start_position.kind_ban_turns[list(by_kind)] = list(by_kind.values())
        start_position.demanded = _demanded(position.demand)
        put(start_position.on_table, base_cards(checked.on_table))
        in_deck = self.function_cards.in_deck
        for card in (in_deck[card] for card in checked.on_table if card >= FUNCTION):
            if card.timing != "with_play":
                raise InputError(f"{card.name} is no part of the play to beat. Give any ban as banned.")
            if card.has("demand") and not card.has("skip") and not start_position.demanded:
                raise InputError(
                    f"With {card.name} on the table, give its demand too, and the direction of play."
                )
        alone = any(card.has("demand") and card.timing != "with_play" for card in in_deck.values())
        if start_position.demanded and checked.top.kind == NOTHING and not alone:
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
            move = moves.move_in(action_in(action_of(play, self.kind_names, self.function_cards)))
            shown = moves.colours_shown(move, game_rules(self.options).uno)
            colour = next(name for name in view.banned if has_bit(shown, COLOUR_NAMES.index(name)))
            return message("The play shows {colour}, which is banned.", colour=colour)
        return {
            moves.MISSES_DEMAND: message(
                "The play must show {colour}, which is demanded.", colour=view.demand
            ),
            moves.CANNOT_CARRY: message("A function card may be attached only to a single."),
            moves.BANNED_KIND: message("A {kind} is banned.", kind=play.kind),
            moves.CANNOT_ATTACH: message("These function cards cannot go with this play together."),
            moves.CANNOT_DEMAND: message(
                "{card} cannot demand {colour} on this play.",
                card=play.reverse or message("That card"),
                colour=play.demand,
            ),
        }[reason]


def _in_english(colour: str) -> str:
    return _IN_CHINESE.get(colour.removesuffix("色"), colour)


def _demanded(name: str | None) -> int:
    return (
        1 << COLOUR_NAMES.index(match_name("colour", _in_english(name), COLOUR_NAMES[:SUITS])) if name else 0
    )


PRESETS = [("Guandan with the paper's twelve UNO cards", UnoGuandan("uno-guandan", UnoOptions()))]

"""A round of UNO-Guandan as events, in the format of `docs/formats.md`, and as the planner sees it."""

from typing import Any

from sim.bits import has_bit
from sim.cards import FUNCTION
from sim.cards.functions import COLOUR_NAMES, FunctionCards
from sim.cards.notation import card_name, card_names
from sim.engine.history import LoggedEvent
from sim.players.decision import action_in
from variants.guandan.stepping import GuandanStepping
from variants.interactive.actions import PASS, Play, with_attached
from variants.interactive.card_choices import legal_filter
from variants.interactive.protocol import Event
from variants.interactive.view import View
from variants.messages import message
from variants.uno_guandan import session as s
from variants.uno_guandan.card_table import game_rules
from variants.uno_guandan.players import arrangement
from variants.uno_guandan.rules import moves, step


class UnoStepping(GuandanStepping):
    keep_legal = legal_filter(step, __name__)

    def _add_event(self, events: list[Event], logged: LoggedEvent) -> None:
        functions = self.variant.function_cards
        seat, first, second = logged.seat, logged.first, logged.second
        match logged.what:
            case s.GIVEN:
                events[0]["hands"][seat] += functions.names(first)
            case s.EARLY:
                card = functions.in_deck[FUNCTION + first]
                events.append({"event": "ban" if card.only_bans else "card", "seat": seat, "card": card.name})
            case s.ATTACHED if events[-1]["event"] == "pass":
                events[-1]["card"] = functions.names(first)[0]
            case s.ATTACHED:
                events[-1] |= _attached(functions.unpacked(first), second, functions)
            case s.PAINTED:
                events[-1]["palette"] = {"card": card_name(first), "colour": COLOUR_NAMES[second]}
            case s.YIELDED:
                events.append({"event": "yield", "seat": seat})
            case s.SKIPPED:
                events.append({"event": "pass", "seat": seat, "skipped": True})
            case s.DRAWN:
                events.append({"event": "draw", "seat": seat, "cards": card_names(logged.cards)})
            case s.DISCARDED:
                name = card_name(FUNCTION + first, functions)
                events.append({"event": "discard", "seat": seat, "card": name, "yields": bool(second)})
            case _:
                super()._add_event(events, logged)

    def arrangement(self, workspace: Any, seat: int) -> list[Play]:
        planner = workspace.seat_states[seat].planner
        return self.variant.codec.listed(
            arrangement.list_plan, planner, seat, workspace.state, game_rules(self.variant.options)
        )

    def why_illegal(self, reason: int, view: View, play: Play) -> str:
        if reason == moves.SHOWS_BANNED:
            move = moves.move_in(action_in(self.variant.codec.slot(play)))
            shown = moves.colours_shown(move, game_rules(self.variant.options).uno)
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


def _attached(cards: list[int], demand: int, functions: FunctionCards) -> Event:
    play = with_attached(PASS, cards, functions)
    is_demand = any(functions.in_deck[card].has("demand") for card in cards)
    fields = {
        "reverse": play.reverse,
        "attached": list(play.attached),
        "demand": is_demand and COLOUR_NAMES[demand],
    }
    return {name: value for name, value in fields.items() if value}

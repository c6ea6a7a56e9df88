"""A round of UNO-Guandan as events, in the format of `docs/formats.md`, and as the planner sees it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sim.bits import has_bit
from sim.cards import FUNCTION, cards_in, holds, minus, plus, put, size_of
from sim.cards.functions import COLOUR_NAMES, FunctionCards
from sim.cards.notation import base_cards, card_name, card_names
from sim.engine.history import LoggedEvent
from sim.players.decision import action_in
from variants.guandan.stepping import GuandanStepping
from variants.interactive.actions import PASS, Play, with_attached
from variants.interactive.card_choices import legal_filter
from variants.interactive.protocol import Event, GivenDeal
from variants.interactive.view import View
from variants.messages import message
from variants.uno_guandan import endgame
from variants.uno_guandan import session as s
from variants.uno_guandan.card_table import game_rules
from variants.uno_guandan.players import arrangement
from variants.uno_guandan.rules import moves, step


class UnoStepping(GuandanStepping):
    keep_legal = legal_filter(step, __name__)
    solve = endgame.solve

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

    @contextmanager
    def dealing(self, deal: GivenDeal, job: Any, workspace: Any) -> Iterator[None]:
        with super().dealing(deal, job, workspace):
            yield
        table, functions = workspace.state.table, self.variant.function_cards
        table.last_mover, table.unspent = table.seat, functions.every_copy(functions.in_deck.values())

    def draw_as_given(self, deal: GivenDeal, workspace: Any) -> None:
        state, events = workspace.state, workspace.history.events[: workspace.history.length]
        count, last, table = int((events["what"] == s.DRAWN).sum()), events[-1], state.table
        if last.what != s.DRAWN or count > len(deal.draws):
            return
        drawn, given = cards_in(last.cards), base_cards(deal.draws[count - 1])
        if size_of(given) == size_of(drawn) and holds(plus(cards_in(table.drawable), drawn), given):
            for pile in (state.hands[last.seat], self.known_cards(workspace, last.seat), last.cards):
                put(pile, plus(minus(cards_in(pile), drawn), given))
            for pile in (table.played, table.drawable):
                put(pile, minus(plus(cards_in(pile), drawn), given))

    def keeping(self, known: Mapping[int, Sequence[int]], workspace: Any) -> Callable[[], None]:
        """Known function cards are taken out of the game for the redeal, and then handed back."""
        hide, state, functions = (
            super().keeping(known, workspace),
            workspace.state,
            self.variant.function_cards,
        )
        if self.variant.options.function_cards_shown:
            return hide
        held = {seat: [card for card in cards if card >= FUNCTION] for seat, cards in known.items()}
        for seat, cards in held.items():
            state.table.sizes[seat] -= len(cards)
            unspent = Counter(functions.unpacked(state.table.unspent)) - Counter(cards)
            state.table.unspent = functions.packed(unspent.elements())

        def hand_back() -> None:
            hide()
            for seat in filter(held.get, held):
                state.functions[seat] = functions.packed(
                    [*functions.unpacked(state.functions[seat]), *held[seat]]
                )

        return hand_back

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

"""A recorded round of UNO-Guandan as events, in the format of `docs/formats.md`."""

from sim.bits import count_at
from sim.cards import BAN, FUNCTION, PALETTE, REVERSE
from sim.cards.notation import COLOUR_NAMES, card_name
from sim.engine import history
from variants.base import Event
from variants.guandan import transcript as guandan
from variants.uno_guandan import engine as e


def add_event(events: list[Event], logged: history.LoggedEvent) -> None:
    seat, first, second = logged.seat, logged.first, logged.second
    match logged.what:
        case e.GIVEN:
            numbers = (number for number in range(PALETTE + 1) for _ in range(count_at(first, number)))
            events[0]["hands"][seat] += [card_name(FUNCTION + number) for number in numbers]
        case e.BANNED:
            events.append({"event": "ban", "seat": seat, "card": card_name(FUNCTION + BAN + first)})
        case e.REVERSED:
            events[-1] |= {"reverse": card_name(FUNCTION + REVERSE + first), "demand": COLOUR_NAMES[second]}
        case e.PAINTED:
            events[-1]["palette"] = {"card": card_name(first), "colour": COLOUR_NAMES[second]}
        case e.YIELDED:
            events.append({"event": "yield", "seat": seat})
        case e.DISCARDED:
            card = card_name(FUNCTION + first)
            events.append({"event": "discard", "seat": seat, "card": card, "yields": bool(second)})
        case _:
            guandan.add_event(events, logged)

"""A recorded round of UNO-Guandan as events, in the format of `docs/formats.md`."""

from sim.bits import count_at
from sim.cards import BAN, FUNCTION, FUNCTION_NUMBERS, REVERSE
from sim.cards.notation import COLOUR_NAMES, card_name
from sim.engine import history
from variants.guandan import transcript as guandan
from variants.interactive.protocol import Event
from variants.uno_guandan import session as s


def add_event(events: list[Event], logged: history.LoggedEvent) -> None:
    seat, first, second = logged.seat, logged.first, logged.second
    match logged.what:
        case s.GIVEN:
            numbers = (number for number in range(FUNCTION_NUMBERS) for _ in range(count_at(first, number)))
            events[0]["hands"][seat] += [card_name(FUNCTION + number) for number in numbers]
        case s.BANNED:
            events.append({"event": "ban", "seat": seat, "card": card_name(FUNCTION + BAN + first)})
        case s.REVERSED:
            events[-1] |= {"reverse": card_name(FUNCTION + REVERSE + first), "demand": COLOUR_NAMES[second]}
        case s.PAINTED:
            events[-1]["palette"] = {"card": card_name(first), "colour": COLOUR_NAMES[second]}
        case s.YIELDED:
            events.append({"event": "yield", "seat": seat})
        case s.DISCARDED:
            card = card_name(FUNCTION + first)
            events.append({"event": "discard", "seat": seat, "card": card, "yields": bool(second)})
        case _:
            guandan.add_event(events, logged)

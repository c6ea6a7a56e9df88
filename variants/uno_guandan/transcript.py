"""A recorded round of UNO-Guandan as events, in the format of `docs/formats.md`."""

from sim.cards import FUNCTION
from sim.cards.functions import COLOUR_NAMES, FunctionCards
from sim.cards.notation import card_name, card_names
from sim.engine import history
from variants.guandan import transcript as guandan
from variants.interactive.actions import PASS, with_attached
from variants.interactive.protocol import Event
from variants.uno_guandan import session as s


def _attached(cards: list[int], demand: int, functions: FunctionCards) -> Event:
    play = with_attached(PASS, cards, functions)
    is_demand = any(functions.in_deck[card].has("demand") for card in cards)
    fields = {
        "reverse": play.reverse,
        "attached": list(play.attached),
        "demand": is_demand and COLOUR_NAMES[demand],
    }
    return {name: value for name, value in fields.items() if value}


def add_event(events: list[Event], logged: history.LoggedEvent, functions: FunctionCards) -> None:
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
            guandan.add_event(events, logged)

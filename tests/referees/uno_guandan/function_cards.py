"""UNO-Guandan: the function cards that a table of rows defines."""

import json
from functools import cache
from typing import NamedTuple

COLOUR_ORDER = ("red", "yellow", "blue", "black")
PAPER_COLOURS = ["red", "yellow", "blue"]
EFFECTS = ("paint", "reverse", "ban", "draw", "skip", "demand")
PAPER_ROWS = {
    "ban": {"colours": PAPER_COLOURS, "ban": "colour"},
    "green_ban": {},
    "reverse": {"colours": PAPER_COLOURS, "timing": "with_play", "reverse": True, "demand": True},
    "palette": {"timing": "with_play", "paint": True},
}
# The options that give the copies of the paper's rows.
COPIES_OPTIONS = {
    "ban": "bans_per_colour",
    "green_ban": "green_bans",
    "reverse": "reverses_per_colour",
    "palette": "palettes",
}


class FunctionCard(NamedTuple):
    name: str
    row: str
    colour: str | None
    turns: int
    copies: int = 1
    timing: str = "before_turn"
    ban: str | list | None = None
    binds: str = "all"
    reverse: bool = False
    demand: bool = False
    paint: bool = False
    skip: bool = False
    draw: int = 0

    def effects(self):
        return [effect for effect in EFFECTS if getattr(self, effect)]

    def event_name(self):
        """The event that tells of this card when it is played before a turn."""
        return "ban" if self.effects() in ([], ["ban"]) else "card"


def function_cards(options):
    """{name: card}, in the order of cards. Do not change the result."""
    copies = tuple(options[name] for name in COPIES_OPTIONS.values())
    return _function_cards(json.dumps(options.get("cards") or {}), copies, options["ban_turns"])


@cache
def _function_cards(given, paper_copies, ban_turns):
    given, cards = json.loads(given), {}
    for row in PAPER_ROWS | given:
        keys = PAPER_ROWS.get(row, {}) | given.get(row, {})
        keys.pop("title", None)
        if row in PAPER_ROWS:
            keys["copies"] = paper_copies[list(PAPER_ROWS).index(row)]
        if keys.get("turns") in (None, "ban_turns"):
            keys["turns"] = ban_turns
        if keys.get("ban") == "none":
            keys["ban"] = None
        stem = "BAN_GREEN" if row == "green_ban" else row.upper()
        for colour in sorted(keys.pop("colours", ()), key=COLOUR_ORDER.index) or [None]:
            name = f"{stem}_{colour.upper()}" if colour else stem
            cards[name] = FunctionCard(name, row, colour, **keys)
    return cards


def held(hand, timing, options):
    """The different cards of this timing in a hand, in the order of cards."""
    return [card for card in function_cards(options).values() if card.timing == timing and card.name in hand]

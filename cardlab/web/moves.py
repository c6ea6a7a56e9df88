"""The list of a round's moves, which also says when the direction flips and when a ban ends."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from cardlab.web.display import CardDisplay, Json
from experiments.render import transcript
from experiments.render.i18n import language, tr
from sim.cards.functions import FunctionCard
from variants import Variant
from variants.interactive.actions import attached_to, play_in
from variants.interactive.protocol import Event

Line = list[tuple[str, str]]  # pieces of text, each with any colour of its cards


def lines_of(event: Event, variant: Variant[Any]) -> list[Line]:
    return _line_writer(variant, language())(json.dumps(event))


@lru_cache(8)
def _line_writer(variant: Variant[Any], _language: str) -> Callable[[str], list[Line]]:
    """Return what words an event, given as JSON. It remembers, since every frame lists the whole round."""
    display = CardDisplay(variant)
    return lru_cache(1024)(
        lambda event: list(map(display.pieces, transcript.lines_of(json.loads(event), display.titles)))
    )


def listed(events: Sequence[Event], variant: Variant[Any], display: CardDisplay) -> Iterator[Json]:
    turns, is_flipped = 0, False
    last_turns: dict[str, int] = {}  # of the ban of each colour or kind
    for number, event in transcript.numbered(events):
        if event["event"].endswith("result"):
            return
        yield from ({"turn": number, "text": line} for line in lines_of(event, variant))
        turns = number or turns
        for card in _with_effect(event, variant):
            for what in [str(card.colour)] if card.bans_colour else card.banned_kinds:
                last_turns[what] = max(last_turns.get(what, 0), turns + card.turns)
            if card.has("reverse"):
                is_flipped = not is_flipped
                yield note(tr("Play now goes clockwise." if is_flipped else "Play now goes anticlockwise."))
        for what in (what for what, last in last_turns.items() if last == number):
            yield note(tr("The ban of {what} ends.", what=display.titles.of_kind(what)))


def note(text: str) -> Json:
    return {"turn": None, "text": [(text, "")], "is_note": True}


def _with_effect(event: Event, variant: Variant[Any]) -> list[FunctionCard]:
    functions = variant.function_cards
    if not functions.in_deck or event["event"] not in ("play", "pass", "ban", "card"):
        return []
    action = play_in(event)
    return [functions[name] for name in (attached_to(action, functions) if action.rank else action.cards)]

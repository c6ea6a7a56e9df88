"""A replayed game, for people."""

from collections.abc import Iterable, Iterator

from rich.text import Text

from experiments.present.sheets import terminal
from sim.notation import shown
from variants.base import Event

_STYLES = {"black": "default"}


def _cards(names: Iterable[str]) -> Text:
    return Text(" ").join(Text(text, _STYLES.get(colour, colour)) for text, colour in map(shown, names))


def _by_seat(values: Iterable[object]) -> str:
    return ", ".join(f"seat {seat} {value}" for seat, value in enumerate(values))


def _side(team: int) -> str:
    return f"Seats {team} and {team + 2}"


def _deal(event: Event) -> Iterator[Text]:
    if "level" in event:
        yield Text(f"\nDeal, at level {event['level']}", "bold")
    else:
        yield Text(f"\nDeal, by seat {event['dealer']}", "bold")
    for seat, hand in enumerate(event["hands"]):
        yield Text.assemble(f"  seat {seat}: ", _cards(hand))
    if event.get("turned"):
        yield Text.assemble("  turned: ", _cards(event["turned"]), f", so {event['wild_rank']} is wild")


def _play(event: Event) -> Text:
    text = Text.assemble(_cards(event["cards"]), f"  ({event['kind'].replace('_', ' ')}, {event['rank']})")
    if "palette" in event:
        painted = event["palette"]
        text = Text.assemble(text, ", painting ", _cards([painted["card"]]), f" {painted['colour']}")
    if "reverse" in event:
        text = Text.assemble(text, ", with ", _cards([event["reverse"]]), f" demanding {event['demand']}")
    return text


def _action(event: Event) -> Text:
    match event["event"]:
        case "play":
            return _play(event)
        case "tribute" | "return":
            verb = "pays " if event["event"] == "tribute" else "returns "
            return Text.assemble(verb, _cards([event["card"]]), f" to seat {event['to']}")
        case "ban":
            return Text.assemble("plays ", _cards([event["card"]]))
        case "discard":
            return Text.assemble("discards ", _cards([event["card"]]), " and yields" * event["yields"])
        case "draw":
            return Text.assemble("draws ", _cards(event["cards"]))
        case other:
            return Text({"start": "leads", "pass": "passes", "yield": "yields"}[other], "dim")


def _outcome(event: Event) -> str:
    if event["event"] == "match_result":
        if "totals" in event:
            winners = " and ".join(map(str, event["winners"]))
            return f"Match won by seat {winners}. Totals: {_by_seat(event['totals'])}."
        return f"{_side(event['winner'])} take the match."
    if "finish" in event:
        levels = f" Levels: {' and '.join(event['levels'])}." if "levels" in event else ""
        order = ", ".join(map(str, event["order"]))
        return f"{_side(event['winner'])} win, {event['finish']}. Out, in order: {order}.{levels}"
    if event["winner"] is None:
        return "Blocked: no seat can lead, and nobody pays."
    return f"Seat {event['winner']} wins. Points: {_by_seat(f'{score:+}' for score in event['scores'])}."


def _lines(event: Event) -> Iterator[Text]:
    if "seat" in event:
        yield Text.assemble(f"seat {event['seat']} ", _action(event))
    elif event["event"] == "deal":
        yield from _deal(event)
    elif event["event"] == "seating":
        yield Text(f"Players: {_by_seat(event['players'])}")
    elif event["event"] == "tribute_refused":
        yield Text("Tribute is refused (抗贡)")
    else:
        yield Text(_outcome(event), "bold")


def tell(header: Event, events: Iterable[Event]) -> None:
    console, unit = terminal(), "match" if "match" in header else "game"
    console.print(f"{header['variant']}: {unit} {header[unit]} of seed {header['seed']}", style="bold")
    for event in events:
        for line in _lines(event):
            console.print(line)

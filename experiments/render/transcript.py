"""Prints a replayed game move by move."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from string import Formatter

from rich.console import Console, Group
from rich.text import Text

from experiments.core.marks import N_
from experiments.render.cards import cards_text
from experiments.render.i18n import listing, paragraph, player_text, seats_text, tr, variant_text
from experiments.render.terminal import SCREEN_LINES, terminal
from experiments.render.titles import NO_TITLES, Titles
from variants.interactive.protocol import Event

_ACTIONS = {
    "tribute": N_("pays {cards} to {to}"),
    "return": N_("returns {cards} to {to}"),
    "ban": N_("plays {cards}"),
    "card": N_("plays {cards}"),
    "discard": N_("discards {cards}"),
    "draw": N_("draws {cards}"),
    "show": N_("shows {cards}"),
    "start": N_("leads"),
    "pass": N_("passes"),
    "yield": "yields",
}
GUESSED = N_("Cards that the record never shows were dealt at random, and any payment for them is a guess.")

TURNS = ("play", "pass", "yield", "discard")  # the events that are numbered, as the column `turn` is
_MOVES = (*TURNS, "ban", "card", "tribute", "return")
_OUTCOMES = ("result", "match_result")


def _styled(wording: str, style: str = "", **fields: object) -> Text:
    """Translate a text and fill in its fields. Cards keep their colours."""
    text = Text(style=style)
    for words, name, _, _ in Formatter().parse(tr(wording)):
        value = fields[name] if name else ""
        text += Text.assemble(words, value if isinstance(value, Text) else str(value))
    return text


def _by_seat(values: Iterable[object]) -> str:
    return listing(tr("seat {seat} {what}", seat=seat, what=value) for seat, value in enumerate(values))


def _deal(event: Event, titles: Titles) -> Iterator[Text]:
    yield Text()
    yield _styled("Deal, at level {level}" if "level" in event else "Deal, by seat {dealer}", "bold", **event)
    for seat, hand in enumerate(event["hands"]):
        yield _styled("  seat {seat}: {cards}", seat=seat, cards=cards_text(hand, titles))
    if event.get("turned"):
        turned, rank = cards_text(event["turned"]), event["wild_rank"]
        yield _styled("  turned: {turned}, so {wild_rank} is wild", turned=turned, wild_rank=rank)


def play_text(event: Event, titles: Titles = NO_TITLES) -> Text:
    cards, rank = cards_text(event["cards"], titles), titles.of_card(event["rank"])
    text = _styled("{cards}  ({kind}, {rank})", cards=cards, kind=titles.of_kind(event["kind"]), rank=rank)
    if palette := event.get("palette"):
        card = cards_text([palette["card"]], titles)
        text += _styled(", painting {card} {colour}", card=card, colour=tr(palette["colour"]))
    attached = cards_text(filter(None, [event.get("reverse"), *event.get("attached", ())]), titles)
    if event.get("demand"):
        wording = N_(", with {card} demanding {colour}") if attached else N_(", demanding {colour}")
        text += _styled(wording, card=attached, colour=tr(event["demand"]))
    elif attached:
        text += _styled(", with {card}", card=attached)
    return text


def action_text(event: Event, titles: Titles = NO_TITLES) -> Text:
    if event["event"] == "play":
        return play_text(event, titles)
    cards = event.get("cards") or [event[field] for field in ("card",) if field in event]
    if event.get("yields"):
        wording = N_("discards {cards} and yields")
    elif event.get("skipped"):
        wording = N_("is skipped")
    elif event["event"] == "pass" and cards:
        wording = N_("plays {cards} in place of a pass")
    else:
        wording = _ACTIONS[event["event"]]
    to = titles.of_seat(event["to"]) if "to" in event else None
    return _styled(wording, "" if cards else "dim", cards=cards_text(cards, titles), to=to)


def _outcome(event: Event, titles: Titles) -> str:
    if "totals" in event:
        totals = _by_seat(event["totals"])
        return tr("Match won by seat {seats}. Totals: {totals}.", seats=event["winners"], totals=totals)
    if event["winner"] is None and event["event"] == "match_result":
        return tr("The match is drawn.")
    if event["winner"] is None:
        return tr("Blocked: no seat can lead, and nobody pays.")
    if "scores" in event:
        points = _by_seat(f"{score:+}" for score in event["scores"])
        if len(event.get("winners", ())) > 1:
            seats = seats_text(event["winners"])
            return tr("Seats {seats} win. Points: {points}.", seats=seats, points=points)
        return tr("Seat {seat} wins. Points: {points}.", seat=event["winner"], points=points)
    seats = titles.of_team(event["winner"])
    if event["event"] == "match_result":
        return tr("Seats {seats} take the match.", seats=seats)
    return paragraph(
        tr("Seats {seats} win, {finish}. Out, in order: {order}.", **event, seats=seats),
        tr("Levels: {levels}.", **event) if "levels" in event else "",
    )


def lines_of(event: Event, titles: Titles = NO_TITLES) -> Iterator[Text]:
    if "seat" in event:
        yield Text(f"{titles.of_seat(event['seat'])} ") + action_text(event, titles)
    elif event["event"] == "deal":
        yield from _deal(event, titles)
    elif event["event"] == "seating":
        yield _styled("Players: {players}", players=_by_seat(map(player_text, event["players"])))
    elif event["event"] == "tribute_refused":
        yield _styled("Tribute is refused (抗贡)")
    else:
        yield Text(_outcome(event, titles), "bold")


def numbered(events: Iterable[Event]) -> Iterator[tuple[int | None, Event]]:
    """Yield each event with the number of its turn in the round, if it is a turn."""
    turn = 0
    for event in events:
        if event["event"] == "deal":
            turn = 0
        elif event["event"] in TURNS:
            turn += 1
        yield turn if event["event"] in TURNS else None, event


def _without_guesses(events: Iterable[Event], guessed: Sequence[Sequence[str]]) -> Iterator[Event]:
    left = [list(cards) for cards in guessed]

    def shown(cards: Sequence[str], seat: int) -> list[str]:
        known = list((Counter(cards) - Counter(left[seat])).elements())
        left[seat] = list((Counter(left[seat]) - Counter(cards)).elements())
        return known + [f"?{len(cards) - len(known)}"] * (len(known) < len(cards))

    for event in events:
        if event["event"] == "deal":
            yield event | {"hands": [shown(hand, seat) for seat, hand in enumerate(event["hands"])]}
        elif event["event"] == "draw":
            yield event | {"cards": shown(event["cards"], event["seat"])}
        else:
            yield event


def _told(header: Event, events: Iterable[Event]) -> Iterator[tuple[str, Text]]:
    """Yield each line of a game, with the kind of event that it tells."""
    titles, moves = Titles(header), 0
    take_overs = {each["moves"]: each["players"] for each in header.get("take_overs", ())}
    events = _without_guesses(events, header["guessed"]) if header.get("guessed") else events
    for turn, event in numbered(events):
        if event["event"] in _MOVES:
            if moves in take_overs:
                yield "seating", next(lines_of({"event": "seating", "players": take_overs[moves]}))
            moves += 1
        number = Text(f"{turn or '':>3} " if "seat" in event else "", "dim")
        yield from ((event["event"], Text.assemble(number, line)) for line in lines_of(event, titles))


def _on_one_screen(console: Console, opening: list[Text], told: list[tuple[str, Text]]) -> list[Text]:
    """Begin with the outcome. A long game loses its passes and then its end, and a match all its moves."""

    def fits(*lines: Text) -> bool:
        return len(console.render_lines(Group(*lines))) <= SCREEN_LINES

    if told and told[-1][0] in _OUTCOMES:
        opening.insert(1, told.pop()[1])
    if len(told) < SCREEN_LINES and fits(*opening, *(lines := [line for _, line in told])):
        return [*opening, *lines]
    if any(kind in _OUTCOMES for kind, _ in told):
        lines = [line for kind, line in told if kind in (*_OUTCOMES, "seating")]
    else:
        lines = [line for kind, line in told if kind != "pass"]
    closing = Text("…\n" + tr("For every move and pass, add --format full."))
    shown = (lines[:count] for count in range(SCREEN_LINES, 0, -1))
    return [*opening, *next((some for some in shown if fits(*opening, *some, closing)), ()), closing]


def print_transcript(
    header: Event, events: Iterable[Event], notes: Iterable[str] = (), *, one_screen: bool = False
) -> None:
    console, name = terminal(one_screen=one_screen), variant_text(header["variant"])
    wording = N_(
        "{name}: match {match} of seed {seed}" if "match" in header else "{name}: game {game} of seed {seed}"
    )
    title = tr(wording, **{"game": 0} | header | {"name": name}) if "seed" in header else name
    notes = [*notes, tr(GUESSED)] if header.get("guessed") else notes
    opening, told = [Text(title, "bold"), *map(Text, notes)], list(_told(header, events))
    lines = _on_one_screen(console, opening, told) if one_screen else [*opening, *(x for _, x in told)]
    console.print(Group(*lines))

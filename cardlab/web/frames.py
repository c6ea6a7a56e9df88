"""What the page shows of a game at one moment. It is made from the seats' views."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any

from cardlab.web.display import CardDisplay, Json, TitlesInWords, spans
from cardlab.web.playing import PlayedGame
from cardlab.web.requests import RulesRequest
from cardlab.web.watching import Moment
from experiments.core.marks import N_
from experiments.render import transcript
from experiments.render.i18n import language, listing, player_text, term, tr, variant_text
from experiments.replay.record import GameRecord, RecordedDecision
from sim.cards.functions import COLOUR_NAMES
from variants import PASS, Game, Variant, View
from variants.interactive.actions import play_in
from variants.interactive.protocol import Event

_OPENING = ("tribute", "return", "tribute_refused", "show")  # events that stay in view for the round


def frame(record: GameRecord, moment: Moment, viewer: int, is_open: bool) -> Json:
    """Show a moment to a seat. Other hands are in it only if they are open, or if the round is over."""
    variant, decisions = record.variant, record.decisions[: moment.taken]
    now = record.game if moment.taken == len(record.decisions) else record.game_at(moment.taken)
    game = record.game_at(moment.taken - 1) if moment.shows_result else now  # Else it has been dealt again.
    views = [game.view(seat) for seat in range(len(variant.sides()))]
    view, display = views[viewer], CardDisplay(variant, views[viewer])
    events = _finished_round(now, view.round_number) if moment.shows_result else view.history
    hands, sizes = [list(each.hand) for each in views], list(view.sizes)
    if moment.shows_result:
        hands = _after_last_move(hands, decisions[-1], events, display)
        out = next(event for event in events if event["event"] == "result").get("order", ())
        sizes = [0 if seat in out else len(hand) for seat, hand in enumerate(hands)]
    trick = _trick(events, decisions, view.round_number)
    lines_of, sides, shown = _line_writer(variant, language()), view.sides, view.shown
    seats = [
        {
            "side": sides[seat],
            "is_landlord": len(set(sides)) < len(sides) and sides.count(sides[seat]) == 1,
            "player": player_text(record.players[seat]),
            "size": sizes[seat],
            "cards": display.in_order(hand if is_open or moment.shows_result else shown[seat]),
            "standing": now.view(0).standings[seat] if record.is_match else None,
            "moves": [_move(event, display) for event in trick.get(seat, [])],
        }
        for seat, hand in enumerate(hands)
    ]
    plays = [] if moment.shows_result or not sizes[viewer] else game.arrangement(viewer)
    return {
        "title": variant_text(variant.name),
        "rules": RulesRequest.of(variant).model_dump(),
        "match": record.is_match,
        "players": record.players,
        "round": view.round_number,
        "viewer": viewer,
        "seats": seats,
        "hand": {"rank": display.by_rank(hands[viewer]), "play": display.by_play(hands[viewer], plays)},
        # To name the seat that is asked for a card before a turn would give away that it holds one.
        "turn": None if moment.shows_result else view.next_to_play if view.phase == "ban" else view.to_move,
        "maker": None if moment.shows_result else view.maker,
        "direction": view.direction,
        "level": view.level,
        "facts": list(_facts(view, display)),
        "limits": [] if moment.shows_result else list(_limits(views, display)),
        "tribute": [line for e in events if e["event"] in _OPENING for line in lines_of(json.dumps(e))],
        "log": [
            {"turn": number, "text": line}
            for number, event in transcript.numbered(events)
            for line in lines_of(json.dumps(event))
        ],
        "result": _result(events, view, now.is_over, display) if moment.shows_result else None,
    }


def table_frame(table: PlayedGame) -> Json:
    """Show a table to its person, with what they may do."""
    record, view = table.record, table.record.game.view(table.seat)
    actions = list(view.legal_actions) if table.is_mine else []
    offer = {
        "phase": view.phase if table.is_mine else None,
        "early": table.early_cards,
        "can_play": any(action.cards for action in actions),
        "pass": _pass_text(record.game) if PASS in actions else None,
        # Where no play can be made, these are all the cards that may be chosen.
        "only": None if any(action.rank for action in actions) else [c for a in actions for c in a.cards],
        "can_undo": table.can_undo,
        "has_finished_round": record.finished_rounds() > 0,
    }
    moment = Moment(len(record.decisions), table.shows_result)
    return frame(record, moment, table.seat, is_open=False) | {"at": table.version, "offer": offer}


@lru_cache(8)
def _line_writer(variant: Variant[Any], _language: str) -> Callable[[str], list[list[tuple[str, str]]]]:
    """Return what words an event, given as JSON. It remembers, since every frame lists the whole round."""
    titles = TitlesInWords(variant)
    return lru_cache(1024)(lambda event: list(map(spans, transcript.lines_of(json.loads(event), titles))))


def _pass_text(game: Game) -> str:
    trial = game.copy()
    trial.apply(PASS)
    events = trial.view(0).history
    return tr("Yield") if events and events[-1]["event"] == "yield" else tr("Pass")


def _finished_round(game: Game, number: int) -> list[Event]:
    events = game.history
    deals = [place for place, event in enumerate(events) if event["event"] == "deal"] + [len(events)]
    return events[deals[number] + 1 : deals[number + 1]]


def _after_last_move(
    hands: list[list[str]], last: RecordedDecision, events: Sequence[Event], display: CardDisplay
) -> list[list[str]]:
    hands[last.seat] = list((Counter(hands[last.seat]) - Counter(display.cards_used(last.action))).elements())
    for event in takewhile(lambda event: event["event"] not in transcript.TURNS, reversed(events)):
        if event["event"] == "draw":
            hands[event["seat"]] += event["cards"]
    return hands


def _trick(
    events: Sequence[Event], decisions: Sequence[RecordedDecision], round_number: int
) -> dict[int, list[Event]]:
    """Return what each seat has in front of it: its last turn since the last lead, and any cards since."""
    turns = [each for each in decisions if each.round_number == round_number and each.phase == "play"]
    lead = max((number for number, each in enumerate(turns, 1) if each.is_lead), default=0)
    shown: dict[int, list[Event]] = {}
    for number, event in transcript.numbered(events):
        if number:
            shown = ({} if number == lead else shown) | {event["seat"]: [event]}
        elif event["event"] in ("ban", "card", "tribute", "return"):
            shown.setdefault(event["seat"], []).append(event)
    return shown


def _move(event: Event, display: CardDisplay) -> Json:
    words = {"pass": N_("Pass"), "yield": N_("Yield"), "tribute": N_("Tribute"), "return": N_("Returned")}
    word = N_("Skipped") if event.get("skipped") else words.get(event["event"])
    shown = display.action(play_in(event)) | {"is_play": event["event"] == "play"}
    return shown | {"text": tr(word)} if word else shown


def _facts(view: View, display: CardDisplay) -> Iterator[tuple[str, str]]:
    if view.level:
        yield tr("Level"), view.level
    if wilds := [display.card(name) for name in view.wilds]:
        ranks = dict.fromkeys(card["rank"] for card in wilds)
        yield tr("Wild"), wilds[0]["name"] if len(wilds) == 1 else listing(ranks)
    if getattr(view.variant.options, "draw", "none") != "none":
        yield tr("Stock"), str(view.stock_size)


def _limits(views: Sequence[View], display: CardDisplay) -> Iterator[Json]:
    """Yield each ban with the seats that it binds, and then any demand or skip."""
    bound: dict[tuple[str, int], list[str]] = {}
    for view in views:
        for ban in (view.banned | view.banned_kinds).items():
            bound.setdefault(ban, []).append(str(view.seat))
    for (what, turns), seats in bound.items():
        text = tr("No {what}", what=display.titles.of_kind(what))
        if len(seats) < len(views):
            text = tr("No {what} for seats {seats}", what=display.titles.of_kind(what), seats=listing(seats))
        yield {"icon": "ban", "colour": what if what in COLOUR_NAMES else "", "text": text, "turns": turns}
    if demand := views[0].demand:
        yield {"icon": "demand", "colour": demand, "text": tr("Must show {colour}", colour=term(demand))}
    if skips := views[0].skips:
        yield {"icon": "skip", "colour": "", "text": tr("Skipped"), "turns": skips}


def _result(events: Sequence[Event], view: View, is_over: bool, display: CardDisplay) -> Json:
    """A result lists the winning seats, or else names the winning side."""
    *_, last = results = [event for event in events if event["event"].endswith("result")]
    winners = last.get("winners") or [seat for seat, side in enumerate(view.sides) if side == last["winner"]]
    return {
        "has_won": view.seat in winners if winners else None,
        "lines": [line.plain for event in results for line in transcript.lines_of(event, display.titles)],
        "is_over": is_over,
    }

"""What the page shows of a game at one moment. It is made from the seats' views."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from cardlab.web import moves, results
from cardlab.web.display import CardDisplay, Json
from cardlab.web.playing import PlayedGame
from cardlab.web.requests import RulesRequest, ViewRequest
from cardlab.web.watching import Moment, WatchedGame, own_seat
from experiments.core.marks import N_
from experiments.render import transcript
from experiments.render.i18n import listing, player_text, term, tr, variant_text
from experiments.replay.record import GameRecord, RecordedDecision
from sim.cards.functions import COLOUR_NAMES
from variants import PASS, Game, View
from variants.interactive.actions import play_in
from variants.interactive.game import past_events, round_events
from variants.interactive.protocol import Event

_OPENING = ("tribute", "return", "tribute_refused", "show")  # events that stay in view for the round
_PLACES = (N_("1st"), N_("2nd"), N_("3rd"), N_("4th"), N_("5th"))


def frame(record: GameRecord, moment: Moment, viewer: int, is_open: bool) -> Json:
    """Show a moment to a seat. Other hands are in it only if they are open, or if the round is over."""
    variant, decisions = record.variant, record.decisions[: moment.taken]
    now = record.game if moment.taken == len(record.decisions) else record.game_at(moment.taken)
    game = record.game_at(moment.taken - 1) if moment.shows_result else now  # Else it has been dealt again.
    views = [game.view(seat) for seat in range(len(variant.sides()))]
    view, display = views[viewer], CardDisplay(variant, views[viewer])
    events = _last_round(now) if moment.shows_result else view.history
    hands, sizes, result = [list(each.hand) for each in views], list(view.sizes), None
    owner = past_events(game)[-1]["winner"] if view.round_number else None  # of this round's level
    if moment.shows_result:
        hands = _after_last_move(hands, decisions[-1], events, display)
        out = next(event for event in events if event["event"] == "result").get("order", ())
        sizes = [0 if seat in out else len(hand) for seat, hand in enumerate(hands)]
        if view.level:
            lines = list(filter(None, results.levels_won(events, view, owner)))
        else:
            lines = list(results.payments(events, view, hands, record.is_match, display.titles))
        result = {"has_won": _has_won(events[-1], view), "lines": lines, "is_over": now.is_over}
    places = _places(events, sizes, moment.shows_result) if view.level else {}
    trick = _trick(events, decisions, view.round_number)
    players, sides, shown = record.players_at(moment.taken), view.sides, view.shown
    seats = [
        {
            "name": display.titles.of_seat(seat),
            "place": places.get(seat),
            "side": sides[seat],
            "is_landlord": len(set(sides)) < len(sides) and sides.count(sides[seat]) == 1,
            "player": player_text(players[seat]),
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
        "players": players,
        "round": view.round_number,
        "viewer": viewer,
        "seats": seats,
        "hand": {"rank": display.by_rank(hands[viewer]), "play": display.by_play(hands[viewer], plays)},
        "received": [] if result else _received(round_events(game), view),
        "unseen": display.unseen([*view.hand, *view.played]),
        # To name the seat that is asked for a card before a turn would give away that it holds one.
        "turn": None if moment.shows_result else view.next_to_play if view.phase == "ban" else view.to_move,
        "maker": None if moment.shows_result else view.maker,
        "direction": view.direction,
        "level": view.level,
        "facts": list(_facts(view, owner, display)),
        "limits": [] if moment.shows_result else list(_limits(views, display)),
        "tribute": [line for e in events if e["event"] in _OPENING for line in moves.lines_of(e, variant)],
        "log": list(moves.listed(events, variant, display)),
        "result": result,
    }


def table_frame(table: PlayedGame) -> Json:
    """Show a table to its person, with what they may do."""
    record, view, undone = table.record, table.record.game.view(table.seat), table.last_choice()
    actions = list(view.legal_actions) if table.is_mine else []
    offer = {
        "phase": view.phase if table.is_mine else None,
        "early": table.early_cards,
        "can_play": any(action.cards for action in actions),
        "pass": _pass_text(record.game) if PASS in actions else None,
        # Where no play can be made, these are all the cards that may be chosen.
        "only": None if any(action.rank for action in actions) else [c for a in actions for c in a.cards],
        "can_undo": undone is not None,
        "undo_reopens_round": undone is not None and undone < record.finished_rounds(),
        "has_flushes": "straight_flush" in set(record.variant.kind_names) - record.variant.kinds.absent,
        "has_finished_round": record.finished_rounds() > 0,
    }
    moment = Moment(len(record.decisions), table.shows_result)
    return frame(record, moment, table.seat, is_open=False) | {"at": table.version, "offer": offer}


def watched_frame(game: WatchedGame, asked: ViewRequest) -> Json:
    record, moments, stop = game.at(asked)
    is_cut = stop == len(moments) - 1 and not record.game.is_over
    watch = {"stop": stop, "stops": len(moments), "seatings": len(game.records), "is_cut": is_cut}
    more = {"goes_on": is_cut and own_seat(record) == asked.seat, "notes": list(map(tr, game.notes))}
    return frame(record, moments[stop], asked.seat, asked.open) | {"watch": watch | more}


def _pass_text(game: Game) -> str:
    trial = game.copy()
    trial.apply(PASS)
    events = trial.view(0).history
    return tr("Yield") if events and events[-1]["event"] == "yield" else tr("Pass")


def _last_round(game: Game) -> list[Event]:
    return list(takewhile(lambda event: event["event"] != "deal", reversed(past_events(game))))[::-1]


def _places(events: Sequence[Event], sizes: Sequence[int], shows_result: bool) -> dict[int, str]:
    """Name the place of each seat that is out, and at the end that of the others."""
    turns = {event["seat"]: place for place, event in enumerate(events) if event["event"] in transcript.TURNS}
    out = sorted((seat for seat in turns if not sizes[seat]), key=turns.__getitem__)
    last = dict.fromkeys(range(len(sizes)), tr("Last")) if shows_result else {}
    return last | dict(zip(out, map(tr, _PLACES), strict=False))


def _received(events: Sequence[Event], view: View) -> list[str]:
    """Return the cards that a seat has been given or has drawn since it last made a play."""
    cards = Counter[str]()
    for event in events:
        if event["event"] in ("play", "draw") and event["seat"] == view.seat:
            cards = cards + Counter(event["cards"]) if event["event"] == "draw" else Counter()
        elif event.get("to") == view.seat and event in view.history:  # Else it still lies face down.
            cards[event["card"]] += 1
    return list((cards & Counter(view.hand)).elements())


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


def _facts(view: View, owner: int | None, display: CardDisplay) -> Iterator[tuple[str, str]]:
    if view.level:
        yield tr("Level"), results.level_text(view, owner)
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
            bound.setdefault(ban, []).append(display.titles.of_seat(view.seat))
    for (what, turns), seats in bound.items():
        text = tr("No {what}", what=display.titles.of_kind(what))
        if len(seats) < len(views):
            text = tr("No {what} for {seats}", what=display.titles.of_kind(what), seats=listing(seats))
        yield {"icon": "ban", "colour": what if what in COLOUR_NAMES else "", "text": text, "turns": turns}
    if demand := views[0].demand:
        yield {"icon": "demand", "colour": demand, "text": tr("Must show {colour}", colour=term(demand))}
    if skips := views[0].skips:
        yield {"icon": "skip", "colour": "", "text": tr("Skipped"), "turns": skips}


def _has_won(last: Event, view: View) -> bool | None:
    """A result lists the winning seats, or else names the winning side."""
    winners = last.get("winners") or [seat for seat, side in enumerate(view.sides) if side == last["winner"]]
    return view.seat in winners if winners else None

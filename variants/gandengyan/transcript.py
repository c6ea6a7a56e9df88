"""A recorded game of Gandengyan as events, in the format of `docs/formats.md`."""

from collections.abc import Iterator
from itertools import islice

from sim.bits import has_bit, lowest_rank
from sim.cards import JOKER_CARDS, minus, size_of
from sim.cards.notation import RANK_NAMES, card_name, card_names
from sim.engine.history import LoggedEvent, logged
from variants.gandengyan.metrics import GameRow
from variants.gandengyan.rules.match import match_winners
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import KIND_NAMES
from variants.gandengyan.session import HOLDS, PASSED, Session
from variants.interactive.protocol import Event


def game_events(session: Session, rules: Rules) -> Iterator[Event]:
    table, seats, history = session.state.table, range(rules.seats), logged(session.history)
    hands = [history[seat].cards for seat in seats]
    stock = [card_name(card) for card in session.state.stock[: history[0].first][::-1]]
    wild_rank = table.wild & ~JOKER_CARDS
    yield {
        "event": "deal",
        "dealer": int(table.dealer),
        "hands": [card_names(hand) for hand in hands],
        "turned": [card_name(card) for card in table.turned[: table.turned_count]],
        "wild_rank": RANK_NAMES[lowest_rank(wild_rank)] if wild_rank else None,
        "stock": stock,
    }
    undrawn = iter(tuple(stock))
    for event in history[rules.seats :]:
        seat, cards = event.seat, event.cards
        if event.what != HOLDS:
            hands[seat] = minus(hands[seat], cards)
            yield move_event(event)
        elif cards != hands[seat]:
            drawn = list(islice(undrawn, size_of(cards) - size_of(hands[seat])))
            hands[seat] = cards
            yield {"event": "draw", "seat": seat, "cards": drawn}


def move_event(event: LoggedEvent) -> Event:
    if event.what == PASSED:
        return {"event": "pass", "seat": event.seat}
    kind, rank = KIND_NAMES[event.first], RANK_NAMES[event.second]
    return {"event": "play", "seat": event.seat, "kind": kind, "rank": rank, "cards": card_names(event.cards)}


def closing_events(session: Session, row: GameRow, rules: Rules) -> Iterator[Event]:
    table, seats = session.state.table, range(rules.seats)
    scores = [int(row.by_seat[seat].points) for seat in seats]
    yield {"event": "result", "winner": None if row.blocked else int(table.winner), "scores": scores}
    if row.ends_match:
        winners = [seat for seat in seats if has_bit(match_winners(session.match, rules), seat)]
        totals = [int(session.match.totals[seat]) for seat in seats]
        yield {"event": "match_result", "totals": totals, "winners": winners}

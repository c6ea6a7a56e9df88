"""A game of Gandengyan as events, in the format of `docs/formats.md`, and as the planner sees it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from types import SimpleNamespace
from typing import Any

from sim.bits import has_bit, lowest_rank, only
from sim.cards import JOKER_CARDS, Cards, Pile, cards_in, distinct, minus, put, size_of
from sim.cards.notation import RANK_NAMES, base_cards, card_name, card_names, read_cards, read_rank
from sim.cards.plays import Shape
from sim.engine.history import LoggedEvent, log, logged
from variants.gandengyan import endgame
from variants.gandengyan.metrics import GameRow
from variants.gandengyan.players.arrangement import arrange
from variants.gandengyan.rules import step
from variants.gandengyan.rules.legal import MUST_BEAT, WILD_IN_LAST_PLAY
from variants.gandengyan.rules.match import match_winners
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.payments import penalty
from variants.gandengyan.rules.plays import answering
from variants.gandengyan.rules.round import count_bomb, wild_cards
from variants.gandengyan.session import HOLDS, PASSED, PLAYED, SHOWED, Session
from variants.interactive.actions import Play
from variants.interactive.card_choices import legal_filter
from variants.interactive.following import named
from variants.interactive.protocol import Event, GivenDeal, Stepping
from variants.interactive.view import View
from variants.messages import Message, message


class GandengyanStepping(Stepping):
    keep_legal = legal_filter(step, __name__)
    solve = endgame.solve

    def public_events(self, history: Sequence[LoggedEvent]) -> list[Event]:
        return [_public_event(event, self.variant.kind_names) for event in history]

    def round_events(self, workspace: Session) -> list[Event]:
        return list(_game_events(workspace, self.variant.options.game_rules(), self.variant.kind_names))

    def closing_events(self, workspace: Session, row: GameRow, matches: bool) -> Iterator[Event]:
        rules = self.variant.options.game_rules()
        table, seats = workspace.state.table, range(rules.seats)
        scores = [int(row.by_seat[seat].points) for seat in seats]
        result = {"event": "result", "winner": None if row.blocked else int(table.winner), "scores": scores}
        yield (
            result | {"winners": [seat for seat in seats if row.by_seat[seat].won]}
            if rules.dealer_alone
            else result
        )
        if row.ends_match:
            winners = [seat for seat in seats if has_bit(match_winners(workspace.match, rules), seat)]
            totals = [int(workspace.match.totals[seat]) for seat in seats]
            yield {"event": "match_result", "totals": totals, "winners": winners}

    def known_cards(self, workspace: Session, seat: int) -> Pile:
        return workspace.state.table.known[seat]

    @contextmanager
    def dealing(self, deal: GivenDeal, job: Any, workspace: Any) -> Iterator[None]:
        """Hands that are not those of an opening are from later in a game, where no spring is possible."""
        hands, start, table = self.variant.hands, job.start_position, workspace.state.table
        leader = int(workspace.match.dealer) if job.matches else deal.leader
        with super().dealing(deal._replace(leader=leader), job, workspace):
            is_opening = sorted(map(len, deal.hands)) == sorted(hands.dealt_sizes())
            start.have_played = 0 if is_opening else (1 << len(deal.hands)) - 1
            start.wild = wild_cards(read_rank(deal.rank)) if deal.rank else 0
            yield
        table.dealer = leader if job.matches else table.dealer
        table.turned_count, table.turned[: len(deal.turned)] = len(deal.turned), deal.turned
        if deal.shown:
            for pile in (table.shown, table.known[table.dealer]):
                put(pile, base_cards(deal.shown))
            log(workspace.history, SHOWED, table.dealer, base_cards(deal.shown), 0, 0)

    def arrangement(self, workspace: Any, seat: int) -> list[Play]:
        hand, table = Cards(*map(int, cards_in(workspace.state.hands[seat]))), workspace.state.table.copy()
        table.seat, weights = seat, workspace.weights[0]
        return arrange(hand, table, self.variant.options.game_rules(), weights, self.variant.kind_names)

    def answers_to(self, top: tuple[str, str, int]) -> list[Message]:
        (kind, rank, size), hands, rules = top, self.variant.hands, self.variant.options.game_rules()
        shape = Shape(self.variant.kind_names.index(kind), RANK_NAMES.index(rank), size)
        wanted = answering(shape.kind, size, shape, rules)
        shapes = (shape._replace(rank=RANK_NAMES.index(name)) for name in hands.ranks_in_order(None))
        ranks = [each.rank for each in shapes if wanted & only(each.rank) and hands.has_shape(each)]
        if ranks and rules.any_higher:
            return super().answers_to(top)
        return [named(kind, RANK_NAMES[each]) for each in ranks]

    def payment_factors(
        self, hand: Sequence[str], wilds: Sequence[str], plays: Sequence[Play]
    ) -> tuple[int, dict[str, int]]:
        """Each is found by asking the rules with it and without it."""
        rules, cards = self.variant.options.game_rules(), base_cards(read_cards(hand))
        wild = distinct(base_cards(read_cards(wilds)))
        plain = penalty(cards, wild, rules._replace(held_doubles=False, held_bombs_double=False))
        if not plain:
            return 0, {}
        held = penalty(cards, wild, rules._replace(held_bombs_double=False))
        table: Any = SimpleNamespace(bombs=0, stakes=1)
        for play in plays:
            if play.kind in self.variant.options.bombs_named:
                count_bomb(table, Shape(self.variant.kind_names.index(play.kind), 0, play.size), rules)
        return plain, {
            message("2s and wilds held"): held // plain,
            message("bombs held"): penalty(cards, wild, rules) // held,
            message("bombs played"): table.stakes,
        }

    def why_illegal(self, reason: int, view: View, play: Play) -> str:
        if reason == MUST_BEAT:
            return message("Seat {seat} can beat the table, and so may not pass.", seat=view.seat)
        if reason == WILD_IN_LAST_PLAY:
            return message("The play that empties a hand may contain no wild.")
        if view.to_beat is None:
            return message("A wild may not be led alone.")
        if self.variant.options.wild_single == "never":
            return message("A wild may not be played alone.")
        if self.variant.options.wild_as_two:
            return message("A lone wild may only answer a single, as a rank that the hand lacks.")
        return message(
            "A lone wild may only answer a single, as a rank that the hand lacks, and never as a 2."
        )


def _game_events(session: Session, rules: Rules, kinds: Sequence[str]) -> Iterator[Event]:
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
            hands[seat] = minus(hands[seat], cards) if event.what == PLAYED else hands[seat]
            yield _public_event(event, kinds)
        elif cards != hands[seat]:
            drawn = list(islice(undrawn, size_of(cards) - size_of(hands[seat])))
            hands[seat] = cards
            yield {"event": "draw", "seat": seat, "cards": drawn}


def _public_event(event: LoggedEvent, kinds: Sequence[str]) -> Event:
    if event.what == SHOWED:
        return {"event": "show", "seat": event.seat, "cards": card_names(event.cards)}
    if event.what == PASSED:
        return {"event": "pass", "seat": event.seat}
    kind, rank = kinds[event.first], RANK_NAMES[event.second]
    return {"event": "play", "seat": event.seat, "kind": kind, "rank": rank, "cards": card_names(event.cards)}

"""A round of Guandan as events, in the format of `docs/formats.md`, and as the planner sees it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sim.bits import has_bit
from sim.cards import NO_CARDS, Pile
from sim.cards.notation import RANK_NAMES, card_names
from sim.engine.history import LoggedEvent, log
from variants.guandan import endgame
from variants.guandan import session as s
from variants.guandan.metrics import RoundRow
from variants.guandan.players.arrangement import list_plan
from variants.guandan.rules import step
from variants.guandan.rules.params import RANDOM_LEVEL, round_rules
from variants.guandan.rules.round import finish_names
from variants.guandan.rules.tribute import call_for_tribute
from variants.interactive.actions import Play
from variants.interactive.card_choices import legal_filter
from variants.interactive.protocol import Event, GivenDeal, Stepping
from variants.interactive.view import View
from variants.messages import Message, message


class GuandanStepping(Stepping):
    keep_legal = legal_filter(step, __name__)
    solve = endgame.solve

    def public_events(self, history: Sequence[LoggedEvent]) -> list[Event]:
        events: list[Event] = []
        for logged in history:
            self._add_event(events, logged)
        return events

    def _add_event(self, events: list[Event], logged: LoggedEvent) -> None:
        seat, cards = logged.seat, card_names(logged.cards)
        match logged.what:
            case s.DEALT if seat == 0:
                events.append({"event": "deal", "level": RANK_NAMES[logged.first], "hands": [cards]})
            case s.DEALT:
                events[-1]["hands"].append(cards)
            case s.NOT_PAID:
                events.append({"event": "tribute_refused"})
            case s.PAID | s.RETURNED:
                name = "tribute" if logged.what == s.PAID else "return"
                events.append({"event": name, "seat": seat, "to": logged.first, "card": cards[0]})
            case s.PLAYED:
                kind, rank = self.variant.kind_names[logged.first], RANK_NAMES[logged.second]
                events.append({"event": "play", "seat": seat, "kind": kind, "rank": rank, "cards": cards})
            case s.STARTED | s.PASSED:
                events.append({"event": "start" if logged.what == s.STARTED else "pass", "seat": seat})

    def closing_events(self, workspace: s.Session, row: RoundRow, matches: bool) -> Iterator[Event]:
        table, winner = workspace.state.table, int(row.winner)
        order = [int(seat) for seat in table.order[: table.outs]]
        levels = {"levels": [RANK_NAMES[level] for level in workspace.match.levels]} if matches else {}
        yield {
            "event": "result",
            "order": order,
            "winner": winner,
            "finish": finish_names(int(table.seats))[row.finish],
            **levels,
        }
        if row.ends_match:
            yield {"event": "match_result", "winner": None if row.match_drawn else int(row.match_winner)}

    def known_cards(self, workspace: s.Session, seat: int) -> Pile:
        return workspace.state.table.clues[seat].known

    @contextmanager
    def dealing(self, deal: GivenDeal, job: Any, workspace: Any) -> Iterator[None]:
        """The kernel opens a given deal as a single round, so any tribute is called for here."""
        with super().dealing(deal, job, workspace):
            yield
        game, table, history = self.variant.options.guandan_rules(), workspace.state.table, workspace.history
        events, match, start = history.events, workspace.match, len(deal.hands)  # It follows the hands.
        if game.level == RANDOM_LEVEL and deal.rank:
            table.level = events["first"][:start] = RANK_NAMES.index(deal.rank)
        if job.round_number == 0:
            return
        table.seat = events[start].seat = match.first
        if not game.tribute:
            return
        call_for_tribute(workspace.state, match, round_rules(int(table.level), game), game)
        if workspace.state.tribute.due:
            history.length -= 1
            events[start : history.length] = events[start + 1 : history.length + 1]
        else:
            events[start].what = s.NOT_PAID
            log(history, s.STARTED, table.seat, NO_CARDS, 0, 0)

    def answers_to(self, top: tuple[str, str, int]) -> list[Message]:
        answers, kinds = super().answers_to(top), self.variant.kinds
        if has_bit(self.variant.options.play_rules().plate_beats, kinds.names.index(top[0])):
            answers.append(message("any {kind}", kind="plate"))
        return answers

    def gift_rule(self, view: View) -> Message:
        options = self.variant.options
        if view.phase == "tribute":
            return message("Tribute is the highest card that is not wild.")
        if options.return_limit == "any":
            return message(
                "Any card may be returned."
                if options.return_level_card
                else "Any card but a level card may be returned."
            )
        return message(
            "The card that is returned is {rank} or lower, or else the lowest."
            if options.return_level_card
            else "The card that is returned is {rank} or lower and no level card, or else the lowest.",
            rank=options.return_limit,
        )

    def arrangement(self, workspace: Any, seat: int) -> list[Play]:
        planner, rules = workspace.seat_states[seat].planner, self.variant.options.guandan_rules()
        return self.variant.codec.listed(list_plan, planner, seat, workspace.state, rules)

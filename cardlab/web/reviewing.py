"""A review as the page shows it."""

from bisect import bisect_right
from functools import partial

from cardlab.web.display import CardDisplay, Json
from cardlab.web.jobs import BackgroundJob
from cardlab.web.requests import ViewRequest
from cardlab.web.watching import moments_of
from experiments import defaults
from experiments.core.marks import N_
from experiments.render.i18n import player_text, tr
from experiments.replay.record import GameRecord
from experiments.replay.review import Mistake, MoveOutcome, review, reviewed_player
from variants.interactive.actions import play_in

_IN_LEVELS = (
    N_("Cost {value:.2f} levels ({low:.2f} to {high:.2f})"),
    N_("{value:+.2f} levels ({low:+.2f} to {high:+.2f})"),
)
_IN_POINTS = (
    N_("Cost {value:.2f} points ({low:.2f} to {high:.2f})"),
    N_("{value:+.2f} points ({low:+.2f} to {high:+.2f})"),
)


class Reviewed:
    """The review of a seat's round. It is put into words each time, since the language may change."""

    def __init__(self, record: GameRecord, asked: ViewRequest, round_number: int, job: BackgroundJob) -> None:
        self._record, self._asked, self._round = record, asked, round_number
        if not record.variant.stepping.redeal.is_compiled:
            job.compiling()
        self._review = review(record, asked.seat, round_number, partial(job.advance, "simulating"))

    def shown(self) -> Json:
        mistakes = self._review.mistakes
        method = tr(
            "Each figure is the round's mean result on {count:,} guessed deals, "
            "played out by {player} in every seat, with its 95% interval.",
            count=min((mistake.deals for mistake in mistakes), default=0),
            player=player_text(defaults.PLAYER),
        )
        seat, record = self._asked.seat, self._record
        name = CardDisplay(record.variant).titles.of_seat(seat)
        who = player_text(reviewed_player(record, seat, self._round))
        return {
            "heading": tr("Round {round}: {seat} ({player})", round=self._round + 1, seat=name, player=who),
            "seat": seat,
            "seating": self._asked.seating,
            "judged": self._review.judged,
            "mistakes": [self._mistake(mistake) for mistake in mistakes],
            "method": method if mistakes else "",
        }

    def _mistake(self, mistake: Mistake) -> Json:
        record, view = self._record, self._record.game_at(mistake.place).view()
        stops, before = [moment.taken for moment in moments_of(record)], record.decisions[: mistake.place]
        cost, worth = _IN_LEVELS if record.variant.payoff_column == "levels" else _IN_POINTS
        plays = [play_in(event) for event in view.history if event["event"] == "play" and view.to_beat]
        display = CardDisplay(record.variant, view)

        def shown(outcome: MoveOutcome) -> Json:
            holds_back = view.phase == "ban" and not outcome.action.cards
            text = tr("No card before this turn") if holds_back else display.in_full(outcome.action)
            value = tr(worth, **outcome.payoff._asdict())
            return display.action(outcome.action) | {"text": text, "worth": value}

        return {
            "stop": bisect_right(stops, mistake.place) - 1,
            "turn": 1 + sum((each.round_number, each.phase) == (self._round, "play") for each in before),
            "to_beat": display.action(plays[-1]) if plays else None,
            "made": shown(mistake.made),
            "better": shown(mistake.better),
            "cost": tr(cost, **mistake.cost._asdict()),
        }

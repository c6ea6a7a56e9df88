"""A review as the page shows it."""

from bisect import bisect_right

from cardlab.web.display import CardDisplay, Json
from cardlab.web.jobs import BackgroundJob
from cardlab.web.requests import ViewRequest
from cardlab.web.watching import moments_of
from experiments.core.marks import N_
from experiments.render.i18n import player_text, tr
from experiments.replay.record import GameRecord
from experiments.replay.review import PLAYER, Mistake, MoveOutcome, review

_IN_LEVELS = N_("Cost {value:.2f} levels ({low:.2f} to {high:.2f})")
_IN_POINTS = N_("Cost {value:.2f} points ({low:.2f} to {high:.2f})")


class Reviewed:
    """The review of a seat's round. It is put into words each time, since the language may change."""

    def __init__(self, record: GameRecord, asked: ViewRequest, round_number: int, job: BackgroundJob) -> None:
        self._record, self._asked, self._round = record, asked, round_number
        if not record.variant.stepping.redeal.is_compiled:
            job.compiling()
        self._review = review(
            record, asked.seat, round_number, lambda share: job.advance("simulating", share)
        )

    def shown(self) -> Json:
        mistakes = self._review.mistakes
        method = tr(
            "Each figure is from {count:,} guessed deals, played out by {player} in every seat, "
            "with its 95% interval.",
            count=min((mistake.deals for mistake in mistakes), default=0),
            player=player_text(PLAYER),
        )
        return {
            "seat": self._asked.seat,
            "seating": self._asked.seating,
            "judged": self._review.judged,
            "mistakes": [self._mistake(mistake) for mistake in mistakes],
            "method": method if mistakes else "",
        }

    def _mistake(self, mistake: Mistake) -> Json:
        record, view = self._record, self._record.game_at(mistake.place).view()
        stops, before = [moment.taken for moment in moments_of(record)], record.decisions[: mistake.place]
        is_decided = {mistake.made.win_rate.value, mistake.better.win_rate.value} in ({0}, {1})
        cost = _IN_LEVELS if record.variant.payoff_column == "levels" else _IN_POINTS
        display = CardDisplay(record.variant, view)

        def shown(outcome: MoveOutcome) -> Json:
            holds_back = view.phase == "ban" and not outcome.action.cards
            text = tr("No card before this turn") if holds_back else display.in_full(outcome.action)
            wins = tr("wins {value:.1%} ({low:.1%} to {high:.1%})", **outcome.win_rate._asdict())
            return display.action(outcome.action) | {"text": text, "wins": "" if is_decided else wins}

        return {
            "stop": bisect_right(stops, mistake.place) - 1,
            "turn": 1 + sum((each.round_number, each.phase) == (self._round, "play") for each in before),
            "made": shown(mistake.made),
            "better": shown(mistake.better),
            "remark": _remark(mistake.made.win_rate.value) if is_decided else "",
            "cost": tr(cost, **mistake.cost._asdict()),
        }


def _remark(win_rate: float) -> str:
    if win_rate:
        return tr("Both won on every deal, so only the size of the win was at stake.")
    return tr("Both lost on every deal, so only the size of the loss was at stake.")

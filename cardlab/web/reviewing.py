"""A review as the page shows it."""

from bisect import bisect_right

from cardlab.web.faces import Faces, Json
from cardlab.web.jobs import Job
from cardlab.web.requests import Look
from cardlab.web.watching import moments_of
from experiments.core.marks import N_
from experiments.render.i18n import player_text, tr, translate
from experiments.replay.record import GameRecord
from experiments.replay.review import PLAYER, MoveOutcome, review
from variants import View

_IN_LEVELS = N_("Cost {value:.2f} levels ({low:.2f} to {high:.2f})")
_IN_POINTS = N_("Cost {value:.2f} points ({low:.2f} to {high:.2f})")


class Reviewed:
    """The review of a seat's round. It is put into words each time, since the language may change."""

    def __init__(self, record: GameRecord, asked: Look, round_number: int, job: Job) -> None:
        self._record, self._asked, self._round = record, asked, round_number
        if not record.variant.stepping.redeal.is_compiled:
            job.compiling()
        self._review = review(
            record, asked.seat, round_number, lambda share: job.advance("simulating", share)
        )

    def shown(self) -> Json:
        record, mistakes = self._record, []
        stops = [moment.taken for moment in moments_of(record)]
        cost = _IN_LEVELS if record.variant.payoff_column == "levels" else _IN_POINTS
        for mistake in self._review.mistakes:
            view = record.game_at(mistake.place).view()
            is_decided = {mistake.made.win_rate.value, mistake.better.win_rate.value} in ({0}, {1})
            before = record.decisions[: mistake.place]
            mistakes.append(
                {
                    "stop": bisect_right(stops, mistake.place) - 1,
                    "turn": 1
                    + sum((each.round_number, each.phase) == (self._round, "play") for each in before),
                    "made": _outcome(mistake.made, record, view, is_decided),
                    "better": _outcome(mistake.better, record, view, is_decided),
                    "remark": _remark(mistake.made.win_rate.value) if is_decided else "",
                    "cost": translate(cost, **mistake.cost._asdict()),
                }
            )
        method = tr(
            "Each figure is from {count:,} guessed deals, played out by {player} in every seat, "
            "with its 95% interval.",
            count=min((mistake.deals for mistake in self._review.mistakes), default=0),
            player=player_text(PLAYER),
        )
        whose = {"seat": self._asked.seat, "seating": self._asked.seating}
        return whose | {
            "judged": self._review.judged,
            "mistakes": mistakes,
            "method": method if mistakes else "",
        }


def _outcome(outcome: MoveOutcome, record: GameRecord, view: View, is_decided: bool) -> Json:
    faces, holds_back = Faces(record.variant, view), view.phase == "ban" and not outcome.action.cards
    text = tr("No card before this turn") if holds_back else faces.in_full(outcome.action)
    wins = tr("wins {value:.1%} ({low:.1%} to {high:.1%})", **outcome.win_rate._asdict())
    return faces.action(outcome.action) | {"text": text, "wins": "" if is_decided else wins}


def _remark(win_rate: float) -> str:
    if win_rate:
        return tr("Both won on every deal, so only the size of the win was at stake.")
    return tr("Both lost on every deal, so only the size of the loss was at stake.")

"""A review as the page shows it."""

from bisect import bisect_right

from experiments.core.marks import N_
from experiments.render.i18n import player_text, tr, translate
from experiments.replay.record import Record
from experiments.replay.review import PLAYER, Outcome, review
from experiments.web.faces import Faces, Json
from experiments.web.jobs import Job
from experiments.web.requests import Look
from experiments.web.watching import moments_of

_IN_LEVELS = N_("Cost {value:.2f} levels ({low:.2f} to {high:.2f})")
_IN_POINTS = N_("Cost {value:.2f} points ({low:.2f} to {high:.2f})")


class Reviewed:
    """The review of a seat's round. It is put into words each time, since the language may change."""

    def __init__(self, record: Record, asked: Look, round_number: int, job: Job) -> None:
        self._record, self._asked, self._round = record, asked, round_number
        if not record.variant.redeal_kernel().is_compiled:
            job.compiling()
        self._review = review(
            record, asked.seat, round_number, lambda share: job.advance("simulating", share)
        )

    def shown(self) -> Json:
        record, mistakes = self._record, []
        stops = [moment.taken for moment in moments_of(record)]
        cost = _IN_LEVELS if record.variant.payoff_column == "levels" else _IN_POINTS
        for mistake in self._review.mistakes:
            faces = Faces(record.variant, record.game_at(mistake.place).view())
            before = record.decisions[: mistake.place]
            mistakes.append(
                {
                    "stop": bisect_right(stops, mistake.place) - 1,
                    "turn": 1
                    + sum((each.round_number, each.phase) == (self._round, "play") for each in before),
                    "made": _outcome(mistake.made, faces),
                    "better": _outcome(mistake.better, faces),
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


def _outcome(outcome: Outcome, faces: Faces) -> Json:
    return faces.action(outcome.action) | {
        "wins": tr("wins {value:.1%} ({low:.1%} to {high:.1%})", **outcome.win_rate._asdict())
    }

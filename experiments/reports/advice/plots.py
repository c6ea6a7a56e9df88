"""The plots of a result of `hand`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from experiments.advice.experiment import TITLES
from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.render.i18n import paragraph, tr, translate
from experiments.render.numbers import value_text
from experiments.reports.advice.findings import (
    column_text,
    is_clearly_above,
    play_text,
    ranked_moves,
    sample_note,
)
from experiments.reports.advice.tables import measured

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_PLOTTED = 25


def _plot(result: Estimates, title: str, metrics: Sequence[str]) -> "Figure":
    from experiments.render import style

    is_moves = metrics[0] == "move_win_rate"
    series = [
        ranked_moves(result)[:_MOST_PLOTTED] if is_moves else result.rows_of(metric) for metric in metrics
    ]
    names = [play_text(result, row) if is_moves else column_text(result, row) for row in series[0]]
    caption = paragraph(sample_note(series[0]), style.INTERVALS)
    figure, (axes,) = style.new_figure(1, 1, [caption], (6.4, 1.9 + 0.36 * len(names)))
    for number, (metric, rows) in enumerate(zip(metrics, series, strict=True)):
        ys = [place + 0.2 * (number - (len(series) - 1) / 2) for place in range(len(rows))]
        style.draw_across(axes, ys, rows, translate(TITLES[metric]), number)
    style.label_across(axes, title, N_("Share"), names, "share")
    if len(series) > 1:
        style.legend_above(axes)
    return figure


def _moves_title(result: Estimates) -> str:
    moves = ranked_moves(result)
    if len(moves) < 2:
        return TITLES["move_win_rate"]
    if is_clearly_above(moves[0], moves[1]):
        return tr("The move that wins most often: {play}", play=play_text(result, moves[0]))
    return tr("No one move clearly wins most often")


def _likeliest_title(result: Estimates, metric: str, wording: str) -> str:
    """State the largest of a plot's figures."""
    row = max(result.rows_of(metric), key=lambda row: row.estimate)
    return translate(wording, share=value_text(row), measure=column_text(result, row))


def plots(result: Estimates) -> dict[str, Callable[[], "Figure"]]:
    titled = {}
    if metrics := measured(result, "move_win_rate"):
        titled["move_win_rate"] = _moves_title(result), metrics
    if metrics := measured(result, "share_"):
        wording = N_("{measure}: {share} of random hands have fewer")
        titled["rank"] = _likeliest_title(result, metrics[0], wording), metrics
    if metrics := measured(result, "partner_holds", "rivals_hold"):
        wording = N_("{measure}: the rivals have some {share} of the time")
        titled["others"] = _likeliest_title(result, metrics[-1], wording), metrics
    return {name: partial(_plot, result, *shown) for name, shown in titled.items()}

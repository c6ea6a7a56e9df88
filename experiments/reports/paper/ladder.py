"""The ladder of players, as a table and a plot."""

from typing import TYPE_CHECKING

from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.paper.experiment import Reproduction
from experiments.render.document import Cell, Column, Table, plain_columns
from experiments.render.i18n import paragraph, player_text, players_text, tr, variant_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_METHOD = N_(
    "Each deal is played in every seating, and intervals are over deals. In Gandengyan the first "
    "player has one seat, and the second has all the others."
)


def _first(result: Estimates, metric: str) -> ResultRow | None:
    """The first player's figure."""
    return next(iter(result.rows_of(metric)), None)


def table(done: Reproduction) -> Table:
    columns = [
        *plain_columns(N_("Game"), N_("Player"), N_("Against"), N_("Deals")),
        Column("win_rate", N_("Wins"), N_("The share of games that the player wins.")),
        Column("even", N_("Even"), N_("What that would be between equals.")),
        Column("levels", N_("Levels"), N_("Levels won a round, less those lost.")),
        Column("payment", N_("Points"), N_("Points won a game, less those paid.")),
    ]
    lines: list[list[Cell]] = [
        [
            variant_text(game),
            *map(player_text, str(result.run["players"]).split(",")),
            result.run["count"],
            _first(result, "player_win_rate"),
            f"{1 / result.run['seatings']:.0%}",
            _first(result, "player_levels"),
            _first(result, "player_payment"),
        ]
        for game, results in done.ladders.items()
        for result in results
    ]
    return Table(
        N_("The ladder of players"), columns, lines, [paragraph(_METHOD, tr("Seed {seed}.", seed=done.seed))]
    )


def plot(done: Reproduction) -> "Figure":
    from experiments.render import style

    caption = paragraph(
        _METHOD,
        N_("The number of deals is in brackets."),
        tr("Seed {seed}.", seed=done.seed),
        style.INTERVALS,
    )
    figure, panels = style.new_figure(len(done.ladders), 2, [caption], (6.6, 6.6))
    for axes, (game, results) in zip(panels, done.ladders.items(), strict=True):
        by_points = "player_payment" in results[0].run["metrics"]
        rows = [result.rows_of("player_payment" if by_points else "player_win_rate")[0] for result in results]
        style.draw_across(axes, range(len(rows)), rows, "", 0)
        axes.axvline(0 if by_points else 1 / results[0].run["seatings"], **style.EVEN)
        measure = (
            N_("The first player's points a game (dashed: even)")
            if by_points
            else N_("The first player's wins (dashed: even)")
        )
        names = [f"{players_text(str(row.players))} ({row.n:,})" for row in rows]
        style.label_across(axes, variant_text(game), measure, names, rows[0].scale)
    return figure

"""The plots of the paper's tables, of the games side by side, and of the readings of the rules."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from experiments.comparison import card_value
from experiments.core.estimates import Estimates, Method, ResultRow
from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.render import style
from experiments.render.i18n import (
    paragraph,
    players_text,
    term,
    tr,
    translate,
    variant_text,
)
from experiments.render.numbers import bases_text, samples_text
from experiments.reports.comparison.plots import plot_measures
from experiments.reports.comparison.result import ComparisonResult
from experiments.reports.paper import tables
from experiments.reports.paper.result import (
    PaperResult,
)
from experiments.reports.simulation.plots import draw_metric

_REBUILT = N_("The formula is rebuilt from the paper's method.")
_PLOTTED = "reverse_restricted", "ban_restricted"


def _caption(*results: Estimates) -> str:
    return paragraph(samples_text(*results), style.INTERVALS)


def _found(
    part: Estimates, metric: str, keys: Sequence[str], method: Method = "simulated"
) -> dict[int, ResultRow]:
    """The rows that there are, by their key's place."""
    rows = (part.find(metric, key, method) for key in keys)
    return {place: row for place, row in enumerate(rows) if row}


def _points(
    axes: Axes, rows: dict[int, ResultRow], shift: float, name: str, colour: str, marker: str
) -> None:
    style.draw_points(axes, [place + shift for place in rows], list(rows.values()), name, colour, marker)


def _estimates(rows: dict[int, ResultRow]) -> list[float]:
    return [row.estimate for row in rows.values()]


def table_1(result: PaperResult) -> Figure:
    figure, (axes,) = style.new_figure(
        1, 1, [N_("Exact, and rebuilt from the paper's method. Big jokers are red, small jokers black.")]
    )
    shares = _estimates(_found(result.paper, "colour_share", formulas.COLOURS, "exact"))
    cards = _estimates(_found(result.paper, "colour_cards", formulas.COLOURS, "exact"))
    bars = axes.bar(
        range(len(shares)), shares, 0.6, color=[style.CARD_COLOURS[c][0] for c in formulas.COLOURS]
    )
    axes.bar_label(
        bars,
        [
            tr("{count:.0f} cards, {share:.1%}", count=n, share=share)
            for n, share in zip(cards, shares, strict=True)
        ],
        padding=3,
        fontsize=9,
    )
    axes.margins(y=0.1)
    style.label_keys(axes, formulas.COLOURS)
    style.label(
        axes,
        tr(
            "Table 1: each colour has {low:.0f} to {high:.0f} of the base cards",
            low=min(cards),
            high=max(cards),
        ),
        N_("Colour"),
        N_("Share of the base cards"),
        percent=True,
    )
    return figure


def table_2_in_full(result: PaperResult) -> Figure:
    games, kinds = result.games[formulas.VARIANT], list(formulas.KIND_SIZES)
    caption = paragraph(_REBUILT, _caption(result.draws, result.colours, games))
    figure, panels = style.new_figure(len(formulas.BAN_COLOURS), 1, [caption], (8.5, 3.1), header=0.65)
    for axes, colour in zip(panels, formulas.BAN_COLOURS, strict=True):
        draws, keys = (
            [f"{k}/{colour}" for k in formulas.KIND_SIZES.values()],
            [f"{kind}/{colour}" for kind in kinds],
        )
        formula = _found(result.paper, "draw_lacks_colour", draws, "formula")
        exact = _found(result.paper, "draw_lacks_colour", draws, "exact")
        axes.bar(
            list(formula),
            _estimates(formula),
            0.75,
            color="#D9D9D9",
            label=tr("k cards lack it: the paper's formula"),
        )
        axes.plot(
            [x - 0.22 for x in exact], _estimates(exact), label=tr("k cards lack it: exact"), **style.EXACT
        )
        series = (
            (_found(result.draws, "draw_lacks_colour", draws), N_("k cards lack it: simulated")),
            (
                _found(result.colours, "no_play_with_colour_given_kind", keys),
                N_("A dealt hand holds the kind, but none in this colour"),
            ),
            (
                _found(games, "demand_restricted", keys),
                N_("In play, a demand for this colour left no legal play"),
            ),
        )
        for place, (rows, name) in enumerate(series):
            _points(axes, rows, 0.22 * (place - 1), name, *style.SERIES[place])
        axes.set_ylim(-0.03, 1.03)
        style.label_keys(axes, kinds)
        kind_label = N_("Kind of play (k cards)") if axes is panels[-1] else ""
        style.label(
            axes,
            tr("Table 2 beside dealt hands and real play: {colour}", colour=translate(colour)),
            kind_label,
            N_("Chance"),
            percent=True,
        )
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="upper center", ncols=2, frameon=False, fontsize=9
    )
    return figure


def bans_in_full(result: PaperResult) -> Figure:
    results = result.by_ban_turns
    figure, panels = style.new_figure(len(results), 1, [_caption(*results.values())], (8.5, 3.4))
    for axes, (turns, games) in zip(panels, results.items(), strict=True):
        draw_metric(axes, games, "ban_restricted")
        axes.set(xlabel=tr("On the table"), ylim=(-0.03, 1.03))
        axes.set_title(
            tr("Turns on which a ban took away every legal play, ban_turns = {turns}", turns=turns),
            loc="left",
            fontsize=11,
        )
    return figure


def bombs(result: PaperResult) -> Figure:
    names = ("guandan", formulas.VARIANT)
    deals, games = [result.deals[name] for name in names], [result.games[name] for name in names]
    figure, panels = style.new_figure(4, 2, [paragraph(_caption(*deals, *games), style.BOUNDS)], (5.8, 3.7))
    shown = (
        (deals, "natural_bombs", N_("Share of hands"), "linear"),
        (deals, "bomb_of_size", N_("Share of hands"), "log"),
        (games, "bombs_played", N_("Share of rounds"), "linear"),
        (games, "bombs_played_by_size", N_("Bombs a round"), "log"),
    )
    for axes, (results, metric, measure, scale) in zip(panels, shown, strict=True):
        axes.set_yscale(scale)
        found = [row for part in results for row in part.rows_of(metric, "simulated") if row.key]
        keys = list(dict.fromkeys(str(row.key) for row in found if row.estimate or scale == "log"))
        if scale == "linear":
            keys.sort(key=int)
        for place, (name, part) in enumerate(zip(names, results, strict=True)):
            shift, exact = 0.3 * place - 0.15, _found(part, metric, keys, "exact")
            _points(axes, _found(part, metric, keys), shift, variant_text(name), *style.SERIES[place])
            if exact:
                xs = [x + shift for x in exact]
                axes.plot(
                    xs, _estimates(exact), markersize=8, label=None if place else tr("exact"), **style.EXACT
                )
        about = results[0].run["metrics"][metric]
        style.label_keys(axes, keys)
        axes.set_xticklabels([term(key).replace(" ", "\n") for key in keys], fontsize=8.5)
        style.label(axes, about["title"], about["axis"], measure, percent=measure.startswith(N_("Share")))
        axes.legend(frameon=False, fontsize=9)
    return figure


def card_worth(result: PaperResult) -> Figure:
    return plot_measures(ComparisonResult.of(result.evidence), list(card_value.METRICS))


def use_worth(result: PaperResult) -> Figure:
    return plot_measures(ComparisonResult.of(result.evidence), ["use_worth"])


def ladder(result: PaperResult) -> Figure:
    caption = paragraph(
        tables.LADDER_METHOD,
        N_("The number of deals is in brackets."),
        tr("Seed {seed}.", seed=result.seed),
        style.INTERVALS,
    )
    figure, panels = style.new_figure(len(result.ladders), 2, [caption], (6.6, 6.6))
    for axes, (game, results) in zip(panels, result.ladders.items(), strict=True):
        by_points = "player_payment" in results[0].run["metrics"]
        rows = [part.rows_of("player_payment" if by_points else "player_win_rate")[0] for part in results]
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


def readings(result: PaperResult) -> Figure:
    part = result.readings
    (player,), names = part.players, [part.label(variant) for variant in part.variants]
    series = {
        line.label: [row for variant in part.variants if (row := part.figure(line, variant, player))]
        for line in part.lines
        if line.metric in _PLOTTED
    }
    by_reverse, by_ban = ([row.estimate for row in rows] for rows in series.values())
    sample = bases_text(next(iter(series.values()))[:1])
    figure, (axes,) = style.new_figure(1, 1, [paragraph(sample, style.INTERVALS)], (5.4, 4.4))
    for place, (label, rows) in enumerate(series.items()):
        ys = [y + 0.36 * place - 0.18 for y in range(len(rows))]
        style.draw_across(axes, ys, rows, label, place)
        axes.axvline(rows[0].estimate, color=style.SERIES[place][0], linestyle="--", linewidth=0.8)
        for y, row in zip(ys, rows, strict=True):
            at = row.high or row.estimate, y
            axes.annotate(
                f"{row.estimate:.0%}", at, (5, 0), textcoords="offset points", va="center", fontsize=8
            )
    title = tr(
        "Across the readings, a reverse restricts {a:.0%} to {b:.0%} of turns, and a ban {c:.0%} to {d:.0%}",
        a=min(by_reverse),
        b=max(by_reverse),
        c=min(by_ban),
        d=max(by_ban),
    )
    style.label_across(axes, title, N_("Share of turns"), names, "share")
    axes.set_xlim(0, 1.2 * max(*by_reverse, *by_ban))
    style.legend_above(axes)
    return figure

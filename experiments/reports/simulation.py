"""The report of `odds` and `simulate`, which can show any metric."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

from experiments.core.distributions import MOST_BINS, bin_edges, binned, quantile, value_of
from experiments.core.estimates import Estimates, Method, ResultRow
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.document import MOST_FINDINGS, Document, Heading, Page, Plot, ReportTable, Section
from experiments.render.i18n import (
    Verbatim,
    listing,
    paragraph,
    pgettext,
    player_text,
    players_text,
    sentence,
    term,
    titled,
    tr,
    variant_text,
)
from experiments.render.numbers import HOW_TO_READ, basis_text, figure_text, samples_text, value_text
from experiments.render.style import Panel
from experiments.render.titles import Titles
from experiments.simulation.card_use import CARDS_USED
from experiments.simulation.ratings import PAIR, RATING

METHOD = (
    N_(
        "Each game depends only on the seed and its number, so the same command always gives the same "
        "figures."
    ),
    N_(
        "The independent unit is the deal, with all its hands and seatings, or the whole match. Intervals "
        "cover the luck of the deals and, where several networks share the games, the differences between "
        "their trainings. Figures of play are those of these players, and people play otherwise. Of twenty "
        "intervals, expect one to miss."
    ),
)
_SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
QUANTILE_COLUMNS = [Heading(f"quantile_{100 * share:.0f}", Verbatim(f"{share:.0%}")) for share in _SHARES]
QUANTILE_NOTE = N_(
    "Each is the least value with that share at or below it, and its 95% interval. Intervals of quantiles "
    "and bins count each deal or match once, which is cautious where it gives several values."
)
# What an event's figure counts, wherever that may be other than the unit of the sample.
_COUNTED = {
    "match": N_("{title} (share of matches)"),
    "round": N_("{title} (share of rounds)"),
    "turn": N_("{title} (share of turns)"),
}
# The metrics that the first screen takes first, where a result has them.
_FOREMOST = (
    RATING,
    *("player_match_win_rate", "player_win_rate", "match_length", "turns", "leader_win_rate", "finish"),
    *("bombs_played", "payment", "natural_bombs"),
)
_MOST_LISTED, _MOST_REASONS, _BRIEF_LINES = 3, 2, 14
_LOG_SPAN = 15  # of the largest figure over the median, beyond which bars would hide most of them
_SIMULATED = N_("Simulated")
RATING_AXIS = N_("Rating (Elo's scale, mean 0)")


def title_of(result: Estimates, metric: str) -> str:
    about = result.run["metrics"][metric]
    if not about.get("quoting"):
        return Titles(result.run).of_measure(about["title"])
    title, counted = tr(about["title"], **about["quoting"]), _COUNTED.get(about.get("per", ""))
    return tr(counted, title=title) if counted else title


class ShownMetric:
    """One metric of a result, as words, tables and a panel. Its `rows` are the figures that have keys."""

    def __init__(self, result: Estimates, name: str) -> None:
        about = result.run["metrics"][name]
        self.result, self.name, self.form, self.axis = result, name, about["form"], about["axis"]
        # A user's event is shown by its exact figures, if it has any.
        self.method: Method = "exact" if "quoting" in about and result.rows_of(name, "exact") else "simulated"
        self.whole = result.find(name, None, self.method)
        self.rows = [row for row in result.rows_of(name, self.method) if row.key]
        self.title, self.titles = title_of(result, name), Titles(result.run)

    def _key_text(self, key: str) -> str:
        if self.name == CARDS_USED:
            return self.titles.of_row(key)
        parts = re.split("(/|, )", key)  # as in pair/red, or in a breakdown by several columns
        if re.search("[Kk]ind|to_beat", self.axis) and any(map(self.titles.own_kind, parts)):
            return Verbatim("".join(map(self.titles.of_kind, parts)))
        if self.axis == N_("Player, quantile"):
            player, _, share = key.rpartition(", ")
            return listing([player_text(player), share])
        if self.axis == PAIR:
            return players_text(key)
        return player_text(key) if self.axis in (N_("Player"), "player") else pgettext(self.axis, key)

    def _quantiles(self) -> dict[str, dict[str, ResultRow]]:
        """Sort keys such as `planner, 5%` by the words for their seat or player, if any, and their share."""
        found: dict[str, dict[str, ResultRow]] = {}
        for row in self.rows:
            key, _, share = str(row.key).rpartition(", ")
            whose = player_text(key) if self.axis == "Player, quantile" else tr("seat {seat}", seat=key)
            found.setdefault(key and whose, {})[share] = row
        return found

    def finding(self, *, is_title: bool = False) -> str:
        """Say what the metric shows. A plot's title leaves the intervals to the plot."""
        title, rows, whole, text = self.title, self.rows, self.whole, value_text if is_title else figure_text

        def figure_for(name: str, row: ResultRow) -> str:
            return tr("{figure} for {key}", figure=text(row), key=name) if name else text(row)

        def named(row: ResultRow) -> str:
            key = term(self._key_text(str(row.key)))
            return figure_for(
                f"{tr(self.axis).lower()} {key}" if key[:1].isdigit() and "-" not in key else key, row
            )

        if rows and self.form == "quantiles":
            each = [figure_for(whose, by_share["5%"]) for whose, by_share in self._quantiles().items()]
            return tr("{title}. One in twenty is at most {figures}", title=title, figures=each)
        if whole and rows and self.form == "distribution":
            low, high = (quantile(rows, share).value for share in (0.05, 0.95))
            if low == high:
                return tr("{title}: {figure} on average", title=title, figure=text(whole))
            wording = N_("{title}: {figure} on average, and {low} to {high} at least nine times in ten")
            return tr(wording, title=title, figure=text(whole), low=low, high=high)
        if self.name == RATING:
            first, second = (player_text(str(row.key)) for row in rows[:2])
            fields = {"first": first, "best": text(rows[0]), "second": second, "next": text(rows[1])}
            return tr("Highest rating: {first} at {best}, and then {second} at {next}", **fields)
        if whole and not (rows and is_title):
            return titled(title, text(whole))
        if len(rows) > _MOST_LISTED:
            least, most = (named(pick(rows, key=lambda row: row.estimate)) for pick in (min, max))
            return tr("{title}: from {low} to {high}", title=title, low=least, high=most)
        return titled(title, map(named, rows)) if rows else title

    def figures(self, key: str | None = None) -> list[ResultRow | None]:
        return [self.result.find(self.name, key, method) for method in _methods(self.result)]

    def every_value(self) -> ReportTable:
        whole = N_("mean" if self.form == "distribution" else "all")
        keys = (row.key for row in self.result.rows_of(self.name, self.method))
        lines = ((self._key_text(key) if key else whole, *self.figures(key)) for key in keys)
        columns: list[Heading | str] = [Heading("key", self.axis), *map(str.title, _methods(self.result))]
        return ReportTable(Verbatim(f"{self.title} ({self.name})"), columns, lines)

    def in_short(self) -> list[ReportTable]:
        """Return the quantiles and the bins of a wide distribution. Any other metric needs none."""
        rows, title = self.rows, self.title
        if self.form != "distribution" or value_of(rows[-1]) - value_of(rows[0]) < MOST_BINS:
            return []
        bins, cells = ((b.row.key, b.row) for b in binned(rows, bin_edges([rows]))), quantile_cells(rows)
        return [
            ReportTable(tr("{title}: quantiles", title=title), QUANTILE_COLUMNS, [cells], QUANTILE_NOTE),
            ReportTable(tr("{title}, in bins", title=title), [Heading("key", self.axis), _SIMULATED], bins),
        ]

    @property
    def spans_widely(self) -> bool:
        seen = [row.estimate for row in self.rows if row.estimate > 0 and row.scale != "signed"]
        return (
            self.form == "family"
            and self.axis != PAIR
            and bool(seen)
            and max(seen) > _LOG_SPAN * median(seen)
        )

    def draw(self, axes: Panel) -> None:
        rows, whole, axis = self.rows, self.whole, self.axis
        if self.name == RATING or axis == PAIR:
            names = [self._key_text(str(row.key)) for row in rows]
            along = N_("The first player's figure") if axis == PAIR else RATING_AXIS
            style.dot_plot(axes, self.finding(is_title=True), along, names, {"": rows})
            return
        if self.spans_widely:
            axes.set_yscale("log")
        if not rows and not whole:
            axes.text(0.5, 0.5, tr("Nothing arose to measure"), ha="center", transform=axes.transAxes)
        elif self.form == "distribution":
            axis = self._draw_distribution(axes)
        elif self.form == "quantiles":
            self._draw_quantiles(axes)
            axis = N_("Quantile")
        elif rows and "/" in str(rows[0].key):
            self._draw_by_colour(axes)
        else:
            self._draw_values(axes, style.placed(rows or [whole]))
            names = [self._key_text(str(row.key)) for row in rows] or [figure_text(whole)]
            style.label_keys(axes, names)
        is_share = all(row.scale == "share" for row in rows or self.result.rows_of(self.name))
        measure = N_("Share" if is_share else "Total" if self.form == "quantiles" else "Mean")
        style.label(axes, self.finding(is_title=True), axis, measure, scale="share" if is_share else "count")
        mean = tr("Mean {figure}", figure=whole) if rows and whole else None
        if mean or len(axes.get_legend_handles_labels()[0]) > 1:
            # Among points, a key without a frame would pass for one more.
            axes.legend(title=mean, frameon=not axes.patches, fontsize=9, title_fontsize=9, alignment="left")

    def _draw_values(self, axes: Panel, rows: Mapping[float, ResultRow]) -> None:
        if is_log := axes.get_yscale() == "log":
            style.draw_points(axes, rows, self.method.title(), style.mark(0))
        else:
            _draw_bars(axes, rows, width=0.7)
            axes.margins(x=0.05 if len(rows) > 1 else 2, y=0.3)
            if any(row.scale == "share" and (row.high or 0) > 0.75 for row in rows.values()):
                axes.set_yticks([0, 0.2, 0.4, 0.6, 0.8, 1])  # The room above them is the legend's.
        exact = {x: self.result.find(self.name, row.key, "exact") for x, row in rows.items() if row.n}
        if points := {x: row for x, row in exact.items() if row and (row.estimate or not is_log)}:
            axes.plot(*style.estimates(points), label=tr("Exact"), **style.EXACT)

    def _draw_distribution(self, axes: Panel) -> str:
        """Draw a distribution, in bins if it is wide, and return the title of its axis."""
        bins = binned(self.rows, bin_edges([self.rows]))
        middles, widths = {(b.start + b.stop - 1) / 2: b.row for b in bins}, [b.stop - b.start for b in bins]
        if set(widths) == {1}:
            self._draw_values(axes, middles)
        else:
            _draw_bars(axes, middles, width=widths, edgecolor="white")
            axes.margins(y=0.2)
        return style.label_bins(axes, bins, self.axis)

    def _draw_by_colour(self, axes: Panel) -> None:
        """Draw keys such as `pair/red`, with a place for each group and a series for each colour."""
        groups = list(dict.fromkeys(str(row.key).partition("/")[0] for row in self.rows))
        for (colour, mark), shift in zip(style.CARD_COLOURS.items(), style.shifts(4, 0.18), strict=True):
            if rows := style.placed((self.result.find(self.name, f"{g}/{colour}") for g in groups), shift):
                style.draw_points(axes, rows, colour, mark)
        style.label_keys(axes, list(map(self._key_text, groups)))

    def _draw_quantiles(self, axes: Panel) -> None:
        series = self._quantiles()
        for number, (whose, shift) in enumerate(zip(series, style.shifts(len(series), 0.12), strict=True)):
            rows = style.placed(series[whose].values(), shift)
            style.draw_points(axes, rows, whose or _SIMULATED, style.mark(number))
        style.label_keys(axes, list(series[whose]))


def _draw_bars(axes: Panel, rows: Mapping[float, ResultRow], **shape: Any) -> None:
    method = next(iter(rows.values())).method
    spans, label = style.errors(list(rows.values())) if method == "simulated" else None, tr(method.title())
    axes.bar(*style.estimates(rows), yerr=spans, color=style.SKY, capsize=2, label=label, **shape)


def plot(result: Estimates, names: Sequence[str], across: int = 3) -> Plot:
    metrics, head = [ShownMetric(result, name) for name in names], variant_text(result.run["variant"])
    has_arrows = any(row.estimate == 0 for metric in metrics if metric.spans_widely for row in metric.rows)
    caption = samples_text(result), style.INTERVALS, style.BOUNDS if has_arrows else ""
    lines = max(len(metric.rows) if metric.axis == PAIR else 0 for metric in metrics)
    size = max(style.PANEL, style.dots_size(lines, 1))
    if all(metric.method == "exact" for metric in metrics):
        caption = sentence(tr("Exact")), "", ""
    figure, panels = style.new_figure(len(metrics), across, *caption, size=size, head=head)
    for axes, metric in zip(panels, metrics, strict=True):
        metric.draw(axes)
    return figure


def quantile_cells(rows: Sequence[ResultRow]) -> list[str]:
    found = (quantile(rows, share) for share in _SHARES)
    return [Verbatim(f"{value} [{low or '…'}, {high or '…'}]") for value, low, high in found]


def _methods(result: Estimates) -> list[Method]:
    return ["exact", "simulated"] if any(row.method == "exact" for row in result.rows) else ["simulated"]


def _single_figures(result: Estimates, metrics: Sequence[ShownMetric]) -> ReportTable:
    lines = (
        (
            tr("{title} (mean)", title=m.title) if m.form == "distribution" else m.title,
            Verbatim(m.name),
            *m.figures(),
        )
        for m in metrics
        if m.whole
    )
    return ReportTable("Single figures", ["Figure", "Metric", *map(str.title, _methods(result))], lines)


def understated_notes(result: Estimates) -> Iterator[str]:
    """Say of each row of cards that the players make little of that its figures may understate it."""
    titles, reasons = Titles(*result.run.get("variants", [result.run])), dict[str, list[str]]()
    rows = {(row.variant, row.metric, row.key, row.players): row for row in result.rows}
    for each in result.run.get("understated", ()):
        row = rows[each["variant"], each["metric"], each["key"], each["players"]]
        wording = N_(
            "In {variant} it is almost never played: {figure} a round, of {copies} in the deck ({basis})."
            if row.metric == CARDS_USED
            else "In {variant}, forbidding it costs nothing that this sample shows: {figure} ({basis})."
        )
        fields = {"variant": variant_text(row.variant), "figure": row, "basis": basis_text(row)}
        reasons.setdefault(each["row"], []).append(tr(wording, copies=each["copies"], **fields))
    for name, found in reasons.items():
        rest = len(found) - _MOST_REASONS
        yield paragraph(
            tr("The figures for {card} may understate it.", card=titles.of_row(name)),
            *found[:_MOST_REASONS],
            tr("Further such cases: {count}.", count=rest) if rest > 0 else "",
        )


def _exact_check(result: Estimates) -> list[str]:
    pairs = [(row, result.find(row.metric, row.key)) for row in result.rows if row.method == "exact"]
    pairs = [pair for pair in pairs if "quoting" not in result.run["metrics"][pair[0].metric]]
    covered = sum(bool(s and (s.low or 0) <= e.estimate <= (s.high or e.estimate)) for e, s in pairs)
    wording = N_("{covered} of the {count} exact values lie within the simulated interval.")
    return [tr(wording, covered=covered, count=len(pairs))] if pairs else []


def document(result: Estimates, *, brief: bool = False) -> Document:
    """Make the result's tables. If brief, long distributions show only their means."""
    run, metrics = result.run, [ShownMetric(result, name) for name in result.run["metrics"]]
    listed = [
        metric
        for metric in metrics
        if metric.rows and (metric.name == RATING or not brief or len(metric.rows) < _BRIEF_LINES)
    ]
    singles = _single_figures(result, [metric for metric in metrics if metric not in listed])
    notes = [
        samples_text(result),
        HOW_TO_READ,
        *(tr(text, **fields) for text, fields in run.get("notes", ())),
    ]
    notes += understated_notes(result)
    if unmeasured := [name for name in run["metrics"] if not result.rows_of(name)]:
        notes.append(tr("Nothing arose to measure for: {names}.", names=", ".join(unmeasured)))
    title = N_("{variant}: what is dealt" if run["players"] is None else "{variant}: what happens in play")
    tables = [singles, *(metric.every_value() for metric in listed)]
    return Document(tr(title, variant=variant_text(run["variant"])), notes, tables)


def page(result: Estimates) -> Page:
    """Plots are of each metric that has several values; of plain figures only if there is none."""
    metrics = {name: ShownMetric(result, name) for name in result.run["metrics"]}
    plotted = [name for name, metric in metrics.items() if metric.form != "figure"] or list(metrics)
    plots = {name: partial(plot, result, [name]) for name in plotted}
    measured = [name for name in dict.fromkeys([*_FOREMOST, *metrics]) if result.rows_of(name)]
    findings, check = {name: sentence(metrics[name].finding()) for name in measured}, _exact_check(result)
    summary = [*list(findings.values())[: MOST_FINDINGS - len(check)], *check]
    singles = _single_figures(result, [metric for metric in metrics.values() if not metric.rows])
    sections, shortest = [Section(singles.title, tables=[singles])] if singles.lines else [], [singles]
    for name in (name for name in measured if metrics[name].rows):
        metric, own = metrics[name], {name: plots[name]} if name in plots else {}
        short, every = metric.in_short(), metric.every_value()
        sections.append(Section(metric.title, [findings[name]], plots=own, details=[*short, every]))
        shortest += short or [every]
    brief, is_narrowed = replace(document(result, brief=True), summary=summary), result.run["is_narrowed"]
    return Page(
        replace(brief, tables=[], sections=sections),
        replace(brief, tables=shortest) if is_narrowed else brief,
        METHOD,
        lead=next((name for name in measured if name in plots), None),
        other_plots=plots,
        one_screen=not is_narrowed,
    )

"""The report of `odds` and `simulate`, which can show any metric."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

from experiments.core.distributions import MOST_BINS, bin_edges, binned, quantile, value_of
from experiments.core.estimates import Estimates, Method, ResultRow
from experiments.core.experiment import command_line
from experiments.core.marks import N_
from experiments.render import i18n, style
from experiments.render.document import Cell, Document, Heading, Page, Plot, ReportTable, Section
from experiments.render.i18n import Verbatim, paragraph, player_text, sentence, term, titled, tr, variant_text
from experiments.render.numbers import figure_text, legend, rough_text, rough_texts, sample_parts, sample_text
from experiments.render.style import Panel
from experiments.render.titles import Titles
from experiments.reports.columns import glossary, in_words
from experiments.simulation.card_use import CARDS_USED
from experiments.simulation.events import FEW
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
_MOST_LISTED, _BRIEF_LINES = 3, 12
_RARE = 0.01  # A value of `--by` with a smaller share is left to the tables, if it was also met few times.
_LOG_SPAN = 15  # of the largest figure over the median, beyond which bars would hide most of them
_SIMULATED = N_("Simulated")
RATING_AXIS = N_("Rating (Elo's scale, mean 0)")


def title_of(result: Estimates, metric: str) -> str:
    about = result.run["metrics"][metric]
    if not (quoting := about.get("quoting")):
        return Titles(result.run).of_measure(about["title"])
    by = {"by": in_words(result.run, quoting["by"])} if "by" in quoting else {}
    title, counted = tr(about["title"], **quoting | by), _COUNTED.get(about.get("per", ""))
    return tr(counted, title=title) if counted else title


class ShownMetric:
    """One metric of a result, as words, tables and a panel. Its `rows` are the figures that have keys."""

    def __init__(self, result: Estimates, name: str) -> None:
        about = result.run["metrics"][name]
        self.result, self.name, self.form, self.axis = result, name, about["form"], about["axis"]
        # A user's event is shown by its exact figures, if it has any.
        self.method: Method = "exact" if "quoting" in about and result.rows_of(name, "exact") else "simulated"
        self.rows = [row for row in result.rows_of(name, self.method) if row.key]
        self.title, self.titles, self.whole = title_of(result, name), Titles(result.run), self.best(None)
        if self.whole and self.rows and self.whole.scale == "signed" and not self.whole.estimate:
            self.whole = None  # What some win, others lose.
        self.axis_text = in_words(result.run, self.axis) if "quoting" in about else self.axis
        kept = [row for row in self.rows if "quoting" not in about or not self._is_rare(row.key)] or self.rows
        self.note = N_("Values that were hardly ever met are left out.") if kept != self.rows else ""
        self.rows = kept

    def _is_rare(self, key: str | None) -> bool:
        share = self.result.find("by", key)
        return not share or (share.estimate < _RARE and share.estimate * (share.trials or 0) < FEW)

    def best(self, key: str | None) -> ResultRow | None:
        """Return an exact figure in place of its simulation."""
        return self.result.find(self.name, key, "exact") or self.result.find(self.name, key)

    def key_text(self, key: str) -> str:
        if self.name == CARDS_USED:
            return self.titles.of_row(key)
        parts = re.split("(/|, )", key)  # as in pair/red, or in a breakdown by several columns
        if re.search("[Kk]ind|to_beat", self.axis) and any(map(self.titles.own_kind, parts)):
            return Verbatim("".join(map(self.titles.of_kind, parts)))
        if self.axis == N_("Player, quantile"):
            player, _, share = key.rpartition(", ")
            return i18n.listing([player_text(player), share])
        if self.axis == PAIR:
            return i18n.players_text(key)
        return player_text(key) if self.axis in (N_("Player"), "player") else i18n.pgettext(self.axis, key)

    def _quantiles(self) -> dict[str, dict[str, ResultRow]]:
        """Sort keys such as `planner, 5%` by the words for their seat or player, if any, and their share."""
        found: dict[str, dict[str, ResultRow]] = {}
        for row in self.rows:
            key, _, share = str(row.key).rpartition(", ")
            whose = player_text(key) if self.axis == "Player, quantile" else tr("seat {seat}", seat=key)
            found.setdefault(key and whose, {})[share] = row
        return found

    def usual(self) -> str:
        """Give the values between which a distribution lies at least nine times in ten."""
        ends = [quantile(self.rows, share).value for share in (0.05, 0.95) if self.form == "distribution"]
        return tr("{low} to {high}", low=ends[0], high=ends[1]) if len(set(ends)) > 1 else ""

    def finding(self, *, is_title: bool = False) -> str:
        """Say what the metric shows. Only a single figure that is no plot's title keeps its interval."""
        title, whole = self.title, self.whole
        rows = {term(self.key_text(str(row.key))): self.best(row.key) or row for row in self.rows}
        if rows and self.form == "quantiles":
            rows = {whose: by_share["5%"] for whose, by_share in self._quantiles().items()}
        each = [
            tr("{figure} for {key}", figure=text, key=key) if key else text
            for key, text in zip(rows, rough_texts(list(rows.values())), strict=True)
        ]
        if rows and self.form == "quantiles":
            return tr("{title}. One in twenty is at most {figures}", title=title, figures=each)
        if rows and self.form == "distribution":
            mean = rough_text(whole) if is_title else whole
            wording = N_("{title}: {figure} on average" if whole else "{title}: nine times in ten, {usual}")
            return tr(wording, title=title, figure=mean, usual=self.usual() or self.rows[0].key)
        if self.name == RATING:
            return titled(tr("Highest ratings"), each[:2])
        if whole and not (rows and is_title):
            return titled(title, rough_text(whole) if is_title else whole)
        if len(rows) <= _MOST_LISTED:
            return titled(title, each) if rows else title
        seen = sorted((key for key in rows if rows[key].estimate), key=lambda key: rows[key].estimate)
        if not seen or rows[seen[0]].estimate == rows[seen[-1]].estimate:
            return title
        named = dict(zip(rows, each, strict=True))
        low, high = (rough_text(rows[key]) if key[0].isdigit() else named[key] for key in (seen[0], seen[-1]))
        return tr("{title}: from {low} to {high}", title=title, low=low, high=high)

    def figures(self, key: str | None = None) -> list[ResultRow | None]:
        return [self.result.find(self.name, key, method) for method in _methods(self.result)]

    def every_value(self) -> ReportTable:
        whole = N_("mean" if self.form == "distribution" else "all")
        keys = (row.key for row in self.result.rows_of(self.name, self.method))
        lines = ((self.key_text(key) if key else whole, *self.figures(key)) for key in keys)
        title, key = Verbatim(f"{self.title} ({self.name})"), Heading("key", self.axis_text)
        return ReportTable(title, [key, *map(str.title, _methods(self.result))], lines)

    def in_short(self) -> list[ReportTable]:
        """Return the best figure for each value, or the quantiles and the bins of a wide distribution."""
        rows, title, key = self.rows, self.title, Heading("key", self.axis_text)
        if self.form != "distribution" or value_of(rows[-1]) - value_of(rows[0]) < MOST_BINS:
            is_event = self.name.startswith("event")
            beside = [n for n in self.result.run["metrics"] if is_event and n != "given"] or [self.name]
            metrics = [self if name == self.name else ShownMetric(self.result, name) for name in beside]
            lines = ((term(self.key_text(str(row.key))), *(m.best(row.key) for m in metrics)) for row in rows)
            columns = (
                Heading(m.name, N_("How common") if is_event and m.name == "by" else m.title) for m in metrics
            )
            return [ReportTable("", [key, *columns], lines, self.note)]
        bins, cells = ((b.row.key, b.row) for b in binned(rows, bin_edges([rows]))), quantile_cells(rows)
        return [
            ReportTable(tr("{title}: quantiles", title=title), QUANTILE_COLUMNS, [cells], QUANTILE_NOTE),
            ReportTable(tr("{title}, in bins", title=title), [key, _SIMULATED], bins),
        ]

    @property
    def spans_widely(self) -> bool:
        seen = [row.estimate for row in self.rows if row.estimate > 0 and row.scale != "signed"]
        is_family = self.form == "family" and self.axis != PAIR
        return is_family and bool(seen) and max(seen) > _LOG_SPAN * median(seen)

    def draw(self, axes: Panel) -> None:
        rows, whole, axis = self.rows, self.whole, self.axis_text
        if self.name == RATING or axis == PAIR:
            names = [self.key_text(str(row.key)) for row in rows]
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
            self._draw_values(axes, style.placed(rows or [self.result.find(self.name, None, self.method)]))
            names = [self.key_text(str(row.key)) for row in rows] or [figure_text(whole)]
            style.label_keys(axes, names)
        is_share = all(row.scale == "share" for row in rows or self.result.rows_of(self.name))
        measure = N_("Share" if is_share else "Total" if self.form == "quantiles" else "Mean")
        style.label(axes, self.finding(is_title=True), axis, measure, scale="share" if is_share else "count")
        if len(axes.get_legend_handles_labels()[0]) > 1:
            axes.legend(frameon=not axes.patches, fontsize=9)  # Among points, a bare key passes for one more.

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
        style.label_keys(axes, list(map(self.key_text, groups)))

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


def plot(result: Estimates, names: Sequence[str]) -> Plot:
    metrics, head = [ShownMetric(result, name) for name in names], variant_text(result.run["variant"])
    has_arrows = any(row.estimate == 0 for metric in metrics if metric.spans_widely for row in metric.rows)
    caption = [sentence(sample_text(result.run)), style.INTERVALS, style.BOUNDS if has_arrows else ""]
    lines = max(len(metric.rows) if metric.axis == PAIR else 0 for metric in metrics)
    size = max(style.PANEL, style.dots_size(lines, 1))
    if all(metric.method == "exact" for metric in metrics):
        caption = [tr("The figures are exact, for {variant}.", variant=head)]
    caption[:0] = *glossary(result.run), *dict.fromkeys(metric.note for metric in metrics)
    figure, panels = style.new_figure(len(metrics), 3, *caption, size=size, head=head)
    for axes, metric in zip(panels, metrics, strict=True):
        metric.draw(axes)
    return figure


def quantile_cells(rows: Sequence[ResultRow]) -> list[str]:
    found = (quantile(rows, share) for share in _SHARES)
    return [Verbatim(f"{value} [{low or '…'}, {high or '…'}]") for value, low, high in found]


def _methods(result: Estimates) -> list[Method]:
    return ["exact", "simulated"] if any(row.method == "exact" for row in result.rows) else ["simulated"]


def _single_figures(result: Estimates, metrics: Sequence[ShownMetric]) -> ReportTable:
    lines = ((m.title, Verbatim(m.name), *m.figures()) for m in metrics if m.whole and not m.rows)
    return ReportTable("Single figures", ["Figure", "Metric", *map(str.title, _methods(result))], lines)


def understated_notes(result: Estimates, label: Callable[[str], str] = variant_text) -> Iterator[str]:
    """Say of each row of cards that the players make little of that its figures may understate it."""
    titles, found = Titles(*result.run.get("variants", [result.run])), result.run.get("understated", ())
    for name, metric in {each["row"]: each["metric"] for each in found}.items():
        wording = N_(
            "The figures for {card} may understate it: the players almost never play it ({variants})."
            if metric == CARDS_USED
            else "The figures for {card} may understate it: forbidding it has no clear cost ({variants})."
        )
        names = {each["variant"]: 0 for each in found if (each["row"], each["metric"]) == (name, metric)}
        yield tr(wording, card=titles.of_row(name), variants=i18n.some_of(map(label, names), 2))


def _exact_check(result: Estimates) -> list[str]:
    pairs = [(row, result.find(row.metric, row.key)) for row in result.rows if row.method == "exact"]
    pairs = [pair for pair in pairs if "quoting" not in result.run["metrics"][pair[0].metric]]
    covered = sum(bool(s and (s.low or 0) <= e.estimate <= (s.high or e.estimate)) for e, s in pairs)
    wording = N_("{covered} of the {count} exact values lie within the simulated interval.")
    return [tr(wording, covered=covered, count=len(pairs))] if pairs else []


def _metrics(result: Estimates) -> list[ShownMetric]:
    """Return the metrics with figures, the most telling first. A game without wilds needs none about them."""
    names = [name for name in dict.fromkeys([*_FOREMOST, *result.run["metrics"]]) if result.rows_of(name)]
    wilds = result.find("wilds", None, "exact") or result.find("wilds")
    lacks_wilds = wilds and not wilds.estimate and not result.run["is_narrowed"]
    return [ShownMetric(result, name) for name in names if not (lacks_wilds and name.endswith("wilds"))]


def overview(result: Estimates, title: str = "") -> ReportTable:
    """Make a table of the main figures: the single ones, the means, and those with only a few keys."""
    lines: list[list[Cell]] = []
    for metric in _metrics(result):
        if metric.whole and metric.whole.estimate:
            lines.append([metric.title, metric.whole, metric.usual()])
        elif not metric.whole and len(metric.rows) <= _MOST_LISTED:
            keys = ((term(metric.key_text(str(row.key))), row.key) for row in metric.rows)
            lines += [[titled(metric.title, text), metric.best(key), ""] for text, key in keys]
    return ReportTable(title, ["Measure", "Mean or share", "9 times in 10"], lines[:_BRIEF_LINES])


def _notes(result: Estimates) -> Iterator[str]:
    yield from (tr(text, **fields) for text, fields in result.run.get("notes", ()))
    yield from (*understated_notes(result), paragraph(*glossary(result.run)))
    if unmeasured := [name for name in result.run["metrics"] if not result.rows_of(name)]:
        yield tr("Nothing arose to measure for: {names}.", names=", ".join(unmeasured))


def _brief(result: Estimates, metrics: Sequence[ShownMetric]) -> Document:
    """A user's own question is answered in sentences. Without one, a table gives the main figures."""
    run, tables, steps = result.run, list[ReportTable](), {}
    if run["is_narrowed"]:
        said = [metric for metric in metrics if metric.name != "by" or not run["event"]]
        tables = [m.in_short()[0] for m in said if m.rows and not m.name.startswith("event_")]
    else:
        said, tables = [metric for metric in metrics if metric.name in _FOREMOST[:3]][:1], [overview(result)]
        detailed = [metric.name for metric in metrics if metric.rows[_MOST_LISTED:] and not metric.whole]
        steps = {tr("For one metric in detail, add"): f"--metric {name}" for name in detailed[:1]}
        steps[tr("To list the metrics")] = command_line("variants", run["base"])
    rows = [row for table in tables for row in table.rows] + [m.whole for m in said if m.whole]
    methods = {row.method for row in rows}
    is_exact = methods == {"exact"} and all(table.rows for table in tables)
    basis = paragraph(
        "The figures are exact." if is_exact else sentence(titled(tr("Sample"), sample_parts(run))),
        legend(rows),
        "Figures without one are exact." if len(methods) > 1 else "",
    )
    title = N_("{variant}: what is dealt" if run["players"] is None else "{variant}: what happens in play")
    title, summary = tr(title, variant=variant_text(run["variant"])), [sentence(m.finding()) for m in said]
    notes, glance = [*_notes(result), basis], next(iter(tables), None)
    return Document(title, notes, tables[1:], summary=summary, glance=glance, next_steps=steps)


def page(result: Estimates) -> Page:
    """Plots are of each metric that has several values; of plain figures only if there is none."""
    metrics = _metrics(result)
    plotted = [metric.name for metric in metrics if metric.form != "figure"] or list(result.run["metrics"])
    plots = {name: partial(plot, result, [name]) for name in plotted}
    singles = _single_figures(result, metrics)
    sections = [Section(singles.title, tables=[singles])] if singles.lines else []
    for metric in (metric for metric in metrics if metric.rows):
        own = {metric.name: plots[metric.name]} if metric.name in plots else {}
        details = [*(table for table in metric.in_short() if table.title), metric.every_value()]
        sections.append(Section(metric.title, [], sentence(metric.finding()), plots=own, details=details))
    brief = _brief(result, metrics)
    whole = replace(brief, tables=[], sections=sections).with_legend(sentence(sample_text(result.run)))
    return Page(whole, brief, [*METHOD, *_exact_check(result)], lead=plotted[0], other_plots=plots)

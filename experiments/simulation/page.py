"""Any result of `odds` or `simulate`: exact and simulated figures side by side."""

from functools import partial
from typing import TYPE_CHECKING

from experiments.core.estimates import Estimates, Method, all_rows, find, rows_of
from experiments.core.marks import N_
from experiments.render.document import Cell, Column, Document, Finding, Page, Table, plain_columns
from experiments.render.i18n import Verbatim, listing, term, tr, translate
from experiments.render.numbers import HOW_TO_READ, figure_text, sample_text
from experiments.simulation.labels import key_text, title_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    pass

METHOD = (
    N_(
        "Each game depends only on the seed and its number, so the same command always gives the same "
        "figures."
    ),
    N_(
        "The independent unit is the deal, with all its hands and seatings, or the whole match. Intervals "
        "cover sampling error only: figures of play also depend on the scripted players. Of twenty "
        "intervals, expect one to miss."
    ),
)
_BRIEF_LINES = 14
_MOST_FINDINGS = 8


def document(result: Estimates, *, brief: bool = False) -> Document:
    """Make the result's tables. If brief, long distributions show only their means."""
    metrics = result.run["metrics"]
    has_exact = any(row.method == "exact" for row in all_rows(result))
    methods: list[Method] = ["exact", "simulated"] if has_exact else ["simulated"]
    figures = plain_columns(*(method.title() for method in methods))

    def cells(name: str, key: str | None) -> list[Cell]:
        return [find(result, name, key, method) for method in methods]

    singles, tables, cut = [], [], []
    for name, about in metrics.items():
        keys, title = [row.key for row in rows_of(result, name, "simulated")], title_of(result, name)
        if brief and len(keys) > _BRIEF_LINES:
            cut.append(name)
            keys = [key for key in keys if key is None]
        if keys == [None]:
            wording = tr("{title} (mean)", title=title) if about["form"] == "distribution" else title
            singles.append([wording, Verbatim(name), *cells(name, None)])
        elif keys:
            whole = N_("mean") if about["form"] == "distribution" else N_("all")
            lines = [[key_text(result, name, key) if key else whole, *cells(name, key)] for key in keys]
            tables.append(
                Table(Verbatim(f"{title} ({name})"), [Column("key", about["axis"]), *figures], lines)
            )
    if singles:
        tables.insert(
            0, Table(N_("Single figures"), [*plain_columns(N_("Figure"), N_("Metric")), *figures], singles)
        )
    notes = [
        translate(HOW_TO_READ),
        *(translate(text, **fields) for text, fields in result.run.get("notes", ())),
    ]
    if cut:
        notes.append(
            tr(
                "Too long to show here, but in full with --metric NAME, --format or --out: {names}.",
                names=", ".join(cut),
            )
        )
    if unmeasured := [name for name in metrics if not rows_of(result, name)]:
        notes.append(tr("Nothing arose to measure for: {names}.", names=", ".join(unmeasured)))
    return Document(sample_text(result.run), notes, tables)


def _findings(result: Estimates) -> Finding:
    points = []
    for name, about in list(result.run["metrics"].items())[:_MOST_FINDINGS]:
        rows, title = rows_of(result, name, "simulated"), title_of(result, name)
        if whole := find(result, name):
            wording = (
                N_("{title}: {figure} on average.")
                if about["form"] == "distribution"
                else N_("{title}: {figure}.")
            )
            points.append(translate(wording, title=title, figure=figure_text(whole)))
        elif rows and len(rows) <= _BRIEF_LINES:
            each = (f"{term(key_text(result, name, str(row.key)))} → {figure_text(row)}" for row in rows)
            points.append(tr("{title}: {figure}.", title=title, figure=listing(each)))
    pairs = [(row, find(result, row.metric, row.key)) for row in all_rows(result) if row.method == "exact"]
    if pairs:
        covered = sum(bool(s and (s.low or 0) <= e.estimate <= (s.high or e.estimate)) for e, s in pairs)
        points.append(
            tr(
                "{covered} of the {count} exact values lie within the simulated interval.",
                covered=covered,
                count=len(pairs),
            )
        )
    return Finding(tr("Main figures"), points)


def plot(result: Estimates, metrics: list[str], across: int = 3) -> "Figure":
    from experiments.simulation.plots import plot_result

    return plot_result(result, metrics, across)


def page(result: Estimates) -> Page:
    """Plots are of each metric that has several values; of plain figures only if there is none."""
    metrics, whole = result.run["metrics"], document(result)
    plotted = [name for name, about in metrics.items() if about["form"] != "figure"] or list(metrics)
    return Page(
        Document(whole.title, whole.notes, whole.tables, [_findings(result)]),
        whole if result.run["is_narrowed"] else document(result, brief=True),
        {name: partial(plot, result, [name]) for name in plotted},
        METHOD,
    )

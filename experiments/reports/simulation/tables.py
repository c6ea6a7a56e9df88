"""The tables of a result of `odds` or `simulate`: exact and simulated figures side by side."""

from collections.abc import Sequence

from experiments.core.distributions import MOST_BINS, bin_edges, binned, quantile, value_of
from experiments.core.estimates import Estimates, Method, ResultRow
from experiments.core.marks import N_
from experiments.render.document import Cell, Table, TableColumn, plain_columns
from experiments.render.i18n import Verbatim, tr
from experiments.reports.simulation.findings import key_text, keyed_rows, title_of

_SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
QUANTILE_COLUMNS = [TableColumn(f"quantile_{100 * share:.0f}", Verbatim(f"{share:.0%}")) for share in _SHARES]
QUANTILE_NOTE = N_(
    "Each is the least value with that share at or below it, and its 95% interval. Intervals of quantiles "
    "and bins count each deal or match once, which is cautious where it gives several values."
)


def quantile_cells(rows: Sequence[ResultRow]) -> list[str]:
    found = (quantile(rows, share) for share in _SHARES)
    return [Verbatim(f"{value} [{low or '…'}, {high or '…'}]") for value, low, high in found]


def _methods(result: Estimates) -> list[Method]:
    return ["exact", "simulated"] if any(row.method == "exact" for row in result.rows) else ["simulated"]


def _figure_columns(result: Estimates) -> list[TableColumn]:
    return plain_columns(*(method.title() for method in _methods(result)))


def single_figures(result: Estimates, names: Sequence[str]) -> list[Table]:
    methods, lines = _methods(result), list[list[Cell]]()
    for name in names:
        title = title_of(result, name)
        if result.run["metrics"][name]["form"] == "distribution":
            title = tr("{title} (mean)", title=title)
        if result.find(name):
            lines.append([title, Verbatim(name), *(result.find(name, None, method) for method in methods)])
    columns = [*plain_columns(N_("Figure"), N_("Metric")), *_figure_columns(result)]
    return [Table(N_("Single figures"), columns, lines)] if lines else []


def every_value(result: Estimates, name: str) -> Table:
    about, methods = result.run["metrics"][name], _methods(result)
    whole = N_("mean") if about["form"] == "distribution" else N_("all")
    lines: list[list[Cell]] = [
        [key_text(result, name, key) if key else whole, *(result.find(name, key, m) for m in methods)]
        for key in (row.key for row in result.rows_of(name, "simulated"))
    ]
    title = Verbatim(f"{title_of(result, name)} ({name})")
    return Table(title, [TableColumn("key", about["axis"]), *_figure_columns(result)], lines)


def in_short(result: Estimates, name: str) -> list[Table]:
    """Return the quantiles and the bins of a wide distribution. Any other metric needs none."""
    about, rows, title = result.run["metrics"][name], keyed_rows(result, name), title_of(result, name)
    if about["form"] != "distribution" or value_of(rows[-1]) - value_of(rows[0]) < MOST_BINS:
        return []
    bins: list[list[Cell]] = [[each.row.key, each.row] for each in binned(rows, bin_edges([rows]))]
    columns = [TableColumn("key", about["axis"]), *plain_columns(N_("Simulated"))]
    return [
        Table(
            tr("{title}: quantiles", title=title), QUANTILE_COLUMNS, [quantile_cells(rows)], [QUANTILE_NOTE]
        ),
        Table(tr("{title}, in bins", title=title), columns, bins),
    ]

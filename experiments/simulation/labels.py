"""The titles, keys and findings of metrics, as tables and plots show them."""

from experiments.core.distributions import quantile
from experiments.core.estimates import Estimates, ResultRow, find, rows_of
from experiments.core.marks import N_
from experiments.render.i18n import listing, pgettext, player_text, term, tr, translate
from experiments.render.numbers import figure_text, value_text

_MOST_LISTED = 3


def title_of(result: Estimates, metric: str) -> str:
    about = result.run["metrics"][metric]
    return translate(about["title"], **about.get("quoting", {}))


def key_text(result: Estimates, metric: str, key: str) -> str:
    axis = result.run["metrics"][metric]["axis"]
    if axis == N_("Player, quantile"):
        player, _, share = key.rpartition(", ")
        return listing([player_text(player), share])
    return player_text(key) if axis in (N_("Player"), "player") else pgettext(axis, key)


def whose_text(axis: str, key: str) -> str:
    """Name the seat or player that begins the key of a quantile."""
    return player_text(key) if axis == N_("Player, quantile") else tr("seat {seat}", seat=key)


def keyed_rows(result: Estimates, metric: str) -> list[ResultRow]:
    return [row for row in rows_of(result, metric, "simulated") if row.key is not None]


def finding(result: Estimates, metric: str, *, is_title: bool = False) -> str:
    """Say what a metric shows. A plot's title leaves the intervals to the plot."""
    about, title = result.run["metrics"][metric], title_of(result, metric)
    rows, whole = keyed_rows(result, metric), find(result, metric)
    text = value_text if is_title else figure_text

    def named(row: ResultRow) -> str:
        key, axis = term(key_text(result, metric, str(row.key))), translate(about["axis"])
        name = f"{axis.lower()} {key}" if key[:1].isdigit() and "-" not in key else key
        return tr("{figure} for {key}", figure=text(row), key=name)

    if rows and about["form"] == "quantiles":
        lowest = {str(row.key).rpartition(", ")[0]: row for row in rows if str(row.key).split()[-1] == "5%"}
        each = (
            tr("{figure} for {key}", figure=text(row), key=whose_text(about["axis"], whose))
            if whose
            else text(row)
            for whose, row in lowest.items()
        )
        return tr("{title}. One in twenty is at most {figures}", title=title, figures=listing(each))
    if whole and rows and about["form"] == "distribution":
        low, high = (quantile(rows, share).value for share in (0.05, 0.95))
        wording = N_("{title}: {figure} on average, and {low} to {high} at least nine times in ten")
        if low == high:
            wording = N_("{title}: {figure} on average")
        return translate(wording, title=title, figure=text(whole), low=low, high=high)
    if whole and (not rows or not is_title):
        return tr("{subject}: {text}", subject=title, text=text(whole))
    if len(rows) > _MOST_LISTED:
        least, most = (named(pick(rows, key=lambda row: row.estimate)) for pick in (min, max))
        return tr("{title}: from {low} to {high}", title=title, low=least, high=most)
    return tr("{subject}: {text}", subject=title, text=listing(map(named, rows))) if rows else title

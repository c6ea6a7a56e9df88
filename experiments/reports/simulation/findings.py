"""What a result of `odds` or `simulate` says, in words: its titles, keys and findings."""

from collections.abc import Iterator

from experiments.core.distributions import quantile
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render.i18n import (
    listing,
    paragraph,
    pgettext,
    player_text,
    term,
    tr,
    translate,
    variant_text,
)
from experiments.render.numbers import basis_text, figure_text, value_text
from experiments.render.titles import CardTitles
from experiments.simulation.card_use import CARDS_USED

_MOST_LISTED = 3
_MOST_REASONS = 2
# What an event's figure counts, wherever that may be other than the unit of the sample.
_COUNTED = {
    "match": N_("{title} (share of matches)"),
    "round": N_("{title} (share of rounds)"),
    "turn": N_("{title} (share of turns)"),
}


def title_of(result: Estimates, metric: str) -> str:
    about = result.run["metrics"][metric]
    if about.get("quoting"):
        title, counted = translate(about["title"], **about["quoting"]), _COUNTED.get(about.get("per", ""))
        return translate(counted, title=title) if counted else title
    return CardTitles(result.run).of_measure(about["title"])


def key_text(result: Estimates, metric: str, key: str) -> str:
    if metric == CARDS_USED:
        return CardTitles(result.run).of_row(key)
    axis = result.run["metrics"][metric]["axis"]
    if axis == N_("Player, quantile"):
        player, _, share = key.rpartition(", ")
        return listing([player_text(player), share])
    return player_text(key) if axis in (N_("Player"), "player") else pgettext(axis, key)


def whose_text(axis: str, key: str) -> str:
    """Name the seat or player that begins the key of a quantile."""
    return player_text(key) if axis == N_("Player, quantile") else tr("seat {seat}", seat=key)


def understated_notes(result: Estimates) -> Iterator[str]:
    """Say of each row of cards that the players make little of that its figures may understate it."""
    titles, reasons = CardTitles(*result.run.get("variants", [result.run])), dict[str, list[str]]()
    rows = {(row.variant, row.metric, row.key, row.players): row for row in result.rows}
    for each in result.run.get("understated", ()):
        row = rows[each["variant"], each["metric"], each["key"], each["players"]]
        wording = (
            N_("In {variant} it is almost never played: {figure} a round, of {copies} in the deck ({basis}).")
            if row.metric == CARDS_USED
            else N_("In {variant}, forbidding it costs nothing that this sample shows: {figure} ({basis}).")
        )
        fields = {"variant": variant_text(row.variant), "figure": figure_text(row), "basis": basis_text(row)}
        reasons.setdefault(each["row"], []).append(translate(wording, copies=each["copies"], **fields))
    for name, found in reasons.items():
        rest = len(found) - _MOST_REASONS
        yield paragraph(
            tr("The figures for {card} may understate it.", card=titles.of_row(name)),
            *found[:_MOST_REASONS],
            tr("Further such cases: {count}.", count=rest) if rest > 0 else "",
        )


def keyed_rows(result: Estimates, metric: str) -> list[ResultRow]:
    return [row for row in result.rows_of(metric, "simulated") if row.key is not None]


def finding(result: Estimates, metric: str, *, is_title: bool = False) -> str:
    """Say what a metric shows. A plot's title leaves the intervals to the plot."""
    about, title = result.run["metrics"][metric], title_of(result, metric)
    rows, whole = keyed_rows(result, metric), result.find(metric)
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


def exact_check(result: Estimates) -> list[str]:
    pairs = [(row, result.find(row.metric, row.key)) for row in result.rows if row.method == "exact"]
    covered = sum(bool(s and (s.low or 0) <= e.estimate <= (s.high or e.estimate)) for e, s in pairs)
    wording = N_("{covered} of the {count} exact values lie within the simulated interval.")
    return [translate(wording, covered=covered, count=len(pairs))] if pairs else []

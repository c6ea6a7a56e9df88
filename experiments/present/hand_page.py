"""A result of `hand`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from experiments.advice import TITLES
from experiments.present import story, study_page
from experiments.present.language import Verbatim, listing, paragraph, term, tr, variant_text
from experiments.present.numbers import HOW_TO_READ, basis_text, figure_text
from experiments.present.sheets import Cell, Column, Document, Finding, Page, Sheet, plain_columns
from experiments.result import Result, Row, find, rows_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLAYED_OUT = (
    "Unknown cards are dealt at random, and the scripted players play the game out, each seeing only its own "
    "hand. So a chance is theirs, not that of perfect play."
)
_MOST_PLOTTED = 25
_BRIEF_LINES = 40


def _cards_text(names: Sequence[str]) -> str:
    return Verbatim(story.cards_text(names).plain)


def _play_text(row: Row) -> str:
    more = row.more
    cards = more["cards"].split()
    if not more["rank"]:
        return Verbatim(" ".join([term(more["kind"]), *filter(None, [_cards_text(cards)])]))
    painted = more.get("palette") and dict(zip(("card", "colour"), more["palette"].split(), strict=True))
    return Verbatim(story.play_text({**more, "cards": cards, "palette": painted}).plain)


def _situation(result: Result) -> Iterator[str]:
    run = result.run
    if run["wilds"]:
        yield tr("Wild: {cards}.", cards=_cards_text(run["wilds"]))
    others = (
        tr(
            "seat {seat} {what}",
            seat=seat,
            what=_cards_text(hand) + f" ?{size - len(hand)}" * (size > len(hand))
            if hand
            else tr("holds {count}", count=size),
        )
        for seat, (hand, size) in enumerate(zip(run["hands"], run["sizes"], strict=True))
        if seat != run["seat"]
    )
    yield tr("The other hands are taken to be: {hands}.", hands=listing(others))
    if run["to_beat"]:
        kind, rank, size = run["to_beat"]
        wording = "Seat {turn} is to beat seat {maker}'s {kind} of rank {rank} and size {size}."
        yield tr(wording, turn=run["turn"], maker=run["maker"], kind=term(kind), rank=tr(rank), size=size)
    else:
        yield tr("Seat {turn} leads.", turn=run["turn"])


def _moves(result: Result) -> list[Row]:
    """The likeliest to win first, and among equals the one that gains most."""
    gains = {row.key: row.estimate for row in rows_of(result, "move_payment")}
    return sorted(rows_of(result, "move_win_rate"), key=lambda row: (-row.estimate, -gains.get(row.key, 0)))


def _points(result: Result) -> Iterator[str]:
    for row in rows_of(result, "choice"):
        yield tr("The planner's choice: {play}.", play=_play_text(row))
    if result.run["seat"] == result.run["turn"] and not any(
        r.estimate for r in rows_of(result, "legal_plays")
    ):
        yield tr("The hand has no legal play.")
    split = rows_of(result, "split")
    yield (
        tr("Fewest plays to shed it: {count}.", count=len(split))
        if split
        else tr("No split into plays was found.")
    )
    if not rows_of(result, "bombs"):
        yield tr("It has no bomb.")
    for row in (*rows_of(result, "win_rate"), *rows_of(result, "payment")):
        yield tr(
            "{title}: {figure} ({basis}).",
            title=tr(TITLES[row.metric]),
            figure=figure_text(row),
            basis=basis_text(row),
        )
    if len({row.estimate for row in _moves(result)}) > 1:
        moves = _moves(result)
        is_clear = (moves[0].low or 0) > (moves[1].high or 1)
        yield paragraph(
            tr(
                "The move that won most often: {play}, at {figure}.",
                play=_play_text(moves[0]),
                figure=figure_text(moves[0]),
            ),
            "" if is_clear else "The next one is not clearly worse.",
        )


def _sample(rows: Sequence[Row]) -> list[str]:
    return [tr("Samples: {samples}.", samples=basis_text(rows[0]))]


def _by_column(result: Result, title: str, metrics: Sequence[str]) -> Iterator[Sheet]:
    metrics = [metric for metric in metrics if rows_of(result, metric)]
    if metrics:
        lines: list[list[Cell]] = [
            [
                result.run["columns"][row.key],
                *(find(result, m, row.key) or find(result, m, row.key, "exact") for m in metrics),
            ]
            for row in rows_of(result, metrics[0])
        ]
        columns = [*plain_columns("Measure"), *(Column(metric, TITLES[metric]) for metric in metrics)]
        yield Sheet(title, columns, lines, _sample(rows_of(result, metrics[-1])))


def _by_kind(rows: Sequence[Row]) -> Sheet:
    """A long list, for a terminal: the ranks that each kind can have."""
    ranks: dict[str, dict[str, None]] = {}
    for row in rows:
        size = f"×{row.estimate:.0f}" * (row.more["kind"] == "bomb")
        ranks.setdefault(row.more["kind"], {})[tr(row.more["rank"]) + size] = None
    lines = [[term(kind), Verbatim(" ".join(found))] for kind, found in ranks.items()]
    note = tr("All {count} moves, with their cards, are in --format markdown.", count=len(rows))
    return Sheet(TITLES["legal_plays"], plain_columns("Kind of play", "Ranks"), lines, [note])


def _sheets(result: Result, *, brief: bool = False) -> Iterator[Sheet]:
    if moves := _moves(result):
        metrics = [metric for metric in ("win_rate", "payment") if rows_of(result, metric)]
        lines: list[list[Cell]] = [
            [_play_text(row), *(find(result, f"move_{m}", row.key) for m in metrics)] for row in moves
        ]
        columns = [*plain_columns("Move"), *(Column(metric, TITLES[metric]) for metric in metrics)]
        yield Sheet(TITLES["move_win_rate"], columns, lines, _sample(moves))
    for metric in ("split", "bombs") if moves else ("legal_plays", "bombs", "split"):
        if brief and len(rows_of(result, metric)) > _BRIEF_LINES and metric == "legal_plays":
            yield _by_kind(rows_of(result, metric))
        elif rows := rows_of(result, metric):
            yield Sheet(TITLES[metric], plain_columns("Move"), [[_play_text(row)] for row in rows])
    yield from _by_column(
        result, "Among random hands", ["holds", *(m for m in TITLES if m.startswith("share_"))]
    )
    yield from _by_column(
        result, "What the others hold", [m for m in TITLES if m.startswith(("partner", "rivals"))]
    )


def _plot(result: Result, title: str, metrics: Sequence[str]) -> "Figure":
    from experiments.present import style

    is_moves = metrics[0] == "move_win_rate"
    series = [_moves(result)[:_MOST_PLOTTED] if is_moves else rows_of(result, metric) for metric in metrics]
    names = [_play_text(row) if is_moves else tr(result.run["columns"][row.key]) for row in series[0]]
    caption = paragraph(*_sample(series[0]), style.INTERVALS)
    figure, (axes,) = style.new_figure(1, 1, [caption], (8.0, 1.6 + 0.42 * len(names)))
    for number, (metric, rows) in enumerate(zip(metrics, series, strict=True)):
        ys = [place + 0.2 * (number - (len(series) - 1) / 2) for place in range(len(rows))]
        style.draw_across(axes, ys, rows, tr(TITLES[metric]), number)
    style.label_across(axes, title, "Share", names, "share")
    if len(series) > 1:
        axes.legend(
            fontsize=8, loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False, borderaxespad=0
        )
    return figure


def page(result: Result) -> Page:
    run = result.run
    title = tr(
        "{subject}: {text}", subject=variant_text(run["variant"]), text=_cards_text(run["hands"][run["seat"]])
    )
    notes = [paragraph(*_situation(result)), *map(tr, run["notes"])]
    if rows_of(result, "win_rate"):
        notes += [tr(_PLAYED_OUT), tr(HOW_TO_READ)]
    heading = tr("The hand of seat {seat}", seat=run["seat"])
    whole = Document(title, notes, list(_sheets(result)), [Finding(heading, list(_points(result)))])
    wanted = {
        "move_win_rate": (TITLES["move_win_rate"], ["move_win_rate"]),
        "rank": ("Among random hands", [metric for metric in TITLES if metric.startswith("share_")]),
        "others": ("What the others hold", ["partner_holds", "rivals_hold"]),
    }
    plots = {
        name: partial(_plot, result, title, found)
        for name, (title, metrics) in wanted.items()
        if (found := [metric for metric in metrics if rows_of(result, metric)])
    }
    return Page(
        whole,
        replace(whole, sheets=list(_sheets(result, brief=True))),
        plots,
        [_PLAYED_OUT, *study_page.METHOD],
    )

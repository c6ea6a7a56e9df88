"""The findings, tables and plots of a result of `hand`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from experiments.advice.experiment import BOMB_KINDS, TITLES
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render import transcript
from experiments.render.cards import cards_text
from experiments.render.document import (
    MOST_FINDINGS,
    CardRow,
    Cell,
    Column,
    Document,
    Page,
    Position,
    Section,
    Table,
    plain_columns,
)
from experiments.render.i18n import Verbatim, listing, paragraph, term, tr, translate, variant_text
from experiments.render.numbers import HOW_TO_READ, basis_text, figure_text, value_text
from experiments.render.titles import NO_TITLES, CardTitles
from experiments.reports.simulation import page as simulation_page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLAYED_OUT = N_(
    "Unknown cards are dealt at random, and the scripted players play the game out, each seeing only its own "
    "hand. So a chance is theirs, not that of perfect play."
)
_SPLIT_NOTE = N_(
    "This counts a bomb as a play like any other, so it may break bombs that a player would keep."
)
_MOST_PLOTTED = 25
_BRIEF_LINES = 14


def _cards_text(names: Sequence[str], titles: CardTitles = NO_TITLES) -> str:
    return Verbatim(cards_text(names, titles).plain)


def _play_text(result: Estimates, row: ResultRow) -> str:
    more, titles = row.more, CardTitles(result.run)
    cards, attached = more["cards"].split(), (more.get("attached") or "").split()
    if more["kind"] == "pass" and cards:
        return tr("{card} in place of a pass", card=_cards_text(cards, titles))
    if not more["rank"]:
        return Verbatim(" ".join([term(more["kind"]), *filter(None, [_cards_text(cards, titles)])]))
    if len(cards) == 1 and not (more.get("palette") or more.get("reverse") or attached):
        return _cards_text(cards)
    painted = more.get("palette") and dict(zip(("card", "colour"), more["palette"].split(), strict=True))
    event = {**more, "cards": cards, "palette": painted, "attached": attached}
    return Verbatim(transcript.play_text(event, titles).plain)


def _hand_text(known: Sequence[str], size: int, titles: CardTitles) -> str:
    if not known:
        return tr("holds {count}", count=size)
    text = _cards_text(known, titles)
    return f"{text} ?{size - len(known)}" if size > len(known) else text


def _situation(result: Estimates) -> Iterator[str]:
    run = result.run
    if run["wilds"]:
        yield tr("Wild: {cards}.", cards=_cards_text(run["wilds"]))
    others = (
        tr("seat {seat} {what}", seat=seat, what=_hand_text(hand, size, CardTitles(run)))
        for seat, (hand, size) in enumerate(zip(run["hands"], run["sizes"], strict=True))
        if seat != run["seat"]
    )
    yield tr("The other hands are taken to be: {hands}.", hands=listing(others))
    if run["to_beat"]:
        kind, rank, size = run["to_beat"]
        wording = (
            N_("Seat {turn} is to beat seat {maker}'s {rank}.")
            if size == 1
            else N_("Seat {turn} is to beat seat {maker}'s {size}-card {kind} ({rank}).")
        )
        yield translate(
            wording, turn=run["turn"], maker=run["maker"], kind=term(kind), rank=term(rank), size=size
        )
    else:
        yield tr("Seat {turn} leads.", turn=run["turn"])


def _moves(result: Estimates) -> list[ResultRow]:
    """Return the moves, the likeliest to win first, and among equals the one that gains most."""
    gains = {row.key: row.estimate for row in result.rows_of("move_payment")}
    return sorted(result.rows_of("move_win_rate"), key=lambda row: (-row.estimate, -gains.get(row.key, 0)))


def _is_clearly_above(row: ResultRow | None, other: ResultRow | None) -> bool:
    """Whether both figures are there, and the first one's interval lies wholly above the other's."""
    if row is None or other is None or row.low is None or other.high is None:
        return False
    return row.low > other.high


def _gain(result: Estimates, move: ResultRow) -> ResultRow | None:
    return result.find("move_payment", move.key)


def _against_next(result: Estimates, best: ResultRow, second: ResultRow) -> str:
    gain, its_gain, play = _gain(result, best), _gain(result, second), _play_text(result, second)
    if best.estimate == second.estimate and _is_clearly_above(gain, its_gain):
        wording = N_("The next best, {play}, wins as often but gains less: {figure}, against {best}.")
        return translate(wording, play=play, figure=figure_text(its_gain), best=figure_text(gain))
    wording = (
        N_("The next best is {play}, at {figure}.")
        if _is_clearly_above(best, second)
        else N_("This sample cannot tell it from the next best, {play}, at {figure}.")
    )
    return translate(wording, play=play, figure=figure_text(second))


def _best_move(result: Estimates) -> Iterator[str]:
    if not (moves := _moves(result)):
        return
    best, *others = moves
    wording = (
        N_("Best move: {play}, with a chance of winning of {figure} ({basis}).")
        if others
        else N_("The only move: {play}, with a chance of winning of {figure} ({basis}).")
    )
    yield paragraph(
        translate(wording, play=_play_text(result, best), figure=figure_text(best), basis=basis_text(best)),
        _against_next(result, best, others[0]) if others else "",
    )
    richest = max(result.rows_of("move_payment"), key=lambda row: row.estimate, default=None)
    if richest and _is_clearly_above(richest, _gain(result, best)):
        yield tr(
            "Another move wins less often but gains more: {play}, at {figure}, against {best}.",
            play=_play_text(result, richest),
            figure=figure_text(richest),
            best=figure_text(_gain(result, best)),
        )


def _planners_move(result: Estimates) -> Iterator[str]:
    moves = _moves(result)
    for row in result.rows_of("choice"):
        chance = result.find("choice_win_rate", row.key) or result.find("move_win_rate", row.key)
        if chance is None:
            yield tr("The planner's choice: {play}.", play=_play_text(result, row))
        elif row.key != moves[0].key:
            wording = N_("The planner's choice: {play}, with a chance of winning of {figure}.")
            yield translate(wording, play=_play_text(result, row), figure=figure_text(chance))
        elif len(moves) > 1:
            yield tr("That is the planner's choice too.")


def _chances(result: Estimates) -> Iterator[str]:
    wording = (
        N_("{title}, if this move too is left to the scripted player: {figure} ({basis}).")
        if _moves(result)
        else N_("{title}: {figure} ({basis}).")
    )
    for row in (*result.rows_of("win_rate"), *result.rows_of("payment")):
        yield translate(
            wording, title=translate(TITLES[row.metric]), figure=figure_text(row), basis=basis_text(row)
        )


def _plays_needed(result: Estimates) -> Iterator[str]:
    split, free = result.rows_of("split"), result.find("fewest_plays_bombs_free", None, "exact")
    if not split:
        yield tr("No split into plays was found.")
    elif free and result.rows_of("bombs"):
        wording = N_("Fewest plays to shed it: {free} if bombs are free, or {count} if each bomb is a play.")
        yield translate(wording, free=figure_text(free), count=len(split))
    else:
        yield tr("Fewest plays to shed it: {count}.", count=len(split))
    kinds = [row.more["kind"] for row in result.rows_of("arrangement") if row.more["rank"]]
    if bombs := sum(kind in BOMB_KINDS for kind in kinds):
        wording = N_("Bombs in the planner's arrangement: {bombs}. Other plays: {others}.")
        yield translate(wording, bombs=bombs, others=len(kinds) - bombs)
    if not result.rows_of("bombs"):
        yield tr("It has no bomb.")


def _points(result: Estimates) -> Iterator[str]:
    yield from _best_move(result)
    yield from _planners_move(result)
    if result.run["seat"] == result.run["turn"] and not any(
        r.more["kind"] != "pass" for r in result.rows_of("legal_plays")
    ):
        yield tr("The hand has no legal play.")
    yield from _chances(result)
    yield from _plays_needed(result)


def _column_text(result: Estimates, row: ResultRow) -> str:
    return CardTitles(result.run).of_measure(result.run["columns"][str(row.key)])


def _sample(rows: Sequence[ResultRow]) -> list[str]:
    return [tr("Samples: {samples}.", samples=basis_text(rows[0]))]


def _by_column(result: Estimates, title: str, metrics: Sequence[str]) -> Iterator[Table]:
    metrics = [metric for metric in metrics if result.rows_of(metric)]
    if metrics:
        lines: list[list[Cell]] = [
            [
                _column_text(result, row),
                *(result.find(m, row.key) or result.find(m, row.key, "exact") for m in metrics),
            ]
            for row in result.rows_of(metrics[0])
        ]
        columns = [*plain_columns(N_("Measure")), *(Column(metric, TITLES[metric]) for metric in metrics)]
        yield Table(title, columns, lines, _sample(result.rows_of(metrics[-1])))


def _by_kind(rows: Sequence[ResultRow]) -> Table:
    """Shorten a long list of plays for a terminal, to the ranks that each kind can have."""
    ranks: dict[str, dict[str, None]] = {}
    for row in rows:
        size = f"×{row.estimate:.0f}" if row.more["kind"] == "bomb" else ""
        ranks.setdefault(row.more["kind"], {})[translate(row.more["rank"]) + size] = None
    lines = [[term(kind), Verbatim(" ".join(found))] for kind, found in ranks.items()]
    note = tr("All {count} moves, with their cards, are in --format markdown.", count=len(rows))
    return Table(TITLES["legal_plays"], plain_columns(N_("Kind of play"), N_("Ranks")), lines, [note])


def _lists(result: Estimates, *, brief: bool) -> Iterator[str]:
    """The lists of plays to show. A terminal gets the shortest split only for want of an arrangement."""
    yield "arrangement"
    yield "bombs"
    if not (brief and result.rows_of("arrangement")):
        yield "split"
    if not _moves(result):
        yield "legal_plays"


def _move_tables(result: Estimates) -> Iterator[Table]:
    if moves := _moves(result):
        metrics = [metric for metric in ("win_rate", "payment") if result.rows_of(metric)]
        lines: list[list[Cell]] = [
            [_play_text(result, row), *(result.find(f"move_{m}", row.key) for m in metrics)] for row in moves
        ]
        columns = [*plain_columns(N_("Move")), *(Column(metric, TITLES[metric]) for metric in metrics)]
        yield Table(TITLES["move_win_rate"], columns, lines, _sample(moves))


def _play_tables(result: Estimates, *, brief: bool = False) -> Iterator[Table]:
    for metric in _lists(result, brief=brief):
        if brief and len(result.rows_of(metric)) > _BRIEF_LINES and metric == "legal_plays":
            yield _by_kind(result.rows_of(metric))
        elif rows := result.rows_of(metric):
            notes = [translate(_SPLIT_NOTE)] if metric == "split" and result.rows_of("bombs") else []
            yield Table(
                TITLES[metric], plain_columns(N_("Move")), [[_play_text(result, row)] for row in rows], notes
            )


def _rank_tables(result: Estimates) -> Iterator[Table]:
    yield from _by_column(
        result, N_("Among random hands"), ["holds", *(m for m in TITLES if m.startswith("share_"))]
    )


def _others_tables(result: Estimates) -> Iterator[Table]:
    yield from _by_column(
        result, N_("What the others hold"), [m for m in TITLES if m.startswith(("partner", "rivals"))]
    )


def _plot(result: Estimates, title: str, metrics: Sequence[str]) -> "Figure":
    from experiments.render import style

    is_moves = metrics[0] == "move_win_rate"
    series = [_moves(result)[:_MOST_PLOTTED] if is_moves else result.rows_of(metric) for metric in metrics]
    names = [_play_text(result, row) if is_moves else _column_text(result, row) for row in series[0]]
    caption = paragraph(*_sample(series[0]), style.INTERVALS)
    figure, (axes,) = style.new_figure(1, 1, [caption], (6.4, 1.9 + 0.36 * len(names)))
    for number, (metric, rows) in enumerate(zip(metrics, series, strict=True)):
        ys = [place + 0.2 * (number - (len(series) - 1) / 2) for place in range(len(rows))]
        style.draw_across(axes, ys, rows, translate(TITLES[metric]), number)
    style.label_across(axes, title, N_("Share"), names, "share")
    if len(series) > 1:
        style.legend_above(axes)
    return figure


def _moves_title(result: Estimates) -> str:
    moves = _moves(result)
    if len(moves) < 2:
        return TITLES["move_win_rate"]
    if _is_clearly_above(moves[0], moves[1]):
        return tr("The move that wins most often: {play}", play=_play_text(result, moves[0]))
    return tr("No one move clearly wins most often")


def _likeliest_title(result: Estimates, metric: str, wording: str) -> str:
    """State the largest of a plot's figures."""
    row = max(result.rows_of(metric), key=lambda row: row.estimate)
    return translate(wording, share=value_text(row), measure=_column_text(result, row))


def _plots(result: Estimates) -> dict[str, Callable[[], "Figure"]]:
    def measured(*metrics: str) -> list[str]:
        return [metric for metric in metrics if result.rows_of(metric)]

    plots: dict[str, Callable[[], Figure]] = {}
    if metrics := measured("move_win_rate"):
        plots["move_win_rate"] = partial(_plot, result, _moves_title(result), metrics)
    if metrics := measured(*(metric for metric in TITLES if metric.startswith("share_"))):
        title = _likeliest_title(result, metrics[0], N_("{measure}: {share} of random hands have fewer"))
        plots["rank"] = partial(_plot, result, title, metrics)
    if metrics := measured("partner_holds", "rivals_hold"):
        title = _likeliest_title(
            result, metrics[-1], N_("{measure}: the rivals have some {share} of the time")
        )
        plots["others"] = partial(_plot, result, title, metrics)
    return plots


def _cards_of(result: Estimates, seat: int) -> CardRow:
    hand = result.run["hands"][seat]
    return CardRow(
        tr("Seat {seat}", seat=seat), hand, result.run["sizes"][seat] - len(hand), CardTitles(result.run)
    )


def _sections(result: Estimates, points: Sequence[str]) -> Iterator[Section]:
    seats = Position([_cards_of(result, seat) for seat, size in enumerate(result.run["sizes"]) if size])
    yield Section(tr("What is the position?"), positions=[seats])
    if tables := list(_move_tables(result)):
        yield Section(tr("Which move is best?"), tables=tables)
    yield Section(tr("How does the hand split into plays?"), points, details=list(_play_tables(result)))
    if tables := list(_rank_tables(result)):
        yield Section(tr("How good is the hand?"), plots=["rank"], details=tables)
    if tables := list(_others_tables(result)):
        yield Section(tr("What the others hold"), plots=["others"], details=tables)


def page(result: Estimates) -> Page:
    run, points, plots = result.run, list(_points(result)), _plots(result)
    notes = [paragraph(*_situation(result)), *map(tr, run["notes"])]
    if result.rows_of("win_rate"):
        notes += [translate(_PLAYED_OUT), translate(HOW_TO_READ)]
    heading = tr("The hand of seat {seat}", seat=run["seat"])
    needed = list(_plays_needed(result))
    whole = Document(
        tr("{subject}: {text}", subject=variant_text(run["variant"]), text=heading),
        notes,
        [],
        list(
            _sections(
                result,
                [point for place, point in enumerate(points) if place >= MOST_FINDINGS or point in needed],
            )
        ),
        summary=points[:MOST_FINDINGS],
        position=Position([_cards_of(result, run["seat"])]),
    )
    tables = [
        *_move_tables(result),
        *_play_tables(result, brief=True),
        *_rank_tables(result),
        *_others_tables(result),
    ]
    brief = replace(whole, sections=[], tables=tables)
    return Page(whole, brief, plots, [_PLAYED_OUT, *simulation_page.METHOD], lead=next(iter(plots), None))

"""The tables of a result of `hand`. Each function returns none if the result lacks its figures."""

from collections.abc import Iterator, Sequence

from experiments.advice.experiment import TITLES
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render.document import Cell, Table, TableColumn, plain_columns
from experiments.render.i18n import Verbatim, term, tr, translate
from experiments.reports.advice.findings import column_text, play_text, ranked_moves, sample_note

_SPLIT_NOTE = N_(
    "This counts a bomb as a play like any other, so it may break bombs that a player would keep."
)
_BRIEF_LINES = 14


def measured(result: Estimates, *beginnings: str) -> list[str]:
    """Name the result's metrics that begin in any of these ways."""
    return [metric for metric in TITLES if metric.startswith(beginnings) and result.rows_of(metric)]


def _columns(first: str, metrics: Sequence[str]) -> list[TableColumn]:
    return [*plain_columns(first), *(TableColumn(metric, TITLES[metric]) for metric in metrics)]


def moves(result: Estimates) -> Iterator[Table]:
    if rows := ranked_moves(result):
        metrics = measured(result, "win_rate", "payment")
        lines: list[list[Cell]] = [
            [play_text(result, row), *(result.find(f"move_{m}", row.key) for m in metrics)] for row in rows
        ]
        yield Table(TITLES["move_win_rate"], _columns(N_("Move"), metrics), lines, [sample_note(rows)])


def plays(result: Estimates, *, brief: bool = False) -> Iterator[Table]:
    """Yield the lists of plays. A terminal gets the shortest split only for want of an arrangement."""
    is_left_out = {"split": brief and result.rows_of("arrangement"), "legal_plays": ranked_moves(result)}
    for metric in ("arrangement", "bombs", "split", "legal_plays"):
        if is_left_out.get(metric) or not (rows := result.rows_of(metric)):
            continue
        if brief and metric == "legal_plays" and len(rows) > _BRIEF_LINES:
            yield _by_kind(rows)
        else:
            notes = [_SPLIT_NOTE] if metric == "split" and result.rows_of("bombs") else []
            lines = [[play_text(result, row)] for row in rows]
            yield Table(TITLES[metric], plain_columns(N_("Move")), lines, notes)


def _by_kind(rows: Sequence[ResultRow]) -> Table:
    """Shorten a long list of plays for a terminal, to the ranks that each kind can have."""
    ranks: dict[str, dict[str, None]] = {}
    for row in rows:
        size = f"×{row.estimate:.0f}" if row.more["kind"] == "bomb" else ""
        ranks.setdefault(row.more["kind"], {})[translate(row.more["rank"]) + size] = None
    lines = [[term(kind), Verbatim(" ".join(found))] for kind, found in ranks.items()]
    note = tr("All {count} moves, with their cards, are in --format markdown.", count=len(rows))
    return Table(TITLES["legal_plays"], plain_columns(N_("Kind of play"), N_("Ranks")), lines, [note])


def _by_column(result: Estimates, title: str, metrics: Sequence[str]) -> Iterator[Table]:
    if metrics:
        lines: list[list[Cell]] = [
            [
                column_text(result, row),
                *(result.find(m, row.key) or result.find(m, row.key, "exact") for m in metrics),
            ]
            for row in result.rows_of(metrics[0])
        ]
        yield Table(
            title, _columns(N_("Measure"), metrics), lines, [sample_note(result.rows_of(metrics[-1]))]
        )


def rank(result: Estimates) -> Iterator[Table]:
    return _by_column(result, N_("Among random hands"), measured(result, "holds", "share_"))


def others(result: Estimates) -> Iterator[Table]:
    return _by_column(result, N_("What the others hold"), measured(result, "partner_", "rivals_"))

"""Makes figures cover the differences between the networks that shared a run's games."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import ceil, floor, inf, isfinite

from experiments.core.estimates import ResultRow
from sim.stats.inference import across_networks, any_of
from sim.stats.intervals import Estimate
from sim.stats.totals import TaskTotals


def over_networks(rows_from: Callable[..., Iterable[ResultRow]], *totals: TaskTotals) -> list[ResultRow]:
    """Return the rows that some tasks' totals give, widened by those that each network's own totals give."""
    return widened(rows_from(*totals), rows_from, *totals)


def widened(
    pooled: Iterable[ResultRow], rows_from: Callable[..., Iterable[ResultRow]], *totals: TaskTotals
) -> list[ResultRow]:
    """Do the same, where the rows of the whole totals are already at hand."""
    count = min((len(each.of_networks) for each in totals if each.of_networks), default=0)
    apart = [
        {_name(row): row for row in rows_from(*(t.of_networks[n] if t.of_networks else t for t in totals))}
        for n in range(count)
    ]
    return [_covering(row, [own.get(_name(row)) for own in apart]) if apart else row for row in pooled]


def reach_of(share: ResultRow) -> float:
    """Return how far a share's interval reaches from its estimate."""
    return max((1 if share.high is None else share.high) - share.estimate, share.estimate - (share.low or 0))


def _name(row: ResultRow) -> tuple[object, ...]:
    return row.variant, row.metric, row.key, row.players, row.method


def _covering(row: ResultRow, found: Sequence[ResultRow | None]) -> ResultRow:
    own, is_tested = [each for each in found if each], "p_value" in row.more
    if len(own) < len(found):  # Some network had nothing to measure.
        return row.adding(p_any=1.0, p_networks=1.0) if is_tested else row
    if row.method != "simulated" or all(each == row for each in own):
        return row
    values = [each.estimate for each in own]
    over_deals = Estimate(
        row.estimate, -inf if row.low is None else row.low, inf if row.high is None else row.high
    )
    (_, low, high), p = across_networks(over_deals, values, row.scale)
    if all(float(number).is_integer() for number in (*over_deals, *values)):  # It is a quantile.
        low, high = floor(low), ceil(high)
    more = {"lowest_network": min(values), "highest_network": max(values)}
    if row.metric.endswith("_win_rate"):  # for `--precision`
        more["deals_reach"] = reach_of(row)
    if is_tested:
        more |= {"p_any": any_of([each.more.get("p_value", 1) for each in own]), "p_networks": p}
    lowest, highest = (float(end) if isfinite(end) else None for end in (low, high))
    return replace(row.adding(**more), low=lowest, high=highest)

"""A distribution's quantiles, as tables show them."""

from collections.abc import Sequence

from experiments.core.distributions import quantile
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.document import Column
from experiments.render.i18n import Verbatim

_SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
QUANTILE_COLUMNS = [Column(f"quantile_{100 * share:.0f}", Verbatim(f"{share:.0%}")) for share in _SHARES]
QUANTILE_NOTE = N_(
    "Each is the least value with that share at or below it, and its 95% interval. Intervals of quantiles "
    "and bins count each deal or match once, which is cautious where it gives several values."
)


def quantile_cells(rows: Sequence[ResultRow]) -> list[str]:
    found = (quantile(rows, share) for share in _SHARES)
    return [Verbatim(f"{value} [{low or '…'}, {high or '…'}]") for value, low, high in found]

"""Figures as text, with as many digits as their intervals justify."""

from math import floor, log10
from typing import Any

from experiments.result import Row

HOW_TO_READ = "Simulated figures carry 95% intervals; '< x' is the upper bound of an event never seen."
_SMALLEST_PLAIN = 1e-5


def figure_text(row: Row | None) -> str:
    """As `75.93% ±0.03`, `0.002% [0.001, 0.005]`, `< 0.0004%`, or with no interval if there is no error."""
    if row is None:
        return "–"
    factor, sign = (100, "%") if row.scale == "share" else (1, "")
    value = row.estimate * factor
    if row.method != "simulated":
        return _exact_text(value, factor) + sign
    if row.low is None or row.high is None:
        return f"{value:g}{sign} [too few to bound]"
    below, above = value - row.low * factor, row.high * factor - value
    if value == 0 and row.scale != "signed":
        return f"< {_rounded(above, _places(above))}{sign}"
    places = _places(max(below, above))
    if abs(above - below) <= 0.1 * above:
        return f"{_rounded(value, places)}{sign} ±{_rounded(max(below, above), places)}"
    low, high = _rounded(value - below, places), _rounded(value + above, places)
    return f"{_rounded(value, places)}{sign} [{low}, {high}]"


def _places(error: float) -> int:
    """Decimal places that show two digits of the error."""
    return max(0, 1 - floor(log10(error)))


def _rounded(value: float, places: int) -> str:
    return f"{value:.{places}f}" if value == 0 or abs(value) >= _SMALLEST_PLAIN else f"{value:.1e}"


def _exact_text(value: float, whole: int) -> str:
    if value == round(value):
        return f"{value:.0f}"
    if whole > 1 and value > whole - 0.0005:
        return f"> {whole - 0.001}"
    return f"{value:#.5g}" if abs(value) >= 0.001 else f"{value:.2e}"


def sample_text(run: dict[str, Any]) -> str:
    """What a result's simulated figures rest on."""
    players = f", {run['players'].replace(',', ' against ')} players" if run["players"] else ""
    seatings = f", each in {run['seatings']} seatings" if run["seatings"] > 1 else ""
    unit = "match" if run["unit"] == "matches" else run["unit"].removesuffix("s")
    count = f"1 {unit}" if run["count"] == 1 else f"{run['count']:,} {run['unit']}"
    return f"{run['variant']}: {count}{seatings}{players}, seed {run['seed']}"

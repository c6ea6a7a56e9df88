"""Figures as text, with as many digits as their intervals justify."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import ceil, floor, log10

from experiments.core.estimates import ResultRow, Run, TrainedRecord
from experiments.core.marks import N_
from experiments.core.networks import reach_of
from experiments.render import i18n
from experiments.render.i18n import Verbatim, listing, ngettext, player_text, players_text, tr, variant_text
from sim.stats.metrics import Scale

POINTS = N_("Pts are percentage points.")
_METHOD_NAMES = {"exact": N_("exact"), "formula": N_("formula"), "simulated": N_("simulated")}
_SMALLEST_PLAIN = 1e-5
_ROUNDING_ERROR = 1e-10


def factor_of(scale: Scale) -> int:
    """Shares are shown in percent, and their differences in points."""
    return 100 if scale in ("share", "gap") else 1


@i18n.as_field.register
def figure_text(row: ResultRow | None) -> str:
    """Write a figure as `75.93% ±0.03`, `0.002% [0.001, 0.005]`, `< 0.0004%` or `+4.8 ±0.1 pts`."""
    if row is None:
        return "–"
    text = _bare_text(row, factor_of(row.scale), "%" if row.scale == "share" else "")
    if row.scale in ("gap", "signed") and row.estimate > _ROUNDING_ERROR:
        text = "+" + text
    return tr("{figure} pts", figure=text) if row.scale == "gap" else Verbatim(text)


def value_text(row: ResultRow) -> str:
    """Write a figure without its interval, for the title of a plot that draws the interval."""
    return Verbatim(re.sub(r" (±\S+|\[.*\]|\(\d+/\d+\))", "", figure_text(row)))


def rough_text(row: ResultRow | None, digits: int = 2) -> str:
    """Write a figure for a headline: in so many digits, or as many as its interval supports."""
    if row is None or row.estimate == 0 or (row.method != "simulated" and _is_rare(row)):
        return value_text(row) if row else figure_text(None)
    value, reach = (factor_of(row.scale) * each for each in (row.estimate, reach_of(row)))
    size = min(value, 100 - value) or value if row.scale == "share" else abs(value)  # 99.8% is not 100%.
    first = -floor(log10(size))  # the decimal place of its first digit
    places = min(first + digits - 1, -floor(log10(reach or _ROUNDING_ERROR)))
    places = max(0, places, min(first, 1) if row.scale in ("gap", "signed") else first)
    text = f"{value:{'+' * (row.scale in ('gap', 'signed'))}z,.{places}f}" + "%" * (row.scale == "share")
    return tr("{figure} pts", figure=text) if row.scale == "gap" else Verbatim(text)


def rough_texts(rows: Sequence[ResultRow | None]) -> list[str]:
    """Round figures that stand side by side. They get a third digit if two would make them all look alike."""
    texts = [rough_text(row) for row in rows]
    given = [text for row, text in zip(rows, texts, strict=True) if row]
    return [rough_text(row, 3) for row in rows] if len(set(given)) == 1 < len(given) else texts


def spelt(text: str) -> str:
    """Spell out the points of a figure that stands in a sentence."""
    return Verbatim(re.sub(r"(?<![\d.])1 pts", "1 point", text).replace(" pts", " points"))


def legend(rows: Iterable[ResultRow]) -> str:
    """Explain just the signs that these figures are written with."""
    rows = list(rows)
    simulated = [row for row in rows if row.method == "simulated"]
    has_bounds = any(row.estimate == 0 and row.scale in ("share", "count") for row in simulated)
    return i18n.paragraph(
        "Intervals are 95%." if simulated else "",
        "'< x' is the upper bound of an event never seen." if has_bounds else "",
        POINTS if any(row.scale == "gap" for row in rows) else "",
    )


def _is_rare(row: ResultRow) -> bool:
    return row.scale == "share" and 0 < row.estimate < _SMALLEST_PLAIN


def _bare_text(row: ResultRow, factor: int, sign: str) -> str:
    value = row.estimate * factor
    if row.method != "simulated" and row.scale in ("gap", "signed"):
        return f"{value:z.3g}" if abs(value) > _ROUNDING_ERROR else "0"
    if row.method != "simulated" and _is_rare(row):
        odds = float(f"{1 / row.estimate:.2g}")
        return tr("1 in {odds}", odds=f"{odds:,.0f}" if odds < 1e12 else f"{odds:.1e}")
    if row.method != "simulated":
        fraction = row.more.get("fraction")
        return _exact_text(value, factor) + sign + (f" ({fraction})" if fraction else "")
    if row.low is None or row.high is None:
        note = tr("too few to bound")
        return f"{value:g}{sign} [{note}]"
    below, above = value - row.low * factor, row.high * factor - value
    places = _places(max(below, above))
    if value == 0 and row.scale in ("share", "count"):
        return f"< {_rounded(above, places)}{sign}"
    if abs(above - below) <= 0.1 * above:
        return f"{_rounded(value, places)}{sign} ±{_rounded(max(below, above), places)}"
    low, high = _rounded(value - below, places), _rounded(value + above, places)
    return f"{_rounded(value, places)}{sign} [{low}, {high}]"


def _places(error: float) -> int:
    """Decimal places that show two digits of the error."""
    return max(0, 1 - floor(log10(error))) if error > 0 else 0


def _rounded(value: float, places: int) -> str:
    is_tiny = places >= 7 and 0 < abs(value) < _SMALLEST_PLAIN
    return f"{value:.1e}" if is_tiny else f"{value:z.{places}f}"


def _exact_text(value: float, whole: int) -> str:
    if value == round(value):
        return f"{value:.0f}"
    if whole > 1 and value > whole - 0.0005:
        return f"> {whole - 0.001}"
    return f"{value:#.5g}" if abs(value) >= 0.001 else _rounded(value, _places(abs(value)) + 1)


def count_text(count: int | None, unit: str | None) -> str:
    count = count or 0
    return {
        "matches": ngettext("1 match", "{count:,} matches", count),
        "games": ngettext("1 game", "{count:,} games", count),
        "deals": ngettext("1 deal", "{count:,} deals", count),
        "draws": ngettext("1 draw", "{count:,} draws", count),
        "cards": ngettext("1 card", "{count:,} cards", count),
    }[str(unit)]


def size_text(row: ResultRow) -> str:
    return count_text(row.n, row.unit)


def basis_text(row: ResultRow) -> str:
    """Say who played, and how many games, for one figure."""
    if row.method != "simulated":
        return tr(_METHOD_NAMES[row.method])
    return listing([*([players_text(row.players)] if row.players else []), size_text(row)])


def sample_parts(run: Run) -> list[str]:
    """Describe a run's sample: its size, players and seed."""
    parts = [count_text(run["count"], run["unit"])]
    if run["seatings"] > 1:
        parts.append(tr("each in {seatings} seatings", seatings=run["seatings"]))
    if "lineup" in run:
        parts.append(tr("lineup {players}", players=" / ".join(map(player_text, run["lineup"]))))
    elif run["players"]:
        parts.append(tr("{players} players", players=players_text(run["players"])))
    return [*parts, tr("seed {seed}", seed=run["seed"])]


def sample_text(run: Run) -> str:
    return i18n.titled(variant_text(run["variant"]), sample_parts(run))


def bases_text(rows: Iterable[ResultRow], seed: int | None = None) -> str:
    """Say once each who played, and how many games, for some figures."""
    bases = [*dict.fromkeys(map(basis_text, rows)), *([] if seed is None else [tr("seed {seed}", seed=seed)])]
    return tr("Samples: {samples}.", samples=i18n.clauses(bases)) if bases else ""


def sizes_text(rows: Iterable[ResultRow]) -> str:
    """Give the range of some figures' samples, in each unit."""
    sizes: dict[str, set[int]] = {}
    for row in sorted(rows, key=lambda row: -(row.n or 0)):
        if row.n and row.unit:
            sizes.setdefault(row.unit, set()).add(row.n)
    ends = ((min(counts), max(counts), count_text(max(counts), unit)) for unit, counts in sizes.items())
    return listing(tr("{least:,} to {most}", least=a, most=text) if a < b else text for a, b, text in ends)


def rough_basis(figures: Iterable[ResultRow | None], real: Iterable[tuple[str, ResultRow]] = ()) -> str:
    """Give the players, samples and intervals that some rounded figures leave out.

    Of the named `real` differences that those intervals would seem to hide, the smallest gets its own.
    """
    if not (rows := [row for row in figures if row and row.method == "simulated"]):
        return ""
    players = list(dict.fromkeys(player_text(row.player) for row in rows if row.player))
    sample = tr("Computer players ({players}) played {sizes}.", sizes=sizes_text(rows), players=players)
    if any(row.low is None or row.high is None for row in rows):
        return i18n.paragraph(sample, "Some samples are too small for an interval.")
    widest = {factor_of(row.scale): reach_of(row) for row in sorted(rows, key=reach_of)}
    wordings = {100: N_("±{reach} percentage points"), 1: N_("±{reach} for a mean")}
    reaches = [tr(text, reach=_ceiled(n * widest[n])) for n, text in wordings.items() if n in widest]
    said = [sample, tr("95% intervals are within {reaches}.", reaches=reaches)]
    close = [(name, row) for name, row in real if abs(row.estimate) < 2 * widest.get(factor_of(row.scale), 0)]
    if close:
        name, row = min(close, key=lambda each: abs(each[1].estimate) / widest[factor_of(each[1].scale)])
        wording = N_("A verdict rests on the difference's own interval, which for {name} is {figure}.")
        said.append(tr(wording, name=name, figure=spelt(figure_text(row))))
    return i18n.paragraph(*said)


def _ceiled(value: float) -> str:
    scale = 10 ** max(0, _places(value) - (value < 1))
    return f"{ceil(value * scale) / scale:g}"


def networks_text(row: ResultRow) -> str:
    """Give the range of a figure over the networks that shared its games, if several did."""
    if row.more.get("lowest_network") is None or row.low is None or row.high is None:
        return ""
    reach, ends = (row.high - row.low) / 2, (row.more["lowest_network"], row.more["highest_network"])
    low, high = (value_text(replace(row, estimate=end, low=end - reach, high=end + reach)) for end in ends)
    return tr("The separately trained networks give from {low} to {high}.", low=low, high=high)


def trained_notes(records: Sequence[TrainedRecord], label: Callable[[str], str] = variant_text) -> list[str]:
    """Say under which rules each player was trained, and first of all where it plays others.

    Networks that were trained on rules drawn at random need no note.
    """
    variants: dict[tuple[str, str | None], dict[str, None]] = {}
    for each in sorted((r for r in records if r["rules"]), key=lambda each: not each["has_other_rules"]):
        other_rules = each["rules"] if each["has_other_rules"] else None
        variants.setdefault((each["player"].partition(":")[0], other_rules), {})[each["variant"]] = None
    return [
        tr(
            "Note: the player {player} was trained under {rules}, and not under {variants}, which it may "
            "misplay. `cardlab train` learns any rules."
            if other_rules
            else "In {variants}, the player {player} was trained under the rules that it plays.",
            player=player_text(player),
            rules=other_rules and variant_text(other_rules),
            variants=i18n.some_of(map(label, names)),
        )
        for (player, other_rules), names in variants.items()
    ]

"""Looks things up in a result of `design`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from experiments.comparison.experiment import DIFFERENCE
from experiments.core.estimates import Estimates, ResultRow
from experiments.render.i18n import Verbatim, tr, variant_text
from experiments.render.titles import CardTitles
from experiments.reports.comparison.lookup import Line
from experiments.rule_search.experiment import EFFECT, SIGNS
from experiments.rule_search.requirements import BASE, read_requirement, slack_of, with_base
from sim.stats.inference import LEVEL, holm
from sim.stats.intervals import Estimate


class Outcome:
    """A result of `design`, indexed by metric, variant and player."""

    def __init__(self, result: Estimates) -> None:
        self.run = run = result.run
        self.variants: list[str] = [variant["variant"] for variant in run["variants"]]
        self.base, self.finalists, self.winner = self.variants[0], run["finalists"], run["finalists"][0]
        self.players: list[str] = str(run["players"]).split(",")
        self.aims = dict.fromkeys(run["minimize"], SIGNS["minimize"])
        self.aims |= dict.fromkeys(run["maximize"], SIGNS["maximize"])
        self.measures = list(run["metrics"])  # with the aims first
        self.titles = CardTitles(*run["variants"], run)
        self._result = result
        self._rows = {(r.metric, r.variant, str(r.players).partition(",")[0]): r for r in result.rows}

    def row(self, metric: str, variant: str, player: str | None = None) -> ResultRow | None:
        """Return a figure. The default player is that of the search."""
        return self._rows.get((metric, variant, player or self.players[0]))

    def effects(self, measure: str) -> list[ResultRow]:
        """Return a measure's change with each option of the winner, the most important option first."""
        by_option: dict[str, list[ResultRow]] = {}
        for row in self._result.rows_of(measure + EFFECT):
            by_option.setdefault(row.more["option"], []).append(row)
        groups = sorted(by_option.values(), key=lambda rows: -max(abs(row.estimate) for row in rows))
        return [row for rows in groups for row in rows]

    def is_always_zero(self, measure: str) -> bool:
        return not any(row.estimate for row in (*self._result.rows_of(measure), *self.effects(measure)))

    def differences(
        self, measures: Iterable[str], text: Callable[[ResultRow], str], player: str | None = None
    ) -> str:
        """List the winner's differences from the base."""
        rows = {self.title(m): self.row(m + DIFFERENCE, self.winner["variant"], player) for m in measures}
        return tr("; ").join(f"{title} {text(row)}" for title, row in rows.items() if row)

    def ruled_out(self, measure: str, values: Iterable[float]) -> list[bool]:
        """Say which values fail a requirement that names no other measure, at the base's estimates."""
        requirements = (read_requirement(text, self.measures) for text in self.run["require"])
        own = [r for r in requirements if {n for n in r.names if not n.startswith(BASE)} == {measure}]
        rows = {name: self.row(name, self.base) for name in self.measures}
        base = {name: Estimate(*[row.estimate] * 3) for name, row in rows.items() if row}
        return [slack_of(own, with_base({measure: Estimate(x, x, x)}, base)) < 0 for x in values]

    def title(self, measure: str) -> str:
        about = self.run["metrics"][measure]
        label = Line(about["of"], about["key"], about, self.titles).label
        return tr("{title}, either way", title=label) if about["is_distance"] else label

    def label(self, variant: str) -> str:
        if variant == self.base:
            return tr("{variant} (base)", variant=variant_text(self.run["against"]["variant"]))
        return tr("Finalist {number}", number=self.variants.index(variant))

    def file_of(self, finalist: dict[str, Any]) -> str:
        number = self.variants.index(finalist["variant"])
        return Verbatim("best.toml" if number == 1 else f"finalist-{number}.toml")


def setting_text(effect: ResultRow) -> str:
    return Verbatim(f"{effect.more['option']}={effect.more['value']}")


def clearest(effects: Sequence[ResultRow]) -> ResultRow | None:
    """Return the largest of the changes that pass Holm's correction, if any does."""
    chances = holm([row.more["p_value"] for row in effects])
    real = (row for row, chance in zip(effects, chances, strict=True) if chance < LEVEL)
    return max(real, key=lambda row: abs(row.estimate), default=None)

"""A result of `design`, with its record read: its base, its finalists and its measures."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render.i18n import Verbatim, titled, tr, variant_text
from experiments.render.titles import Titles
from experiments.reports.comparison.result import WORDING, Line, settings_text
from experiments.rule_search.experiment import EFFECT
from experiments.rule_search.requirements import BASE, read_requirement, slack_of, with_base
from sim.stats.intervals import Estimate

Finalist = dict[str, Any]  # one of `run["finalists"]`


class DesignResult(Estimates):
    @property
    def variants(self) -> list[str]:
        """The base, and then the finalists."""
        return [variant["variant"] for variant in self.run["variants"]]

    @property
    def base(self) -> str:
        return self.variants[0]

    @property
    def winner(self) -> Finalist:
        return self.run["finalists"][0]

    @property
    def players(self) -> list[str]:
        return str(self.run["players"]).split(",")

    @property
    def aims(self) -> dict[str, int]:
        return dict.fromkeys(self.run["minimize"], 1) | dict.fromkeys(self.run["maximize"], -1)

    @property
    def measures(self) -> list[str]:
        """The aims come first."""
        return list(self.run["metrics"])

    @cached_property
    def titles(self) -> Titles:
        return Titles(*self.run["variants"], self.run)

    @property
    def best(self) -> str:
        return self.variants[1]

    def row(self, metric: str, variant: str, player: str | None = None) -> ResultRow | None:
        """Return a figure. The default player is that of the search."""
        return self.find(metric, variant=variant, player=player or self.players[0])

    def effects(self, measure: str) -> list[ResultRow]:
        """Return a measure's change with each option of the winner, the most important option first."""
        by_option: dict[str, list[ResultRow]] = {}
        for row in self.rows_of(measure + EFFECT):
            by_option.setdefault(row.more["option"], []).append(row)
        groups = sorted(by_option.values(), key=lambda rows: -max(abs(row.estimate) for row in rows))
        return [row for rows in groups for row in rows]

    def ruled_out(self, measure: str, values: Iterable[float]) -> list[bool]:
        """Say which values fail a requirement that names no other measure, at the base's estimates."""
        requirements = (read_requirement(text, self.measures) for text in self.run["require"])
        own = [r for r in requirements if {n for n in r.names if not n.startswith(BASE)} == {measure}]
        rows = {name: self.row(name, self.base) for name in self.measures}
        base = {name: Estimate(*[row.estimate] * 3) for name, row in rows.items() if row}
        return [slack_of(own, with_base({measure: Estimate(x, x, x)}, base)) < 0 for x in values]

    def about(self, measure: str) -> dict[str, Any]:
        return self.run["metrics"][measure] | WORDING.get(self.run["metrics"][measure]["of"], {})

    def title(self, measure: str) -> str:
        about = self.about(measure)
        label = Line(about["of"], about["key"], about, self.titles).label
        return tr("{title}, either way", title=label) if about["is_distance"] else label

    def label(self, variant: str) -> str:
        if variant == self.base:
            name = self.run["against"]["variant"]
            return tr("Unchanged") if name == self.run["variant"] else variant_text(name)
        if variant not in self.variants:
            return variant_text(variant)
        return tr("Finalist {number}", number=self.variants.index(variant))

    @property
    def shared(self) -> dict[str, str]:
        """The changes that several finalists all make."""
        first, *others = (finalist["changes"] for finalist in self.run["finalists"])
        return {o: value for o, value in first.items() if others and all(x.get(o) == value for x in others)}

    def rules(self, variant: str) -> str:
        """Name a finalist by its number and by the changes that set it apart."""
        if not (number := self.variants.index(variant)):
            return self.label(variant)
        own = {o: v for o, v in self.run["finalists"][number - 1]["changes"].items() if o not in self.shared}
        none = N_("no other change" if self.shared else "no change")
        return titled(str(number), settings_text(own) or tr(none))


def setting_text(effect: ResultRow) -> str:
    return Verbatim(f"{effect.more['option']}={effect.more['value']}")

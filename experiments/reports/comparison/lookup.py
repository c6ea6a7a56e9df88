"""Looks things up in a result of `compare` or `sweep`."""

from copy import copy
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from experiments.comparison.experiment import DIFFERENCE, lacking_name
from experiments.comparison.likeness import incomparable_in_record
from experiments.comparison.scorecard import GROUPS, SCORECARD
from experiments.core.estimates import Estimates, ResultRow
from experiments.render.i18n import Verbatim, term, tr, translate, variant_text
from experiments.render.titles import NO_TITLES, CardTitles
from experiments.simulation.card_use import CARDS_USED
from experiments.training.runner import RETRAINED

# A saved result is shown in today's words, which are the ones that have translations.
_WORDING = {m.name: {"title": m.title, "meaning": m.meaning} for m in SCORECARD}
_PHRASES = {m.name: {"phrases": m.phrases} for m in SCORECARD if m.phrases}


class Line(NamedTuple):
    """One figure that each variant may have."""

    metric: str
    key: str | None
    about: dict[str, Any]
    titles: CardTitles = NO_TITLES

    @property
    def key_text(self) -> str:
        if self.metric == CARDS_USED:
            return self.titles.of_row(str(self.key))
        if own := self.titles.of_key(str(self.key)):
            return own
        if self.metric == "card_worth" and str(self.key).endswith("bombs"):
            return tr("{key} (an association)", key=term(str(self.key)))
        return tr("{share} noise", share=self.key) if self.metric == "luck_share" else term(self.key or "")

    @property
    def label(self) -> str:
        title = translate(self.about["title"])
        return title if self.key is None else tr("{title} ({key})", title=title, key=self.key_text)


class Scores:
    """A result of `compare` or `sweep`, indexed by measure, variant and player."""

    def __init__(self, result: Estimates) -> None:
        self.run = run = result.run
        self.variants: dict[str, dict[str, Any]] = {
            variant["variant"]: variant for variant in run["variants"]
        }
        self.first, *self.others = self.variants
        self.players: list[str] = str(run["players"]).split(",")
        given = [player for player in self.players if player != RETRAINED] or self.players
        self.quoted = "planner" if "planner" in given else given[-1]  # in findings and titles
        self._result = result
        first = self.variants[self.first]
        self._incomparable = {v: incomparable_in_record(self.variants[v], first) for v in self.others}
        self._rows = {(r.metric, r.key, r.variant, str(r.players).partition(",")[0]): r for r in result.rows}
        titles = CardTitles(*run["variants"])
        self.lines = [
            Line(name, key, about | _WORDING.get(name, {}) | _PHRASES.get(name, {}), titles)
            for name, about in run["metrics"].items()
            for key in about["keys"]
        ]

    def quoting(self, player: str) -> "Scores":
        """Return the same scores for just this player."""
        scores = copy(self)
        scores.players, scores.quoted = [player], player
        return scores

    def figure(self, line: Line, variant: str, player: str) -> ResultRow | None:
        return self._rows.get((line.metric, line.key, variant, player))

    def difference(self, line: Line, variant: str, player: str) -> ResultRow | None:
        if self.is_incomparable(line, variant):  # An older result has such differences.
            return None
        return self._rows.get((line.metric + DIFFERENCE, line.key, variant, player))

    def is_incomparable(self, line: Line, variant: str) -> bool:
        """Whether this variant and the first both have the measure, but it means something else in each."""
        is_in_both = self.applies(line, variant) and self.applies(line, self.first)
        return is_in_both and line.metric in self._incomparable.get(variant, ())

    @property
    def compared(self) -> list[Line]:
        """The lines that have any difference from the first variant."""
        pairs = list(product(self.others, self.players))
        return [line for line in self.lines if any(self.difference(line, *pair) for pair in pairs)]

    def is_alike(self, line: Line) -> bool:
        return not any(line.metric in self._incomparable.get(row.variant, ()) for row in self.found(line))

    def distributions(self, metric: str, player: str) -> dict[str, list[ResultRow]]:
        """Return the rows of each variant that has this distribution."""
        found: dict[str, list[ResultRow]] = {}
        for row in self._result.rows_of(metric):
            if row.players == player:
                found.setdefault(row.variant, []).append(row)
        return found

    def found(self, line: Line, player: str | None = None) -> list[ResultRow]:
        rows = (
            self.figure(line, v, p) for v in self.variants for p in ([player] if player else self.players)
        )
        return [row for row in rows if row]

    def applies(self, line: Line, variant: str) -> bool:
        lacking = self.variants[variant]["not_applicable"]
        return line.metric not in lacking and lacking_name(line.metric, line.key) not in lacking

    def sections(self) -> dict[str, list[Line]]:
        """The scorecard's lines by group, then each other metric that has any figure on its own."""
        sections: dict[str, list[Line]] = {}
        for line in self.lines:
            if line.about["group"] in GROUPS:
                sections.setdefault(line.about["group"], []).append(line)
            elif self.found(line):
                sections.setdefault(line.about["title"], []).append(line)
        return sections

    def label(self, variant: str) -> str:
        """Return a variant's name or, in a sweep, only the settings that set it apart."""
        if not self.run["vary"]:
            return variant_text(variant)
        return Verbatim(
            " ".join(f"{name}={value}" for name, value in self.variants[variant]["setting"].items())
        )

    def short_label(self, line: Line) -> str:
        """Return a line's label, without what its section's title already says."""
        return line.label if line.about["group"] in GROUPS or line.key is None else line.key_text


def without_opponent(row: ResultRow) -> ResultRow:
    """Drop the opponent from a row's players, where its key already names that opponent."""
    return replace(row, players=str(row.players).partition(",")[0]) if row.metric == "use_worth" else row


def is_small(difference: ResultRow) -> bool:
    return bool(abs(difference.estimate) < difference.more["margin"])

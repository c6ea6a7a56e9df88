"""A result of `compare` or `sweep`, with its record read: its variants, its players and its lines."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Self

from rich.cells import cell_len

from experiments.comparison.differences import DIFFERENCE, is_of_same_games
from experiments.comparison.experiment import lacking_name
from experiments.comparison.scorecard import GROUPS, SCORECARD
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.experiment import rows_in, variant_of
from experiments.render.i18n import Verbatim, gist, keyed, term, titled, tr, variant_text
from experiments.render.titles import NO_TITLES, Titles
from experiments.simulation.card_use import CARDS_USED
from experiments.training.adapting import RETRAINED

# A saved result is shown in today's words, which are the ones that have translations.
WORDING = {m.name: {"title": m.title, "meaning": m.meaning} for m in SCORECARD}
_PHRASES = {m.name: {"phrases": m.phrases} for m in SCORECARD if m.phrases}
_LONGEST_NAME = 28


class Line(NamedTuple):
    """One figure that each variant may have."""

    metric: str
    key: str | None
    about: dict[str, Any]
    titles: Titles = NO_TITLES

    @property
    def key_text(self) -> str:
        if self.metric == CARDS_USED:
            return self.titles.of_row(str(self.key))
        if self.metric == "plays_by_kind":
            return self.titles.of_kind(str(self.key))
        if own := self.titles.of_key(str(self.key)):
            return own
        if self.metric == "card_worth" and str(self.key).endswith("bombs"):
            return tr("{key} (an association)", key=term(str(self.key)))
        return tr("{share} noise", share=self.key) if self.metric == "luck_share" else term(self.key or "")

    @property
    def label(self) -> str:
        title = tr(self.about["title"])
        return title if self.key is None else keyed(title, self.key_text)


class ComparisonResult(Estimates):
    @cached_property
    def variants(self) -> dict[str, dict[str, Any]]:
        return {variant["variant"]: variant for variant in self.run["variants"]}

    @property
    def first(self) -> str:
        return next(iter(self.variants))

    @property
    def others(self) -> list[str]:
        return list(self.variants)[1:]

    @cached_property
    def players(self) -> list[str]:
        return str(self.run["players"]).split(",")

    @cached_property
    def quoted(self) -> str:
        """The player whose figures findings and titles give."""
        given = [player for player in self.players if player != RETRAINED] or self.players
        return next((player for player in ("learned", "planner") if player in given), given[-1])

    @cached_property
    def lines(self) -> list[Line]:
        titles = Titles(*self.run["variants"])
        return [
            Line(name, key, about | WORDING.get(name, {}) | _PHRASES.get(name, {}), titles)
            for name, about in self.run["metrics"].items()
            for key in about["keys"]
        ]

    @property
    def compared(self) -> list[Line]:
        """The lines that have any tested difference from the first variant."""
        return [line for line in self.lines if any(self.differences(line, each) for each in self.others)]

    def only(self, player: str) -> Self:
        return replace(self, run=self.run | {"players": player})

    def figure(self, line: Line, variant: str, player: str) -> ResultRow | None:
        return self.find(line.metric, line.key, variant=variant, player=player)

    def figures(self, line: Line, player: str | None = None) -> list[ResultRow]:
        pairs = product(self.variants, [player] if player else self.players)
        return [row for pair in pairs if (row := self.figure(line, *pair))]

    def difference(self, line: Line, variant: str, player: str) -> ResultRow | None:
        """Return a difference from the first variant, if it is one that gets a verdict."""
        row = self.find(line.metric + DIFFERENCE, line.key, variant=variant, player=player)
        return None if not row or is_of_same_games(row) or self.is_incomparable(line, variant) else row

    def differences(self, line: Line, variant: str) -> dict[str, ResultRow]:
        """Return those differences by player."""
        return {player: row for player in self.players if (row := self.difference(line, variant, player))}

    def has_same_games(self, line: Line, variant: str) -> bool:
        """Whether every player played the very same games for this line as in the first variant."""
        metric = line.metric + DIFFERENCE
        rows = (self.find(metric, line.key, variant=variant, player=player) for player in self.players)
        return {is_of_same_games(row) for row in rows if row} == {True}

    def is_incomparable(self, line: Line, variant: str) -> bool:
        """Whether this variant and the first both have the measure, but it means something else in each."""
        is_unlike = line.metric in self.variants[variant]["incomparable"]
        return is_unlike and self.applies(line, variant) and self.applies(line, self.first)

    def is_alike(self, line: Line) -> bool:
        return not any(line.metric in self.variants[r.variant]["incomparable"] for r in self.figures(line))

    def applies(self, line: Line, variant: str) -> bool:
        lacking = self.variants[variant]["not_applicable"]
        return line.metric not in lacking and lacking_name(line.metric, line.key) not in lacking

    def distributions(self, metric: str, player: str) -> dict[str, list[ResultRow]]:
        """Return the rows of each variant that has this distribution."""
        return {v: rows for v in self.variants if (rows := self.rows_of(metric, variant=v, player=player))}

    @cached_property
    def _labels(self) -> dict[str, str]:
        if self.run["vary"]:
            return {name: settings_text(about["setting"]) for name, about in self.variants.items()}
        found = [_short_name(about, self.variants[self.first]) for about in self.variants.values()]
        return {
            name: short if short and found.count(short) == 1 else tr("Variant {number}", number=number)
            for number, (name, short) in enumerate(zip(self.variants, found, strict=True), 1)
        }

    def label(self, variant: str) -> str:
        """Return a variant's name, a short one in place of a long one, or in a sweep only its settings."""
        return self._labels.get(variant) or variant_text(variant)

    @property
    def full_names(self) -> list[str]:
        """The rules for which each short name stands."""
        names = () if self.run["vary"] else self.variants
        return [titled(self.label(name), name) for name in names if self.label(name) != variant_text(name)]

    def option_text(self, option: str) -> str:
        """Put a varied option into words."""
        variant = variant_of(self.variants[self.first])
        return gist(variant.options.values(option).meaning) if variant else Verbatim(option)

    def short_label(self, line: Line) -> str:
        """Return a line's label, without what its section's title already says."""
        return line.label if line.about["group"] in GROUPS or line.key is None else line.key_text


def _short_name(about: dict[str, Any], first: dict[str, Any]) -> str:
    """Name a variant by its changes, or by the cards and kinds that it adds, if either is short."""
    name = about["variant"]
    if not re.search(r" [\w.]+=", name) or cell_len(name) <= _LONGEST_NAME:
        return variant_text(name)
    changes, titles = name.removeprefix(first["variant"]).strip(), Titles(about)
    added = {
        f"{table}.{row}.": title(row)
        for table, title in (("cards", titles.of_row), ("kinds", titles.of_kind))
        for row in rows_in(about, table)
        if row not in rows_in(first, table)
    }
    if added and all(each.startswith(tuple(added)) for each in re.findall(r"^\S+|\S+=", changes)):
        changes = tr("With {names}", names=list(added.values()))
    return Verbatim(changes) if cell_len(changes) <= _LONGEST_NAME else ""


def settings_text(settings: dict[str, Any]) -> str:
    return Verbatim(" ".join(f"{name}={value}" for name, value in settings.items()))


def meanings(abouts: Iterable[dict[str, Any]]) -> list[str]:
    """Say once what each of these measures means."""
    return list(dict.fromkeys(titled(tr(a["title"]), tr(a["meaning"])) for a in abouts if a["meaning"]))

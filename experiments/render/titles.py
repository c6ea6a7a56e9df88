"""What people are shown for a row of function cards: its title, or else its name."""

from collections.abc import Mapping
from typing import Any

from experiments.core.experiment import card_rows_in
from experiments.core.marks import N_
from experiments.render.i18n import Verbatim, tr
from sim.cards.functions import COLOUR_NAMES

ROW_COUNT = "Cards of this row"  # With ": " and a row's name, it is the title of a column or a metric.
_PAPER_ROWS = {
    "ban": N_("Ban"),
    "green_ban": N_("Green ban"),
    "reverse": N_("Reverse"),
    "palette": N_("Palette"),
}
# A preset's titles are Chinese, so that they can be typed. Unlike a user's, they have English too.
_OF_PRESETS = {("uno-guandan-plus", "跳过"): N_("Skip"), ("uno-guandan-plus", "加二"): N_("Draw Two")}


class CardTitles:
    """The titles in the records of some variants. Where two differ about a row, the first counts."""

    def __init__(self, *records: Mapping[str, Any]) -> None:
        self._own: dict[str, tuple[str, str]] = {}  # the preset and title of each row that has a name to show
        for record in records:
            for row, keys in card_rows_in(record).items():
                if keys.get("title") or row not in _PAPER_ROWS:
                    self._own.setdefault(row, (record["base"], keys.get("title", "")))

    def of_row(self, row: str) -> str:
        if row not in self._own:
            return tr(_PAPER_ROWS.get(row, Verbatim(row)))
        _, title = given = self._own[row]
        return tr(_OF_PRESETS.get(given, Verbatim(title or row)))

    def own_row(self, card: str) -> str | None:
        """Return the row of a card such as SKIP_RED, unless it is one of the paper's and has no title."""
        name = "green_ban" if card == "BAN_GREEN" else card.lower()
        start, _, end = name.rpartition("_")
        row = start if end in COLOUR_NAMES and name not in self._own else name
        return row if row in self._own else None

    def of_card(self, card: str) -> str:
        """Name a card by its title and any colour, in a form that can be typed."""
        if not (row := self.own_row(card)):
            return tr(card)
        title, colour = self.of_row(row), card.lower().removeprefix(row).lstrip("_")
        if title.lower().replace(" ", "_") == row:
            return Verbatim(card)
        if colour not in COLOUR_NAMES:
            return title
        return tr("{title}_{colour}", title=title, colour=tr(colour))

    def of_measure(self, text: str) -> str:
        """Translate the title of a column or a metric, which may count the cards of a row."""
        start, _, row = text.partition(": ")
        return tr("{card} cards", card=self.of_row(row)) if start == ROW_COUNT and row else tr(text)

    def of_key(self, key: str) -> str | None:
        """Put a comparison's key such as `skip_cards` or `no-skip` into words, if it is about an own row."""
        for row in self._own:
            if key == f"{row}_cards":
                return self.of_row(row)
            if key == f"no-{row.replace('_', '-')}":
                return tr("without {card}", card=self.of_row(row))
        return None


NO_TITLES = CardTitles()

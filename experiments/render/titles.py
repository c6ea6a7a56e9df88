"""What people are shown for a row of function cards or a kind of play: its title, or else its name."""

from collections.abc import Mapping
from typing import Any

from experiments.core.experiment import rows_in
from experiments.core.marks import N_
from experiments.render.i18n import Verbatim, language, seats_text, term, titled, tr
from sim.cards.functions import COLOUR_NAMES

ROW_COUNT = "Cards of this row"  # With ": " and a row's name, it is the title of a column or a metric.
_PAPER_ROWS = {
    "ban": N_("Ban"),
    "green_ban": N_("Green ban"),
    "reverse": N_("Reverse"),
    "palette": N_("Palette"),
}
# A preset's titles are Chinese, so that they can be typed. Unlike a user's, they have English too.
_IN_ENGLISH = {
    "uno-guandan-plus": {"跳过": "Skip", "加二": "Draw Two"},
    "doudizhu": {
        "顺子": "straight",
        "连对": "pair run",
        "三张": "triple",
        "三带一": "triple with a single",
        "三带一对": "triple with a pair",
        "飞机": "plane",
        "飞机带单": "plane with singles",
        "飞机带对": "plane with pairs",
        "四带二": "four with two singles",
        "四带两对": "four with two pairs",
    },
    "paodekuai": {
        "顺子": "straight",
        "连对": "pair run",
        "三带二": "triple with two cards",
        "飞机带翅膀": "plane with wings",
    },
}


def _shown(preset: str, title: str) -> str:
    return Verbatim(_IN_ENGLISH.get(preset, {}).get(title, title) if language() == "en" else title)


class Titles:
    """The titles in the records of some variants. Where two differ about a row, the first counts."""

    def __init__(self, *records: Mapping[str, Any]) -> None:
        self._own: dict[str, tuple[str, str]] = {}  # the preset and title of each row of cards that has one
        self._kinds: dict[str, tuple[str, str]] = {}
        self._seats = records[0].get("options", {}).get("seats", 4) if records else 4
        for record in records:
            for row, keys in rows_in(record, "cards").items():
                if keys.get("title") or row not in _PAPER_ROWS:
                    self._own.setdefault(row, (record["base"], keys.get("title") or row))
            for row, keys in rows_in(record, "kinds").items():
                if "title" in keys:  # An added row has the key even if it is empty.
                    self._kinds.setdefault(row, (record["base"], keys["title"] or row.replace("_", " ")))

    def of_row(self, row: str) -> str:
        return _shown(*self._own[row]) if row in self._own else tr(_PAPER_ROWS.get(row, Verbatim(row)))

    def own_kind(self, kind: str) -> str | None:
        """Name a kind of play, unless it is built in and has no title."""
        return _shown(*self._kinds[kind]) if kind in self._kinds else None

    def of_kind(self, kind: str) -> str:
        """Name a kind of play. Any other key, such as a colour, is put into words too."""
        return self.own_kind(kind) or term(kind)

    def of_seat(self, seat: int) -> str:
        return tr("seat {seat}", seat=seat)

    def of_team(self, lowest_seat: int) -> str:
        """List the seats of one of two teams that alternate."""
        return seats_text(range(lowest_seat, self._seats, 2))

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

    def of_column(self, meaning: str) -> str:
        """Translate what a column means, which may end with a key."""
        title, _, key = meaning.partition(": ")
        if key and title != ROW_COUNT:
            return titled(tr(title), self.of_kind(key))
        return self.of_measure(meaning)

    def of_key(self, key: str) -> str | None:
        """Put a comparison's key such as `skip_cards` or `no-skip` into words, if it is about an own row."""
        for row in self._own:
            if key == f"{row}_cards":
                return self.of_row(row)
            if key == f"no-{row.replace('_', '-')}":
                return tr("without {card}", card=self.of_row(row))
        return None


NO_TITLES = Titles()

"""What people are shown for a row of function cards or a kind of play: its title, or else its name."""

from collections.abc import Mapping
from typing import Any

from experiments.core.experiment import rows_in
from experiments.core.marks import N_
from experiments.render.i18n import Verbatim, seats_text, term, tr
from sim.cards.functions import COLOUR_NAMES

ROW_COUNT = "Cards of this row"  # With ": " and a row's name, it is the title of a column or a metric.
_PAPER_ROWS = {
    "ban": N_("Ban"),
    "green_ban": N_("Green ban"),
    "reverse": N_("Reverse"),
    "palette": N_("Palette"),
}
# A preset's titles are Chinese, so that they can be typed. Unlike a user's, they have English too.
_RUNS = {"顺子": N_("straight"), "连对": N_("pair run")}
_OF_PRESETS = {
    "uno-guandan-plus": {"跳过": N_("Skip"), "加二": N_("Draw Two")},
    "doudizhu": {
        **_RUNS,
        "三张": N_("triple"),
        "三带一": N_("triple with a single"),
        "三带一对": N_("triple with a pair"),
        "飞机": N_("plane"),
        "飞机带单": N_("plane with singles"),
        "飞机带对": N_("plane with pairs"),
        "四带二": N_("four with two singles"),
        "四带两对": N_("four with two pairs"),
    },
    "paodekuai": {**_RUNS, "三带二": N_("triple with two cards"), "飞机带翅膀": N_("plane with wings")},
}


class Titles:
    """The titles in the records of some variants. Where two differ about a row, the first counts."""

    def __init__(self, *records: Mapping[str, Any]) -> None:
        # The title of each row that has one to show. Only a preset's is translated.
        self._own: dict[str, str] = {}
        self._kinds: dict[str, str] = {}
        self._seats = records[0].get("options", {}).get("seats", 4) if records else 4
        for record in records:
            english = _OF_PRESETS.get(record.get("base", ""), {})
            for row, keys in rows_in(record, "cards").items():
                if (title := keys.get("title")) or row not in _PAPER_ROWS:
                    self._own.setdefault(row, english.get(title, Verbatim(title or row)))
            for row, keys in rows_in(record, "kinds").items():
                if (title := keys.get("title")) is not None:  # An added row has the key even if it is empty.
                    self._kinds.setdefault(row, english.get(title, Verbatim(title or row.replace("_", " "))))

    def of_row(self, row: str) -> str:
        return tr(self._own.get(row) or _PAPER_ROWS.get(row, Verbatim(row)))

    def own_kind(self, kind: str) -> str | None:
        """Name a kind of play, unless it is built in and has no title."""
        return tr(self._kinds[kind]) if kind in self._kinds else None

    def of_kind(self, kind: str) -> str:
        """Name a kind of play. Any other key, such as a colour, is put into words too."""
        return self.own_kind(kind) or term(kind)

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

    def of_key(self, key: str) -> str | None:
        """Put a comparison's key such as `skip_cards` or `no-skip` into words, if it is about an own row."""
        for row in self._own:
            if key == f"{row}_cards":
                return self.of_row(row)
            if key == f"no-{row.replace('_', '-')}":
                return tr("without {card}", card=self.of_row(row))
        return None


NO_TITLES = Titles()

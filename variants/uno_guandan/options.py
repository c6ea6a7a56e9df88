"""UNO-Guandan's options."""

from collections.abc import Iterator, Mapping
from typing import Literal, Self

from pydantic import Field, field_serializer

from sim.errors import InputError, excerpt
from sim.parsing import folded, match_name
from variants.guandan.options import GuandanOptions
from variants.options import Options, option_text
from variants.uno_guandan.card_checks import check_new_rows, check_table, read_row_name
from variants.uno_guandan.card_rows import EFFECTS, PAPER_ROWS, CardRow
from variants.values import Values

# The option that holds the copies of each of the paper's rows.
_COPIES = dict(
    zip(PAPER_ROWS, ("bans_per_colour", "green_bans", "reverses_per_colour", "palettes"), strict=True)
)


class UnoOptions(GuandanOptions):
    bans_per_colour: int = Field(
        default=2, ge=0, le=4, description="Bans (禁止牌) in each of red, yellow and blue"
    )
    green_bans: int = Field(default=2, ge=0, le=4, description="Green bans, which restrict nobody")
    reverses_per_colour: int = Field(
        default=1, ge=0, le=4, description="Reverses (反转牌) in each of the three colours"
    )
    palettes: int = Field(default=1, ge=0, le=4, description="Palettes (调色盘)")
    ban_turns: int = Field(
        default=4, ge=1, le=16, description="Turns that a ban lasts. The paper says both 4 and 16"
    )
    ban_timing: Literal["any_time", "after_own_turn"] = Field(
        default="any_time",
        description="Who may ban before a turn: every seat still in, or the one that just moved",
    )
    yield_when: Literal["blocked", "any_pass"] = Field(
        default="blocked",
        description="Under a ban, a seat yields (让) when the ban blocks it, or whenever it does not play",
    )
    bundle: Literal["any_play", "single"] = Field(
        default="any_play", description="What a reverse or the palette may be attached to"
    )
    demand: Literal["reverse_colour", "carrier_suit"] = Field(
        default="reverse_colour",
        description="A reverse demands its own colour, or any colour that its play shows",
    )
    palette_makes_flush: bool = Field(default=True, description="A painted suit counts for straight flushes")
    joker_colours: Literal["red_black", "none"] = Field(
        default="red_black", description="Big jokers are red and small ones black, or jokers have no colour"
    )
    going_out: Literal["base_cards", "all_cards"] = Field(
        default="base_cards",
        description="What a seat must shed to be out. Function cards are discarded one a turn",
    )
    function_cards_shown: bool = Field(
        default=False, description="Function cards are held face up, so that nothing can bluff"
    )
    # The paper's rows are here only if they are changed, and their copies are always in the options above.
    cards: tuple[tuple[str, CardRow], ...] = Field(
        default=(), description="The function cards. Each has a row, whose keys are options too"
    )

    @field_serializer("cards")
    def _dump_cards(self, cards: tuple[tuple[str, CardRow], ...]) -> dict[str, dict[str, object]]:
        """A row of the paper's gives the keys that are changed. Any other gives each key that has a value."""
        dumped = {}
        for name, row in cards:
            usual = PAPER_ROWS[name].model_dump() if name in PAPER_ROWS else {}
            dumped[name] = {key: value for key, value in row.model_dump().items() if value != usual.get(key)}
        return dumped

    def card_rows(self) -> dict[str, CardRow]:
        """Return every row by name: first the paper's four, even with no copies, and then any others."""
        return {
            name: row.model_copy(update={"copies": getattr(self, _COPIES[name])}) if name in _COPIES else row
            for name, row in (PAPER_ROWS | dict(self.cards)).items()
        }

    def tables(self) -> dict[str, Options]:
        return {f"cards.{name}": row for name, row in self.card_rows().items()}

    def settings(self) -> dict[str, object]:
        settings = self.model_dump(exclude={"cards"})
        for name, row in self.card_rows().items():
            settings |= _as_options(name, row)
        return settings

    def option_named(self, typed: str) -> str:
        if "." not in folded(typed) and folded(typed) != "cards":
            return super().option_named(typed)
        start, *parts = folded(typed).split(".")
        if start != "cards" or len(parts) != 2:
            raise InputError(
                f"Name a key of a card as cards.ROW.KEY, as in cards.ban.binds, not '{excerpt(typed)}'."
            )
        row, key = read_row_name(parts[0]), parts[1]
        if key in type(self).model_fields and key not in CardRow.model_fields:
            raise InputError(
                f"Option {key} is no key of cards.{row}. In a file, put it above the tables of cards."
            )
        return _option_for(row, match_name(f"key of cards.{row}", key, CardRow.model_fields))

    @classmethod
    def values(cls, name: str) -> Values:
        return CardRow.values(name.rpartition(".")[2]) if "." in name else super().values(name)

    def changes_since(self, before: Self) -> dict[str, str]:
        """A new row always gives its timing and an effect, so that it cannot be taken for a misspelling."""
        old = before.settings()
        for name, row in self.cards:
            if name not in before.card_rows():
                old |= _as_options(name, CardRow())
                del old[f"cards.{name}.timing"]
                if all(getattr(row, effect) == getattr(CardRow(), effect) for effect in EFFECTS):
                    del old[f"cards.{name}.ban"]
        return {name: option_text(value) for name, value in self.settings().items() if value != old.get(name)}

    def changed(self, changes: Mapping[str, object]) -> Self:
        """The table of cards is checked once, after all the changes, since some keys need others."""
        tables = [
            table
            for typed, given in changes.items()
            if folded(typed) == "cards"
            for table in _tables_in(given)
        ]
        typed = [change for change in changes.items() if folded(change[0]) != "cards"]
        typed += [(f"cards.{name}.{key}", given) for name, keys in tables for key, given in keys.items()]
        plain, keys_by_row = {}, {name: dict[str, object]() for name, _ in tables}
        for option, value in self._read(typed).items():
            if "." in option:
                _, name, key = option.split(".")
                keys_by_row.setdefault(name, {})[key] = value
            else:
                plain[option] = value
        rows = PAPER_ROWS | dict(self.cards)
        check_new_rows(keys_by_row, list(rows), dict(tables))
        for name, keys in keys_by_row.items():
            rows[name] = CardRow.model_validate(dict(rows.get(name, CardRow())) | keys)
        cards = tuple((name, row) for name, row in rows.items() if row != PAPER_ROWS.get(name))
        options = self.model_copy(update=plain | {"cards": cards})
        check_table(options.card_rows(), carrier_demands=options.demand == "carrier_suit")
        return options


def _option_for(row: str, key: str) -> str:
    """`cards.ban.copies` is another spelling of `bans_per_colour`, and so on."""
    return _COPIES[row] if key == "copies" and row in _COPIES else f"cards.{row}.{key}"


def _as_options(name: str, row: CardRow) -> dict[str, object]:
    return {_option_for(name, key): value for key, value in row.settings().items()}


def _tables_in(given: object) -> Iterator[tuple[str, Mapping[str, object]]]:
    """Yield each row's name and keys from the value of the option `cards`."""
    if not isinstance(given, Mapping):
        raise InputError(
            "Option cards is not given so. Set one key, as in cards.ban.binds=opponents, "
            "or give each card a table in a file, headed such as [cards.skip]."
        )
    for typed, keys in given.items():
        name = read_row_name(typed)
        if not isinstance(keys, Mapping | CardRow):
            raise InputError(f"The row cards.{name} must be a table of keys, headed such as [cards.skip].")
        yield name, dict(keys)

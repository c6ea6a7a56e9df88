"""UNO-Guandan's options."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Literal, Self

from pydantic import Field, field_serializer, field_validator

from sim.errors import InputError, excerpt
from sim.parsing import find_name, folded, match_name
from variants.guandan.options import GuandanOptions
from variants.options import Options, option_text
from variants.uno_guandan.card_checks import MOST_ROWS, check_new_row, check_table, read_row_name
from variants.uno_guandan.card_rows import COPIES_OPTIONS, EFFECTS, PAPER_ROWS, CardRow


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

    @field_validator("cards", mode="before")
    @classmethod
    def _cards_from_dump(cls, given: object) -> object:
        if not isinstance(given, Mapping):
            return given
        return [(name, PAPER_ROWS.get(name, CardRow()).model_dump() | keys) for name, keys in given.items()]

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
        rows = PAPER_ROWS | dict(self.cards)
        for name, option in COPIES_OPTIONS.items():
            rows[name] = rows[name].model_copy(update={"copies": getattr(self, option)})
        return rows

    def tables(self) -> dict[str, Options]:
        return {f"cards.{name}": row for name, row in self.card_rows().items()}

    def settings(self) -> dict[str, object]:
        keys = {
            _option_for(name, key): value
            for name, row in self.card_rows().items()
            for key, value in row.settings().items()
        }
        return self.model_dump(exclude={"cards"}) | keys

    def option_named(self, typed: str) -> str:
        if not _is_of_cards(typed):
            return super().option_named(typed)
        return _option_for(*_row_and_key(typed))

    def read(self, name: str, given: object) -> object:
        if "." not in name:
            return super().changed({name: given}).settings()[name]
        row, key = _row_and_key(name)
        return CardRow.model_validate({key: CardRow.read_key(row, key, given)}).settings()[key]

    @classmethod
    def allowed(cls, name: str, translate: Callable[[str], str] = str) -> str:
        if "." in name:
            return CardRow.allowed(name.rpartition(".")[2], translate)
        return super().allowed(name, translate)

    @classmethod
    def choices(cls, name: str) -> Iterable[object]:
        return CardRow.choices(name.rpartition(".")[2]) if "." in name else super().choices(name)

    def changes_since(self, before: Self) -> dict[str, str]:
        """A new row always gives its timing and an effect, so that it cannot be taken for a misspelling."""
        old = before.settings()
        for name, row in self.card_rows().items():
            if name not in before.card_rows():
                usual = CardRow().settings()
                del usual["timing"]
                if all(row.settings()[effect] == usual[effect] for effect in EFFECTS):
                    del usual["ban"]
                old |= {_option_for(name, key): value for key, value in usual.items()}
        return {name: option_text(value) for name, value in self.settings().items() if value != old.get(name)}

    def changed(self, changes: Mapping[str, object]) -> Self:
        """The table of cards is checked once, after all the changes, since some keys need others."""
        plain = {typed: given for typed, given in changes.items() if not _is_of_cards(typed)}
        options = super().changed(plain)
        rows = options.card_rows()
        for name, keys in self._read_rows(
            {t: given for t, given in changes.items() if t not in plain}
        ).items():
            row = rows[name] = rows.get(name, CardRow()).model_copy(update=keys)
            option = COPIES_OPTIONS.get(name)
            if option and find_name(option, plain) and row.copies != getattr(options, option):
                raise InputError(
                    f"Options {option} and cards.{name}.copies are two names for one number, but are given "
                    f"as {getattr(options, option)} and {row.copies}. Leave one of them out."
                )
        check_table(rows, carrier_demands=options.demand == "carrier_suit")
        copies = {option: rows[name].copies for name, option in COPIES_OPTIONS.items()}
        for name, usual in PAPER_ROWS.items():
            rows[name] = rows[name].model_copy(update={"copies": usual.copies})
        cards = tuple((name, row) for name, row in rows.items() if row != PAPER_ROWS.get(name))
        return options.model_copy(update=copies | {"cards": cards})

    def _read_rows(self, changes: Mapping[str, object]) -> dict[str, dict[str, object]]:
        """Return the new value of each key that is changed, by row."""
        given_rows: dict[str, dict[str, object]] = {}
        tables = set()
        for typed, given in changes.items():
            if "." in folded(typed) and not isinstance(given, Mapping):
                name, key = _row_and_key(typed)
                self._add_keys(given_rows, name, {key: given})
                continue
            for name, keys in _tables_in(typed, given):
                self._add_keys(given_rows, name, keys)
                tables.add(name)
        old, new = list(self.card_rows()), list[str]()
        for name, read in islice(given_rows.items(), MOST_ROWS):  # With any more, the whole table is refused.
            if name not in old:
                # A table gives all of its row at once, so a later one cannot be meant as more of it.
                check_new_row(name, read, old if name in tables else old + new, is_table=name in tables)
                new.append(name)
        return given_rows

    def _add_keys(self, rows: dict[str, dict[str, object]], name: str, keys: Mapping[str, object]) -> None:
        read = rows.setdefault(name, {})
        for typed, given in keys.items():
            if find_name(typed, type(self).model_fields) and not find_name(typed, CardRow.model_fields):
                raise InputError(
                    f"Option {typed} is no key of cards.{name}. In a file, put it above the tables of cards."
                )
            key = match_name(f"key of cards.{name}", typed, CardRow.model_fields)
            if key in read:
                raise InputError(f"Option cards.{name}.{key} is given twice.")
            read[key] = CardRow.read_key(name, key, given)


def _is_of_cards(typed: str) -> bool:
    return "." in folded(typed) or folded(typed) == "cards"


def _option_for(row_name: str, key: str) -> str:
    if key == "copies" and row_name in COPIES_OPTIONS:
        return COPIES_OPTIONS[row_name]
    return f"cards.{row_name}.{key}"


def _row_and_key(typed: str) -> tuple[str, str]:
    parts = folded(typed).split(".")
    if len(parts) != 3 or parts[0] != "cards":
        raise InputError(
            f"Name a key of a card as cards.ROW.KEY, as in cards.ban.binds, not '{excerpt(typed)}'."
        )
    name = read_row_name(parts[1])
    return name, match_name(f"key of cards.{name}", parts[2], CardRow.model_fields)


def _tables_in(typed: str, given: object) -> Iterator[tuple[str, Mapping[str, object]]]:
    """Yield each row's name and keys from the value of the option `cards`."""
    if folded(typed) != "cards" or not isinstance(given, Mapping):
        raise InputError(
            f"Option {excerpt(typed)} is not given so. Set one key, as in cards.ban.binds=opponents, "
            "or give each card a table in a file, headed such as [cards.skip]."
        )
    for name, keys in given.items():
        if not isinstance(keys, Mapping | CardRow):
            raise InputError(f"The row cards.{name} must be a table of keys, headed such as [cards.skip].")
        yield read_row_name(name), dict(keys)

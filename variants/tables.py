"""Options that hold tables of rows, such as kinds of play or function cards. Each key is an option."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any, ClassVar, Self

from pydantic import SerializerFunctionWrapHandler, model_serializer

from sim.errors import InputError, excerpt
from sim.parsing import folded, match_name
from variants.options import Options, option_text
from variants.values import Values

LONGEST_NAME = 24
_NAME = re.compile("[a-z][a-z0-9]*(_[a-z0-9]+)*")

Keys = Mapping[str, object]


class Row(Options):
    """A row of a table. A subclass declares its keys, and how a new row is told from a misspelling."""

    # For messages: the name of a row that could be added, and a change to one that is there.
    new_example: ClassVar[str]
    change_example: ClassVar[str]

    @classmethod
    def check_new(cls, changed: Mapping[str, Keys], old: Sequence[str], whole: Collection[str]) -> None:
        """Refuse a new row that may be a misspelling. Those in `whole` were given at once, not key by key."""
        raise NotImplementedError

    def keys_to_state(self) -> Sequence[str]:
        """Return the keys that pass `check_new`, which are written out even at their default values."""
        raise NotImplementedError


class TableOptions(Options):
    """Each table is a field that holds `(name, row)` for every row that is added, or built in and changed."""

    built_in: ClassVar[Mapping[str, Mapping[str, Row]]] = {}  # rows, by table
    spellings: ClassVar[Mapping[str, str]] = {}  # keys of rows that are plain options under another name

    def check(self) -> None:
        """Refuse options that cannot work together. This runs once after all changes."""

    def rows(self, table: str) -> dict[str, Any]:
        """Return every row of a table by name, with the built-in ones first."""
        rows = {**self.built_in[table], **dict(getattr(self, table))}
        for spelling, option in self.spellings.items():
            of_table, name, key = spelling.split(".")
            if of_table == table:
                rows[name] = rows[name].model_copy(update={key: getattr(self, option)})
        return rows

    def tables(self) -> dict[str, Options]:
        return {f"{table}.{name}": row for table in self.built_in for name, row in self.rows(table).items()}

    def settings(self) -> dict[str, object]:
        settings = {name: value for name, value in self if name not in self.built_in}
        for heading, row in self.tables().items():
            settings |= self._as_options(heading, row)
        return settings

    def option_named(self, typed: str) -> str:
        start, *parts = folded(typed).split(".")
        if not parts and start not in self.built_in:
            return super().option_named(typed)
        table = match_name("table", start, self.built_in)
        if len(parts) != 2:
            example = self._row_type(table).change_example.partition("=")[0]
            raise InputError(
                f"Name a key of a row as {table}.ROW.KEY, as in {example}, not '{excerpt(typed)}'."
            )
        name, key, keys = self._row_name(table, parts[0]), parts[1], self._row_type(table).model_fields
        if key in type(self).model_fields and key not in keys:
            raise InputError(f"Option {key} is no key of {table}.{name}. In a file, put it above the tables.")
        option = f"{table}.{name}.{match_name(f'key of {table}.{name}', key, keys)}"
        return self.spellings.get(option, option)

    def values(self, name: str) -> Values:
        table, *parts = name.split(".")
        return self._row_type(table)().values(parts[1]) if parts else super().values(name)

    def changes_since(self, before: Self) -> dict[str, str]:
        old, old_tables = before.settings(), before.tables()
        for heading, row in self.tables().items():
            if heading not in old_tables and isinstance(row, Row):
                old |= self._as_options(heading, type(row)())
                old |= {f"{heading}.{key}": None for key in row.keys_to_state()}
        return {name: option_text(value) for name, value in self.settings().items() if value != old.get(name)}

    def changed(self, changes: Mapping[str, object]) -> Self:
        """Each table is changed before the next, and the plain options last, since they may name its rows."""
        typed: list[tuple[str, object]] = []
        whole: dict[str, list[str]] = {table: [] for table in self.built_in}
        for option, given in changes.items():
            if (table := folded(option)) not in self.built_in:
                typed.append((option, given))
                continue
            for name, keys in self._rows_in(table, given):
                whole[table].append(name)
                typed += [(f"{table}.{name}.{key}", value) for key, value in keys.items()]
        options, parts = (
            self,
            [self.option_named(option).rpartition(".")[0].partition(".")[0] for option, _ in typed],
        )
        for part in [*self.built_in, ""]:
            found = options._read(
                change for change, its_part in zip(typed, parts, strict=True) if its_part == part
            )
            options = options._with_keys(part, found, whole[part]) if part else options._with_plain(found)
        options.check()
        return options

    def _with_plain(self, found: Keys) -> Self:
        return self.model_copy(update=found)

    def _with_keys(self, table: str, found: Keys, whole: Collection[str]) -> Self:
        keys_by_row = {name: dict[str, object]() for name in whole}
        for option, value in found.items():
            _, name, key = option.split(".")
            keys_by_row.setdefault(name, {})[key] = value
        usual, row_type = self.built_in[table], self._row_type(table)
        rows = {**usual, **dict(getattr(self, table))}
        row_type.check_new(keys_by_row, list(rows), whole)
        for name, keys in keys_by_row.items():
            rows[name] = row_type.model_validate(dict(rows.get(name, row_type())) | keys)
        return self.model_copy(
            update={table: tuple(row for row in rows.items() if row[1] != usual.get(row[0]))}
        )

    @model_serializer(mode="wrap")
    def _dump(self, dump: SerializerFunctionWrapHandler) -> dict[str, object]:
        """A built-in row gives the keys that are changed. Any other gives each key that has a value."""
        dumped: dict[str, Any] = dump(self)
        for table in self.built_in.keys() & dumped.keys():
            rows, dumped[table] = dumped[table], {}
            for (name, keys), (_, row) in zip(rows, getattr(self, table), strict=True):
                usual = dict(self.built_in[table].get(name, ()))
                dumped[table][name] = {key: keys[key] for key, value in row if value != usual.get(key)}
        return dumped

    def _row_type(self, table: str) -> type[Row]:
        return type(next(iter(self.built_in[table].values())))

    def _as_options(self, heading: str, row: Options) -> dict[str, object]:
        options = {f"{heading}.{key}": value for key, value in row.settings().items()}
        return {self.spellings.get(option, option): value for option, value in options.items()}

    def _row_name(self, table: str, given: object) -> str:
        name = folded(str(given))
        if not _NAME.fullmatch(name) or len(name) > LONGEST_NAME:
            raise InputError(
                f"The row {table}.{excerpt(given)} needs a name such as {self._row_type(table).new_example}: "
                f"an English letter, then letters, digits and underscores, {LONGEST_NAME} at most. "
                "Any other text can be its title."
            )
        return name

    def _rows_in(self, table: str, given: object) -> Iterator[tuple[str, Keys]]:
        """Yield each row's name and keys from the value of a whole table."""
        row_type = self._row_type(table)
        heading = f"headed such as [{table}.{row_type.new_example}]"
        if not isinstance(given, Mapping):
            raise InputError(
                f"Option {table} is not given so. Set one key, as in {row_type.change_example}, "
                f"or give each row a table in a file, {heading}."
            )
        for typed, keys in given.items():
            name = self._row_name(table, typed)
            if not isinstance(keys, Mapping | Row):
                raise InputError(f"The row {table}.{name} must be a table of keys, {heading}.")
            yield name, dict(keys)


def is_slip(typed: str, name: str) -> bool:
    """Say whether two names differ by a letter, or by two if the name is long."""
    shared = sum(block.size for block in SequenceMatcher(None, typed, name).get_matching_blocks())
    return max(len(typed), len(name)) - shared <= (1 if len(name) < 6 else 2)

"""A game's options, and changes to them as people type them."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict

from sim.errors import InputError, excerpt
from sim.parsing import folded, match_name, tidy
from variants.values import Values, values_for

# The limit of options that the rules leave open-ended.
UNLIMITED = 1_000_000
# One text may hold several changes, as in level=7,wilds=false. A value may have commas: level_steps=3,2,1.
_BETWEEN_CHANGES = re.compile(r"[\s,;、，；]+(?=[a-zA-Z][\w.-]*\s*[=＝])")
# A title is anyone's text, so it is kept as it is. In double quotes it may hold anything.
_QUOTED = r'"(?:[^"\\]|\\["\\])*"'
_TITLE_CHANGE = re.compile(
    rf"(?is)(?<![\w.-])([\w.-]+\.title)\s*[=＝]\s*?({_QUOTED}|.*?)(?:{_BETWEEN_CHANGES.pattern}|\s*\Z)"
)


class Options(BaseModel):
    """A game's options. Each is a bool, a `Literal`, a bounded int, or a tuple of ints or of names."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # The options that act only in matches, and only in single games. Comparisons measure them there.
    of_matches: ClassVar[tuple[str, ...]] = ()
    of_single_games: ClassVar[tuple[str, ...]] = ()
    own_values: ClassVar[Mapping[str, type[Values]]] = {}  # for options that their types cannot describe

    def settings(self) -> dict[str, object]:
        """Return the value of each option, by the name that is typed after `--set`."""
        return self.model_dump()

    def tables(self) -> dict[str, "Options"]:
        """Return any groups of options, each by the heading of its table in a file, such as cards.skip."""
        return {}

    def rows_by_table(self) -> dict[str, dict[str, "Options"]]:
        """Return those groups by their table and then their name, such as cards and skip."""
        found: dict[str, dict[str, Options]] = {}
        for heading, row in self.tables().items():
            table, _, name = heading.partition(".")
            found.setdefault(table, {})[name] = row
        return found

    def option_named(self, typed: str) -> str:
        """Return the name of the option that was meant. Keys of a table that does not exist yet count."""
        return match_name("option", typed, type(self).model_fields)

    def values(self, name: str) -> Values:
        """Return what an option means, and the values that it may take."""
        return self.own_values.get(name, values_for)(_schemas(type(self))[name])

    def changes_since(self, before: Self) -> dict[str, str]:
        """Return the changes that make these options out of others, as they are typed."""
        old = before.settings()
        return {name: option_text(value) for name, value in self.settings().items() if value != old[name]}

    def changed(self, changes: Mapping[str, object]) -> Self:
        """Return a copy with changes, whose names and values are as people type them."""
        return self.model_validate(dict(self) | self._read(changes.items()))

    def _read(self, changes: Iterable[tuple[str, object]]) -> dict[str, object]:
        found: dict[str, object] = {}
        for typed, given in changes:
            name = self.option_named(typed)
            value = self.values(name).read(name, given)
            if found.setdefault(name, value) != value:
                earlier, later = option_text(found[name]), option_text(value)
                raise InputError(f"Option {name} is given twice: as {earlier}, and by {typed} as {later}.")
        return found


@cache
def _schemas(options: type[Options]) -> dict[str, Any]:
    return dict(options.model_json_schema()["properties"])


def option_text(value: object) -> str:
    """Return a value as it is typed after `--set`."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def change_text(name: str, value: str) -> str:
    """Return one change as `read_changes` reads it."""
    needs_quotes = name.rpartition(".")[2] == "title" and not re.fullmatch(r"\w+", value)
    return f"{name}={json.dumps(value, ensure_ascii=False) if needs_quotes else value}"


def options_text(dumped: Mapping[str, object], start: str = "") -> str:
    """Return a record's options as they are typed after `--set`."""
    texts = (
        options_text(value, f"{start}{name}.")
        if isinstance(value, Mapping)
        else change_text(start + name, option_text(value))
        for name, value in dumped.items()
    )
    return " ".join(filter(None, texts))


def read_changes(texts: Iterable[str], *, may_repeat: bool = True) -> dict[str, str]:
    """Read options as they are typed after `--set`. The last value given for one counts."""
    changes = {}
    for option, value in (change for text in texts for change in _changes_in(text)):
        if folded(option) in changes and not may_repeat:
            raise InputError(f"Option {option} is given twice.")
        changes[folded(option)] = value
    return changes


def _changes_in(text: str) -> Iterator[tuple[str, str]]:
    first, *rest = _TITLE_CHANGE.split(text)
    if not rest:
        for change in _BETWEEN_CHANGES.split(tidy(text)):
            option, equals, value = change.partition("=")
            if not equals:
                raise InputError(f"Give an option as OPTION=VALUE, as in level=7, not '{excerpt(change)}'.")
            yield option, value
        return
    for option, title, others in [("", "", first), *zip(rest[::3], rest[1::3], rest[2::3], strict=True)]:
        if option:
            is_quoted = re.fullmatch(_QUOTED, title.strip())
            yield option, json.loads(title, strict=False) if is_quoted else title.strip().strip("'“”‘’")
        if others := tidy(others).strip(" ,;、"):
            yield from _changes_in(others)

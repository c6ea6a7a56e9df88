"""Options that validate and describe themselves."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import ClassVar, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from sim.errors import InputError, excerpt, unknown
from sim.parsing import TRUTHS, find_name, folded, match_name, read_number, tidy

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

    def settings(self) -> dict[str, object]:
        """Return the value of each option, by the name that is typed after `--set`."""
        return self.model_dump()

    def tables(self) -> dict[str, "Options"]:
        """Return any groups of options, each by the heading of its table in a file, such as cards.skip."""
        return {}

    def option_named(self, typed: str) -> str:
        """Return the name of the option that was meant. Keys of a table that does not exist yet count."""
        return match_name("option", typed, self.model_dump())

    def read(self, name: str, given: object) -> object:
        """Return the value that one option would have if it were changed."""
        return self.changed({name: given}).settings()[name]

    def changes_since(self, before: Self) -> dict[str, str]:
        """Return the changes that make these options out of others, as they are typed."""
        old = before.settings()
        return {name: option_text(value) for name, value in self.settings().items() if value != old[name]}

    def changed(self, changes: Mapping[str, object]) -> Self:
        """Return a copy with changes, whose names and values are as people type them."""
        values, seen = self.model_dump(), set()
        for typed, given in changes.items():
            name = match_name("option", typed, values)
            if name in seen:
                raise InputError(f"Option {name} is given twice.")
            seen.add(name)
            values[name] = self._read(name, given)
            try:
                self.model_validate(values)
            except ValidationError:
                allowed = self.allowed(name)
                raise InputError(f"Option {name} must be {allowed}, not '{excerpt(given)}'.") from None
        return self.model_validate(values)

    @classmethod
    def allowed(cls, name: str, translate: Callable[[str], str] = str) -> str:
        """Describe in words the values that an option may take."""
        schema = cls.model_json_schema()["properties"][name]
        if "enum" in schema:
            return translate("{some} or {last}").format(
                some=", ".join(schema["enum"][:-1]), last=schema["enum"][-1]
            )
        if schema["type"] == "boolean":
            return translate("true or false")
        if "prefixItems" in schema:
            items = schema["prefixItems"]
            return translate("{count} numbers, each from {minimum} to {maximum:,}").format(
                count=len(items), **items[0]
            )
        if "items" in schema:
            return translate("none, or any of {names}").format(names=", ".join(schema["items"]["enum"]))
        return translate("from {minimum} to {maximum:,}").format(**schema)

    @classmethod
    def choices(cls, name: str) -> Iterable[object]:
        """Return every value that an option may take. They may be very many, so they are made as needed."""
        schema = cls.model_json_schema()["properties"][name]
        if "enum" in schema:
            return list(schema["enum"])
        if schema["type"] == "boolean":
            return [False, True]
        if "prefixItems" in schema:
            return product(*(range(item["minimum"], item["maximum"] + 1) for item in schema["prefixItems"]))
        if "items" in schema:
            return subsets(schema["items"]["enum"])
        return range(schema["minimum"], schema["maximum"] + 1)

    @classmethod
    def holds_names(cls, name: str) -> bool:
        """Say whether an option is a list of names."""
        annotation = cls.model_fields[name].annotation
        return get_origin(annotation) is tuple and get_origin(get_args(annotation)[0]) is Literal

    @classmethod
    def _read(cls, field: str, given: object, name: str = "") -> object:
        annotation, name = cls.model_fields[field].annotation, name or field
        if get_origin(annotation) is Literal:
            value = find_name(given, get_args(annotation))
            if value is None:
                raise unknown(f"value for {name}", tidy(str(given)), get_args(annotation))
            return value
        if annotation is bool:
            return TRUTHS.get(tidy(given), tidy(given)) if isinstance(given, str) else given
        if get_origin(annotation) is not tuple:
            return _count(name, given)
        if isinstance(given, str):
            given = re.findall(r"[^\s,、\[\]()]+", tidy(given))
        if cls.holds_names(field) and isinstance(given, list | tuple | set | frozenset):
            return _names(name, given, get_args(get_args(annotation)[0]))
        return [_count(name, part) for part in given] if isinstance(given, list | tuple) else given


def subsets(names: Sequence[str]) -> list[tuple[str, ...]]:
    """Return every list that can be made of these names, from the empty one up."""
    return [some for size in range(len(names) + 1) for some in combinations(names, size)]


def _names(option: str, given: Iterable[object], known: Sequence[str]) -> list[str]:
    """Read a list of names, and return each once, in the known order. The word none is an empty list."""
    typed = [part for part in given if not find_name(part, ["none", "无"])]
    found = {match_name(f"value for {option}", part, known) for part in typed}
    return [name for name in known if name in found]


def _count(name: str, given: object) -> object:
    """Return a whole number, or else something that validation will refuse."""
    if isinstance(given, bool):
        return None  # True would pass for 1.
    if not isinstance(given, str):
        return given
    value = read_number(f"Option {name}", given)
    return int(value) if value is not None and value == int(value) else None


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

"""Options that validate and describe themselves."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from sim.errors import InputError, unknown
from sim.parsing import TRUTHS, find_name, folded, match_name, read_number, tidy

# The limit of options that the rules leave open-ended.
UNLIMITED = 1_000_000
# One text may hold several changes, as in level=7,wilds=false. A value may have commas: level_steps=3,2,1.
_BETWEEN_CHANGES = re.compile(r"[\s,;、]+(?=[a-zA-Z][\w-]*\s*=)")


class Options(BaseModel):
    """A game's options. Each is a bool, a `Literal`, a bounded int, or a tuple of ints or of names."""

    model_config = ConfigDict(frozen=True, extra="forbid")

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
                raise InputError(f"Option {name} must be {self.allowed(name)}, not '{given}'.") from None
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
    def holds_names(cls, name: str) -> bool:
        """Say whether an option is a list of names."""
        annotation = cls.model_fields[name].annotation
        return get_origin(annotation) is tuple and get_origin(get_args(annotation)[0]) is Literal

    @classmethod
    def _read(cls, name: str, given: object) -> object:
        annotation = cls.model_fields[name].annotation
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
        if cls.holds_names(name) and isinstance(given, list | tuple | set | frozenset):
            return _names(name, given, get_args(get_args(annotation)[0]))
        return [_count(name, part) for part in given] if isinstance(given, list | tuple) else given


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


def read_changes(texts: Iterable[str], *, may_repeat: bool = True) -> dict[str, str]:
    """Read options as they are typed after `--set`. The last value given for one counts."""
    changes = {}
    for change in (part for text in texts for part in _BETWEEN_CHANGES.split(tidy(text))):
        option, equals, value = change.partition("=")
        if not equals:
            raise InputError(f"Give an option as OPTION=VALUE, as in level=7, not '{change}'.")
        if folded(option) in changes and not may_repeat:
            raise InputError(f"Option {option} is given twice.")
        changes[folded(option)] = value
    return changes

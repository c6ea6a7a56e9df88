"""Options that validate and describe themselves."""

import re
from collections.abc import Mapping
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from sim.errors import InputError, unknown
from sim.typed import find_name, match_name, tidy

# The limit of options that the rules leave open-ended.
UNLIMITED = 1_000_000


class Options(BaseModel):
    """Each field is a bool, a `Literal` of names, a bounded int or a tuple of them, with a description."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def changed(self, changes: Mapping[str, object]) -> Self:
        """A copy with changes, named and valued as people type them."""
        values = self.model_dump()
        for typed, given in changes.items():
            name = match_name("option", typed, values)
            values[name] = self._read(name, given)
            try:
                self.model_validate(values)
            except ValidationError:
                raise InputError(f"Option {name} must be {self.allowed(name)}, not '{given}'.") from None
        return self.model_validate(values)

    @classmethod
    def allowed(cls, name: str) -> str:
        """An option's values, in words."""
        schema = cls.model_json_schema()["properties"][name]
        if "enum" in schema:
            return f"{', '.join(schema['enum'][:-1])} or {schema['enum'][-1]}"
        if schema["type"] == "boolean":
            return "true or false"
        if "prefixItems" in schema:
            return f"{len(schema['prefixItems'])} numbers, each {_bounds(schema['prefixItems'][0])}"
        return _bounds(schema)

    @classmethod
    def _read(cls, name: str, given: object) -> object:
        annotation = cls.model_fields[name].annotation
        if get_origin(annotation) is Literal:
            value = find_name(given, get_args(annotation))
            if value is None:
                raise unknown(f"value for {name}", tidy(str(given)), get_args(annotation))
            return value
        if not isinstance(given, str):
            return given
        if get_origin(annotation) is tuple:
            return re.findall(r"[^\s,、\[\]()]+", tidy(given))
        return tidy(given)


def _bounds(schema: Mapping[str, Any]) -> str:
    return f"from {schema['minimum']} to {schema['maximum']:,}"


def option_text(value: object) -> str:
    """A value as it is typed after `--set`."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)

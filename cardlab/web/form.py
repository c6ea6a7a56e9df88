"""The form that changes a game's rules, made from the options' own descriptions."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cardlab.web.faces import Json, Titles
from experiments.render.i18n import pgettext, translate
from sim.cards.functions import COLOUR_NAMES
from sim.errors import InputError
from variants import Variant
from variants.options import Options


def form_of(variant: Variant[Any]) -> Json:
    """Describe each option and each row of cards, and the keys of a new row if the game takes one."""
    tables, titles = variant.options.tables(), Titles(variant)
    rows = {
        heading.partition(".")[2]: list(_fields(variant, row, f"{heading}."))
        for heading, row in tables.items()
    }
    of_cards = {field["option"] for fields in rows.values() for field in fields}  # such as bans_per_colour
    blank = next((type(row)() for row in tables.values()), None)
    return {
        "fields": [field for field in _fields(variant, variant.options) if field["option"] not in of_cards],
        "cards": [
            {"row": row, "title": titles.of_row(row), "fields": fields} for row, fields in rows.items()
        ],
        "new_card": blank and list(_fields(variant, blank, "cards.new.")),
    }


def choices_of(variant: Variant[Any]) -> Iterator[str]:
    """Yield the values that the form offers in words, for the catalogue of translations."""
    form = form_of(variant)
    for field in [*form["fields"], *(form["new_card"] or [])]:
        yield from (value for value, _ in field.get("choices", ()) if value.islower())


def _fields(variant: Variant[Any], options: Options, prefix: str = "") -> Iterator[Json]:
    schemas = type(options).model_json_schema()["properties"]
    for key, usual in options.settings().items():
        if key in schemas:
            option = variant.options.option_named(prefix + key)
            field = _input(schemas[key]) or {"type": "several", "choices": _accepted(variant, option)}
            if "choices" in field:
                field["choices"] = [
                    (each, pgettext("value", each).replace("_", " ")) for each in field["choices"]
                ]
            yield field | {
                "key": key,
                "option": option,
                "label": translate(schemas[key]["description"]),
                "usual": usual,
            }


def _input(schema: Json) -> Json | None:
    """Choose an input for an option, unless it is a list whose names its schema does not give."""
    if "enum" in schema:
        return {"type": "one", "choices": schema["enum"]}
    if "enum" in schema.get("items", {}):
        return {"type": "several", "choices": schema["items"]["enum"]}
    number = (schema.get("prefixItems") or schema.get("anyOf") or [schema])[0]
    if number["type"] == "integer":
        kind = "numbers" if "prefixItems" in schema else "number"
        return {"type": kind, "min": number["minimum"], "max": number["maximum"]}
    return {"boolean": {"type": "flag"}, "string": {"type": "text"}}.get(schema.get("type", ""))


def _accepted(variant: Variant[Any], option: str) -> list[str]:
    """Return the colours and kinds of play that a key of a card takes."""
    accepted = []
    for name in ("colour", *COLOUR_NAMES, *variant.kind_names):
        with suppress(InputError):
            variant.options.read(option, [name])
            accepted.append(name)
    return accepted

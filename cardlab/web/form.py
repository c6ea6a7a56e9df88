"""The form that changes a game's rules, made from the options' own descriptions."""

from collections.abc import Iterator
from typing import Any

from cardlab.web.display import Json, TitlesInWords
from experiments.render.i18n import pgettext, tr
from variants import Variant
from variants.options import Options
from variants.values import Flag, Number, Numbers, OneOf, SomeOf, Values


def form_of(variant: Variant[Any]) -> Json:
    """Describe each option and each row of cards, and the keys of a new row if the game takes one."""
    tables, titles = variant.options.tables(), TitlesInWords(variant)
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
    for key, usual in options.settings().items():
        if "." not in key:
            values, option = options.values(key), variant.options.option_named(prefix + key)
            yield _input(values) | {
                "key": key,
                "option": option,
                "label": tr(values.meaning),
                "usual": usual,
            }


def _input(values: Values) -> Json:
    match values:
        case OneOf() | SomeOf():
            kind, names = ("one", values.every()) if isinstance(values, OneOf) else ("several", values.names)
            return {"type": kind, "choices": [(n, pgettext("value", n).replace("_", " ")) for n in names]}
        case Number(bounds=(least, most)):
            return {"type": "number", "min": least, "max": most}
        case Numbers():
            return _input(values.each) | {"type": "numbers"}
    return {"type": "flag" if isinstance(values, Flag) else "text"}

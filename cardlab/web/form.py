"""The form that changes a game's rules, made from the options' own descriptions."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any

from cardlab.web.display import TIMINGS, CardDisplay, Json, TitlesInWords
from experiments.core.marks import N_
from experiments.render.i18n import pgettext, tr
from experiments.render.numbers import count_text
from sim.cards.kinds import size_at
from variants import Variant
from variants.kinds import KindRow
from variants.options import Options
from variants.values import Flag, Number, OneOf, SomeOf, Values

KEY_LABELS = {
    "title": N_("Title"),
    "copies": N_("Copies"),
    "colours": N_("Colours"),
    "timing": N_("How it is played"),
    "ban": N_("What it bans"),
    "turns": N_("The ban's turns"),
    "binds": N_("The ban binds"),
    "reverse": N_("Reverses the order"),
    "demand": N_("Demands its colour"),
    "paint": N_("Paints a card"),
    "skip": N_("Skips the next seat"),
    "draw": N_("Makes the next seat draw"),
    "each": N_("Cards of each rank"),
    "ranks": N_("Ranks in a row"),
    "singles": N_("Singles attached"),
    "pairs": N_("Pairs attached"),
}
_RANKS = (*"3456789", "10", *"JQKA2")


def form_of(variant: Variant[Any]) -> Json:
    """Describe each option, for each table its rows and the keys of a new row, and each row in summary."""
    tables = [
        {
            "table": table,
            "rows": {name: list(_fields(variant, row, f"{table}.{name}.")) for name, row in rows.items()},
            "blank": list(_fields(variant, type(next(iter(rows.values())))(), f"{table}.new.")),
        }
        for table, rows in reversed(variant.options.rows_by_table().items())
    ]
    fields = list(_fields(variant, variant.options))
    return {"fields": fields, "tables": tables, "summaries": summaries_of(variant)}


def summaries_of(variant: Variant[Any]) -> Json:
    """Describe each row by its heading, such as cards.skip: its title, some cards to show, and a line."""
    display, found = CardDisplay(variant), {}
    titles, faces = display.titles, display.of_rows()
    for heading, row in variant.options.tables().items():
        name = heading.partition(".")[2]
        if isinstance(row, KindRow):
            title, cards = titles.of_kind(name), [display.card(card) for card in _example(row)]
            about = tr("Not played") if name in variant.kinds.absent else _sizes_text(row)
        else:
            title, cards = titles.of_row(name), faces.get(name, [])
            about = cards[0]["about"] if cards else tr("Not in the deck")
        found[heading] = {"title": title, "faces": cards, "about": about}
    return found


def _example(row: KindRow) -> list[str]:
    """Name the cards of a kind's shortest play."""
    length = row.lengths[0]
    attached = islice(cycle(_RANKS[length:][::-1]), length * (row.singles + row.pairs))
    ranks = [rank for rank in _RANKS[:length] for _ in range(row.each)]
    ranks += [rank for rank in attached for _ in range(2 if row.pairs else 1)]
    return [suit + rank for suit, rank in zip(cycle("SHCD"), ranks)]


def _sizes_text(row: KindRow) -> str:
    least, most = (size_at(row.pattern, row.lengths[end]) for end in (0, -1))
    if least == most:
        return count_text(least, "cards")
    return tr("{least} to {most} cards", least=least, most=most)


def choices_of(variant: Variant[Any]) -> Iterator[str]:
    """Yield the values that the form offers in words, for the catalogue of translations."""
    form, titles = form_of(variant), TitlesInWords(variant)
    for field in [*form["fields"], *(field for table in form["tables"] for field in table["blank"])]:
        for value, _ in field.get("choices", ()):
            if value.islower() and not titles.own_kind(value) and value not in TIMINGS:
                yield value


def _fields(variant: Variant[Any], options: Options, prefix: str = "") -> Iterator[Json]:
    """An option such as bans_per_colour is a key of a row, and is shown only there."""
    for key, usual in options.settings().items():
        if "." not in key and key not in getattr(options, "spellings", {}).values():
            option, values = variant.options.option_named(prefix + key), variant.options.values(prefix + key)
            label, more = (tr(KEY_LABELS[key]), tr(values.meaning)) if prefix else (tr(values.meaning), key)
            yield dict(_input(values), key=key, option=option, label=label, more=more, usual=usual)


def value_text(name: str) -> str:
    return tr(TIMINGS[name]) if name in TIMINGS else pgettext("value", name).replace("_", " ")


def _input(values: Values) -> Json:
    match values:
        case OneOf() | SomeOf():
            kind, names = ("one", values.every()) if isinstance(values, OneOf) else ("several", values.names)
            choices = [(name, value_text(name)) for name in names]
            return {"type": kind, "choices": choices, "of_kinds": kind == "several" and "pair" in names}
        case Number(bounds=(least, most)):
            first = next(iter(values.every()))  # A word such as `all` comes before the numbers.
            word = first if isinstance(first, str) else ""
            blank = tr("as usual") if word == "ban_turns" else value_text(word)
            return {"type": "number", "min": least, "max": most, "word": word, "blank": blank}
    return {"type": "flag"} if isinstance(values, Flag) else {"type": "text", "allowed": values.allowed(tr)}

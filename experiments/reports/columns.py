"""Puts the columns that a user's question names into words."""

import re

from experiments.core.estimates import Run
from experiments.core.experiment import variant_of
from experiments.core.marks import N_
from experiments.render.i18n import Verbatim, clauses, keyed, sentence, titled, tr
from experiments.render.titles import Titles

_WHOSE = {"partner": N_("the partner's"), "team": N_("the team's"), "rivals": N_("the rivals'")}
_WHOSE["table"] = N_("all seats'")


def _meanings(run: Run, typed: str) -> dict[str, str]:
    columns, found = variant.schema().columns if typed and (variant := variant_of(run)) else {}, {}
    for name in re.findall(r"\w+", typed.lower()):
        prefix, _, plain = name.partition("_")
        if column := columns.get(name) or columns.get(plain):
            meaning = Titles(run).of_column(column.meaning)
            whose = tr(_WHOSE.get(prefix, "seat {seat}"), seat=prefix.removeprefix("seat"))
            found[name] = meaning if name in columns else keyed(meaning, whose)
    return found


def in_words(run: Run, by: str) -> str:
    """Name the columns of a breakdown."""
    meanings = _meanings(run, by)
    return clauses(meanings.get(name, Verbatim(name)) for name in by.split(", "))


def glossary(run: Run) -> list[str]:
    """Explain each column of the events and their condition."""
    typed = " ".join(filter(None, [*run.get("event", ()), run.get("given")]))
    return [sentence(titled(name, meaning)) for name, meaning in _meanings(run, typed).items()]

"""Words a refusal of the form's rules with the form's own labels, in place of the options' names."""

import re
from typing import Any

from cardlab.web.display import TitlesInWords
from cardlab.web.form import KEY_LABELS, value_text
from cardlab.web.requests import RulesRequest
from experiments.render.i18n import tr
from experiments.render.messages import error_text
from sim.errors import InputError
from variants import Variant
from variants.registry import from_parts

# What is quoted is the user's. A plain word such as `seats` is an option only after Option or before =.
_NAMES = re.compile(
    r"""(?ax) '[^']*' | “[^”]*”
    | (?:(?P<lead>Option|选项|The\ row)\ )?
      \b(?P<name>(?:cards|kinds)\.\w+(?:\.\w+)? | [a-z_]+) (?P<equals>=?)"""
)


class FormError(InputError):
    """`option` is the first option or row that the message names."""

    option: str | None = None


class _DraftTitles(TitlesInWords):
    """The titles in rules that may not be valid."""

    def __init__(self, base: Variant[Any], options: dict[str, Any]) -> None:
        super().__init__(base)
        self._options = options

    def of_row(self, row: str) -> str:
        return str(self._options.get(f"cards.{row}.title") or super().of_row(row))

    def of_kind(self, kind: str) -> str:
        return str(self._options.get(f"kinds.{kind}.title") or super().of_kind(kind))


def variant_of_form(asked: RulesRequest) -> Variant[Any]:
    base = from_parts(asked.base, "", {})
    try:
        return asked.variant()
    except InputError as error:
        raise _labelled(error, base, _DraftTitles(base, asked.options)) from None


def _labelled(error: InputError, base: Variant[Any], titles: TitlesInWords) -> FormError:
    named, options = [], base.options.settings()

    def label(found: re.Match[str]) -> str:
        name = found["name"] or ""
        if "." in name:
            text = _label_in_table(name, titles)
        elif name in options and ("_" in name or found["lead"] or found["equals"]):
            text = _quoted(re.split("[.:;。：；]", tr(base.options.values(name).meaning))[0])
        else:
            return _quoted(value_text(name)) if name in ("with_play", "carrier_suit") else found[0]
        named.append(name)
        return text + (" = " if found["equals"] else "")

    text = _NAMES.sub(label, error_text(error, titles))
    refusal = FormError(re.sub("(?<=[^ -~]) (?=[^ -~])", "", text))  # Chinese has no spaces between words.
    refusal.option = next(iter(named), None)
    return refusal


def _label_in_table(name: str, titles: TitlesInWords) -> str:
    table, row, *key = name.split(".")
    title = _quoted(titles.of_row(row) if table == "cards" else titles.of_kind(row))
    return tr("{key} of {row}", key=_quoted(tr(KEY_LABELS.get(key[0], key[0]))), row=title) if key else title


def _quoted(text: str) -> str:
    return f"“{text}”"

"""Puts errors into the reader's language.

A `Message` brings its wording and its fields. Any other text is matched against the catalogue's entries with
the context `error`, which are the f-strings of the code that raises, with numbers for their fields.
"""

import re
from functools import cache
from string import Formatter

from experiments.render.cards import cards_text
from experiments.render.i18n import catalogue, language, pgettext, tr
from experiments.render.titles import NO_TITLES, Titles
from variants.messages import Message
from variants.values import Values

_LONGEST_MATCHED = 2000  # characters


def error_text(error: BaseException | str, titles: Titles = NO_TITLES) -> str:
    """Translate an error's message. One that the catalogue lacks stays as it is."""
    first = next(iter(error.args), None) if isinstance(error, BaseException) else error
    if not isinstance(first, Message):
        return str(error) if language() == "en" else _matched(str(error))
    return tr(first.wording, **{name: _field(name, value, titles) for name, value in first.fields.items()})


def _field(name: str, value: object, titles: Titles) -> object:
    if isinstance(value, Message) or name == "why":
        return error_text(value if isinstance(value, str) else str(value), titles)
    if isinstance(value, Values):
        return value.allowed(tr)
    if name in ("card", "cards"):
        return cards_text(str(value).split(), titles).plain
    words = {"rank": titles.of_card, "row": titles.of_row, "kind": titles.of_kind, "colour": titles.of_kind}
    return words[name](str(value)) if name in words else value


def _matched(text: str) -> str:
    """A field may be a text of the catalogue in its turn, but one in quotes is the user's own."""
    for pattern, wording in _patterns() if len(text) <= _LONGEST_MATCHED else ():
        if found := pattern.fullmatch(text):
            fields = (
                field if re.search(rf"""['"]\{{{number}\}}""", wording) else _matched(field)
                for number, field in enumerate(found.groups())
            )
            return pgettext("error", wording).format(*fields)
    return text


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    """Those with the most words come first, since a short one may match the longer one's text too."""

    def pattern(wording: str) -> re.Pattern[str]:
        parts = Formatter().parse(wording)
        return re.compile("(?s)" + "".join(re.escape(words) + "(.*?)" * bool(at) for words, at, *_ in parts))

    return [(pattern(wording), wording) for wording in sorted(catalogue("error"), key=len, reverse=True)]

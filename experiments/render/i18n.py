"""Text for people, in English or Chinese. The gettext catalogue `zh.po` has the Chinese.

Write `tr("A text")` to translate a text where it stands. `paragraph`, tables, sections and plots translate
the texts that they are given. Mark any other text that is translated later with `N_`.
`python -m cardlab.tools.translations` brings the catalogue up to date.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, singledispatch
from io import StringIO
from pathlib import Path

from rich.cells import cell_len

from sim.parsing import find_name, match_name

CATALOGUE = Path(__file__).with_name("zh.po")
CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
LANGUAGES = ("en", "zh")
_ALSO_CHINESE = ("zh-cn", "zh-hans", "cn", "chinese", "中文")
_language = ContextVar("language", default="en")


class Verbatim(str):
    """Users' own text, or a name that they would type. It is never translated."""


def read_language(given: object) -> str:
    return "zh" if find_name(given, _ALSO_CHINESE) else match_name("language", given, LANGUAGES)


@contextmanager
def use_language(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def language() -> str:
    return _language.get()


@cache
def _entries(language: str) -> dict[str | None, dict[str, str]]:
    """Return the translations by context and English. Those of counts have the context `count`."""
    entries: dict[str | None, dict[str, str]] = defaultdict(dict)
    if language == "zh":
        from babel.messages.pofile import read_po

        for each in read_po(StringIO(CATALOGUE.read_text("utf-8"))):
            if each.id and each.string and not each.fuzzy:
                english, chinese = (x if isinstance(x, str) else x[0] for x in (each.id, each.string))
                entries["count" if each.pluralizable else each.context][english] = chinese
    return entries


def catalogue(context: str | None = None) -> dict[str, str]:
    """Return the current language's texts by their English."""
    return _entries(language())[context]


@singledispatch
def as_field(value: object) -> object:
    """Return what stands for a value in a text. Several items are listed, and `numbers` adds figures."""
    return listing(map(str, value)) if isinstance(value, list | Iterator) else value


def tr(text: str, /, **fields: object) -> str:
    """Return a text in the current language, with any fields filled in.

    A key such as `pair/red` is translated part by part. A text that the catalogue lacks stays as it is.
    """
    if not isinstance(text, Verbatim):
        found = catalogue().get
        text = found(text) or "/".join(found(part, part) for part in text.split("/"))
    filled = {name: as_field(each) for name, each in fields.items()}
    return Verbatim(text.format(**filled) if filled else text)


def pgettext(context: str, text: str) -> str:
    """Translate a text whose Chinese depends on its context: a single tribute is not a single card.

    A text with no entry for this context is returned as it is, and can still be translated without one.
    """
    return Verbatim(found) if (found := catalogue(context).get(text)) else text


def ngettext(singular: str, plural: str, count: int) -> str:
    """Translate the form that suits the count, and fill in its field `count`."""
    return Verbatim(catalogue("count").get(singular, singular if count == 1 else plural).format(count=count))


def term(key: str) -> str:
    """Put a key such as `full_house/red` into words."""
    return Verbatim(key if isinstance(key, Verbatim) else tr(key).replace("_", " "))


def variant_text(name: str) -> str:
    first, space, rest = name.partition(" ")
    return Verbatim(pgettext("preset", first) + space + rest)


def player_text(name: str) -> str:
    return Verbatim(re.sub(r"(?<![^:])[a-z-]+(?![^: ])", lambda word: tr(word[0]), name))


def players_text(names: str) -> str:
    first, *others = map(player_text, names.split(","))
    if len(others) > 1:
        return listing([first, *others])
    return tr("{first} against {second}", first=first, second=others[0]) if others else first


def listing(items: Iterable[str]) -> str:
    return Verbatim(tr(", ").join(items))


def some_of(items: Iterable[str], most: int = 3) -> str:
    """List the first few items, and count the rest."""
    names = list(items)
    if len(names) <= most:
        return listing(names)
    return tr("{names} and {count} more", names=names[:most], count=len(names) - most)


def gist(meaning: str) -> str:
    """Translate what an option means, and keep its first clause."""
    return Verbatim(re.split(r"[.:] |[。：]", tr(meaning))[0])


def seats_text(seats: Iterable[int]) -> str:
    """List two or more seats, as in 0, 2 and 4."""
    *some, last = map(str, seats)
    return tr("{some} and {last}", some=some, last=last)


def clauses(items: Iterable[str]) -> str:
    return Verbatim(tr("; ").join(items))


def titled(subject: str, text: object) -> str:
    return tr("{subject}: {text}", subject=subject, text=text)


def keyed(title: str, key: object) -> str:
    return tr("{title} ({key})", title=title, key=key)


def sentence(text: str) -> str:
    return tr("{text}.", text=text)


def paragraph(*sentences: str) -> str:
    return Verbatim((" " if language() == "en" else "").join(tr(text) for text in sentences if text))


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most so many letters, where a Chinese one counts as two and may end a line."""
    lines, piece = [""], rf"{CHINESE.pattern}|(?:(?!{CHINESE.pattern})\S){{1,{width}}}"
    for word in re.findall(rf"(?:{piece})[，。：；、）]*\s*", text):
        if lines[-1] and cell_len((lines[-1] + word).rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]

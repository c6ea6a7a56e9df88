"""Text for people, in English or Chinese. `zh.toml` has the Chinese for each English text."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from sim.parsing import find_name, match_name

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
def chinese() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("zh.toml").read_text(encoding="utf-8"))


def tr(text: str, /, **fields: object) -> str:
    """A text in the current language, with any fields filled in. An unknown one stays as it is."""
    if language() == "zh" and not isinstance(text, Verbatim):
        text = chinese().get(text) or "/".join(chinese().get(part, part) for part in text.split("/"))
    return Verbatim(text.format(**fields) if fields else text)


def term(key: str) -> str:
    """A key such as `full_house/red`, in words."""
    return Verbatim(key if isinstance(key, Verbatim) else tr(key).replace("_", " "))


def key_under(axis: str, key: str) -> str:
    """A key whose Chinese depends on what it is a key of: a single tribute is not a single card."""
    special = f"{axis}: {key}"
    return tr(special) if language() == "zh" and special in chinese() else key


def variant_text(name: str) -> str:
    first, space, rest = name.partition(" ")
    return Verbatim((chinese().get(f"preset {first}", first) if language() == "zh" else first) + space + rest)


def player_text(name: str) -> str:
    return Verbatim(re.sub(r"(?<![^:])[a-z-]+(?![^: ])", lambda word: tr(word[0]), name))


def players_text(names: str) -> str:
    first, *others = map(player_text, names.split(","))
    return tr("{first} against {second}", first=first, second=others[0]) if others else first


def listing(items: Iterable[str]) -> str:
    return Verbatim(tr(", ").join(items))


def paragraph(*sentences: str) -> str:
    return Verbatim((" " if language() == "en" else "").join(tr(text) for text in sentences if text))

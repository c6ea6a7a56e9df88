"""Reads the values that `sweep` and `design` are to try."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any

from experiments.core.commands import Vary
from sim.errors import InputError
from sim.parsing import split_list, tidy
from variants import Variant
from variants.messages import refusal
from variants.options import option_text, read_changes
from variants.values import Numbers, Values

_MOST_VALUES = 2_000


def settings_of(values: Mapping[str, Sequence[str]]) -> list[dict[str, str]]:
    """Return every combination of the options' values."""
    return [dict(zip(values, each, strict=True)) for each in product(*values.values())]


def values_to_try(variant: Variant[Any], vary: Vary) -> dict[str, list[str]]:
    """Return the values of each option that is varied, as they are typed."""
    found: dict[str, list[str]] = {}
    for option, given in _typed_options(vary):
        name, values = _values_of(variant, option, given)
        if found.setdefault(name, values) is not values:
            raise InputError(f"Option {name} is varied twice.")
    return found


def _typed_options(vary: Vary) -> Iterator[tuple[str, Iterable[object] | str | None]]:
    if isinstance(vary, Mapping):
        yield from vary.items()
        return
    for text in [vary] if isinstance(vary, str) else vary:
        if "=" in tidy(text):
            yield from read_changes([text], may_repeat=False).items()
        else:
            yield from ((name, None) for name in split_list(text))


def _values_of(
    variant: Variant[Any], option: str, given: Iterable[object] | str | None
) -> tuple[str, list[str]]:
    """Return an option's name, and the values to try as they are typed. None is all that it allows."""
    name = variant.options.option_named(option)
    if name.endswith(".title"):
        raise InputError(f"Option {name} does not change the game, so it cannot be varied.")
    values = variant.options.values(name)
    if given is None:
        given = list(islice(values.every(), _MOST_VALUES + 1))
        if len(given) > _MOST_VALUES:
            raise _too_many(name, values)
    if isinstance(given, str):
        # Semicolons, slashes or brackets part values that are lists themselves.
        text, in_lists = tidy(given), r"\[\s*\]|[^;/\[\]()]*\w[^;/\[\]()]*"
        if "." in name:
            is_of_lists = ";" in text or len(re.findall(in_lists, text)) > 1
        elif isinstance(values, Numbers):
            is_of_lists = True
        else:  # As in none,tube,plate, each name may be a list of its own.
            is_list = isinstance(getattr(variant.options, name), tuple)
            is_of_lists = is_list and re.search(r"[;/\[(]", text) is not None
        words = re.findall(in_lists if is_of_lists else r"[^\s,;、\[\]()]+", text)
        given = [value for word in words for value in _spanned(name, values, word)]
    typed = given if isinstance(given, Iterable) else [given]
    texts = dict.fromkeys(option_text(values.read(name, value)) for value in typed)
    if len(texts) < 2:
        raise refusal(
            "Give option {option} at least two different values. It may be {allowed}.",
            option=name,
            allowed=values,
        )
    return name, list(texts)


def _too_many(name: str, values: Values) -> InputError:
    return refusal(
        "Option {option} allows too many values to try all. Give some: it may be {allowed}.",
        option=name,
        allowed=values,
    )


def _spanned(name: str, values: Values, word: str) -> Iterable[object]:
    """A word such as 4-7 is each number from 4 to 7, unless the option takes it as one value."""
    if not (span := re.fullmatch(r"(\d{1,9})(?:[-–~]|\.\.)(\d{1,9})", word)):
        return [word]
    with suppress(InputError):
        values.read(name, word)
        return [word]
    first, last = sorted(map(int, span.groups()))
    if last - first >= _MOST_VALUES:
        raise _too_many(name, values)
    return range(first, last + 1)

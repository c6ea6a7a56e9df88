"""The kinds of value that an option may take. Each reads what people type, and says what it allows."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, combinations, product
from typing import Any

from pydantic import TypeAdapter

from sim.errors import InputError, excerpt
from sim.parsing import TRUTHS, find_name, match_name, read_number, tidy
from variants.messages import refusal

Translate = Callable[[str], str]
_NOTHING = ("none", "false", "无")
_BOOL = TypeAdapter(bool)
LONGEST_TITLE = 24
_JOINER = "\u200d"  # part of some emoji


class Values(ABC):
    """The values of one option, from the JSON Schema of its field."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        self.schema, self.meaning = schema, str(schema.get("description", ""))

    @abstractmethod
    def allowed(self, translate: Translate = str) -> str:
        """Describe the values in words."""

    @abstractmethod
    def every(self) -> Iterable[object]:
        """Return every value. They may be very many, so they are made as they are needed."""

    @abstractmethod
    def _read(self, option: str, given: object) -> object:
        """Return the value that was meant, or raise `ValueError`."""

    def read(self, option: str, given: object) -> object:
        """Return the value that was meant. A refusal names the option."""
        try:
            return self._read(option, given)
        except InputError:
            raise
        except ValueError:
            if not (text := excerpt(given)):
                raise refusal("Option {option} must be {allowed}.", option=option, allowed=self) from None
            raise refusal(
                "Option {option} must be {allowed}, not '{text}'.", option=option, allowed=self, text=text
            ) from None

    def __str__(self) -> str:
        return self.allowed()


class Flag(Values):
    def allowed(self, translate: Translate = str) -> str:
        return translate("true or false")

    def every(self) -> Iterable[object]:
        return False, True

    def _read(self, option: str, given: object) -> object:
        return _BOOL.validate_python(
            TRUTHS.get(tidy(given), tidy(given)) if isinstance(given, str) else given
        )


class OneOf(Values):
    def allowed(self, translate: Translate = str) -> str:
        *some, last = self.every()
        return translate("{some} or {last}").format(some=", ".join(some), last=last)

    def every(self) -> Sequence[str]:
        return list(self.schema["enum"])

    def _read(self, option: str, given: object) -> object:
        return match_name(f"value for {option}", given, self.every())


class SomeOf(Values):
    """A list of names. It has each at most once, in their declared order."""

    @property
    def names(self) -> Sequence[str]:
        return list(self.schema["items"]["enum"])

    def allowed(self, translate: Translate = str) -> str:
        return translate("none, or any of {names}").format(names=", ".join(self.names))

    def every(self) -> Iterable[object]:
        return (some for size in range(len(self.names) + 1) for some in combinations(self.names, size))

    def _read(self, option: str, given: object) -> tuple[str, ...] | str:
        typed = (word for word in words_in(given) if not find_name(word, _NOTHING))
        found = {match_name(f"value for {option}", word, self.names) for word in typed}
        return tuple(name for name in self.names if name in found)


class Number(Values):
    @property
    def bounds(self) -> tuple[int, int]:
        return self.schema["minimum"], self.schema["maximum"]

    def allowed(self, translate: Translate = str) -> str:
        return translate("from {minimum} to {maximum:,}").format(**self.schema)

    def every(self) -> Iterable[object]:
        return range(self.bounds[0], self.bounds[1] + 1)

    def _read(self, option: str, given: object) -> object:
        value = read_number(f"Option {option}", given)
        if value is None or value != int(value) or not self.bounds[0] <= value <= self.bounds[1]:
            raise ValueError
        return int(value)


class NumberOr(Number):
    """A number, or one word such as `all`."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        (word,), (number,) = (
            [each for each in schema["anyOf"] if key in each] for key in ("const", "minimum")
        )
        super().__init__({**schema, **number})
        self.word = word["const"]

    def allowed(self, translate: Translate = str) -> str:
        return translate("{word}, or {numbers}").format(word=self.word, numbers=super().allowed(translate))

    def every(self) -> Iterable[object]:
        return chain([self.word], super().every())

    def _read(self, option: str, given: object) -> object:
        words = _NOTHING if self.word == "none" else [self.word]
        return self.word if find_name(given, words) else super()._read(option, given)


class Numbers(Values):
    """A list of numbers, all with the same bounds."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        super().__init__(schema)
        self.counts = range(schema["minItems"], schema["maxItems"] + 1)
        self.each = Number(schema["items"])

    def allowed(self, translate: Translate = str) -> str:
        if len(self.counts) == 1:
            wording = translate("{count} numbers, each from {minimum} to {maximum:,}")
        else:
            wording = translate("{count} to {most} numbers, each from {minimum} to {maximum:,}")
        return wording.format(count=self.counts[0], most=self.counts[-1], **self.each.schema)

    def every(self) -> Iterable[object]:
        return chain.from_iterable(product(self.each.every(), repeat=count) for count in self.counts)

    def _read(self, option: str, given: object) -> object:
        numbers = given if isinstance(given, list | tuple) else words_in(given)
        if len(numbers) not in self.counts:
            raise ValueError
        return tuple(self.each._read(option, number) for number in numbers)


class Title(Values):
    def allowed(self, translate: Translate = str) -> str:
        return translate("one line of at most {count} characters").format(count=LONGEST_TITLE)

    def every(self) -> Iterable[object]:
        return ()

    def _read(self, option: str, given: object) -> str:
        if not isinstance(given, str) or not tidy(given).replace(_JOINER, "").isprintable():
            raise ValueError
        if len(title := " ".join(given.split())) > LONGEST_TITLE:
            raise ValueError
        return title


def values_for(schema: Mapping[str, Any]) -> Values:
    kinds = {"enum": OneOf, "maxItems": Numbers, "items": SomeOf, "minimum": Number, "anyOf": NumberOr}
    for key, kind in kinds.items():
        if key in schema:
            return kind(schema)  # type: ignore[abstract]
    if schema.get("type") != "boolean":
        raise TypeError(f"The option {schema['title']} is no bool, Literal, bounded int or tuple of those.")
    return Flag(schema)


def words_in(given: object) -> list[str]:
    """Split a list, which may be given as one text with any brackets, quotes and commas."""
    text = " ".join(map(str, given)) if isinstance(given, list | tuple | set | frozenset) else str(given)
    return re.findall(r"""[^\s,;、+\[\]()【】"'“”‘’]+""", tidy(text))

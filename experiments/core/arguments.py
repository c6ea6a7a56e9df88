"""The types and checks of commands' arguments. It imports nothing heavy, so that `--help` is quick."""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import MISSING, fields
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple, Union, get_args

from sim.parsing import MAX_SEED, whole_number

if TYPE_CHECKING:
    from variants import Variant

Count = int | float | str  # such as 1000, 1e6 or "1M"
Names = str | Iterable[str]  # a list, or one string with commas
Expressions = str | Sequence[str]
FileName = str | PathLike[str]
VariantLike = Union["Variant[Any]", FileName]


class Flag(NamedTuple):
    """Describes a field of a command's record, for `--help` and for `help()`."""

    metavar: str
    help: str
    kind: Any = str  # what the command line reads. With `list[str]` the flag may be repeated.
    name: str = ""  # on the command line, if it is not the field's
    is_positional: bool = False  # on the command line


class Argument(NamedTuple):
    name: str
    annotation: Any
    flag: Flag
    default: Any

    @property
    def is_required(self) -> bool:
        return self.default is MISSING


def command_name(record: Any) -> str:
    return str(record.__name__.removesuffix("Arguments").lower())


def arguments_of(record: Any) -> Iterator[Argument]:
    """Yield a dataclass's fields, which are each `Annotated` with a `Flag`. Inherited ones come last."""
    declared = {field.name: field for field in fields(record)}
    for owner in record.__mro__:
        for name in inspect.get_annotations(owner):
            if field := declared.pop(name, None):
                annotation, flag = get_args(field.type)
                yield Argument(name, annotation, flag, field.default)


def as_variant(variant: VariantLike) -> "Variant[Any]":
    from variants import Variant, load

    return variant if isinstance(variant, Variant) else load(variant)


def read_seed(seed: object) -> int:
    return whole_number("The seed", seed, 0, MAX_SEED)

"""The types and checks of the arguments that several experiments take."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any

from sim.parsing import MAX_SEED, whole_number
from variants import Variant, load

Count = int | float | str  # such as 1000, 1e6 or "1M"
Names = str | Iterable[str]  # a list, or one string with commas
Expressions = str | Sequence[str]
VariantLike = Variant[Any] | str | PathLike[str]


def as_variant(variant: VariantLike) -> Variant[Any]:
    return variant if isinstance(variant, Variant) else load(variant)


def read_seed(seed: object) -> int:
    return whole_number("The seed", seed, 0, MAX_SEED)

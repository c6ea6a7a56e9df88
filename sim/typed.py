"""Names and numbers as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from sim.errors import InputError, unknown

MAX_COUNT = 10**12
MAX_SEED = 2**63 - 1

_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "万": 10**4, "亿": 10**8}
_COUNT = re.compile(r"([+-]?(?:\d{1,3}(?:,\d{3})+|\d+(?:_\d+)*)(?:\.\d+)?(?:e\+?\d{1,3})?) ?([kmb万亿]?)")


def tidy(text: str) -> str:
    """Text without full-width forms, or spaces and quotes around it."""
    return unicodedata.normalize("NFKC", text).strip().strip("\"'“”‘’").strip()


def find_name(given: object, known: Iterable[str]) -> str | None:
    """The known name that was meant, whatever the letter case, and hyphens or underscores."""
    return {folded(name): name for name in known}.get(folded(str(given)))


def match_name(what: str, given: object, known: Iterable[str]) -> str:
    """As `find_name`, but an unknown name is refused."""
    names = list(known)
    name = find_name(given, names)
    if name is None:
        raise unknown(what, tidy(str(given)), names)
    return name


def folded(name: str) -> str:
    return tidy(name).lower().replace("-", "_")


def whole_number(what: str, given: object, low: int = 1, high: int = MAX_COUNT) -> int:
    """Read 1000000, 1_000_000, 1,000,000, 1e6, 1M or 100万, and check its range."""
    found = _COUNT.fullmatch(tidy(str(given)).lower())
    value = Decimal(found[1].replace(",", "")) * _MULTIPLES[found[2]] if found else None
    if value is None or value != int(value):
        raise InputError(f"{what} must be a whole number, such as 5, 20000, 2e4 or 20k, not '{given}'.")
    if not low <= value <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {given}.")
    return int(value)


def listed(given: str | Iterable[str] | None) -> list[str]:
    """Names given in a list, or in one text with commas between them, or both."""
    texts = [] if given is None else [given] if isinstance(given, str) else given
    return [name for text in texts for name in re.split("[,、]", tidy(str(text)))]

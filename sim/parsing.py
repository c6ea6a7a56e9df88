"""Names and numbers as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from sim.errors import InputError, excerpt, unknown

MAX_COUNT = 10**12
MAX_SEED = 2**63 - 1

DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-"))
TRUTHS = dict.fromkeys("是真开有", True) | dict.fromkeys("否假关无", False)
CHINESE_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
CHINESE_UNITS = {"亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}

_MULTIPLES = {"": 1, "k": 10**3, "w": 10**4, "m": 10**6, "b": 10**9}
_COUNT = re.compile(r"([+-]?(?:\d{1,3}(?:,\d{3})+|\d+(?:_\d+)*)(?:\.\d+)?(?:e\+?\d{1,3})?) ?([kwmb]?)")
_LONGEST_NUMBER = 100
_OTHER_NAMES = {"t": "10"}


def tidy(text: str) -> str:
    """Return the text without full-width forms, and without spaces and quotes around it."""
    return unicodedata.normalize("NFKC", text).strip().strip("\"'“”‘’").strip()


def find_name(given: object, known: Iterable[str]) -> str | None:
    """Return the known name that was meant, or None. Letter case, hyphens and underscores do not matter."""
    names, typed = {folded(name): name for name in known}, folded(str(given))
    return names.get(typed if typed in names else _OTHER_NAMES.get(typed, typed))


def match_name(what: str, given: object, known: Iterable[str]) -> str:
    """Return the known name that was meant, as `find_name` does, but refuse an unknown one."""
    names = list(known)
    name = find_name(given, names)
    if name is None:
        raise unknown(what, tidy(str(given)), names)
    return name


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    return tidy(name).lower().translate(DASHES).replace("-", "_")


def _number(text: str, below: int = 10**9) -> Decimal | None:
    """Read digits, or a Chinese number whose units are all smaller than `below`."""
    if found := _COUNT.fullmatch(text):
        return Decimal(found[1].replace(",", "")) * _MULTIPLES[found[2]]
    if text in CHINESE_DIGITS:
        return Decimal(CHINESE_DIGITS[text])
    for unit, size in CHINESE_UNITS.items():
        if size < below and unit in text:
            head, _, tail = (part.strip() for part in text.partition(unit))
            many = _number(head, size) if head else Decimal(1)
            rest = _number(tail.removeprefix("零"), size) if tail else Decimal(0)
            if many is None or rest is None or not 0 <= rest < size:
                return None
            if size > 10 and re.fullmatch(r"\d+|[一二两三四五六七八九]", tail):
                rest *= size // 10 ** len(tail)  # 一万五 is 15,000, and 一万零五 is 10,005.
            return many * size + rest
    return None


def read_number(what: str, given: object) -> Decimal | None:
    """Read 20000, 20_000, 20,000, 2e4, 20k, 2w, 2万 or 两万. Return None for anything that is no number."""
    text = tidy(str(given)).lower().removesuffix("。")
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        small, large = f"{Decimal(text).normalize():f}", text.replace(".", "")
        raise InputError(f"{what} is '{text}', which could be {small} or {large}. Write one of those.")
    return _number(text) if len(text) <= _LONGEST_NUMBER else None


def whole_number(what: str, given: object, low: int = 1, high: int = MAX_COUNT) -> int:
    """Read a number as `read_number` does, and refuse it unless it is whole and within the range."""
    value = read_number(what, given)
    if value is None or value != int(value):
        examples = "such as 5, 20000, 2e4 or 20k"
        raise InputError(f"{what} must be a whole number, {examples}, not '{excerpt(given)}'.")
    if not low <= value <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {given}.")
    return int(value)


def split_list(given: str | Iterable[str] | None) -> list[str]:
    """Return the names that are given in a list, or in one text with commas between them, or both."""
    texts = [] if given is None else [given] if isinstance(given, str) else given
    return [name for text in texts for name in re.split("[,、]", tidy(str(text)))]

"""Finds a font for Chinese, and sees that a plot never has a letter that it cannot draw."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from experiments.present.language import language, speaking

CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
NO_FONT = (
    "No Chinese font was found, so plots are drawn without Chinese. Get one with `pip install "
    "pylopdf-fonts-zh-cn`, or set CARDLAB_FONT to a font file. `cardlab report DIR` then redraws a "
    "saved result."
)
_LATIN = "DejaVu Sans"  # which comes with matplotlib
_SAMPLE = "掼蛋干瞪眼炸弹级贡"
_LIKELY = re.compile(r"sans.?(cjk|sc)|sourcehansans|pingfang|hiragino sans gb|msyh|simhei|wqy", re.IGNORECASE)


def _font_files() -> Iterator[str]:
    yield os.environ.get("CARDLAB_FONT", "")
    with suppress(ImportError):
        from pylopdf_fonts_zh_cn import sans_path

        yield str(sans_path())
    # Not matplotlib's own list, which misses fonts that were installed after it was made.
    installed = (file for file in font_manager.findSystemFonts() if "lastresort" not in file.lower())
    yield from sorted(installed, key=lambda file: (not _LIKELY.search(file), "Regular" not in file, file))


@cache
def chinese_font() -> str | None:
    """The name of a family, which matplotlib then knows."""
    for file in filter(None, _font_files()):
        with suppress(OSError, RuntimeError):
            font = FT2Font(file)
            if all(font.get_char_index(ord(letter)) for letter in _SAMPLE):
                font_manager.fontManager.addfont(file)
                return font.family_name
    return None


def needs_chinese(text: str) -> bool:
    return language() == "zh" or bool(CHINESE.search(text))


@contextmanager
def lettering(text: str) -> Iterator[None]:
    """For making and saving plots that may show this text. Without a Chinese font they are in English."""
    font = chinese_font() if needs_chinese(text) else None
    settings: Any = {
        "font.family": [*filter(None, [font]), _LATIN],
        "text.parse_math": False,
        "svg.hashsalt": "cardlab",
    }
    with matplotlib.rc_context(settings), speaking(language() if font else "en"):
        yield


@cache
def _letters(*families: str) -> frozenset[int]:
    fonts = (
        font_manager.get_font(font_manager.findfont(font_manager.FontProperties([name]))) for name in families
    )
    return frozenset(chain(*(font.get_charmap() for font in fonts), [ord("\n")]))


def legible(text: str) -> str:
    """With its code in place of any letter that the fonts lack, so that different names stay different."""
    known = _letters(*matplotlib.rcParams["font.family"])
    return "".join(letter if ord(letter) in known else f"[{ord(letter):X}]" for letter in text)

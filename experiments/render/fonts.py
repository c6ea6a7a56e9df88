"""Finds a font for Chinese, and sees that a plot never has a letter that it cannot draw."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from io import BytesIO
from itertools import chain
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from experiments.core.marks import N_
from experiments.render.i18n import language, use_language

CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
NO_FONT = N_(
    "No Chinese font was found, so plots are drawn without Chinese. Get one with `pip install "
    "pylopdf-fonts-zh-cn`, or set CARDLAB_FONT to a font file. `cardlab report DIR` then redraws a "
    "saved result."
)
_LATIN = "DejaVu Sans"  # which comes with matplotlib
_SAMPLE = "掼蛋干瞪眼炸弹级贡"
_LIKELY = re.compile(r"sans.?(cjk|sc)|sourcehansans|pingfang|hiragino sans gb|msyh|simhei|wqy", re.IGNORECASE)
_SIMPLIFIED = re.compile(r"\b(SC|GB|CN)\b|YaHei|SimHei|WenQuanYi")  # in the name of a family


def _font_sources() -> Iterator[list[str]]:
    """The files of each place to look in: the user's choice, the extra, and the system."""
    yield [os.environ.get("CARDLAB_FONT", "")]
    with suppress(ImportError):
        from pylopdf_fonts_zh_cn import sans_path

        yield [str(sans_path())]
    # Not matplotlib's own list, which misses fonts that were installed after it was made.
    installed = (file for file in font_manager.findSystemFonts() if "lastresort" not in file.lower())
    yield sorted(installed, key=lambda file: (not _LIKELY.search(file), "Regular" not in file, file))


def _chinese_families(file: str) -> Iterator[str]:
    """A collection has several faces, which draw the same letters in the styles of different countries."""
    with suppress(OSError, RuntimeError):
        for index in range(FT2Font(file).num_faces):
            face = FT2Font(file, face_index=index)
            if all(face.get_char_index(ord(letter)) for letter in _SAMPLE):
                yield face.family_name


@cache
def chinese_font() -> str | None:
    """The name of a family, which matplotlib then knows. One for Simplified Chinese is preferred."""
    for files in _font_sources():
        found = [(family, file) for file in files if file for family in _chinese_families(file)]
        for family, file in sorted(found, key=lambda face: not _SIMPLIFIED.search(face[0])):
            with suppress(OSError, RuntimeError):
                font_manager.fontManager.addfont(file)
                return family
    return None


def embedded_font(text: str) -> bytes | None:
    """A WOFF font of just this text's Chinese, for a page that is read where no such font is installed."""
    letters = "".join(sorted(set(CHINESE.findall(text))))
    if not (letters and (family := chinese_font())):
        return None
    from fontTools import subset, ttLib  # type: ignore[import-untyped]

    logging.getLogger("fontTools").setLevel(logging.ERROR)  # It names every table that it drops.
    file = font_manager.findfont(font_manager.FontProperties(family=[family]))
    with (
        suppress(ttLib.TTLibError),
        ttLib.TTFont(str(file), fontNumber=file.face_index, recalcTimestamp=False) as font,
    ):
        cutter = subset.Subsetter(subset.Options(layout_features=[], hinting=False))
        cutter.populate(text=letters)
        cutter.subset(font)
        font.flavor, saved = "woff", BytesIO()
        font.save(saved)
        return saved.getvalue()
    return None


def needs_chinese(text: str) -> bool:
    return language() == "zh" or bool(CHINESE.search(text))


@contextmanager
def lettering(text: str) -> Iterator[None]:
    """Set the fonts for plots that may show this text. Without a Chinese font, plots are in English."""
    font = chinese_font() if needs_chinese(text) else None
    settings: Any = {
        "font.family": [*filter(None, [font]), _LATIN],
        "text.parse_math": False,
        "svg.hashsalt": "cardlab",
    }
    with matplotlib.rc_context(settings), use_language(language() if font else "en"):
        yield


@cache
def _letters(*families: str) -> frozenset[int]:
    fonts = (
        font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[name])))
        for name in families
    )
    return frozenset(chain(*(font.get_charmap() for font in fonts), [ord("\n")]))


def legible(text: str) -> str:
    """Replace each letter that the fonts lack by its code, so that different names stay different."""
    known = _letters(*matplotlib.rcParams["font.family"])
    return "".join(letter if ord(letter) in known else f"[{ord(letter):X}]" for letter in text)

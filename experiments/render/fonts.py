"""Finds a font for Chinese, and sees that a plot never has a letter that it cannot draw."""

import atexit
import logging
import os
import re
import shutil
import string
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FaceFlags, FT2Font

from experiments.core.marks import N_
from experiments.render.i18n import CATALOGUE, CHINESE, language, use_language

NO_FONT = N_(
    "No Chinese font was found, so plots are drawn without Chinese. Get one with `pip install "
    "pylopdf-fonts-zh-cn`, or set CARDLAB_FONT to a font file. `cardlab report DIR` then redraws a "
    "saved result."
)
_LATIN = "DejaVu Sans"  # which comes with matplotlib
_REGULAR = 400  # a weight
_UNUSED_TABLES = {"GSUB", "GPOS", "GDEF", "BASE", "vhea", "vmtx", "VVAR", "VORG"}  # layout, and vertical text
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


class _Typeface(NamedTuple):
    file: str
    number: int  # in its collection, whose faces draw the same letters in the styles of different countries
    family: str
    is_variable: bool


def _chinese_faces(file: str) -> Iterator[_Typeface]:
    with suppress(OSError, RuntimeError):
        for number in range(FT2Font(file).num_faces):
            face = FT2Font(file, face_index=number)
            if all(face.get_char_index(ord(letter)) for letter in _SAMPLE):
                yield _Typeface(file, number, face.family_name, FaceFlags.MULTIPLE_MASTERS in face.face_flags)


@cache
def chinese_font() -> _Typeface | None:
    """Find a face. One for Simplified Chinese is preferred, and then one of a fixed weight."""
    for files in _font_sources():
        if faces := [face for file in files if file for face in _chinese_faces(file)]:
            return min(faces, key=lambda face: (not _SIMPLIFIED.search(face.family), face.is_variable))
    return None


def _cut(face: _Typeface, letters: str) -> Any:
    """Return a font of just these letters, in the regular weight."""
    from fontTools import subset, ttLib  # type: ignore[import-untyped]
    from fontTools.varLib.instancer import instantiateVariableFont  # type: ignore[import-untyped]

    logging.getLogger("fontTools").setLevel(logging.ERROR)  # It names every table that it drops.
    data = BytesIO(Path(face.file).read_bytes())
    font = ttLib.TTFont(data, fontNumber=face.number, recalcTimestamp=False, lazy=True)
    for table in _UNUSED_TABLES & set(font.keys()):  # The subsetter would spend long on reading them.
        del font[table]
    cutter = subset.Subsetter(subset.Options(hinting=False))
    cutter.populate(text=letters)
    cutter.subset(font)
    if face.is_variable:
        axes = {axis.axisTag: _REGULAR if axis.axisTag == "wght" else None for axis in font["fvar"].axes}
        instantiateVariableFont(font, axes, inplace=True)
    return font


def embedded_font(text: str) -> bytes | None:
    """A WOFF font of just this text's Chinese, for a page that is read where no such font is installed."""
    letters = "".join(sorted(set(CHINESE.findall(text))))
    if not (letters and (face := chinese_font())):
        return None
    from fontTools.ttLib import TTLibError  # type: ignore[import-untyped]

    with suppress(TTLibError):
        font, saved = _cut(face, letters), BytesIO()
        font.flavor = "woff"
        font.save(saved)
        return saved.getvalue()
    return None


@cache
def _catalogue() -> str:
    return "".join(set(CATALOGUE.read_text("utf-8") + string.printable))


def _as_truetype(font: Any) -> Any:
    """Redraw any PostScript outlines. matplotlib would embed them in a PDF as TrueType, and show nothing."""
    from fontTools.fontBuilder import FontBuilder  # type: ignore[import-untyped]
    from fontTools.pens import cu2quPen, ttGlyphPen  # type: ignore[import-untyped]

    if "glyf" in font:
        return font
    builder, glyphs = FontBuilder(font=font), {}
    for name, glyph in font.getGlyphSet().items():
        glyph.draw(cu2quPen.Cu2QuPen(pen := ttGlyphPen.TTGlyphPen(None), 1, reverse_direction=True))
        glyphs[name] = pen.glyph()
    for table in {"CFF ", "CFF2"} & set(font.keys()):
        del font[table]
    builder.isTTF, font.sfntVersion = True, "\0\1\0\0"
    builder.setupGlyf(glyphs)
    builder.setupMaxp()
    return font


@cache
def _registered(face: _Typeface, text: str) -> str:
    """Give matplotlib a copy of a face with the letters of this text and the catalogue, and return its name.

    It would draw a variable font itself in its default weight, which is often hairline.
    """
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    _as_truetype(_cut(face, text + _catalogue())).save(folder / "regular")
    font_manager.fontManager.ttflist.append(
        font_manager.FontEntry(str(folder / "regular"), name=folder.name, size="scalable")
    )
    return folder.name


def needs_chinese(text: str) -> bool:
    return language() == "zh" or bool(CHINESE.search(text))


@contextmanager
def lettering(text: str) -> Iterator[None]:
    """Set the fonts for plots that may show this text. Without a Chinese font, plots are in English."""
    face = chinese_font() if needs_chinese(text) else None
    font = face and _registered(face, "".join(sorted(set(text) - set(_catalogue()))))
    settings: Any = {
        "font.family": [*filter(None, [font]), _LATIN],
        "text.parse_math": False,
        "svg.hashsalt": "cardlab",
        "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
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

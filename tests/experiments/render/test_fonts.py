"""A variable font, whose default weight is hairline, as Noto Sans SC's is on Windows."""

from io import BytesIO

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from matplotlib import font_manager
from matplotlib.textpath import TextPath

from experiments.render import fonts


def bar_font(path, is_variable):
    """Every letter is a bar as wide as the weight, which is 400 in a font that is not variable."""
    builder, pen, width = FontBuilder(1000), TTGlyphPen(None), 100 if is_variable else 400
    pen.moveTo((0, 0))
    for point in ((0, 800), (width, 800), (width, 0)):
        pen.lineTo(point)
    pen.closePath()
    builder.setupGlyphOrder([".notdef", "bar"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, fonts._SAMPLE + "饕"), "bar"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "bar": pen.glyph()})
    builder.setupHorizontalMetrics(dict.fromkeys([".notdef", "bar"], (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": f"{path.stem} SC", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    if is_variable:
        builder.setupFvar([("wght", 100, 100, 900, "Weight")], [])
        moves = [(0, 0), (0, 0), (800, 0), (800, 0), *[(0, 0)] * 4]
        builder.setupGvar({"bar": [TupleVariation({"wght": (0, 1, 1)}, moves)]})
    builder.save(path)
    return str(path)


@pytest.mark.parametrize("kinds", [[True], [True, False]])
def test_plots_and_pages_get_the_regular_weight(monkeypatch, request, tmp_path, kinds):
    files = [bar_font(tmp_path / f"Bar{kind}.ttf", kind) for kind in kinds]
    monkeypatch.setattr(fonts, "_font_sources", lambda: [files])
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    fonts.chinese_font.cache_clear()
    request.addfinalizer(fonts.chinese_font.cache_clear)
    assert fonts.chinese_font().file == files[-1]
    with fonts.lettering("饕"):
        for letter in "掼饕":
            assert np.ptp(TextPath((0, 0), letter, size=1000).vertices[:, 0]) == pytest.approx(400, abs=1)
    embedded = TTFont(BytesIO(fonts.embedded_font("掼")))
    assert embedded["glyf"][embedded.getBestCmap()[ord("掼")]].xMax == 400

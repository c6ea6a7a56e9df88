"""English LaTeX needs only pdflatex, and Chinese is drawn in the face for Simplified Chinese."""

import re
import shutil
import subprocess
from io import BytesIO

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont
from matplotlib import font_manager

from experiments.render import fonts
from experiments.render.document import Document, ReportTable
from experiments.render.i18n import use_language
from experiments.render.markup import latex
from tests.support import ROOT


def signs_in_source():
    files = (
        file
        for package in ("sim", "variants", "experiments", "cardlab")
        for file in (ROOT / package).rglob("*.py")
    )
    return sorted({sign for file in files for sign in file.read_text("utf-8") if not sign.isascii()})


def document(text):
    return Document(text, [text], [ReportTable(text, ["Text"], [[text], [text]])])


def test_every_sign_that_cardlab_writes_has_its_latex():
    written = (
        file.read_text("utf-8") for file in (ROOT / "experiments").rglob("*.py") if file.name != "shell.py"
    )
    signs = set(re.findall("[\u0100-\u2e7f±×·²]", "".join(written))) | set("♠♥♦♣≥≤≠")
    assert [sign for sign in signs if not latex(document(sign)).isascii()] == []


def test_chinese_latex_keeps_its_letters_plain():
    with use_language("zh"):
        assert "\\noindent 红桃 $\\geq$ 2\\par" in latex(document("红桃 ≥ 2"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_english_compiles_with_pdflatex_whatever_users_typed(tmp_path):
    text = " ".join([*signs_in_source(), *map(chr, range(0xA1, 0x100)), "周五牌局", "Ж", "🂡"])
    preamble = r"\documentclass{article}\usepackage{array,booktabs,longtable}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\n{latex(document(text))}\n\\end{{document}}", "utf-8")
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"],
        cwd=tmp_path,
        capture_output=True,
        encoding="latin-1",
    )
    assert done.returncode == 0, done.stdout[-1000:]


def face(family):
    builder, names = FontBuilder(1000), [".notdef", "blank"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict.fromkeys(map(ord, fonts._SAMPLE), "blank"))
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in names})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    return builder.font


@pytest.fixture
def install(monkeypatch, tmp_path):
    """Makes these the only Chinese fonts: a file for each list of families."""

    def only(*files):
        paths = [str(tmp_path / f"{number}.ttc") for number in range(len(files))]
        for path, families in zip(paths, files, strict=True):
            collection = TTCollection()
            collection.fonts = [face(family) for family in families]
            collection.save(path)
        monkeypatch.setattr(fonts, "_font_sources", lambda: [paths])

    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    fonts.chinese_font.cache_clear()
    yield only
    fonts.chinese_font.cache_clear()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([["Test JP", "Test KR", "Test SC", "Test TC"]], "Test SC"),
        ([["Apart JP"], ["Apart SC"]], "Apart SC"),
        ([["Only JP"]], "Only JP"),
    ],
)
def test_plots_and_pages_get_the_face_for_simplified_chinese(install, files, expected):
    install(*files)
    assert fonts.chinese_font().family == expected
    assert TTFont(BytesIO(fonts.embedded_font("掼蛋")))["name"].getBestFamilyName() == expected

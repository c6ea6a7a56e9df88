"""Every text has its Chinese."""

import re
from string import Formatter

import pytest

from experiments import compare, odds, simulate, sweep
from experiments.output.pages import page_of
from experiments.render import fonts
from experiments.render.html import html
from experiments.render.i18n import chinese, key_under, term, use_language
from experiments.render.markup import markdown
from tests.experiments.render.texts import misses, written

_CHECKED = {"players": "greedy,planner", "jobs": 1}
_QUESTIONS = {
    "odds": lambda: odds("gandengyan-classic", 100, jobs=1),
    "duel": lambda: simulate("uno-guandan", 20, **_CHECKED),
    "matches": lambda: simulate("gandengyan", matches=5, jobs=1),
    "compare": lambda: compare("uno-guandan", "gandengyan-classic", games=500, **_CHECKED),
    "sweep": lambda: sweep("gandengyan", {"seats": [2, 4]}, games=200, **_CHECKED),
}


def fields(text):
    return sorted((name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None)


def test_every_written_text_has_its_chinese():
    texts = written()
    assert texts >= {"Findings", "preset guandan", "full_house", "Seats at the table", "{count:,} games"}
    assert sorted(texts - set(chinese())) == []


def test_translations_keep_their_fields():
    assert [english for english, text in chinese().items() if fields(english) != fields(text)] == []


def test_translations_are_chinese():
    worded = (english for english in chinese() if re.search("[A-Za-z]", re.sub(r"\{.*?\}", "", english)))
    assert [english for english in worded if not fonts.CHINESE.search(chinese()[english])] == []


def test_plots_can_draw_every_translation():
    letters = "".join(chinese().values())
    with use_language("zh"), fonts.lettering(""):
        assert fonts.legible(letters) == letters


@pytest.mark.parametrize("question", _QUESTIONS)
def test_pages_lack_nothing(question, monkeypatch):
    result = _QUESTIONS[question]()
    monkeypatch.setattr(fonts, "embedded_font", lambda _: None)
    with use_language("zh"), misses() as missed:
        page = page_of(result)
        for table in page.whole.tables:
            table.frame()
        assert "置信区间" in markdown(page.whole)
        assert 'lang="zh-Hans"' in html(result, page, {})
    assert missed == set()


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("replay uno-guandan --match 0 --players greedy --set going_out=all_cards", "还贡"),
        ("replay gandengyan --match 0 --players greedy", "百搭"),
        ("variants", "掼蛋"),
        ("variants guandan", "逢人配"),
        ("variants guandan --toml", "接风"),
    ],
)
def test_commands_lack_nothing(cardlab, line, word):
    with misses() as missed:
        done = cardlab(f"{line} --lang zh")
    assert (done.code, missed) == (0, set())
    assert word in done.out


def test_a_missing_text_is_noticed():
    with use_language("zh"), misses() as missed:
        assert (term("pair/red"), term("pair/mauve")) == ("对子/红色", "对子/mauve")
    assert "pair/mauve" in missed
    assert "pair/red" not in missed


def test_a_single_tribute_is_not_a_single_card():
    with use_language("zh"):
        assert [term(key_under(axis, "single")) for axis in ("Tribute", "Kind of play")] == ["单贡", "单张"]
    assert key_under("Tribute", "single") == "single"

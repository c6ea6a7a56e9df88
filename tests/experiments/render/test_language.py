"""Every text has its Chinese."""

import re
from copy import deepcopy
from functools import cache
from string import Formatter

import pytest

from cardlab.tools import translations
from experiments import compare, design, odds, simulate, sweep
from experiments.render import fonts
from experiments.render.html import html
from experiments.render.i18n import CATALOGUE, pgettext, term, use_language
from experiments.render.markup import markdown
from experiments.render.numbers import count_text
from experiments.reports.pages import page_of
from tests.experiments.render.texts import misses

_CHECKED = {"players": "greedy,planner", "jobs": 1}
_QUESTIONS = {
    "odds": lambda: odds("gandengyan-classic", 100, jobs=1),
    "duel": lambda: simulate("uno-guandan", 20, **_CHECKED),
    "matches": lambda: simulate("gandengyan", matches=5, players="greedy", jobs=1),
    "compare": lambda: compare("uno-guandan", "gandengyan-classic", games=500, **_CHECKED),
    "design": lambda: design(
        "uno-guandan",
        ["ban_timing", "cards.ban.binds", "palette_makes_flush"],
        minimize="abs(leader_advantage),finish_1_2",
        require="turns < base_turns",
        budget=12_000,
        **_CHECKED,
    ),
    "sweep": lambda: sweep("gandengyan", {"seats": [2, 4]}, games=200, **_CHECKED),
}


def fields(text):
    return sorted((name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None)


def keys(catalogue):
    return {(message.context, message.id) for message in catalogue if message.id}


@cache
def chinese():
    """Each English text with its Chinese. Of a count, that is the plural."""
    return [
        (message.id[1], message.string[0]) if message.pluralizable else (message.id, message.string)
        for message in translations.stored()
        if message.id
    ]


_in_use = cache(translations.in_use)


@pytest.fixture(autouse=True)
def _source_is_read_once(monkeypatch):
    monkeypatch.setattr(translations, "in_use", lambda: deepcopy(_in_use()))


@pytest.mark.slow
def test_the_catalogue_has_just_the_texts_in_use():
    used = keys(translations.in_use())
    assert used >= {
        (None, "Method"),
        (None, "Corrected p"),
        ("preset", "guandan"),
        (None, "full_house"),
        (None, "Seats at the table"),
        (None, ("1 game", "{count:,} games")),
    }
    assert keys(translations.stored()) == used, "Run python -m cardlab.tools.translations"
    assert translations.updated().decode() == CATALOGUE.read_text("utf-8")


def test_no_translation_is_empty_or_fuzzy():
    assert [english for english, text in chinese() if not text] == []
    assert [message.id for message in translations.stored() if message.id and message.fuzzy] == []


@pytest.mark.slow
def test_updating_adds_a_missing_text_and_drops_an_unused_one(monkeypatch, tmp_path):
    current = keys(translations.stored())
    monkeypatch.setattr(translations, "CATALOGUE", stale := tmp_path / "zh.po")
    stale.write_bytes(CATALOGUE.read_bytes().replace(b'msgid "Method"', b'msgid "Zzz"'))
    stale.write_bytes(translations.updated())
    catalogue = translations.stored()
    assert keys(catalogue) == current
    assert catalogue["Method"].fuzzy or not catalogue["Method"].string


def test_counts_agree_with_their_number():
    assert [count_text(n, "games") for n in (1, 2000)] == ["1 game", "2,000 games"]
    with use_language("zh"):
        assert [count_text(n, "games") for n in (1, 2000)] == ["1 局", "2,000 局"]


def test_translations_keep_their_fields():
    assert [english for english, text in chinese() if fields(english) != fields(text)] == []


def test_translations_are_chinese():
    worded = (
        (english, text)
        for english, text in chinese()
        if re.search("[A-Za-z]", re.sub(r"\{.*?\}", "", english))
    )
    assert [english for english, text in worded if not fonts.CHINESE.search(text)] == []


def test_plots_can_draw_every_translation():
    letters = "".join(text for _, text in chinese())
    with use_language("zh"), fonts.lettering(""):
        assert fonts.legible(letters) == letters


@pytest.mark.slow
@pytest.mark.parametrize("question", _QUESTIONS)
def test_pages_lack_nothing(question, monkeypatch, no_embedded_font):
    result = _QUESTIONS[question]()
    with use_language("zh"), misses() as missed:
        page = page_of(result)
        for table in page.whole.all_tables:
            table.frame()
        assert "置信区间" in markdown(page.whole)
        assert 'lang="zh-Hans"' in html(result, page, {})
    assert missed == set()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "word"),
    [
        (
            "replay uno-guandan --match 0 --players greedy --set going_out=all_cards --format full",
            "还贡",
        ),
        ("replay gandengyan --match 0 --players greedy --set match_games=3 --format full", "百搭"),
        ("variants", "掼蛋"),
        ("variants guandan --columns", "前缀"),
        ("variants guandan", "选项"),
        ("variants guandan --format full", "逢人配"),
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
    assert missed == {"mauve"}


def test_a_single_tribute_is_not_a_single_card():
    with use_language("zh"):
        assert [term(pgettext(axis, "single")) for axis in ("Tribute", "Kind of play")] == ["单贡", "单张"]
    assert pgettext("Tribute", "single") == "single"

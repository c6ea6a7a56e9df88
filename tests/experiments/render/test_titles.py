"""A user's function cards and kinds of play are shown by their titles, which stay text."""

import pytest

from experiments import hand, odds, read_result, simulate
from experiments.core.experiment import describe_variant
from experiments.render.cards import face_of
from experiments.render.html import html
from experiments.render.i18n import use_language
from experiments.render.markup import csv_text, latex, markdown
from experiments.render.titles import Titles
from experiments.render.transcript import lines_of, print_transcript
from experiments.reports.pages import page_of
from variants import load

ODD = "=<b>{x}[red]$&_%"
CARDS = {
    "stop": {"title": ODD, "timing": "as_turn", "skip": True, "copies": 4},
    "ice": {"title": "Freeze", "colours": ["red", "blue"], "timing": "with_play", "ban": ["pair"]},
    "ban_all": {"timing": "before_turn", "draw": 1},
}
VARIANT = load("uno-guandan", cards=CARDS)
RECORD = {"variant": "mine", "base": "uno-guandan", "options": {"cards": CARDS}}
SINGLE = {"event": "play", "kind": "single", "rank": "9", "cards": ["S9"]}
PEASANTS_WIN = {"event": "result", "winner": 2, "winners": [1, 2], "scores": [-2, 1, 1]}


pytestmark = pytest.mark.usefixtures("no_embedded_font")


@pytest.mark.parametrize(
    ("event", "english", "chinese"),
    [
        ({"event": "card", "card": "BAN_ALL"}, "plays BAN_ALL", "BAN_ALL"),
        ({"event": "pass", "card": "STOP"}, f"plays {ODD} in place of a pass", f"打出 {ODD} 代替过牌"),
        ({"event": "pass", "skipped": True}, "is skipped", "被跳过"),
        ({"event": "draw", "cards": ["S3", "H4"]}, "draws ♠3 ♥4", "摸到 ♠3 ♥4"),
        (SINGLE | {"attached": ["ICE_RED"]}, "9), with Freeze_red", "捆绑红色Freeze"),
        (SINGLE | {"reverse": "REVERSE_RED"}, "9), with REVERSE_RED", "捆绑红反转"),
        (SINGLE | {"demand": "red"}, "9), demanding red", "，要求红色"),
        (
            SINGLE | {"reverse": "REVERSE_RED", "attached": ["ICE_BLUE"], "demand": "red"},
            "with REVERSE_RED Freeze_blue demanding red",
            "捆绑红反转 蓝色Freeze，要求红色",
        ),
    ],
)
def test_each_event_in_both_languages(capsys, event, english, chinese):
    for language, ending in (("en", english), ("zh", chinese)):
        with use_language(language):
            print_transcript(RECORD | {"game": 0, "seed": 1}, [event | {"seat": 2}])
        assert capsys.readouterr().out.rstrip().endswith(ending)


@pytest.mark.slow
def test_the_presets_cards_have_names_in_both_languages(cardlab):
    english, chinese = (
        cardlab(f"replay uno-guandan-plus --game 0 --players planner --format full --lang {lang}").out
        for lang in ("en", "zh")
    )
    assert all(name in english for name in ("SKIP_RED", "DRAW_TWO"))
    assert all(name in chinese for name in ("红色跳过", "加二"))
    assert english.count("跳过") == chinese.count("SKIP") == 0
    assert "Draw Two cards" in cardlab("variants uno-guandan-plus --format full").out
    assert "加二牌张数" in cardlab("variants uno-guandan-plus --format full --lang zh").out


def test_a_card_is_drawn_with_its_own_title_and_colour():
    titles = Titles(RECORD)
    assert face_of("ICE_BLUE", titles)[1:3] == ("blue", "Freeze")
    assert face_of("BAN_ALL", titles).rank == "ban_all"
    assert face_of("BAN_RED", titles)[1:3] == ("red", "Ban")


def stored(result, folder):
    (path := folder / "result.json").write_text(result.to_json(), "utf-8")
    return read_result(path)


def test_a_title_stays_text_in_a_stored_result(tmp_path):
    result = stored(simulate(VARIANT, 20, metrics="cards_used", players="greedy", jobs=1), tmp_path)
    for language in ("en", "zh"):
        with use_language(language):
            page = page_of(result)
            whole = html(result, page, {})
            assert ("<td>=&lt;b&gt;{x}[red]$&amp;_%</td>" in whole, "<b>{x}" in whole) == (True, False)
            assert r"\textless{}b\textgreater{}\{x\}{[}red]\$\&" in latex(page.whole)
            assert f"\n'{ODD}," in csv_text(page.whole.all_tables[0].frame())
    assert ODD in [label.get_text() for label in result.plot("cards_used").axes[0].get_xticklabels()]


def test_the_title_of_a_count_is_composed():
    result = odds(VARIANT, 20, metrics="stop_cards", jobs=1)
    for language, wording in (("en", "{} cards"), ("zh", "{}牌张数")):
        with use_language(language):
            assert page_of(result).whole.summary[0].startswith(wording.format(ODD))


@pytest.mark.slow
def test_hand_shows_attached_cards_and_a_card_in_place_of_a_pass():
    result = hand(
        "S9 D9 ICE_RED STOP", VARIANT, others=[3, 3, 3], to_beat="8", games=20, players="planner", jobs=1
    )
    page = page_of(result)
    moves = {line[0] for line in page.whole.sections[1].tables[0].texts()}
    assert {f"{ODD} in place of a pass", "pass"} < moves
    assert any(move.endswith("(single, 9), with Freeze_red") for move in moves)
    assert "<b>Freeze</b></span>" in html(result, page, {})
    assert r"Freeze_red" in markdown(page.whole)


@pytest.mark.parametrize(
    ("variant", "event", "english", "chinese"),
    [
        ("doudizhu", SINGLE | {"kind": "triple_with_pair", "seat": 0}, "(triple with a pair, 9)", "三带一对"),
        ("doudizhu kinds.plane.title=飞碟", SINGLE | {"kind": "plane", "seat": 0}, "(飞碟, 9)", "飞碟"),
        (
            "guandan kinds.level.each=4 kinds.level.pairs=1",
            SINGLE | {"kind": "level", "seat": 0},
            "level",
            "level",
        ),
        ("doudizhu", {"event": "show", "seat": 0, "cards": ["S3"]}, "shows ♠3", "底牌 ♠3"),
        ("doudizhu", PEASANTS_WIN, "Seats 1 and 2 win", "座位1和2获胜"),
        ("guandan-six", {"event": "match_result", "winner": 1}, "Seats 1, 3 and 5 take", "座位1，3和5"),
    ],
)
def test_kinds_and_teams_in_both_languages(variant, event, english, chinese):
    titles = Titles(describe_variant(load(variant)))
    for language, words in (("en", english), ("zh", chinese)):
        with use_language(language):
            assert words in next(lines_of(event, titles)).plain


@pytest.mark.slow
@pytest.mark.parametrize("asked", [{"metrics": "plays_by_kind"}, {"per": "turn", "by": "kind,action"}])
def test_a_kinds_title_stays_text_in_a_stored_result(tmp_path, asked):
    variant = load("guandan", kinds={"pair": {"title": ODD}})
    result = stored(simulate(variant, 5, players="greedy", jobs=1, **asked), tmp_path)
    assert "<td>=&lt;b&gt;{x}[red]$&amp;_%" in html(result, page_of(result), {})
    assert any(ODD in label.get_text() for label in result.plot().axes[0].get_xticklabels())

"""Errors are in the reader's language."""

from pathlib import Path

import pytest

from sim.cards.notation import card_name, read_cards
from variants import load


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("simulate guandn", "未知的玩法：“guandn”。是不是想写“guandan”？可选：guandan, "),
        ("simulate guandan --games option", "局数必须是整数，如 5、20000、2e4 或 2万，不能是“option”。"),
        (
            "odds guandan --set straight_flush_beats=3",
            "选项 straight_flush_beats 必须是 4 至 10，不能是“3”。",
        ),
        ("odds ours.toml", "ours.toml：选项 wilds 必须是 true 或 false，不能是“2”。"),
        ("odds none.toml", "none.toml：无法读取这个文件：文件或文件夹不存在。"),
        ("odds guandan --event (1", "“(1”有误：括号不配对，或者 CASE 缺少 END。"),
        ("odds guandan --zzz", "没有这个选项：--zzz"),
    ],
)
def test_the_command_line_refuses_in_chinese(cardlab, line, said):
    Path("ours.toml").write_text('base = "guandan"\nwilds = 2')
    code, _, err = cardlab(f"{line} --lang zh")
    assert (code, said in err) == (2, True), err


def test_an_unknown_language_is_refused_in_english(cardlab):
    assert "Unknown language 'fr'" in cardlab("variants --lang fr").err


def test_a_card_titled_plus_two_can_be_typed_and_a_plus_still_joins_cards():
    cards = {"more": {"title": "+2", "draw": 2}, "most": {"title": "+4", "draw": 4, "colours": ["red"]}}
    functions = load("uno-guandan", cards=cards).function_cards
    assert [card_name(card, functions) for card in read_cards("S3 +2 红+4", functions)] == [
        "S3",
        "MORE",
        "MOST_RED",
    ]
    assert read_cards("333+22", functions) == read_cards("333 22")

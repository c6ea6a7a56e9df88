"""A table of cards whose name is a slip of the pen adds no card, and one that is meant does."""

import pytest

from variants import InputError, load


@pytest.mark.parametrize(
    ("name", "keys", "meant"),
    [
        ("revers", {"demand": False}, "reverse"),
        ("rev", {"demand": False}, "reverse"),
        ("reverses", {"skip": True}, "reverse"),
        ("revers", {"timing": "as_turn", "demand": False}, "reverse"),
        ("pallete", {"timing": "with_play"}, "palette"),
        ("pallet", {"copies": 2}, "palette"),
        ("bam", {"ban": ["pair"]}, "ban"),
        ("bna", {}, "ban"),
        ("greenban", {"copies": 0}, "green_ban"),
        ("draw_tow", {"draw": 4}, "draw_two"),
    ],
)
def test_a_misspelt_table_is_refused(name, keys, meant):
    with pytest.raises(InputError, match=f"no row cards.{name}. Did you mean '{meant}'"):
        load("uno-guandan-plus", cards={name: keys})


@pytest.mark.parametrize(
    "cards",
    [
        {"blank": {}},
        {"freeze": {"ban": ["pair"]}},
        {"bank": {"timing": "as_turn", "draw": 1}},
        {"bank": {"timing": "as_turn", "ban": "none"}},
        {"dud_1": {}, "dud_2": {"copies": 2}},
    ],
    ids=str,
)
def test_a_card_that_is_meant_is_added_and_its_spec_adds_it_again(cards):
    variant = load("uno-guandan", cards=cards)
    assert list(variant.options.card_rows())[4:] == list(cards)
    assert load(variant.spec).options == variant.options

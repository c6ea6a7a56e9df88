"""Rows of function cards as options: in files, after --set and --vary, and in records."""

import json
import pickle
import shlex
import tomllib
from pathlib import Path

import pytest

from experiments.comparison.build import comparison, sweep_experiment
from experiments.core.commands import ScorecardArguments, SweepArguments
from sim import migrations
from sim.errors import InputError
from variants import load
from variants.registry import preset_options
from variants.uno_guandan.card_rows import CardRow, card_names

EXAMPLE = """base = "uno-guandan"

[cards.ban]            # change one of the paper's
binds = "opponents"

[cards.skip]
title = "跳过"
colours = ["red", "yellow", "blue"]
timing = "with_play"
skip = true

[cards.draw_two]
copies = 2
timing = "with_play"
draw = 2
"""
SKIP = {"title": "跳过", "colours": ("red", "yellow", "blue"), "timing": "with_play", "skip": True}
DRAW_TWO = {"copies": 2, "timing": "with_play", "draw": 2}
MEANT = {"ban": {"binds": "opponents"}, "skip": SKIP, "draw_two": DRAW_TWO}
UNUSUAL = {
    "reverse": {"colours": [], "demand": False, "copies": 3},
    "quiet": {"title": 'Hush，"now", x=1 \\ #', "ban": ["bomb", "pair"], "turns": 2, "timing": "as_turn"},
    "quiets": {"timing": "before_turn", "title": "停（一轮）👩\u200d🎨,"},
    "dud": {},
}
ALL_COLOURS = ["red", "yellow", "blue", "black"]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "ours.toml").write_text(text, "utf-8")
        return path

    return save


def test_a_file_changes_and_adds_rows(saved):
    rows = load(saved(EXAMPLE)).options.card_rows()
    assert [name for row in rows.items() for name in card_names(*row)] == [
        *("BAN_RED", "BAN_YELLOW", "BAN_BLUE", "BAN_GREEN", "REVERSE_RED", "REVERSE_YELLOW", "REVERSE_BLUE"),
        *("PALETTE", "SKIP_RED", "SKIP_YELLOW", "SKIP_BLUE", "DRAW_TWO"),
    ]
    assert rows["ban"] == CardRow(copies=2, colours=SKIP["colours"], ban="colour", binds="opponents")
    assert (rows["skip"], rows["draw_two"]) == (CardRow(**SKIP), CardRow(**DRAW_TWO))


@pytest.mark.parametrize(
    ("plain", "typed"),
    [
        ('"', ""),
        (" = ", "＝"),
        ('["red", "yellow", "blue"]', "[“蓝”，“红色”，“yellow”]"),
        ('["red", "yellow", "blue"]', "红、黄、蓝"),
        ('["red", "yellow", "blue"]', "【红黄蓝】"),
        ('["red", "yellow", "blue"]', '[\n  "Blue",  # clubs\n  "red",\n  "yellow",\n]'),
        ('"跳过"', "“跳过”  # shown"),
        ("[cards.draw_two]", "【Cards。Draw-Two】"),
        ("skip = true", "Skip = 是"),
        ("[cards.ban]            # change one of the paper's\n", "[cards]\nban."),
        ("[cards.", "[options.cards."),
    ],
)
def test_a_table_is_read_as_people_type_it(saved, plain, typed):
    assert load(saved(EXAMPLE.replace(plain, typed))).options == load("uno-guandan", cards=MEANT).options


def test_the_plus_preset_is_the_papers_game_with_two_more_rows():
    plus = load("uno-guandan-plus", cards={"skip": {"title": "跳过"}, "draw_two": {"title": ""}})
    assert plus.options == load("uno-guandan", cards={"skip": SKIP, "draw_two": DRAW_TWO}).options
    assert load("uno-guandan-plus").name == load("uno-guandan-plus").spec == "uno-guandan-plus"


@pytest.mark.parametrize(
    "base", ["uno-guandan", "uno-guandan-plus cards.draw_two.draw=0 cards.skip.colours=none"]
)
def test_a_table_comes_back_from_every_form_that_it_is_kept_in(cardlab, base):
    variant = load(base, cards=UNUSUAL)
    options = variant.options
    assert options.card_rows()["quiet"].title == UNUSUAL["quiet"]["title"]
    assert options != load(base).options
    assert {pickle.loads(pickle.dumps(options)), load(variant.spec).options} == {options}
    assert load(variant.preset, **json.loads(options.model_dump_json())).options == options
    for lang in ("en", "zh"):
        text = cardlab(f"variants --toml --lang {lang}", variant.spec).out
        assert tomllib.loads(text)["cards"]["quiet"]["ban"] == ["pair", "bomb"]
        Path("mine.toml").write_text(text, "utf-8")
        assert load("mine.toml").options == load(load("mine.toml").spec).options == options


def test_flags_that_together_define_a_row_are_checked_together(cardlab):
    flags = "--set cards.brush.paint=true --set cards.brush.timing=with_play"
    out = cardlab(f"variants uno-guandan --format json {flags} --set", "cards.brush.title=Big brush, 刷").out
    assert json.loads(out)["rows of function cards"][-1] == {
        "row": "cards.brush",
        "keys": 'title="Big brush, 刷" copies=1 timing=with_play paint=true',
    }


def test_the_papers_copies_have_two_names(saved):
    assert load("uno-guandan cards.ban.copies=3") == load("uno-guandan bans_per_colour=3")
    assert load("uno-guandan cards.palette.copies=0 palettes=0").options.card_rows()["palette"].copies == 0
    for in_file, later in [
        ("palettes = 3", "cards.palette.copies"),
        ("[cards.palette]\ncopies = 3", "palettes"),
    ]:
        variant = load(saved(f'base = "uno-guandan"\n{in_file}'), **{later: 2})
        assert variant.options.palettes == load(variant.spec).options.card_rows()["palette"].copies == 2
    with pytest.raises(InputError, match=r"green_bans is given twice: as 2, .*green_ban\.copies as 1"):
        load("uno-guandan green_bans=2 cards.green_ban.copies=1")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("[cards.mine]\nskipp = true", "key of cards.mine 'skipp'. Did you mean 'skip'"),
        ("[cards.mine]\nban_turns = 2", "ban_turns is no key of cards.mine. In a file, put it above"),
        ("[cards.mine]\ndraw = 5", "cards.mine.draw must be from 0 to 4, not '5'"),
        ("[cards.mine]\ncopies = true", "cards.mine.copies must be from 0 to 4"),
        ("[cards.ban]\nturns = 17", "cards.ban.turns must be ban_turns, or from 1 to 16"),
        ("[cards.ban]\nturns = long", "cards.ban.turns must be"),
        ("[cards.mine]\ntiming = with_pay", "cards.mine.timing 'with_pay'. Did you mean 'with_play'"),
        ("[cards.mine]\ncolours = [green]", "value for cards.mine.colours 'green'"),
        ("[cards.mine]\nban = color", "cards.mine.ban 'color'. Did you mean 'colour'"),
        ("[cards.ban]\nban = [colour, pair]", "cards.ban.ban may be colour or some kinds"),
        ("[cards.mine]\nban = colour", "cards.mine.ban is colour, so"),
        ("[cards.mine]\ndemand = true\ntiming = with_play", "cards.mine.demand needs a colour"),
        ("demand = carrier_suit\n[cards.mine]\ndemand = true", "cards.mine.demand needs a colour"),
        ("[cards.mine]\npaint = true", "cards.mine.paint .* must be with_play"),
        ("[cards.mine]\nturns = 2", "cards.mine.turns describes a ban"),
        ("[cards.mine]\nbinds = opponents", "cards.mine.binds describes a ban"),
        ("[cards.mine]\ndraw = 1\nDraw = 2", "cards.mine.draw is given twice"),
        ("[cards.revers]\ncopies = 0", "no row cards.revers. Did you mean 'reverse'"),
        ("[cards.跳过]", "cards.跳过 needs a name such as"),
        (f"[cards.{'x' * 25}]", "cards.x+ needs a name such as"),
        ("[cards.s3]", "name of cards.s3 .* an ordinary card"),
        ("[cards.wild]", "name of cards.wild .* a wild"),
        ("[cards.pass]", "name of cards.pass .* a pass"),
        ("[cards.ban_red]", "name of cards.ban_red .* the row ban"),
        ("[cards.bombs]", "name of cards.bombs .* no-bombs"),
        ("[cards.function_cards]", "name of cards.function_cards .* no-function-cards"),
        ("[cards.rival]", "cards.rival is taken by the column rival_cards"),
        ("[cards.mine]\ntitle = 22", "cards.mine.title .* a rank"),
        ("[cards.mine]\ntitle = 不要", "cards.mine.title .* a pass"),
        ("[cards.mine]\ntitle = 红禁止", "cards.mine.title .* the row ban"),
        ("[cards.mine]\ntitle = 桃3\ncolours = red", "cards.mine.title .* '红桃3' reads as an ordinary card"),
        ("[cards.mine]\ntitle = Stop\n[cards.yours]\ntitle = STOP", "cards.yours.title .* the row mine"),
        ('[cards.mine]\ntitle = "a\\u001bb"', "cards.mine.title must be one line"),
        (f"[cards.mine]\ntitle = {'x' * 25}", "cards.mine.title must be one line of at most 24"),
        ("[[cards]]\ndraw = 2", r"a table in a file, headed such as \[cards.draw_two\]"),
        ("[cards]\nskip = true", "cards.skip must be a table"),
    ],
)
def test_a_mistake_is_refused_with_its_row_and_key(saved, table, message):
    with pytest.raises(InputError, match=rf"ours\.toml: .*{message}"):
        load(saved(f'base = "uno-guandan"\n{table}\n'))


def test_a_colourless_demand_needs_the_carriers_suit():
    variant = load("uno-guandan cards.reverse.colours=none demand=carrier_suit")
    with pytest.raises(InputError, match=r"cards\.reverse\.demand needs a colour"):
        variant.with_options(demand="reverse_colour")


def test_the_deck_holds_24_different_function_cards_and_48_in_all():
    copies = {"north": 4, "east": 3, "south": 1, "west": 1}
    full = load(
        "uno-guandan", cards={name: {"copies": n, "colours": ALL_COLOURS} for name, n in copies.items()}
    )
    with pytest.raises(InputError, match="49 function cards, 24 of them different"):
        full.with_options(palettes=2)
    with pytest.raises(
        InputError, match=r"cards\.extra\.copies=1 .* 48 function cards, 25 of them different"
    ):
        full.with_options(green_bans=1, cards={"extra": {}})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("cards.draw_tow.draw=4", "Did you mean 'draw_two'"),
        ("cards.skp.timing=as_turn", "Did you mean 'skip'"),
        ("cards.lock.copies=2", "no row cards.lock. The rows are"),
        ("cards.skip=2", "as cards.ROW.KEY"),
    ],
)
def test_a_misspelt_row_adds_no_card(change, message):
    with pytest.raises(InputError, match=message):
        load(f"uno-guandan-plus {change}")
    name, _, value = change.partition("=")
    with pytest.raises(InputError, match=message):
        sweep("uno-guandan-plus", {name: [value, "with_play" if "timing" in name else 1]})


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("copies", "0,1,2", [0, 1, 2]),
        ("colours", "none;blue,red", [(), ("red", "blue")]),
        ("colours", "red,blue", [("red",), ("blue",)]),
        ("ban", "[none] [pair,bomb]", ["none", ("pair", "bomb")]),
    ],
)
def test_a_key_is_swept_and_the_repeat_command_sweeps_it_again(key, typed, meant):
    swept = sweep(load("uno-guandan", cards=MEANT), {f"cards.skip.{key}": typed})
    assert [getattr(variant.options.card_rows()["skip"], key) for variant in swept.variants] == meant
    words = shlex.split(swept.record(1)["repeat"])
    again = sweep(words[2], dict([words[words.index("--vary") + 1].split("=")]))
    assert [v.options for v in again.variants] == [v.options for v in swept.variants]


def sweep(variant, vary):
    return sweep_experiment(SweepArguments(variant, vary)).comparison


def test_the_order_of_rows_is_part_of_a_runs_identity(saved):
    one, other = (
        comparison([load(saved(f'base = "uno-guandan"\n{tables}'))], ScorecardArguments()).identity(1)
        for tables in ("[cards.north]\n[cards.east]", "[cards.east]\n[cards.north]")
    )
    assert one != other


def test_a_record_from_before_there_were_rows_has_the_papers():
    now = load("uno-guandan bans_per_colour=1").options.model_dump(mode="json")
    stored = {name: value for name, value in now.items() if name not in ("cards", "function_cards_shown")}
    migrated = migrations.result({"run": {"base": "uno-guandan", "options": stored}}, preset_options())
    assert migrated["run"]["options"] == now

"""Variant files, as people save them."""

import codecs
import tomllib
from pathlib import Path

import pytest

from experiments import compare, simulate
from tests.support import GAMES, random_options
from variants import InputError, load
from variants.registry import presets

TEXT = """# 我们的规则
base = "uno-guandan"
name = "周五牌局"
level = "J"
ban_turns = 8
wilds = false
yield_when = "any_pass"
level_steps = [4, 2, 1]
"""
MEANT = load("uno-guandan", level="J", ban_turns=8, wilds=False, yield_when="any_pass", level_steps=(4, 2, 1))


@pytest.fixture
def saved(tmp_path):
    def save(data, name="house.toml"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return save


def assert_is_meant(variant):
    assert (variant.preset, variant.name, variant.options) == ("uno-guandan", "周五牌局", MEANT.options)


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [
        (b"", "utf-8", "\n"),
        (b"", "utf-8", "\r"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r"),
        (b"", "utf-16-le", "\n"),
        (b"", "gbk", "\r\n"),
    ],
)
def test_encodings_and_line_ends(saved, mark, encoding, newline):
    assert_is_meant(load(saved(mark + TEXT.replace("\n", newline).encode(encoding))))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
@pytest.mark.parametrize("comments", [0, 50])
@pytest.mark.parametrize(
    "name", ["掼蛋", "甲", "南京·打法——（新）", "规则 ★★★ →→→", "Café", "淡估溉殿淡估溉殿淡估"]
)
def test_a_file_keeps_its_name(saved, name, comments, encoding):
    text = f'base = "guandan"\nname = "{name}"\n' + "# ban_turns = 3\n" * comments
    assert load(saved(text.encode(encoding))).name == name


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ("Bob’s rules", "Müller", "Café", "Cafés", "Règles d’été")),
        *(("big5", name) for name in ("摜蛋", "我們的規則", "週五牌局", "跳過", "家規", "凍結")),
        ("shift_jis", "大富豪のルール"),
        ("cp1251", "Мои правила"),
    ],
)
def test_another_encoding_is_refused_and_never_garbled(saved, encoding, name):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        load(saved(f'base = "guandan"\nname = "{name}"\n'.encode(encoding)))


@pytest.mark.parametrize(
    ("encoding", "comment"), [("gbk", "喆的規則"), ("cp1252", "Bob’s"), ("big5", "摜蛋")]
)
def test_a_comment_in_doubt_does_no_harm(saved, encoding, comment):
    assert load(saved(f'base = "guandan"  # {comment}\nlevel = 7'.encode(encoding))).options.level == "7"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        *((f"{'.'.join([part] * 20_000)} = 1", "16 parts") for part in ("a", " a ", '"a b"', "'a'", r'"\""')),
        (f"[{'a.' * 20_000}a]", "16 parts"),
        (f"【{'卡。' * 20_000}a】", "16 parts"),
        (f"cards = {{{'a.' * 20_000}a = 1}}", "16 parts"),
        *((f"level_steps = [{start}{'1' * 5000}]", "500 digits") for start in ("", "-", "0x", "0.")),
        (f"ban_turns = {'1_' * 5000}1", "500 digits"),
    ],
    ids=lambda given: given[:20],
)
def test_what_is_too_long_is_refused_before_it_is_parsed(saved, monkeypatch, line, message):
    path = saved(f'base = "uno-guandan"\n{line}\n')
    load("uno-guandan")
    monkeypatch.delattr(tomllib, "loads")
    with pytest.raises(InputError, match=f"Line 2 has .* {message}"):
        load(path)


@pytest.mark.parametrize(
    ("usual", "typed"),
    [
        ('base = "uno-guandan"', 'Base = "UNO_Guandan"'),
        ('base = "uno-guandan"', "base = uno-guandan"),
        ('level = "J"', "LEVEL = 'j'"),
        ('level = "J"', "level = J  # the jack"),
        ('level = "J"', "level ＝ “Ｊ”"),
        ('level = "J"', '[options]\nlevel = "J"'),
        ("ban_turns = 8", 'ban-turns = "8"'),
        ("ban_turns = 8", "\tBan_Turns=8 "),
        ("wilds = false", 'wilds = "false"'),
        ("wilds = false", "wilds = False"),
        ('"any_pass"', '"Any-Pass"'),
        ("[4, 2, 1]", '["4", "2", "1"]'),
        ("[4, 2, 1]", "4，2，1"),
        ("[4, 2, 1]", "[\n  4,\n  2,\n  1,\n]"),
    ],
)
def test_spellings(saved, usual, typed):
    assert usual in TEXT
    assert_is_meant(load(saved(TEXT.replace(usual, typed))))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT.replace("ban_turns", "ban_trns"), "Did you mean 'ban_turns'"),
        (TEXT.replace("any_pass", "anypass"), "Did you mean 'any_pass'"),
        (TEXT.replace("uno-guandan", "uno-guandn"), "Did you mean 'uno-guandan'"),
        (TEXT.replace("uno-guandan", "guandan"), "'ban_turns'"),
        (TEXT.replace("base", "bse"), "'bse' misspelt"),
        (TEXT.replace("= 8", "= 17"), "from 1 to 16"),
        (TEXT.replace("= 8", "= 8.5"), "from 1 to 16"),
        (TEXT.replace("= 8", "= true"), "from 1 to 16"),
        (TEXT.replace("2, 1]", "2, true]"), "3 to 4 numbers"),
        (TEXT.replace("= 8", "="), "line 5"),
        (TEXT + "Ban-Turns = 2", "given twice"),
        (TEXT + "ban_turns = 2", "line 9|end of document"),
        (TEXT + "[rules]\nban_turns = 2", "'rules'"),
        (TEXT + "format = 2", "format is 2"),
        (TEXT + "#" * 1_000_000, "over 1 MB"),
        (TEXT + f"ace_attempts = [{'9' * 400}]", r"not '\[9{79}\.\.\.'"),
        (TEXT + f"ace_attempts = {'[' * 5000}", "not valid TOML"),
        (TEXT + "".join(f"[cards.x{number}]\n" for number in range(60)), "at most 50 rows"),
        ("", "base = "),
        (b"\x89PNG\r\n\x1a\n\xff\xff", "not text"),
    ],
    ids=lambda given: given if len(given) < 30 else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(saved, data, message):
    with pytest.raises(InputError, match=rf"house\.toml: .*({message})"):
        load(saved(data))


def test_a_file_that_notepad_gave_another_ending_is_pointed_out(saved):
    with pytest.raises(InputError, match=r"There is a '.*house\.toml\.txt'"):
        load(saved(TEXT, "house.toml.txt").with_suffix(""))


@pytest.mark.parametrize(
    ("preset", "options", "lang"),
    [
        *((preset, {}, "en") for preset in presets()),
        *((game, random_options(game, 3), "zh") for game in GAMES),
    ],
)
def test_a_written_file_is_plain_toml_and_gives_the_variant_back(cardlab, preset, options, lang):
    variant = load(preset, **options)
    text = cardlab(f"variants --toml --lang {lang}", variant.name).out
    written, dumped = tomllib.loads(text), variant.options.model_dump(mode="json")
    tables = dict.fromkeys(dumped.keys() & {"cards", "kinds"})
    assert all(list(written[table]) == list(variant.options.rows(table)) for table in tables)
    assert written | tables == {"format": 1, "base": preset} | dumped | tables
    Path("mine.toml").write_text(text, "utf-8")
    assert (load("mine.toml").name, load("mine.toml").options) == ("mine", variant.options)


def test_a_file_works_wherever_a_preset_does(cardlab, saved):
    path, asked = (
        saved(TEXT, "house rules.toml"),
        {"games": 40, "players": "greedy", "metrics": "turns", "jobs": 1},
    )
    assert (
        simulate(path, **asked).table.drop("variant").equals(simulate(MEANT, **asked).table.drop("variant"))
    )
    assert compare(MEANT, path, **asked).table.filter(metric="turns_difference")["estimate"].item() == 0
    assert load(path, ban_turns=2).name == "周五牌局 ban_turns=2"
    for line in (
        "odds --deals 5 --metric wilds --jobs 1",
        "sweep --vary ban_turns=2,4 --games 5 --metric turns --players greedy --jobs 1",
        "replay --game 0 --players greedy",
        "variants",
    ):
        code, out, _ = cardlab(line, path.name)
        assert code == 0
        assert "周五牌局" in out

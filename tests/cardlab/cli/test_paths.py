"""Paths are used as they were typed."""

from pathlib import Path

import polars as pl
import pytest

from sim.players.spec import read_lineup, specs
from variants import InputError, load

NAMES = ["机器人（新）", "甲，乙、丙", "a,b", "“新”", "ｂｏｔ①", "~nobody-here", "[1]", "rules v=2"]
BOT = "class Longest:\n    def choose(self, view):\n        return view.legal_actions[0]\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("typed", ["greedy,{}.py:Longest,random", "Greedy， {}.py：Longest、random"])
def test_a_bots_path(name, typed):
    Path(f"{name}.py").write_text(BOT)
    Path("机器人(新).py").write_text("")
    assert specs(read_lineup(typed.format(name))) == f"greedy,{name}.py:Longest,random"


@pytest.mark.parametrize("typed", ["'bot.py:Longest'", "“bot.py”", "ｂｏｔ．ｐｙ：Ｌｏｎｇｅｓｔ"])
def test_quotes_and_full_width_forms_come_off_a_path_that_names_no_file(typed):
    Path("bot.py").write_text(BOT)
    assert specs(read_lineup(typed)) == "bot.py:Longest"


def test_a_missing_file_is_named_as_it_was_typed():
    with pytest.raises(InputError, match=r"file '机器人（新）\.py'"):
        read_lineup("greedy,机器人（新）.py:Longest")


@pytest.mark.parametrize("name", NAMES)
def test_a_variant_files_path(name):
    Path(f"{name}.toml").write_text('base = "guandan"\nlevel = "7"')
    assert load(f"{name}.toml").options == load("guandan level=7").options
    assert load(f"{name}.toml wilds=false").options == load("guandan level=7 wilds=false").options


def test_the_paths_that_a_run_writes(cardlab, blank_plots):
    Path("机器人（新）.py").write_text(BOT)
    line = "simulate gandengyan --games 5 --metric turns --jobs 1 --players 机器人（新）.py:Longest"
    assert cardlab(f"{line} --out ~结果（新）[1] --save-games ~对局（新）[1].parquet").code == 0
    assert len(pl.read_parquet(Path("~对局（新）[1].parquet").read_bytes())) == 5
    assert cardlab("report ~结果（新）[1] --jobs 1").code == 0

"""The command that a result records needs no variant file, and is quoted for its system's shells."""

import json
import shlex
from pathlib import Path

import pytest

from experiments.core.shell import quoted_command
from variants import load

HOUSE = 'base = "gandengyan-classic"\nname = "Our rules"\nseats = 3\nhand_size = 6\n'
NO_NAMES = {"variant": None, "against": None}


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "odds ours.toml --deals 50 --metric wilds",
        "odds ours.toml --deals 50 --event twos>0 --given seat=0 --given wilds<2 --by wilds --by twos",
        "simulate ours.toml --set seats=5 --games 30 --players greedy --metric turns",
        "compare gandengyan ours.toml --games 30 --players greedy --metric turns",
        "sweep ours.toml --vary seats=2,4 --games 30 --players greedy --metric turns",
        "hand 3 4 KK --variant ours.toml --stock 5 --games 30 --players greedy",
    ],
)
def test_it_gives_the_same_figures_after_the_file_is_gone(cardlab, line):
    def figures(*words):
        code, out, err = cardlab("", *words, "--format", "json", "--jobs", "1")
        assert code == 0, err
        result = json.loads(out)
        return result["run"]["repeat"], [row | NO_NAMES for row in result["rows"]]

    Path("ours.toml").write_text(HOUSE, "utf-8")
    repeat, rows = figures(*line.split())
    Path("ours.toml").unlink()
    assert figures(*shlex.split(repeat)[1:])[1] == rows


def test_a_later_change_takes_the_place_of_the_files(tmp_path):
    (tmp_path / "ours.toml").write_text('base = "guandan"\nlevel = 7\nlevel_steps = [4, 2, 1]', "utf-8")
    assert load(tmp_path / "ours.toml", level=8).spec == "guandan level=8 level_steps=4,2,1"


@pytest.mark.parametrize(
    ("word", "posix", "windows"),
    [
        ("--seed", "--seed", "--seed"),
        ("guandan wilds=false", "'guandan wilds=false'", '"guandan wilds=false"'),
        ("wilds>0", "'wilds>0'", '"wilds>0"'),
        ("greedy,planner", "greedy,planner", '"greedy,planner"'),
        ("finish = '1-2'", """'finish = '"'"'1-2'"'"''""", '''"finish = '1-2'"'''),
        ('"wilds" = 1', """'"wilds" = 1'""", '"""wilds"" = 1"'),
        (r"C:\bots\mine.py:Bot", r"'C:\bots\mine.py:Bot'", r"C:\bots\mine.py:Bot"),
        ("$Li's.py", """'$Li'"'"'s.py'""", "'$Li''s.py'"),
        ("", "''", '""'),
    ],
)
def test_quoting(word, posix, windows):
    quoted = [quoted_command(["cardlab", word], platform) for platform in ("linux", "darwin", "win32")]
    assert quoted == [f"cardlab {posix}", f"cardlab {posix}", f"cardlab {windows}"]

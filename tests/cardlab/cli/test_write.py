"""`--write` gives the file that a shell's `>` would, had it not garbled the text."""

import json
from pathlib import Path

import pytest

from tests.experiments.open_files import hold_open
from variants import load

RUN = "simulate guandan --players greedy --metric finish --games 20 --jobs 1"


@pytest.mark.parametrize(
    ("line", "name", "flag"),
    [
        ("variants guandan --lang zh", "规则.toml", "--toml"),
        ("variants --lang zh", "new/presets.txt", "--format full"),
        ("replay gandengyan --game 0 --players greedy", "game.jsonl", "--format json"),
        ("replay gandengyan --game 0 --players greedy --lang zh", "game.txt", "--format full"),
        (RUN, "result.JSON", "--format json"),
        (f"{RUN} --lang zh", "result.md", "--format markdown"),
    ],
)
def test_the_file_holds_in_utf_8_what_would_be_printed(cardlab, line, name, flag):
    assert cardlab(f"{line} --write {name}")[:2] == (0, "")
    assert Path(name).read_bytes() == cardlab(f"{line} {flag}").out.encode("utf-8")


def test_a_given_format_counts_and_a_csv_suits_excel(cardlab):
    cardlab(f"{RUN} --write result.csv --format json")
    assert json.loads(Path("result.csv").read_bytes())["run"]["count"] == 20
    cardlab(f"{RUN} --write result.csv")
    assert Path("result.csv").read_text("utf-8").startswith("\ufeffvariant,metric")
    assert ",1–2," in Path("result.csv").read_text("utf-8")


def test_a_variant_file_is_never_replaced(cardlab):
    cardlab("variants guandan --set level=7 --toml --write ours.toml")
    code, _, err = cardlab("variants guandan --toml --write ours.toml")
    assert (code, "would replace 'ours.toml'" in err) == (2, True)
    assert load("ours.toml").options == load("guandan level=7").options


def test_what_cannot_be_written_is_printed(cardlab, monkeypatch):
    Path("result.csv").write_text("earlier")
    hold_open(monkeypatch, "result.csv")
    code, out, err = cardlab(f"{RUN} --write result.csv")
    assert (code, "open in another program" in err, out.count("finish")) == (1, True, 3)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("result.csv", "earlier")]

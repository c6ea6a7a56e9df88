"""Every command's default output fits one screen in both languages, and opens with the answer."""

import zipfile
from dataclasses import replace

import pytest
from rich.cells import cell_len

from cardlab import read_result
from cardlab.cli.app import program
from cardlab.cli.commands import Printing
from cardlab.cli.printing import Printer
from experiments import compare, hand, odds, simulate, sweep
from experiments.render.i18n import LANGUAGES, use_language
from experiments.reports.pages import page_of
from tests.support import ROOT
from variants.registry import presets

QUICK = {"players": "greedy", "jobs": 1}
CARD = "cards.ice.title=Freeze cards.ice.copies=2 cards.ice.timing=before_turn cards.ice.ban=pair,full_house"


def assert_fits(out):
    lines = out.splitlines()
    assert 3 < len(lines) <= 30, out
    assert max(map(cell_len, lines)) <= 100, out


def screens(result, capsys):
    for language in LANGUAGES:
        with use_language(language):
            Printer(Printing()).result(result, has_report=False)
        assert_fits(out := capsys.readouterr().out)
        yield out


def test_stored_results_of_every_command(capsys, tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "stored" / "releases" / "adf3fb6.zip") as release:
        release.extractall(tmp_path)
    paths = [*tmp_path.glob("result-*/out/*.json"), *(ROOT / "figures").glob("*/**/*.json")]
    results = list(map(read_result, paths))
    assert len({result.run["command"] for result in results}) == 7
    for result in results:
        assert all("--format full" in out for out in screens(result, capsys))


@pytest.mark.parametrize(
    "line",
    [
        *(f"variants {name}" for name in ("", "uno-guandan-plus", "doudizhu", "uno-guandan-plus --columns")),
        "replay guandan --game 0 --players greedy",
        "replay gandengyan --match 0 --players greedy --set match_games=29",
    ],
)
def test_long_answers_are_cut_to_fit(cardlab, line):
    for language in LANGUAGES:
        code, out, err = cardlab(f"{line} --lang {language}")
        assert code == 0, err
        assert_fits(out)


def test_long_results_are_cut_to_fit(capsys):
    for result in (
        simulate("guandan", 20, event="won", by="turns", **QUICK),
        sweep("gandengyan", ["hand_size=3-8", "seats=2-4"], games=20, metrics="turns", **QUICK),
        hand("3344556677889910JJQQKKAA222", games=5, **QUICK),
    ):
        assert all("--format full" in out for out in screens(result, capsys))


def test_help_gives_each_commands_whole_line(cardlab, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    assert_fits(out := cardlab("--help").out)
    assert [name for name, each in program.commands.items() if each.help not in out] == []
    assert "Other:" not in out


def test_a_replay_opens_with_who_won(cardlab):
    line = "replay guandan --game 0 --players greedy"
    assert cardlab(line).out.splitlines()[1] == cardlab(f"{line} --format full").out.splitlines()[-1]


def test_the_presets_are_all_on_the_first_screen(cardlab):
    out = cardlab("variants").out
    assert [name for name in presets() if name not in out] == []


def test_an_invented_card_gives_a_short_name_and_its_rules_stand_once(capsys):
    result = compare("uno-guandan", f"uno-guandan {CARD}", games=50, players="greedy", jobs=1)
    english, chinese = screens(result, capsys)
    assert english.startswith("With Freeze, set against uno-guandan")
    assert english.count("cards.ice.copies") == chinese.count("cards.ice.copies") == 1


def test_more_bombs_alone_are_not_swingier():
    result = compare(
        "guandan", "guandan wilds=false", games=300, players="greedy", metrics="bombs_played", jobs=1
    )
    page = page_of(result).whole
    assert (page.glance.texts()[0][-1], page.sections[0].answer) == ("fewer", "")


def test_odds_are_exact_where_they_can_be_and_say_nothing_of_missing_wilds(capsys):
    english, _ = screens(odds("guandan wilds=false", 20, jobs=1), capsys)
    assert [text for text in ("±", "Wilds in", "exact values lie", "upper bound") if text in english] == []


def test_a_plot_by_a_column_is_in_words_and_leaves_out_almost_empty_bins():
    result = odds("uno-guandan", 2000, event="diamonds <= 2", by="function_cards", jobs=1)
    simulated = replace(result, rows=[row for row in result.rows if row.method == "simulated"])
    for each in (result, simulated):
        (axes,) = each.plot("event").axes
        assert (axes.get_xlabel(), len(axes.patches)) == ("Function cards", 7)
        assert "function_cards" not in axes.get_title("left")


def test_a_refusal_says_what_to_do(cardlab):
    assert "3 to 54" in cardlab("sweep gandengyan --vary hand_size=1-7").err

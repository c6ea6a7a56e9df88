"""What `--out` and `report` write, and how a result is put into words."""

import csv
import json
import re
from base64 import b64decode
from dataclasses import replace
from functools import cache
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import pytest
from fontTools.ttLib import TTFont
from matplotlib.text import Text

from experiments import compare, read_result, simulate, sweep
from experiments.core import experiment as experiment
from experiments.core.estimates import Estimates
from experiments.render import fonts
from experiments.render.document import Document, Page
from experiments.render.markup import escaped
from experiments.reports import saving
from experiments.reports.pages import page_of
from tests.support import ROOT
from variants import load

NAME = r"=1+1 <script>x</script> $a^$ \bf *b* [c](d) `e` | {f} 5% #_&"


class Parsed(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source, self.tags, self.texts = path.read_text("utf-8"), [], []
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)


def only(folder, pattern):
    (file,) = folder.glob(pattern)
    return file


def contents(folder):
    return {
        file.relative_to(folder): file.read_bytes()
        for file in folder.rglob("*")
        if file.is_file() and ".checkpoints" not in file.parts
    }


def drawn(figure):
    figure.draw_without_rendering()
    return " ".join(text.get_text().replace("\n", " ") for text in figure.findobj(Text))


@cache
def compared(name):
    """Compares Gandengyan with a variant of some name."""
    with TemporaryDirectory() as place:
        Path(place, "ours.toml").write_text(f"base = 'gandengyan'\nname = '{name}'\nseats = 3", "utf-8")
        ours = load(Path(place, "ours.toml"))
    return compare("gandengyan", ours, games=60, players="greedy", metrics="turns", jobs=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """All the files of a comparison with a variant of an awkward name."""
    out = tmp_path_factory.mktemp("saved")
    saving.save_result(compared(NAME), out, 1)
    return out


@pytest.fixture
def store(tmp_path):
    """Puts the JSON file of such a comparison in the folder `out`."""

    def write(name="ours"):
        (file := tmp_path / "out" / f"{saving.stem_of(compared(name))}.json").parent.mkdir()
        file.write_text(compared(name).to_json(), "utf-8")
        return file

    return write


@pytest.fixture
def no_font(monkeypatch):
    monkeypatch.setattr(fonts, "_font_sources", lambda: [["no-such-font.otf"]])
    fonts.chinese_font.cache_clear()
    yield
    fonts.chinese_font.cache_clear()


def test_report_redraws_the_same_files_without_simulating(cardlab, folder, store, monkeypatch):
    before, out = contents(folder), store(NAME).parent
    endings = {"json", "html", "csv", "md", "tex", "parquet", "png", "svg", "pdf", "txt"}
    assert {path.suffix[1:] for path in before} == endings
    monkeypatch.setattr(experiment, "run_tasks", lambda *_: pytest.fail("It simulated."))
    assert cardlab("report out --jobs 1").code == 0
    assert contents(out) == before


def edited(change):
    def damage(text):
        result = json.loads(text)
        change(result)
        return json.dumps(result)

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "not whole JSON"),
        (lambda _: "", "not whole JSON"),
        (lambda _: "[1, 2]", "not a cardlab result"),
        (edited(lambda result: result["run"].update(format=2)), "upgrade cardlab"),
        (edited(lambda result: result["run"].pop("variants")), "missing or wrong"),
        (edited(lambda result: result["run"].update(command="dance")), "missing or wrong"),
        (edited(lambda result: result.pop("rows")), "no list of rows"),
        (edited(lambda result: result["rows"].pop()), "rows have been lost"),
        (edited(lambda result: result["rows"][0].update(estimate="many")), "estimate of row 0"),
        (edited(lambda result: result["rows"][0].update(margin=[])), "holds a list"),
    ],
)
def test_a_damaged_or_newer_result_is_refused(cardlab, store, damage, message):
    stored = store()
    stored.write_text(damage(stored.read_text("utf-8")), "utf-8")
    before = contents(stored.parent)
    done = cardlab("report out --jobs 1")
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert message in done.err
    assert stored.name in done.err
    assert contents(stored.parent) == before


@pytest.mark.parametrize(("place", "message"), [("nowhere", "no folder"), (".", "no saved result")])
def test_a_folder_without_results_is_refused(cardlab, place, message):
    done = cardlab(f"report {place}")
    assert done.code == 2
    assert message in done.err


@pytest.mark.parametrize(("plots", "workers"), [(0, 1), (4, 1), (7, 2), (200, 24)])
def test_a_worker_starts_only_for_several_plots(monkeypatch, tmp_path, plots, workers):
    asked = []
    monkeypatch.setattr(saving, "in_parallel", lambda _, calls, jobs: asked.append(jobs) or list(calls))
    page = Page(Document(""), Document(""), other_plots=dict.fromkeys(map(str, range(plots))))
    saving.save_plots(Estimates({}, []), page, tmp_path, 24)
    assert asked == [workers]


def test_a_name_stays_text(folder):
    page = Parsed(only(folder, "*.html"))
    assert NAME in page.texts
    assert "script" not in dict(page.tags)
    in_markdown = r"=1+1 &lt;script>x&lt;/script> \$a^\$ \\bf \*b\* [c\](d) \`e\` \| {f} 5% #\_&"
    assert f"| {in_markdown} |" in only(folder, "*.md").read_text("utf-8")
    tex = only(folder, "*.tex").read_text("utf-8").replace(r"\allowbreak{}", "")
    assert r"\$a\textasciicircum{}\$ \textbackslash{}bf" in tex
    assert r"\textbar{} \{f\} 5\% \#\_\&" in tex
    for file in folder.rglob("*.csv"):
        cells = [cell for line in csv.reader(file.read_text("utf-8-sig").splitlines()) for cell in line]
        assert f"'{NAME}" in cells
        assert not any(cell.startswith("=") for cell in cells)
    assert NAME in pl.read_parquet(only(folder, "*.parquet"))["variant"]
    figure = read_result(only(folder, "*.json")).plot()
    assert NAME in drawn(figure)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# a", r"\# a"),
        ("> a", r"\> a"),
        ("- a", r"\- a"),
        ("1. a", r"1\. a"),
        ("__a__", r"\_\_a\_\_"),
        ("&lt;", "&amp;lt;"),
        *((text, text) for text in ("ban_turns=4", "-1.5 [-2, 0]", "< 0.1%", "`cardlab variants NAME`")),
    ],
)
def test_markdown_escapes_only_what_would_be_markup(text, expected):
    assert escaped(text) == expected


def test_latex_is_well_formed(folder):
    for file in folder.rglob("*.tex"):
        tex = re.sub(r"\\[&%${}]", "", file.read_text("utf-8").split("\n", 1)[1])
        assert (tex.count("{"), tex.count("$") % 2, tex.count("%")) == (tex.count("}"), 0, 0)
        tables = re.findall(
            r"\\begin\{(?:longtable|tabular)\}\{([^\n]*)\}\n.*?\\toprule(.*?)\\bottomrule", tex, re.S
        )
        assert len(tables) == tex.count(r"\caption") > 0
        assert sorted(re.findall(r"\\begin(\{\w+\})", tex)) == sorted(re.findall(r"\\end(\{\w+\})", tex))
        for shape, body in tables:
            widths = [float(width) for width in re.findall(r"([\d.]+)\\linewidth", shape)]
            assert sum(widths) <= 1 + 1e-9
            lines = [line for line in body.splitlines() if line.endswith(r"\\")]
            assert {line.count("&") + 1 for line in lines} == {len(widths or shape)}


def test_the_page_needs_nothing_else(folder):
    page = Parsed(only(folder, "*.html"))
    real = read_result(only(folder, "*.json")).table["real"].sum()
    anchors = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
    assert anchors == ["findings", *anchors[1:-2], "method", "repeat"]
    addresses = [value for _, given in page.tags for name, value in given.items() if name in ("src", "href")]
    assert all(address.startswith("data:") or address[1:] in anchors for address in addresses)
    assert not re.search(r"https?:|@import|url\(|<script", page.source)
    lead, turns = (attributes["alt"] for tag, attributes in page.tags if tag == "img")
    assert lead == f"Large, clear differences from gandengyan: {real} of 1 measures"
    assert turns.startswith("Turns a game: from " if real else "Turns a game: no clear difference")
    assert any(
        text.startswith("cardlab compare gandengyan 'gandengyan seats=3' --games 60") for text in page.texts
    )


@pytest.mark.slow
def test_chinese_reaches_excel_and_any_browser(cardlab, store):
    folder = store("我们的玩法").parent
    assert cardlab("report out --lang zh").code == 0
    for file in folder.rglob("*.csv"):
        assert file.read_bytes().startswith(b"\xef\xbb\xbf")
        assert "我们的玩法" in file.read_text("utf-8")
    assert set(pl.read_csv(only(folder, "*.csv"))["title"]) == {"每局回合数"}
    page = Parsed(only(folder, "*.html")).source
    font = TTFont(BytesIO(b64decode(re.search(r'font/woff;base64,(.+?)"', page)[1])))
    assert set(map(ord, fonts.CHINESE.findall(page))) <= set(font.getBestCmap())
    assert "每局回合数" in drawn(read_result(only(folder, "*.json")).plot(lang="zh"))


def test_excel_takes_no_finish_for_a_date(cardlab, tmp_path, blank_plots):
    assert (
        cardlab("simulate guandan --games 20 --players greedy --metric finish --jobs 1 --out out").code == 0
    )
    assert pl.read_csv(only(tmp_path / "out", "*.csv"))["key"].to_list() == ["1–2", "1–3", "1–4"]


@pytest.mark.slow
@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.usefixtures("no_font")
def test_without_a_font_it_says_how_to_get_one_and_draws_no_boxes(cardlab, store):
    folder = store("我们").parent
    done = cardlab("report out --lang zh --jobs 1")
    assert (done.code, done.err.count("pip install pylopdf-fonts-zh-cn")) == (0, 1)
    assert fonts.NO_FONT in Parsed(only(folder, "*.html")).texts
    assert "每局回合数" in only(folder, "*.md").read_text("utf-8")
    with pytest.warns(UserWarning, match="No Chinese font"):
        figure = read_result(only(folder, "*.json")).plot(lang="zh")
    assert drawn(figure).isascii()
    assert "Turns a game" in drawn(figure)


def test_words_follow_the_figures():
    def words(*variants, **more):
        whole = page_of(
            compare(*variants, games=300, metrics="turns", players="greedy", jobs=1, **more)
        ).whole
        return whole.sections[0].answer, *whole.glance.texts()[0]

    answer, measure, before, after, word = words("gandengyan", "gandengyan-classic")
    assert (answer, measure, word) == (
        "gandengyan-classic against gandengyan: shorter.",
        "Turns a game",
        "shorter",
    )
    assert int(after) < int(before)
    assert words("gandengyan-classic", "gandengyan")[1:] == (measure, after, before, "longer")
    assert words("gandengyan", "gandengyan")[-1] == "the very same games, so no verdict"
    assert words("gandengyan", "gandengyan", independent=True)[-1] == "no clear difference"


def with_differences(change):
    asked = {"games": 300, "metrics": "turns", "players": "greedy,planner", "jobs": 1}
    result = compare("gandengyan", "gandengyan-classic", **asked)
    rows = [change(row) if "real" in row.more else row for row in result.rows]
    return page_of(Estimates(result.run, rows)).whole


def test_players_that_disagree_are_both_heard():
    whole = with_differences(
        lambda row: replace(row, estimate=-row.estimate) if row.players == "greedy" else row
    )
    assert whole.sections[0].answer.endswith(": shorter (greedy: longer).")
    assert whole.glance.texts()[0][-1] == "shorter (greedy: longer)"


def test_a_small_difference_gives_no_verdict_either_way():
    whole = with_differences(lambda row: replace(row, estimate=row.more["margin"] / 2))
    assert whole.sections[0].answer.endswith(": hardly different.")
    assert whole.summary == ["gandengyan-classic: no large, clear difference from gandengyan."]


def test_measures_that_are_not_compared_are_still_shown():
    asked = {"games": 50, "metrics": "leader_win_rate", "players": "greedy", "jobs": 1}
    ((_, *figures),) = page_of(compare("gandengyan", "gandengyan-classic", **asked)).brief.glance.texts()
    assert [text[-1] for text in figures] == ["%", "%"]


def test_a_sweep_gives_curves_or_heat_maps():
    asked = {"games": 30, "metrics": "turns", "players": "greedy", "jobs": 1}
    curves = sweep("gandengyan", {"seats": [4, 2, 3]}, **asked)
    assert list(curves.plot().axes[0].lines[0].get_xdata()) == [2, 3, 4]
    grid = sweep("gandengyan", {"seats": [2, 3, 4], "hand_size": [4, 5]}, **asked)
    cells = grid.plot().axes[0].images[0].get_array()
    assert cells[2, 0] == grid.table.filter(metric="turns", seats=4, hand_size=4)["estimate"].item()


def test_a_plot_names_its_game_sample_and_players():
    text = drawn(simulate("gandengyan", 50, metrics="turns", players="greedy", jobs=1).plot())
    assert "gandengyan: 50 games, greedy players, seed 1." in text


def test_a_result_of_format_1_still_opens(cardlab, blank_plots):
    assert cardlab("report --out out", str(ROOT / "tests" / "stored" / "result-1.json")).code == 0
    (page,) = Path("out").glob("*.html")
    assert "51.83% ±0.98" in page.read_text("utf-8")

"""The parts of a page, in HTML, in a terminal and in LaTeX."""

import re
from dataclasses import replace

import pytest

from experiments.core.estimates import Estimates
from experiments.render import terminal
from experiments.render.document import Diagram, Document, Page, ReportTable, Section, ShownCards
from experiments.render.html import Picture, html
from experiments.render.i18n import use_language
from experiments.render.markup import latex, markdown

POSITION = Diagram(
    [ShownCards("Seat 0", ["SA", "H10", "D3", "C4", "BAN_GREEN"], 2)], "Why", "cardlab replay x"
)


def table(title, lines=2):
    return ReportTable(title, ["Number"], [[number] for number in range(lines)])


def document():
    section = Section(
        "Question",
        ["A point"],
        "An answer",
        plots=dict.fromkeys(["second", "third"]),
        positions=[POSITION],
        tables=[table("Open")],
        details=[table("Folded")],
    )
    return Document("Title", ["A note"], [table("Long", 60), table("Short")], [section], summary=["Main"])


def page_text():
    pictures = {name: Picture(b"", name) for name in ("fourth", "third", "second", "first")}
    page = Page(document(), document(), lead="first")
    return html(Estimates({"repeat": "", "product": ""}, []), page, pictures).partition("<body>")[2]


def test_a_page_opens_with_findings_and_one_plot_and_folds_its_detail():
    text = page_text()
    unfolded = re.sub("<details>.*?</details>", "", text, flags=re.S)
    order = ["Main", 'alt="first"', "A note", "An answer", 'alt="second"', "A point", "Open"]
    assert sorted(order, key=unfolded.index) == order
    for detail in ('alt="third"', 'alt="fourth"', "Folded", "Long"):
        assert (text.count(detail), unfolded.count(detail)) == (1, 0)


def test_a_position_is_drawn_in_four_colours_or_named():
    assert re.findall(r'class="card (\w+)', page_text()) == [
        "black",
        "red",
        "yellow",
        "blue",
        "green",
        "back",
    ]
    assert "- Seat 0: ♠A ♥10 ♦3 ♣4 BAN_GREEN ?2\n\nWhy\n\n    cardlab replay x" in markdown(document())


def test_a_terminal_gets_what_fits_one_screen_and_is_told_of_the_rest(capsys):
    for glance, said in ((None, "Short"), (table("Cut", 500), "… and 482 more.")):
        terminal.show_screen(replace(document(), sections=[], glance=glance))
        screen = capsys.readouterr().out
        assert screen.count("\n") <= terminal.SCREEN_LINES
        assert [text for text in ("Main", said, "A note", "--format full") if text not in screen] == []
        assert "Long" not in screen
    terminal.show(document(), "full")
    assert "Long" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("lang", "title", "caption"),
    [
        ("en", "Table 2. For k cards, (1 − p)^k", "For $k$ cards, $(1 - p)^k$"),
        ("en", "1 − (1 − p)^(4n), n/a, -3 to 1-2", "$1 - (1 - p)^{4n}$, n/a, $-$3 to 1-2"),
        ("zh", "表 2　k 张牌", "$k$ 张牌"),
    ],
)
def test_latex_has_real_maths_and_no_number_or_title_of_its_own(lang, title, caption):
    with use_language(lang):
        tex = latex(Document("The report", [], [table(title)]))
    assert f"\\begin{{table}}[htbp]\n\\caption{{{caption}}}" in tex
    assert "The report" not in tex

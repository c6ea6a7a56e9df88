"""The figures that the READMEs quote are those of the results in figures/, and links lead to tracked files.

Every number under the findings' heading is checked. A simulated figure needs its margin or the ends of its
interval, and its sample size in the same paragraph or table row. A whole number is such a sample, a range
across players, part of a name, or one of the counts that `other_numbers` works out.
"""

import json
import re
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

import cardlab
from tests.support import ROOT

FINDINGS = {"README.md": "Findings", "README.zh.md": "主要结果"}
# A figure in a table's column with one of these headings must be that variant's.
VARIANTS = {
    "Guandan": "guandan",
    "掼蛋": "guandan",
    "Six seats": "guandan-six",
    "六人掼蛋": "guandan-six",
    "UNO-Guandan": "uno-guandan",
    "UNO 掼蛋": "uno-guandan",
    "Gandengyan": "gandengyan",
    "干瞪眼": "gandengyan",
}
FIGURE = re.compile(r"(\d+\.\d+)%?( ±\d+(?:\.\d+)?| \[\d+\.\d+, \d+\.\d+\])?")
RANGE = re.compile(r"([-+]?\d+)(?:–| to | 至 )([-+]?\d+)")
# Links, code, and numbers that name something: a table, a claim, a finish, a card, a straight or a setting.
NAMES = re.compile(
    r"\]\(.*?\)|`.*?`|(?:Table|表|claim|论断) \d|1-2|\+2\b|A-2-3"
    r"|20 (?:cards|张)|16 (?:turns|回合)|5% (?:random|的回合)"
)
TRACKED = {".json", ".md", ".csv", ".png"}


@pytest.fixture(scope="module")
def rows():
    paths = [ROOT / "figures" / "result.json", *ROOT.glob("figures/design/*/*.json")]
    paths += ROOT.glob("figures/six-seats/*.json")
    return [row for path in paths for row in cardlab.read_result(path).table.rows(named=True)]


def findings(name):
    return (ROOT / name).read_text("utf-8").split(f"\n## {FINDINGS[name]}\n")[1].split("\n## ")[0]


def passages(text):
    """Yield each paragraph or table cell, the text that must give its sample, and its column's variant."""
    for paragraph in text.strip().split("\n\n"):
        if not paragraph.startswith("|"):
            yield paragraph, paragraph, None
            continue
        header, _, *lines = paragraph.splitlines()
        for line in lines:
            for heading, cell in zip(header.split("|"), line.split("|"), strict=True):
                yield cell, line, VARIANTS.get(heading.strip())


def rounds_to(number, text):
    return abs(abs(number) - float(text)) <= 0.5001 * 10 ** -len(text.partition(".")[2])


def gives(row, value, margin, context):
    factor = 100 if row["scale"] in ("share", "gap") else 1
    if not rounds_to(factor * row["estimate"], value):
        return False
    if row["method"] != "simulated":
        return not margin
    if not margin or row["low"] is None or row["high"] is None:
        return False
    has_sample = f"{row['n']:,}" in re.findall(r"\d+(?:,\d{3})*", context)
    true = [(row["high"] - row["low"]) / 2] if "±" in margin else [row["low"], row["high"]]
    quoted = zip(true, re.findall(r"[\d.]+", margin), strict=True)
    return has_sample and all(rounds_to(factor * number, text) for number, text in quoted)


def unsupported(text, rows):
    """Return the figures in a text that no row of the result gives."""
    return [
        value
        for passage, context, variant in passages(text)
        for value, margin in FIGURE.findall(passage)
        if not any(variant in (None, row["variant"]) and gives(row, value, margin, context) for row in rows)
    ]


def range_across_players(row, rows):
    same = (
        r for r in rows if all(r[field] == row[field] for field in ("variant", "metric", "key", "method"))
    )
    estimates = [100 * r["estimate"] for r in same if r["trials"] >= 100]
    return round(min(estimates)), round(max(estimates))


def whole_numbers(text, rows):
    """Return the whole numbers that are no name, nor the sample or the range of a figure beside them."""
    left = []
    for context in dict.fromkeys(context for _, context, _ in passages(text)):
        quoted = [row for figure in FIGURE.findall(context) for row in rows if gives(row, *figure, context)]
        rest = FIGURE.sub("", context)
        if (ends := RANGE.search(rest)) and any(
            range_across_players(row, rows) == tuple(map(int, ends.groups()))
            for row in quoted
            if row["trials"]
        ):
            rest = rest.replace(ends[0], "")
        numbers = (int(each.replace(",", "")) for each in re.findall(r"\d+(?:,\d{3})*", NAMES.sub("", rest)))
        left += [number for number in numbers if number not in {row["n"] for row in quoted}]
    return left


@pytest.fixture(scope="module")
def other_numbers():
    """The counts that the findings give, in their order."""
    folder = ROOT / "figures"
    parts = {part["part"]: part for part in json.loads((folder / "result.json").read_bytes())["run"]["parts"]}
    claims = Counter(claim["verdict"] for claim in parts["claims"]["claims"].values())
    fates = Counter(pl.read_csv(folder / "readings-survival.csv")["verdict"])
    search = cardlab.read_result(next(folder.glob("design/uno-guandan/*.json")))
    base, winner, *_ = (row.estimate for row in search.rows_of("turns", player="planner"))
    return [
        *(claims[verdict] for verdict in ("holds", "holds in part", "fails", "undecided")),
        round(100 * pl.read_csv(folder / "ban-by-round.csv")["formula"][-1]),
        parts["retrained readings"]["training_games"],
        *(fates.total() - fates["is new"], fates["survives"], fates["is reversed"], fates["is new"]),
        search.run["candidates"],
        round(100 * (winner / base - 1)),
    ]


@pytest.mark.parametrize("name", FINDINGS)
def test_a_readmes_whole_numbers_are_those_of_the_stored_result(name, rows, other_numbers):
    assert whole_numbers(findings(name), rows) == other_numbers


@pytest.mark.parametrize(("ends", "left"), [("34–64%", []), ("34–65%", [34, 65]), ("34–64% of 9", [9])])
def test_a_wrong_range_or_a_stray_number_is_caught(ends, left, rows):
    assert whole_numbers(f"58.2% ±0.2, or {ends} by strategy, in 500,000 games", rows) == left


@pytest.mark.parametrize("name", FINDINGS)
def test_a_readme_quotes_the_stored_result(name, rows):
    assert FIGURE.search(findings(name))
    assert unsupported(findings(name), rows) == []


def test_both_readmes_quote_the_same_figures():
    english, chinese = (sorted(FIGURE.findall(findings(name))) for name in FINDINGS)
    assert english == chinese


@pytest.mark.parametrize(
    ("heading", "cell", "sample", "is_right"),
    [
        ("Guandan", "51.9% ±0.1", "1,000", True),
        ("Guandan", "51.8% ±0.1", "1,000", False),
        ("Guandan", "51.9% ±0.2", "1,000", False),
        ("Guandan", "51.9% [51.8, 52.0]", "1,000", True),
        ("Guandan", "51.9% [51.8, 52.1]", "1,000", False),
        ("Guandan", "51.9%", "1,000", False),
        ("Guandan", "51.9% ±0.1", "1,000,000", False),
        ("Gandengyan", "51.9% ±0.1", "1,000", False),
    ],
)
def test_a_wrong_value_margin_sample_or_column_is_caught(heading, cell, sample, is_right):
    row = {"variant": "guandan", "method": "simulated", "scale": "share", "n": 1000}
    row |= {"estimate": 0.5194, "low": 0.5184, "high": 0.5204}
    table = f"| {heading} | Sample |\n|---|---|\n| {cell} | {sample} games |"
    assert (unsupported(table, [row]) == []) == is_right


def test_links_into_figures_lead_to_tracked_files():
    folder = ROOT / "figures"
    pages = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *folder.rglob("*.md")]
    targets = {
        Path(page.parent, link).resolve()
        for page in pages
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    }
    figures = [target for target in targets if target.is_relative_to(folder)]
    assert figures
    assert [target for target in figures if target.suffix not in TRACKED or not target.exists()] == []

"""The figures that the docs quote are those of the results in figures/, and links lead to tracked files.

In docs/findings.md, a simulated figure needs its margin, and its sample in the same paragraph or table row.
"""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

import cardlab
from tests.support import ROOT

FINDINGS = {"README.md": "Findings", "README.zh.md": "主要结果"}
# A figure in a table's column with one of these headings must be that variant's.
VARIANTS = {"Guandan": "guandan", "Six seats": "guandan-six", "UNO-Guandan": "uno-guandan"}
FIGURE = re.compile(r"(\d+\.\d+)%?( ±\d+(?:\.\d+)?| \[\d+\.\d+, \d+\.\d+\])?")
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
    ends = [row[end] for end in ("lowest_network", "highest_network") if row.get(end) is not None]
    if not margin and "four networks" in context and any(rounds_to(factor * end, value) for end in ends):
        return True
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


def test_the_findings_quote_the_stored_results(rows):
    text = (ROOT / "docs" / "findings.md").read_text("utf-8").partition("## The studies")[0]
    assert len(FIGURE.findall(text)) > 20
    assert unsupported(text, rows) == []


@pytest.mark.parametrize("name", FINDINGS)
def test_a_readme_gives_the_reports_headlines(name, rows):
    def found(metric, key=None, **fields):
        wanted = {"metric": metric, "key": key, **fields}.items()
        return next(row for row in rows if wanted <= row.items())

    edge = found("claim_6_found", "edge_from_using_function_cards")
    quoted = [
        found("claim_4_reference", "single/yellow/unable"),
        found("claim_4_found", "single/yellow/unable"),
        found("claim_5_reference", "yellow/stopped_by_the_ban"),
        found("claim_5_found", "yellow/stopped_by_the_ban"),
        edge | {"estimate": 0.5 + edge["estimate"]},
        found("one_sided_rate", variant="uno-guandan", players="learned"),
        found("one_sided_rate", variant="guandan", players="learned"),
        found("player_win_rate", "learned,planner", variant="guandan"),
    ]
    text, samples = findings(name).replace("95%", ""), [row["n"] for row in quoted if row["n"]]
    assert re.findall(r"[\d.]+%", text) == [f"{row['estimate']:.0%}" for row in quoted]
    assert max(row["high"] - row["low"] for row in quoted) / 2 <= int(re.search(r"±(\d+)", text)[1]) / 100
    assert re.findall(r"\d+,\d{3}", text) == [f"{min(samples):,}", f"{max(samples):,}"]
    parts = json.loads((ROOT / "figures" / "result.json").read_bytes())["run"]["parts"]
    claims = next(part["claims"] for part in parts if part["part"] == "claims")
    verdicts = Counter(claim["verdict"] for claim in claims.values())
    counts = [verdicts[verdict] for verdict in ("holds", "holds in part", "fails", "undecided")]
    assert [int(count) for count in re.findall(r"\d+", text)[:4]] == counts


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
        ("Six seats", "51.9% ±0.1", "1,000", False),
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

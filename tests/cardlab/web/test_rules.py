"""The form's rules: every option, the variant file, and the comparison."""

import time

import pytest

from experiments.render.document import Page
from tests.cardlab.web.serving import Refused
from tests.support import random_cards
from variants import load
from variants.registry import presets

SEATS = {"base": "gandengyan", "name": "<i>Two</i>", "options": {"seats": 2}}


def until(ask, job, is_reached):
    while not is_reached(report := ask("progress", id=job)) and report["state"] == "running":
        time.sleep(0.05)
    return report


@pytest.mark.parametrize("preset", presets())
def test_the_form_has_each_option_once_and_takes_each_choice(ask, preset):
    form, options = ask("form", base=preset), load(preset).options
    rows = [row for table in form["tables"] for row in table["rows"].values()]
    fields = [*form["fields"], *(field for row in rows for field in row)]
    assert sorted(field["option"] for field in fields) == sorted(options.settings())
    for field in fields:
        for value, _ in field.get("choices", ()):
            options.values(field["option"]).read(
                field["option"], [value] if field["type"] == "several" else value
            )
    usual = {field["option"]: field["usual"] for field in fields}
    assert ask("check", base=preset, options=usual)["title"] == preset


def test_a_downloaded_file_gives_the_same_rules(ask, tmp_path):
    cards = random_cards(2)
    checked = ask("check", base="uno-guandan", name='"Ours" 规则', options={"cards": cards, "wilds": False})
    (tmp_path / "ours.toml").write_text(checked["text"], "utf-8")
    loaded = load(tmp_path / "ours.toml")
    assert (loaded.name, loaded.options) == (
        '"Ours" 规则',
        load("uno-guandan", cards=cards, wilds=False).options,
    )
    assert ask("upload", checked["text"].encode("gb18030"))["choice"]["rules"] == checked["rules"]
    assert ask("check", **checked["rules"]) == checked


def test_a_card_that_cannot_work_is_refused_in_either_language(ask):
    rules = {"base": "uno-guandan", "options": {"cards": {"fog": {"timing": "as_turn", "demand": True}}}}
    for lang, why in (("en", "cards.fog.demand needs a colour"), ("zh", "cards.fog.demand 需要")):
        with pytest.raises(Refused, match=why):
            ask("check", lang=lang, **rules)


def test_unchanged_rules_are_not_compared(ask):
    with pytest.raises(Refused, match="Change one"):
        ask("compare", rules={"base": "guandan"}, games=1000)


@pytest.mark.slow
def test_a_stopped_comparison_makes_way_for_the_next(ask, monkeypatch):
    every_plot = Page.plots.fget  # They take seconds, and one shows that the report has them.
    monkeypatch.setattr(Page, "plots", property(lambda page: {page.lead: every_plot(page)[page.lead]}))
    long = ask("compare", rules=SEATS, games=1_000_000)["id"]
    assert 0 < until(ask, long, lambda report: report["share"] > 0)["share"] < 1
    ask("stop", id=long)
    short = ask("compare", rules=SEATS, games=100)["id"]
    assert until(ask, short, lambda _: False)["state"] == "done"
    stopped = ask("progress", id=long)
    assert (stopped["state"], stopped["share"] < 0.5) == ("stopped", True)
    assert ask.send("GET", f"/report/{long}")[0].status == 404
    response, report = ask.send("GET", f"/report/{short}")
    assert "default-src 'none'" in response.getheader("Content-Security-Policy")
    assert (b"&lt;i&gt;Two" in report, b"<i>Two" in report, b"data:image/svg" in report) == (
        True,
        False,
        True,
    )

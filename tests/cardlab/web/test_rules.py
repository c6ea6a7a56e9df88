"""The form's rules: every option, the variant file, and the comparison."""

import re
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
    assert ask("open_rules", checked["text"].encode("gb18030"))["rules"] == checked["rules"]
    assert ask("check", **checked["rules"]) == checked


FOG = {"cards.fog.title": "雾", "cards.fog.timing": "as_turn", "cards.fog.skip": True}
FOUR = {"kinds.four.title": "四", "kinds.four.each": 2}


@pytest.mark.parametrize(
    ("base", "options", "english"),
    [
        ("guandan", {"straight_flush_beats": 3}, "“Largest bomb that a straight flush beats” must be from 4"),
        ("guandan", {"seats": ""}, "“Seats at the table, in two teams that alternate” must be 4 or 6."),
        ("guandan", {"level_steps": "3,2,1,0"}, "“Levels gained for each finish, best first” needs"),
        ("guandan", FOUR, "“四” repeats “pair”. Change “Ranks in a row” of “四”"),
        ("guandan", FOUR | {"kinds.four.title": "bomb"}, "“Title” of “bomb” is taken by bomb."),
        ("gandengyan", {"leave_out": "S2,S2"}, "“Cards that are taken out of each deck”: The cards include"),
        ("uno-guandan", FOG | {"cards.fog.demand": True}, "Give “Colours” of “雾”."),
        ("uno-guandan", FOG | {"cards.fog.paint": True}, "of “雾” must be “Attach it to a play”."),
        ("uno-guandan", FOG | {"cards.fog.title": "反转"}, "'反转' reads as a card of the row Reverse."),
        ("uno-guandan", FOG | {"cards.fog.ban": ["colour", "pair"]}, "“What it bans” of “雾” may be"),
        ("uno-guandan", {"cards.ban.turns": 0}, "“Turns that a ban lasts”, or from 1 to 16"),
    ],
)
def test_a_refusal_names_the_fields_label_in_either_language(ask, base, options, english):
    with pytest.raises(Refused, match=re.escape(english)):
        ask("check", base=base, options=options)
    with pytest.raises(Refused) as refusal:
        ask("check", base=base, options=options, lang="zh")
    assert set(re.findall("[A-Za-z_]{2,}", str(refusal.value))) <= {"bomb"}, refusal.value


def test_unchanged_rules_are_not_compared(ask):
    with pytest.raises(Refused, match="Change one"):
        ask("compare", rules={"base": "guandan"}, games=1000)


@pytest.mark.slow
def test_a_stopped_comparison_makes_way_for_the_next(server, monkeypatch):
    ask = server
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

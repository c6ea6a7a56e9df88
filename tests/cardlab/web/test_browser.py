"""The page in Chromium. These are skipped if none is on the PATH, unless CARDLAB_CHROMIUM gives its path."""

import json
import re
from functools import cache
from itertools import count, pairwise
from pathlib import Path
from threading import Event

import pytest
from playwright.sync_api import expect, sync_playwright

from experiments import defaults
from tests.cardlab.web.browsing import CHROMIUM, finish, is_choosing, launch, wait_for
from tests.cardlab.web.serving import SHORT, seated
from tests.support import REFEREES
from variants import load

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium")]
PATIENCE = 240_000  # milliseconds, since the rules may have to be compiled
SELECTED = ".hand [aria-pressed=true]"
RECORD = Path(__file__).parents[2] / "stored" / "record-1.txt"
VISITS = count()  # Each has an address of its own, or the page would not see that it has changed.
NEVER = 10**9  # a pace at which no other seat moves
NOTHING_FROM_ELSEWHERE = (
    "addEventListener('securitypolicyviolation', (load) => { throw Error(load.blockedURI) })"
)
AS_NEW_USER = """([place, language, pace]) => {
  for (const storage of [localStorage, sessionStorage]) storage.clear();
  [localStorage.pace, sessionStorage.language] = [pace, JSON.stringify(language)];
  document.querySelector("main").replaceChildren();
  location.hash = place;
}"""


@pytest.fixture(autouse=True)
def _short_reviews(monkeypatch):
    for name, sample in {"_TO_FIND": 100, "_TO_RANK": range(50), "_TO_REPORT": range(50, 350)}.items():
        monkeypatch.setattr(f"experiments.replay.review.{name}", sample)


@pytest.fixture(scope="module")
def faults():
    return []


@pytest.fixture(scope="module")
def tab(server, faults):
    """Returns a laptop's tab, or a Chinese phone's. Each is loaded once, since that is slow."""
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = launch(playwright)

        @cache
        def of_kind(on_phone):
            # Few pixels are quicker to paint, and the layout is the same.
            device = {
                "has_touch": on_phone,
                "locale": "zh-CN" if on_phone else "en-GB",
                "device_scale_factor": 0.5,
            }
            page = browser.new_page(**device, reduced_motion="reduce")
            page.set_default_timeout(PATIENCE)
            page.on("pageerror", faults.append)
            page.add_init_script(NOTHING_FROM_ELSEWHERE)
            page.goto(server.address)
            expect(page.locator("header button")).to_have_text(
                "English" if on_phone else "中文", timeout=PATIENCE
            )
            page.wait_for_selector("form")
            return page

        yield of_kind


@pytest.fixture
def visit(tab, faults):
    """Shows a screen afresh. It may raise no error, load nothing from elsewhere and never scroll sideways."""
    pages = []

    def leave():
        if pages and not pages.pop().evaluate("document.documentElement.scrollWidth <= innerWidth"):
            faults.append("It scrolls sideways.")

    def show(place="#screen=new", *, on_phone=False, size=None, language="en", pace=0):
        leave()
        pages.append(page := tab(on_phone))
        width, height = size or (360 if on_phone else 1100, 680)
        page.set_viewport_size({"width": width, "height": height})
        if not page.evaluate("document.documentElement.lang").startswith(language):
            page.click("header button")
            page.wait_for_selector(f"header button:text('{'中文' if language == 'en' else 'English'}')")
        page.evaluate(AS_NEW_USER, [f"{place}&visit={next(VISITS)}", language, pace])
        wait_for(page, "document.querySelector('main').childElementCount")
        return page

    faults.clear()
    yield show
    leave()
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def deal(page, game, seed):
    page.locator(".tile", has=page.get_by_text(game, exact=True)).locator("input").check()
    page.locator("[inputmode=numeric]").first.fill(str(seed))
    page.get_by_label("Length").select_option("round")
    page.locator("button.primary").click()


def change_base(page, game):
    old_form = page.wait_for_selector("form")
    page.get_by_label("Base game").select_option(game)
    old_form.wait_for_element_state("hidden")


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path()


def cards_in(page, selector):
    return page.locator(selector).evaluate_all("cards => cards.map(card => card.dataset.card)")


@pytest.mark.parametrize("game", REFEREES)
def test_a_whole_game(visit, ask, game):
    options = SHORT if game == "gandengyan" else {"hand_size": 5}
    page = visit(f"#screen=play&id={ask.start(game, options, seed=2)}")
    assert is_choosing(page)
    finish(page)
    header, _, *events = map(json.loads, downloaded(page, "Save").read_text("utf-8").splitlines())
    assert (header["seed"], len(REFEREES[game].check(events, header["options"], False))) == (2, 1)
    expect(page.locator(".outcome")).to_have_text("You win" if events[-1]["winner"] == 0 else "You lose")


def test_a_match_by_touch_on_a_phone_in_chinese(visit, ask):
    for seed in count():  # until the person is to give a card
        name = ask.start("guandan", {"hand_size": 5, "anti_tribute": "none"}, seed, match=True)
        if next(f for f in ask.frames(name) if f["result"])["seats"][0]["place"] in ("1st", "Last"):
            break
    page = visit(f"#screen=play&id={name}", on_phone=True, language="zh")
    button(page, "下一局").tap()
    expect(page.locator(".prompt")).to_have_text(re.compile("[进还]贡"))
    given = page.locator(".hand .offered").first
    card = given.get_attribute("aria-label")
    given.tap(position={"x": 15, "y": 8})
    button(page, "给牌").tap()
    expect(page.locator(".tribute", has_text=re.compile("^南家"))).to_contain_text(card)
    assert re.findall("[A-Za-z]{2,}", page.inner_text(".felt") + page.inner_text(".log")) == []


@pytest.mark.parametrize("game", ["uno-guandan", "guandan-six"])
def test_the_whole_table_is_in_view_on_a_laptop_and_on_a_phone_either_way(visit, ask, game):
    name = ask.start(game, seed=5)
    next(frame for frame in ask.frames(name) if frame["offer"]["can_play"])
    for size in ((1100, 680), (844, 390), (360, 680)):
        page = visit(f"#screen=play&id={name}", on_phone=True, size=size)
        expect(page.locator(".felt")).to_be_in_viewport(ratio=0.99)
    counts = page.locator(".counter b").evaluate_all(
        "all => all.map(b => b.getBoundingClientRect().toJSON())"
    )
    assert min(after["left"] - before["right"] for before, after in pairwise(counts)) > 1


def test_selecting_a_refusal_a_question_a_reload_and_undo(visit, lobby):
    name = seated(lobby, load("guandan"), hands=["S7 D7 S8 D8 H2 H2 S3 SA", *["C3 C4"] * 2, "D3 D4"])
    page = visit(f"#screen=play&id={name}")
    expect(page.locator(".hand .wild")).to_have_count(2)
    for key in ("ArrowRight", "ArrowRight", "Space", "ArrowRight", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".refusal")).to_have_text("♠8 ♠A is not a play.")
    page.keyboard.press("Escape")
    for card in ("H2", "D8", "D7"):
        page.locator(f".hand [data-card={card}]").last.dblclick()
    page.reload()
    expect(page.locator(SELECTED)).to_have_count(6)
    button(page, "Play").click()
    button(page, "tube, 9").click()
    expect(page.locator(".log")).to_contain_text("(tube, 9)")
    assert is_choosing(page)
    log = page.inner_text(".log")
    page.reload()
    assert (page.inner_text(".log"), cards_in(page, ".hand .card")) == (log, ["SA", "S3"])
    button(page, "Undo").click()
    expect(page.locator(".hand .card")).to_have_count(8)


def test_a_selected_ban_holds_the_game_until_it_is_played(visit, lobby):
    name = seated(
        lobby,
        load("uno-guandan", ban_timing="after_own_turn"),
        hands=["S3 S4 BAN_RED", "H9 H10", "C3 C4", "D3 D4"],
    )
    page = visit(f"#screen=play&id={name}", pace=NEVER)
    page.click("[data-card=S3]")
    button(page, "Play").click()
    page.click(".offered")
    page.get_by_label("Pace").select_option("0")
    page.evaluate("fetch('favicon.svg').then((answer) => answer.text())")  # A move would now be on its way.
    page.evaluate(f"localStorage.pace = {NEVER}")
    button(page, "Play").click()
    expect(page.locator(".limit")).to_have_text("No red4")
    expect(page.locator(".log li").last).to_have_text("South plays Ban (red)")


def test_an_invented_card_is_played_and_its_name_stays_text(visit, tmp_path):
    page, title = visit("#screen=rules"), "<img src=x>冻"
    button(page, "Invent a card").click()
    expect(page.locator("[data-row='cards.card_1']")).to_contain_text("It has no effect")
    heading = page.locator("[open] > summary").bounding_box()
    assert page.locator("[data-key=title] :focus").bounding_box()["y"] > heading["y"] + heading["height"]
    page.get_by_label("Name", exact=True).fill("<b>Ours</b>")
    key = "[data-option='cards.card_1.{}'] :is(input, select)".format
    page.fill(key("title"), "+2")
    page.keyboard.press("Tab")
    expect(page.locator("[open] > summary b").last).to_have_text("+2")
    page.fill(key("title"), title)
    page.locator(key("ban")).first.check()
    expect(page.locator("footer .refusal")).to_contain_text("needs a colour")
    page.locator(key("ban")).first.uncheck()
    for colour in page.locator(key("colours")).all():
        colour.check()
    page.fill(key("copies"), "4")
    page.check(key("skip"))
    page.reload()
    variant = load(downloaded(page, "Download").rename(tmp_path / "ours.toml"))
    row = variant.options.card_rows()["card_1"]
    assert (variant.name, row.title, row.copies, len(row.colours), row.skip) == (
        "<b>Ours</b>",
        title,
        4,
        4,
        True,
    )
    button(page, "Play these rules").click()
    expect(page.locator("aside h1")).to_have_text("<b>Ours</b>", timeout=PATIENCE)
    expect(page.locator(".fact").first).to_have_text("Round1")
    page.get_by_role("link", name="New game").click()
    deal(page, "<b>Ours</b>", 1)
    assert is_choosing(page)
    page.locator(".hand .offered[data-card^=CARD_1]").first.click(position={"x": 15, "y": 8})
    button(page, "Play").click()
    expect(page.locator(".log")).to_contain_text(f"South plays {title}")
    expect(page.locator(".log")).to_contain_text("South is skipped")
    assert page.locator("img").count() == 0


def test_a_kind_is_changed_invented_removed_and_played_at_six_seats(visit, lobby, tmp_path):
    page, title = visit("#screen=rules"), "<i>四带"
    key = "[data-option='{}'] input".format
    page.click("[data-row='kinds.straight'] summary")
    page.fill(key("kinds.straight.ranks"), "5,12")
    for _ in range(2):
        button(page, "Invent a kind").click()
    expect(page.locator("footer .refusal")).to_contain_text("repeats")
    page.check(key("without_kinds") + "[value=kind_2]")
    button(page, "Remove this kind").last.click()
    page.fill(key("kinds.kind_1.title"), title)
    page.fill(key("seats"), "6")
    page.keyboard.press("Tab")
    expect(page.locator(key("level_steps"))).to_have_value("4,3,2,1")
    expect(page.locator("[data-option=without_kinds]")).to_contain_text(title)
    kinds = {"straight": {"ranks": [5, 12]}, "kind_1": {"title": title, "each": 4, "singles": 1}}
    saved = load(downloaded(page, "Download").rename(tmp_path / "ours.toml"))
    assert saved.options == load("guandan", seats=6, kinds=kinds).options

    name = seated(lobby, saved, hands=["S9 D9 C9 H9 S3 SA", *[3] * 5])
    page = visit(f"#screen=play&id={name}")
    page.locator(".hand [data-card=S9]").first.click(position={"x": 15, "y": 8}, modifiers=["Shift"])
    page.click(".hand [data-card=S3]")
    button(page, "Play").click()
    expect(page.locator(".log")).to_contain_text(f"({title}, 9)")
    expect(page.locator(".plate")).to_have_count(6)


def test_a_late_answer_about_earlier_rules_does_not_clear_a_refusal(visit):
    page, held = visit("#screen=rules"), []
    button(page, "Invent a card").click()
    expect(page.locator("[data-row='cards.card_1'] summary")).to_contain_text("It has no effect")
    page.route("**/api/check?*", lambda route: held.append(route), times=1)
    page.check("[data-option='cards.card_1.skip'] input")
    page.locator("[data-option='cards.card_1.ban'] input").first.check()
    expect(page.locator("footer .refusal")).to_contain_text("needs a colour")
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    page.evaluate("fetch('favicon.svg').then((answer) => answer.text())")  # The page has now had its turn.
    assert "needs a colour" in page.inner_text("footer .refusal")


def test_watching_a_saved_game_its_review_and_taking_over(visit, cardlab, tmp_path):
    text = cardlab("replay guandan --set hand_size=12 --game 0 --players random --format json").out
    (tmp_path / "game.jsonl").write_text(text, "utf-8")
    page = visit()
    page.set_input_files("[type=file]", tmp_path / "game.jsonl")
    expect(page.locator(".holder .card")).to_have_count(3 * 12, timeout=PATIENCE)
    page.evaluate("for (let i = 0; i < 300; i++) document.querySelector('[type=range]').oninput()")
    for key, lines in (("ArrowRight", 2), ("ArrowRight", 3), ("ArrowLeft", 2)):
        page.keyboard.press(key)
        expect(page.locator(".log li")).to_have_count(lines)
    page.keyboard.press("End")
    expect(page.locator(".prompt")).to_contain_text("win")
    button(page, "Review this seat's round").click()
    worst = page.locator(".mistake").first
    expect(worst).to_contain_text(re.compile(r"Cost [\d.]+ levels \([\d.]+ to [\d.]+\)"), timeout=PATIENCE)
    page.reload()
    turn = int(worst.locator("button").inner_text().split()[1])
    worst.locator("button").click()
    expect(page.locator(".log li")).to_have_count(turn)  # The first line says who leads.
    expect(page.locator(".holder .card")).to_have_count(0)
    hand = cards_in(page, ".hand .card")
    better = cards_in(page, ".mistake:first-of-type .option:last-child .card")
    assert sorted(cards_in(page, ".hand .offered")) == sorted(better)
    expect(page.locator(".findings h2")).to_have_text("Round 1: South (random)")
    to_beat, made, best = worst.locator(".option").all_inner_texts()
    made, best = (float(re.search(r"([-+][\d.]+) levels", text)[1]) for text in (made, best))
    assert (to_beat.startswith("To beat"), made < best) == (True, True)
    button(page, "Take over as South").click()
    assert (is_choosing(page), cards_in(page, ".hand .card")) == (True, hand)


def test_a_written_record_opens_with_its_notes_and_learned_reviews_it(visit, monkeypatch):
    monkeypatch.setattr(defaults, "PLAYER", "learned")
    page = visit()
    page.set_input_files("[type=file]", RECORD)
    expect(page.locator("aside > .note")).to_contain_text(["without suits", "at random"], timeout=PATIENCE)
    button(page, "Review this seat's round").click()
    expect(page.locator(".findings")).to_contain_text("played out by learned", timeout=PATIENCE)
    assert sorted(cards_in(page, ".option:last-child .card")) == ["D9", "H9", "S9"]


def test_a_training_is_named_and_each_piece_of_work_fills_the_bar_afresh(visit, ask, lobby):
    def work(job):
        job.advance("simulating", 1)
        job.begin_again()
        job.advance("training", 0.25)
        is_seen.wait(60)

    is_seen, name = Event(), ask.start("gandengyan", seat=None)
    page = visit(f"#screen=watch&id={name}&review={lobby.jobs.start(work)}")
    expect(page.locator(".progress")).to_contain_text("Training the player")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    is_seen.set()


def test_a_comparison_shows_progress_and_can_be_stopped(visit, lobby):
    page = visit("#screen=rules", on_phone=True)
    change_base(page, "gandengyan")
    page.fill("[data-option=seats] input", "3")
    page.get_by_label("Sample").select_option("100000")
    for _ in range(2):
        with page.expect_response("**/api/compare?*"):
            button(page, "Compare with the base game").click()
    for _ in range(3):  # By now the first has been told that it was stopped.
        page.wait_for_event("response")
    expect(page.get_by_role("progressbar")).to_be_visible()
    button(page, "Stop").click()
    expect(page.locator(".comparison")).to_have_text("Stopped.")
    with lobby.jobs._working:  # The work itself ends too.
        expect(page.get_by_role("link", name="Open the report")).to_have_count(0)
    page.fill("[data-option=seats] input", "2")
    page.keyboard.press("Tab")
    expect(page.locator(".comparison")).to_be_hidden()  # It was about other rules.


def test_the_page_says_so_while_it_waits_for_the_compiler(visit):
    page, held = visit(), []
    page.route("**/api/start?*", lambda route: held.append(route), times=1)
    deal(page, "gandengyan", 1)
    expect(page.locator("#notice")).to_contain_text("compiled")
    held[0].continue_()
    assert is_choosing(page)
    expect(page.locator("#notice")).to_be_hidden()


FLUSH = ["S3 S4 H2 S6 S7 D9 C9 DK", *["C3 C4"] * 2, "D3 D4"]


def top_of(page, card):
    box = page.locator(f".hand [data-card={card}]").bounding_box()
    return {"x": box["x"] + 10, "y": box["y"] + 10}


def test_a_drag_selects_by_touch_and_by_mouse_and_a_stack_is_kept(visit, lobby):
    page = visit(f"#screen=play&id={seated(lobby, load('guandan'), hands=FLUSH)}", on_phone=True)
    touch = page.context.new_cdp_session(page)
    for kind, cards in (("touchStart", ["S7"]), ("touchMove", ["S3"]), ("touchEnd", [])):
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [top_of(page, c) for c in cards]}
        )
    expect(page.locator(SELECTED)).to_have_count(4)
    page.mouse.move(**top_of(page, "S4"))
    page.mouse.down()
    page.mouse.move(**top_of(page, "S3"))
    page.mouse.up()
    assert cards_in(page, SELECTED) == ["S7", "S6"]
    button(page, "Flush").tap()
    expect(page.locator(SELECTED)).to_have_count(5)
    button(page, "Stack").tap()
    page.reload()
    expect(page.locator(".made")).to_have_count(1)
    assert cards_in(page, ".made .card") == ["S3", "S4", "H2", "S6", "S7"]
    button(page, "Unstack").tap()
    expect(page.locator(".made")).to_have_count(0)


def test_keys_work_after_a_list_and_a_hint_is_played_as_it_was_meant(visit, lobby):
    name = seated(lobby, load("guandan"), hands=FLUSH, to_beat=("straight", "5", 5))
    page = visit(f"#screen=play&id={name}")
    expect(page.locator(".counter span")).to_have_count(15)
    page.get_by_label("Card counter").last.focus()
    page.get_by_label("Card counter").last.select_option("off")
    expect(page.locator(".counter span")).to_have_count(0)
    for number in (1, 2):
        page.keyboard.press("h")
        expect(page.locator(".prompt")).to_contain_text(f"Hint {number} of 2")
    expect(page.locator(".prompt")).to_contain_text("straight flush")
    page.keyboard.press("Enter")
    expect(page.locator(".log")).to_contain_text("(straight flush, 7)")
    assert is_choosing(page)
    button(page, "Undo").click()
    expect(page.locator(".own .card")).to_have_count(0)
    for key in ("ArrowRight", "Space"):
        page.keyboard.press(key)
    expect(page.locator(SELECTED)).to_have_count(1)


def test_a_result_outlasts_a_second_enter_and_undo_asks_before_it_reopens_the_round(visit, ask):
    name = ask.start("gandengyan", SHORT, match=True)
    next(frame for frame in ask.frames(name) if frame["result"])
    page = visit(f"#screen=play&id={name}")
    expect(page.locator(".outcome")).to_be_visible()
    for key in ("Enter", "u"):
        page.keyboard.press(key)
    button(page, "Cancel").click()
    assert ask("view", id=name)["result"]
    button(page, "Review").click()
    expect(page.locator(".findings h2")).to_have_text("Round 1: South (person)", timeout=PATIENCE)
    button(page, "Go on").click()
    expect(page.locator(".outcome")).to_be_visible()
    page.keyboard.press("n")
    expect(page.locator(".fact").first).to_have_text("Round2")


def test_a_seat_that_can_only_pass_is_not_stopped_by_its_ban_and_a_tap_explains_a_card(visit, lobby):
    hands = ["S3 S4 BAN_RED", "H9 H10 HJ", "C3 C4", "D3 D4"]
    name = seated(lobby, load("uno-guandan"), hands=hands, to_beat="SA")
    expect(visit(f"#screen=play&id={name}").locator(".log li").nth(1)).to_have_text("1South passes")
    shown = load("uno-guandan", function_cards_shown=True, ban_timing="after_own_turn")
    name = seated(lobby, shown, seat=1, hands=hands, turn=1)
    page = visit(f"#screen=play&id={name}", on_phone=True)
    page.locator(".seats [data-card=BAN_RED]").tap()
    expect(page.locator("#notice")).to_contain_text("It starts a 4-turn ban")


def test_the_first_screen_offers_a_kept_game_and_keeps_its_form_in_another_language(visit, ask):
    name = ask.start("paodekuai", match=True)
    ask("view", id=name)
    page = visit()
    expect(page.get_by_label("Length")).to_have_value("match")
    page.get_by_label("Length").select_option("round")
    button(page, "中文").click()
    expect(page.get_by_label("局数")).to_have_value("round")
    page.locator(".kept li", has_text="跑得快").get_by_text("继续").click()
    assert is_choosing(page)
    hand, file = cards_in(page, ".hand .card"), downloaded(page, "保存牌谱")
    page = visit()
    page.set_input_files("[type=file]", file)
    page.locator(".controls").get_by_text("Go on").click()
    assert (is_choosing(page), cards_in(page, ".hand .card")) == (True, hand)


def test_the_steps_stay_in_place_on_a_phone(visit, ask):
    page = visit(f"#screen=watch&id={ask.start('guandan', seat=None)}", on_phone=True)
    box = button(page, "One move on").bounding_box()
    for lines in (2, 3, 4):
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        expect(page.locator(".log li")).to_have_count(lines)
    button(page, "To the end").tap()
    expect(page.locator(".prompt")).to_contain_text("win")
    assert button(page, "One move on").bounding_box() == box


def test_a_draft_is_kept_a_blank_number_is_shown_and_own_rules_may_have_a_presets_name(visit):
    page, row = visit("#screen=rules"), "[data-row='cards.card_1']"
    button(page, "Invent a card").click()
    page.fill(f"{row} [data-key=copies] input", "")
    page.click(f"{row} summary")
    change_base(page, "gandengyan")
    page.get_by_label("Name", exact=True).fill("guandan")
    button(page, "Play these rules").click()
    expect(page.locator(".felt")).to_be_visible(timeout=PATIENCE)
    page.get_by_role("link", name="New game").click()
    expect(page.locator(".tile", has=page.get_by_text("guandan", exact=True))).to_have_count(2)
    expect(page.locator(".tile:has(:checked)")).to_contain_text("Your own rules")
    page.get_by_role("link", name="Rules").click()
    change_base(page, "uno-guandan")
    expect(page.locator(f"{row} summary")).to_have_text("New card 1")  # Rows keep their titles while refused.
    expect(page.locator("[data-row='kinds.full_house'] summary b")).to_have_text("full house")
    button(page, "Reset").click()
    button(page, "Cancel").click()
    button(page, "Download").click()
    expect(page.locator(f"{row} [data-key=copies] input")).to_be_focused()
    expect(page.locator("footer .refusal")).to_have_text("“Copies” of “New card 1” must be from 0 to 4.")

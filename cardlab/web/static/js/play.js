// The screen on which a person plays.

import { ask, notify, refusal } from "./api.js";
import { Board, outcome } from "./board.js";
import { askWhich, confirmed } from "./dialogs.js";
import { button, download, el, fill, onKeys } from "./dom.js";
import { editRules } from "./drafts.js";
import { Hand } from "./hand.js";
import { address, browser, go } from "./session.js";
import { grouping, pace, settings } from "./settings.js";
import { tr } from "./texts.js";

const LOOK = 700; // milliseconds for which a result's buttons wait, since a second click was meant for Play
const namesOf = (faces) => faces.map((face) => face.id);
const areSame = (some, others) => String(namesOf(some).sort()) === String(namesOf(others).sort());

export async function playScreen(main, signal) {
  const { id } = address();
  let frame = await ask("view", { id }, signal);
  const kept = browser.get(`game ${id}`, { selected: [], made: [], isPaused: false });
  let { isPaused } = kept;
  let [timer, remark, hinted, flushFound, isBusy] = [null, null, null, [], false];

  const hand = new Hand(() => say(null));
  Object.assign(hand, { selected: new Set(kept.selected), made: kept.made });
  const prompt = el("p.prompt", { role: "status" });
  const play = button("", () => move(hand.faces), "primary");
  const pass = button("", () => move([]));
  const hint = button(tr("Hint"), showHint, "quiet");
  const undo = button(tr("Undo"), takeBack, "quiet");
  const pause = button("", togglePause, "quiet");
  const onward = button("", goOn, "primary");
  const review = button(tr("Review"), () => openReplay({ review: "start", stop: Number.MAX_SAFE_INTEGER }));
  const stack = button("", restack, "quiet");
  const flush = button(tr("Flush"), findFlush, "quiet");
  const save = button(tr("Save"), async () => download(await ask("save", { id })), "quiet");
  const watch = button(tr("Watch again"), () => openReplay({}), "quiet");
  const controls = el(".controls", {}, undo, hint, pass, play, review, onward, pause);
  const board = new Board(
    [prompt, controls, hand.element],
    [stack, flush],
    [el(".settings", {}, settings(draw)),
      el(".actions", {}, save, watch, button(tr("Change the rules"), () => editRules(frame.rules), "quiet")),
      el("p.keys", {}, tr("Click, drag, or use the arrows and Space to select. Enter plays, P passes, H hints, U undoes, S stacks, F finds a straight flush and N goes on to the next round."))],
  );

  /** Make a request that changes the game, and show its answer. */
  async function send(name, more = {}) {
    clearTimeout(timer);
    isBusy = true;
    try {
      const answer = await ask(name, { id, at: frame.at, ...more }, signal);
      if (answer.readings) return answer.readings;
      if (more.cards?.length) hand.release();
      if (answer.result) showResult();
      [frame, remark, hinted] = [answer, null, null];
    } catch (error) {
      remark = el("span.refusal", {}, refusal(error).message);
      isPaused ||= !more.cards?.length; // Otherwise the same request would be made again and again.
    } finally {
      isBusy = false;
    }
    draw();
  }

  function showResult() {
    hand.made = [];
    hand.choose([]);
    controls.inert = true;
    setTimeout(() => (controls.inert = false), LOOK);
  }

  async function move(faces) {
    if (isBusy) return;
    const cards = namesOf(faces);
    isPaused = false;
    const readings = await send("move", { cards, choice: hinted && areSame(hinted.cards, faces) ? hinted.choice : null });
    const choice = readings ? await askWhich(readings) : null;
    if (choice !== null) await send("move", { cards, choice });
  }

  async function showHint() {
    const asked = frame;
    const { hint: action } = await ask("hint", { id, number: hinted ? hinted.number + 1 : 0 }, signal);
    if (frame !== asked) return;
    hinted = action;
    hand.choose(namesOf(action?.cards ?? []));
    const fields = { move: action?.text ?? tr("keep your cards for now"), number: action?.number + 1, count: action?.count };
    say(el("span", {}, action?.count > 1 ? tr("Hint {number} of {count}: {move}", fields) : tr("Hint: {move}", fields)));
  }

  /** Select a straight flush, or the one after that which is selected. */
  async function findFlush() {
    const { flushes } = await ask("flushes", { id }, signal);
    const number = (flushes.findLastIndex(({ cards }) => areSame(cards, hand.faces)) + 1) % flushes.length;
    if (!flushes.length) return say(el("span", {}, tr("Your cards make no straight flush.")));
    flushFound = flushes[number].cards;
    hand.choose(namesOf(flushFound));
    say(el("span", {}, tr("Straight flush {number} of {count}", { number: number + 1, count: flushes.length })));
  }

  /** Make a stack of the selected cards, or put them back. With none selected, put all back. */
  function restack() {
    const names = namesOf(areSame(flushFound, hand.faces) ? flushFound : hand.faces); // A wild keeps its place.
    const isNew = hand.hasLooseSelected;
    hand.release();
    hand.made = isNew ? [...hand.made, names] : names.length ? hand.made : [];
    remark = null;
    draw();
  }

  async function takeBack() {
    if (isBusy) return;
    const question = tr("Undo goes back into a round that is over, whose cards you have seen.");
    clearTimeout(timer);
    if (frame.offer.undo_reopens_round && !(await confirmed(question, tr("Undo")))) return say(remark);
    hand.choose([]);
    isPaused = true; // If the choice was made before another seat's turn, that turn must wait.
    await send("undo");
  }

  function togglePause() {
    isPaused = !isPaused;
    say(null);
  }

  function clearSelection() {
    hand.choose([]);
    say(null);
  }

  async function goOn() {
    isPaused = false;
    if (!frame.result.is_over) return send("step");
    const players = frame.players.with(frame.viewer, null);
    go({ screen: "play", ...(await ask("start", { rules: frame.rules, match: frame.match, players })) });
  }

  async function openReplay(more) {
    go({ screen: "watch", ...(await ask("replay", { id })), seat: frame.viewer, ...more });
  }

  function instruction(isHeld) {
    const { phase, early, can_play: canPlay } = frame.offer;
    if (isHeld) return tr("The game waits while this card is selected.");
    if (phase === "tribute") return tr("Choose a card to pay as tribute.");
    if (phase === "return") return tr("Choose a card to return.");
    if (phase && !canPlay) return early.length ? tr("You cannot play, but may use a glowing card first.") : tr("You cannot play.");
    if (phase) return frame.maker === null ? tr("Your lead.") : tr("Your turn.");
    if (isPaused) return tr("Paused.");
    return early.length ? tr("You may play a glowing card now.") : "";
  }

  /** Bring the controls up to date, and wait for the next move unless it is the person's to choose. */
  function say(newRemark) {
    const { offer, result } = frame;
    const faces = hand.faces;
    const isHeld = faces.some((face) => offer.early.includes(face.id));
    const isChoosing = Boolean(offer.phase && offer.can_play);
    const about = faces.findLast((face) => face.about);
    remark = newRemark;
    fill(prompt, result ? [outcome(frame), remark] : [
      remark ?? el("span", {}, instruction(isHeld)),
      about && el("small", {}, tr("{card}: {about}", { card: about.name, about: about.about })),
    ]);
    play.textContent = offer.phase === "tribute" || offer.phase === "return" ? tr("Give") : tr("Play");
    pass.textContent = offer.pass ?? tr("Pass");
    pause.textContent = isPaused && !isChoosing ? tr("Go on") : tr("Pause");
    onward.textContent = result?.is_over ? tr("Play again") : tr("Next round");
    stack.textContent = hand.made.length && !hand.hasLooseSelected ? tr("Unstack") : tr("Stack");
    play.disabled = !(isHeld || (offer.phase && faces.length));
    pass.disabled = !offer.pass;
    hint.disabled = !(offer.phase || offer.early.length);
    undo.disabled = !offer.can_undo;
    pause.disabled = isChoosing;
    onward.disabled = !result;
    stack.disabled = !(faces.length || hand.made.length);
    for (const each of [hint, pass, play, pause]) each.hidden = Boolean(result);
    review.hidden = onward.hidden = !result;
    flush.hidden = !offer.has_flushes;
    watch.hidden = !offer.has_finished_round;
    board.element.dataset.state = result ? "result" : isChoosing ? "choosing" : "waiting";
    browser.set(`game ${id}`, { selected: [...hand.selected], made: hand.made, isPaused });
    clearTimeout(timer);
    if (result || isPaused || isHeld || isBusy || isChoosing) return;
    timer = setTimeout(() => (offer.phase ? move([]) : send("step")), pace());
  }

  function draw() {
    const { phase, early, only, can_play: canPlay } = frame.offer;
    board.draw(frame);
    hand.draw(frame.hand[grouping()]);
    hand.offer([...early, ...(only ?? [])], Boolean(phase && only && canPlay));
    hand.mark("received", frame.received);
    if (frame.warning) notify(frame.warning);
    say(remark);
  }

  onKeys(signal, {
    ArrowLeft: () => hand.moveFocus(-1, 0),
    ArrowRight: () => hand.moveFocus(1, 0),
    ArrowUp: () => hand.moveFocus(0, -1),
    ArrowDown: () => hand.moveFocus(0, 1),
    Escape: clearSelection,
    Enter: () => (hinted?.cards.length === 0 && !hand.faces.length ? pass : play).click(),
    p: () => pass.click(),
    h: () => hint.click(),
    u: () => undo.click(),
    s: () => stack.click(),
    f: () => flush.hidden || flush.click(),
    n: () => onward.click(),
  });
  signal.addEventListener("abort", () => clearTimeout(timer));
  fill(main, board.element);
  draw();
}

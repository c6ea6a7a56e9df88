// The screen on which a person plays.

import { ask, Refusal } from "./api.js";
import { Board, outcome } from "./board.js";
import { button, download, el, fill, onKeys } from "./dom.js";
import { Hand } from "./hand.js";
import { address, go, recall, remember } from "./session.js";
import { grouping, pace, settings } from "./settings.js";
import { tr } from "./texts.js";
import { askWhich } from "./readings.js";

export async function playScreen(main, signal) {
  const { id } = address();
  let frame = await ask("view", { id }, signal);
  const kept = recall(id, { selected: [], isPaused: false });
  let { isPaused } = kept;
  let [timer, remark, isBusy] = [null, null, false];

  const hand = new Hand(() => say(null));
  hand.selected = new Set(kept.selected);
  const prompt = el("p.prompt", { role: "status" });
  const play = button("", () => move(hand.faces), "primary");
  const pass = button("", () => move([]));
  const hint = button(tr("Hint"), showHint, "quiet");
  const undo = button(tr("Undo"), takeBack, "quiet");
  const pause = button("", togglePause, "quiet");
  const onward = button("", goOn, "primary");
  const review = button(tr("Review"), () => openReplay({ review: "start", stop: Number.MAX_SAFE_INTEGER }));
  const save = button(tr("Save"), async () => download(await ask("save", { id })), "quiet");
  const watch = button(tr("Watch again"), () => openReplay({}), "quiet");
  const board = new Board(
    [prompt, el(".controls", {}, undo, hint, pass, play, review, onward, pause), hand.element],
    [el(".settings", {}, settings(draw)), el(".actions", {}, button(tr("Change the rules"), changeRules, "quiet"), watch, save),
      el("p.keys", {}, tr("Arrows and Space select, and a double click takes a stack. Enter plays, P passes, H hints and U undoes."))],
  );

  /** Make a request that changes the game, and show its answer. */
  async function send(name, more = {}) {
    clearTimeout(timer);
    isBusy = true;
    try {
      const answer = await ask(name, { id, at: frame.at, ...more }, signal);
      if (answer.readings) return answer.readings;
      if (more.cards?.length || answer.result) hand.choose([]);
      [frame, remark] = [answer, null];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      remark = el("span.refusal", {}, error.message);
      isPaused ||= !more.cards?.length; // Otherwise the same request would be made again and again.
    } finally {
      isBusy = false;
    }
    draw();
  }

  async function move(faces) {
    if (isBusy) return;
    const cards = faces.map((face) => face.id);
    isPaused = false;
    const readings = await send("move", { cards });
    const choice = readings ? await askWhich(readings, signal) : null;
    if (choice !== null) await send("move", { cards, choice });
  }

  async function showHint() {
    const { hint: action } = await ask("hint", { id }, signal);
    hand.choose(action?.cards.map((face) => face.id) ?? []);
    const what = action?.text ?? tr("keep your cards for now");
    say(el("span", {}, tr("Hint: {move}", { move: what })));
    if (document.activeElement === hint) hint.blur(); // Enter must now play, and not ask again.
  }

  async function takeBack() {
    if (isBusy) return;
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

  function changeRules() {
    remember("draft", frame.rules);
    go({ screen: "rules" });
  }

  function instruction(isHeld, isForced) {
    const { phase, early, can_play: canPlay } = frame.offer;
    if (isHeld) return tr("The game waits while this card is selected.");
    if (phase === "tribute") return tr("Choose a card to pay as tribute.");
    if (phase === "return") return tr("Choose a card to return.");
    if (phase && !canPlay) return isForced ? tr("You cannot play.") : tr("You cannot play, but may use a glowing card first.");
    if (phase) return frame.maker === null ? tr("Your lead.") : tr("Your turn.");
    if (isPaused) return tr("Paused.");
    return early.length ? tr("You may play a glowing card now.") : "";
  }

  /** Bring the controls up to date, and wait for the next move unless it is the person's to make. */
  function say(newRemark) {
    const { offer, result } = frame;
    const faces = hand.faces;
    const isHeld = faces.some((face) => offer.early.includes(face.id));
    const isForced = offer.phase && !offer.can_play && !offer.early.length;
    const about = faces.findLast((face) => face.about);
    remark = newRemark;
    fill(prompt, result ? [outcome(frame), remark] : [
      remark ?? el("span", {}, instruction(isHeld, isForced)),
      about && el("small", {}, tr("{card}: {about}", { card: about.name, about: about.about })),
    ]);
    play.textContent = offer.phase === "tribute" || offer.phase === "return" ? tr("Give") : tr("Play");
    pass.textContent = offer.pass ?? tr("Pass");
    pause.textContent = isPaused && !offer.phase ? tr("Go on") : tr("Pause");
    onward.textContent = result?.is_over ? tr("Play again") : tr("Next round");
    play.disabled = !(isHeld || (offer.phase && faces.length));
    pass.disabled = !offer.pass;
    hint.disabled = !(offer.phase || offer.early.length);
    undo.disabled = !offer.can_undo;
    pause.disabled = Boolean(offer.phase);
    for (const each of [hint, pass, play, pause]) each.hidden = Boolean(result);
    review.hidden = onward.hidden = !result;
    save.hidden = watch.hidden = !offer.has_finished_round;
    board.element.dataset.state = result ? "result" : offer.phase && !isForced ? "choosing" : "waiting";
    remember(id, { selected: [...hand.selected], isPaused });
    clearTimeout(timer);
    if (result || isPaused || isHeld || isBusy) return;
    if (isForced) timer = setTimeout(() => move([]), pace());
    else if (!offer.phase) timer = setTimeout(() => send("step"), pace());
  }

  function draw() {
    const { phase, early, only, can_play: canPlay } = frame.offer;
    board.draw(frame);
    hand.draw(frame.hand[grouping()]);
    hand.offer([...early, ...(only ?? [])], Boolean(phase && only && canPlay));
    say(remark);
  }

  onKeys(signal, {
    ArrowLeft: () => hand.moveFocus(-1, 0),
    ArrowRight: () => hand.moveFocus(1, 0),
    ArrowUp: () => hand.moveFocus(0, -1),
    ArrowDown: () => hand.moveFocus(0, 1),
    Escape: clearSelection,
    Enter: () => (frame.result ? onward : play).click(),
    p: () => pass.click(),
    h: () => hint.click(),
    u: () => undo.click(),
  });
  signal.addEventListener("abort", () => clearTimeout(timer));
  fill(main, board.element);
  draw();
}

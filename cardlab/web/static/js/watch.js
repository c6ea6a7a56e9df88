// The screen on which a game is watched, forwards and back.

import { ask } from "./api.js";
import { Board, outcome } from "./board.js";
import { button, download, el, fill, iconButton, labelled, onKeys, select } from "./dom.js";
import { Hand } from "./hand.js";
import { reviewPanel } from "./review.js";
import { address, go, note } from "./session.js";
import { grouping, pace, settings } from "./settings.js";
import { tr } from "./texts.js";

function viewed() {
  const { id, stop = 0, seat = 0, seating = 0, open } = address();
  return { id, stop: Number(stop), seat: Number(seat), seating: Number(seating), open: open !== "false" };
}

export async function watchScreen(main, signal) {
  let frame = await ask("view", viewed(), signal);
  let [timer, isRunning, isLoading, better] = [null, false, false, null];

  const hand = new Hand();
  const prompt = el("p.prompt", { role: "status" });
  const slider = el("input", { type: "range", ariaLabel: tr("Moves"), oninput: () => jump(slider.valueAsNumber) });
  const open = el("input", { type: "checkbox", onchange: () => view({ open: open.checked }) });
  const run = iconButton("run", tr("Run"), toggleRun);
  const pause = iconButton("pause", tr("Pause"), toggleRun);
  const takeOver = button("", async () => go({ screen: "play", ...(await ask("take_over", viewed())) }), "primary");
  const numbered = (count, text) => Array.from({ length: count }, (_, number) => [number, text(number)]);
  const seat = select(numbered(frame.seats.length, (each) => frame.seats[each].name), frame.viewer,
    (chosen) => view({ seat: chosen }));
  const seating = select(numbered(frame.watch.seatings, (each) => each + 1), viewed().seating,
    (chosen) => view({ seating: chosen, stop: 0 }));
  const keys = {
    Home: () => jump(0),
    ArrowLeft: () => jump(viewed().stop - 1),
    ArrowRight: () => jump(viewed().stop + 1),
    End: () => jump(Infinity),
    " ": toggleRun,
  };
  const board = new Board(
    [prompt, el(".controls", {}, takeOver), hand.element],
    el(".steps", {},
      iconButton("first", tr("To the start"), keys.Home), iconButton("back", tr("One move back"), keys.ArrowLeft), run, pause,
      iconButton("next", tr("One move on"), keys.ArrowRight), iconButton("last", tr("To the end"), keys.End),
      slider),
    [frame.watch.notes.map((text) => el("p.note", {}, text)),
      el(".settings", {}, labelled(tr("Seen from"), seat), labelled(tr("Open hands"), open), settings(draw),
        frame.watch.seatings > 1 && labelled(tr("Seating"), seating)),
      el(".actions", {}, button(tr("Save"), async () => download(await ask("save", viewed())), "quiet")),
      reviewPanel(signal, viewed, showMistake)],
  );

  /** Look at another moment. While one is on its way, only the latest wish is kept. */
  async function view(changes) {
    note(changes);
    if (isLoading) return;
    isLoading = true;
    try {
      for (let asked; asked !== JSON.stringify(viewed());) {
        asked = JSON.stringify(viewed());
        frame = await ask("view", viewed(), signal);
      }
    } finally {
      isLoading = false;
    }
    draw();
  }

  function jump(stop) {
    isRunning = false;
    return view({ stop: Math.max(0, Math.min(stop, frame.watch.stops - 1)) });
  }

  function toggleRun() {
    isRunning = !isRunning;
    view(isRunning && frame.watch.stop === frame.watch.stops - 1 ? { stop: 0 } : {});
  }

  async function showMistake(where, cards) {
    [isRunning, better] = [false, { ...where, names: cards.map(({ id }) => id) }];
    await view({ ...where, open: false });
    hand.element.closest(".felt").scrollIntoView({ block: "nearest" });
  }

  function draw() {
    const { stop, stops, is_cut: isCut, goes_on: goesOn } = frame.watch;
    const { name, size } = frame.seats[frame.viewer];
    note({ stop });
    board.draw(frame);
    hand.draw(frame.hand[grouping()]);
    hand.mark("offered", better?.stop === stop && better.seat === frame.viewer ? better.names : []);
    fill(prompt,
      frame.result ? outcome(frame) : frame.turn !== null && el("span", {}, tr("{seat} is to move.", { seat: frame.seats[frame.turn].name })),
      isCut && el("small", {}, tr("The record stops here, before the game is over.")));
    Object.assign(slider, { max: stops - 1, value: stop });
    [seat.value, seating.value, open.checked] = [frame.viewer, viewed().seating, viewed().open];
    takeOver.textContent = goesOn ? tr("Go on") : tr("Take over as {seat}", { seat: name });
    takeOver.disabled = !goesOn && (frame.result ? frame.result.is_over : !size);
    isRunning &&= stop < stops - 1;
    [run.hidden, pause.hidden] = [isRunning, !isRunning];
    clearTimeout(timer);
    if (isRunning) timer = setTimeout(() => view({ stop: stop + 1 }), pace());
  }

  board.element.classList.add("watched");
  onKeys(signal, keys);
  signal.addEventListener("abort", () => clearTimeout(timer));
  fill(main, board.element);
  draw();
}

// Asks how cards are meant, when they can be read in several ways.

import { card, fan } from "./cards.js";
import { button, el, fill } from "./dom.js";
import { tr } from "./texts.js";

const colour = (name) => el(`span.limit.${name}`, {}, tr(name));

function questions() {
  return [
    [tr("Which play is it?"), (reading) => reading.text, (reading) => reading.text],
    [tr("Which card do you paint?"), (reading) => reading.painted?.id, (reading) => card(reading.painted)],
    [tr("Which colour do you paint it?"), (reading) => reading.paint, (reading) => colour(reading.paint)],
    [tr("Which colour do you demand?"), (reading) => reading.demand, (reading) => colour(reading.demand)],
  ];
}

/** Ask only what the readings differ in, and resolve to the number of the one that is meant, or to null. */
export async function askWhich(readings, signal) {
  const dialog = document.body.appendChild(el("dialog"));
  signal.addEventListener("abort", () => dialog.close());
  let left = readings;
  for (const [question, answerOf, shown] of questions()) {
    const answers = new Map(left.map((reading) => [answerOf(reading), reading]));
    if (answers.size < 2) continue;
    const chosen = await new Promise((resolve) => {
      dialog.onclose = () => resolve(null);
      dialog.ariaLabel = question;
      fill(dialog,
        fan(readings[0].cards.map((face) => ({ ...face, paint: null }))),
        el("h2", {}, question),
        el(".answers", {}, [...answers.values()].map((reading) => button(shown(reading), () => resolve(reading)))),
        button(tr("Cancel"), () => resolve(null), "quiet"));
      if (!dialog.open) dialog.showModal();
      dialog.querySelector("button").focus();
    });
    left = left.filter((reading) => chosen && answerOf(reading) === answerOf(chosen));
  }
  dialog.close();
  dialog.remove();
  return left.length ? readings.indexOf(left[0]) : null;
}

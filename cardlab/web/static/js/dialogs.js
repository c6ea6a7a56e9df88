// Asks a question in front of the page.

import { card, fan } from "./cards.js";
import { button, el } from "./dom.js";
import { tr } from "./texts.js";

/** Resolve to the place of the answer that is chosen, or to -1. Without `cards` it is a warning, so Cancel has the focus. */
function choose(question, answers, cards = null) {
  const buttons = answers.map((answer, place) => button(answer, () => dialog.close(place), cards ? "" : "primary"));
  const cancel = Object.assign(button(tr("Cancel"), () => dialog.close(), "quiet"), { autofocus: !cards });
  const dialog = document.body.appendChild(el("dialog", { ariaLabel: question },
    cards, el("h2", {}, question), el(".answers", {}, buttons), cancel));
  addEventListener("hashchange", () => dialog.close(), { once: true });
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(Number(dialog.returnValue || -1));
    };
  });
}

/** Ask before something is done that cannot be taken back. */
export async function confirmed(question, answer) {
  return (await choose(question, [answer])) === 0;
}

/** Ask only what the readings of some cards differ in, and resolve to the number of the one that is meant, or to null. */
export async function askWhich(readings) {
  const colour = (name) => el(`span.limit.${name}`, {}, tr(name));
  const questions = [
    [tr("Which play is it?"), (reading) => reading.text, (reading) => reading.text],
    [tr("Which card do you paint?"), (reading) => reading.painted?.id, (reading) => card(reading.painted)],
    [tr("Which colour do you paint it?"), (reading) => reading.paint, (reading) => colour(reading.paint)],
    [tr("Which colour do you demand?"), (reading) => reading.demand, (reading) => colour(reading.demand)],
  ];
  let left = readings;
  for (const [question, answerOf, shown] of questions) {
    const answers = [...new Map(left.map((reading) => [answerOf(reading), reading])).values()];
    if (answers.length < 2) continue;
    const chosen = answers[await choose(question, answers.map(shown), fan(readings[0].cards.map((face) => ({ ...face, paint: null }))))];
    if (!chosen) return null;
    left = left.filter((reading) => answerOf(reading) === answerOf(chosen));
  }
  return readings.indexOf(left[0]);
}

// Asks how cards are meant, when they can be read in several ways.

import { card, fan } from "./cards.js";
import { button, el, fill } from "./dom.js";
import { tr } from "./texts.js";

const colour = (name) => el(`span.limit.${name}`, {}, tr(name));

function questions() {
  return [
    [tr("Which play is it?"), (way) => way.text, (way) => way.text],
    [tr("Which card do you paint?"), (way) => way.painted?.id, (way) => card(way.painted)],
    [tr("Which colour do you paint it?"), (way) => way.paint, (way) => colour(way.paint)],
    [tr("Which colour do you demand?"), (way) => way.demand, (way) => colour(way.demand)],
  ];
}

/** Ask only what the ways differ in, and resolve to the number of the one that is meant, or to null. */
export async function askWhich(ways, signal) {
  const dialog = document.body.appendChild(el("dialog"));
  signal.addEventListener("abort", () => dialog.close());
  let left = ways;
  for (const [question, answerOf, shown] of questions()) {
    const answers = new Map(left.map((way) => [answerOf(way), way]));
    if (answers.size < 2) continue;
    const chosen = await new Promise((resolve) => {
      dialog.onclose = () => resolve(null);
      dialog.ariaLabel = question;
      fill(dialog,
        fan(ways[0].cards.map((face) => ({ ...face, paint: null }))),
        el("h2", {}, question),
        el(".answers", {}, [...answers.values()].map((way) => button(shown(way), () => resolve(way)))),
        button(tr("Cancel"), () => resolve(null), "quiet"));
      if (!dialog.open) dialog.showModal();
      dialog.querySelector("button").focus();
    });
    left = left.filter((way) => chosen && answerOf(way) === answerOf(chosen));
  }
  dialog.close();
  dialog.remove();
  return left.length ? ways.indexOf(left[0]) : null;
}

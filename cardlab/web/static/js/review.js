// The review of a round: the moves of one seat that cost the most.

import { ask } from "./api.js";
import { fan } from "./cards.js";
import { button, el, fill } from "./dom.js";
import { follow } from "./jobs.js";
import { address, note } from "./session.js";
import { tr } from "./texts.js";

/** `viewed` says which game, seat and moment are in view, and `show` goes to another and points out some cards. */
export function reviewPanel(signal, viewed, show) {
  const findings = el(".findings");

  async function start() {
    note({ review: (await ask("review", viewed(), signal)).id });
    await draw();
  }

  async function draw() {
    const following = follow(address().review, findings, signal);
    findings.scrollIntoView({ block: "nearest" });
    const { review } = (await following) ?? {};
    if (!review) return;
    const { heading, mistakes, judged, seat, seating } = review;
    fill(findings,
      el("h2", {}, heading),
      el("p", {}, mistakes.length ? tr("These moves cost the most. Choose a turn to see it on the table.") : tr("No move was clearly worse than another.")),
      mistakes.map((mistake) => el("article.mistake", {},
        el("h3", {}, button(tr("Turn {turn}", mistake), () => show({ stop: mistake.stop, seat, seating }, mistake.better.cards)), mistake.cost),
        option(tr("To beat"), mistake.to_beat ?? { cards: [], text: tr("Nothing: it was a lead") }),
        option(tr("Played"), mistake.made),
        option(tr("Better"), mistake.better))),
      el("p.note", {}, tr("Choices judged: {judged}, on what the seat could see.", { judged }), " ", review.method));
    findings.scrollIntoView({ block: "nearest" });
  }

  if (address().review) (address().review === "start" ? start : draw)();
  return el("section.review", {}, button(tr("Review this seat's round"), start), findings);
}

function option(label, { cards, text, worth }) {
  return el(".option", {}, el("small", {}, el("b", {}, label), worth), fan(cards, "small"), text);
}

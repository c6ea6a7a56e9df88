// The review of a round: the moves of one seat that cost the most.

import { ask } from "./api.js";
import { fan } from "./cards.js";
import { button, el, fill } from "./dom.js";
import { follow } from "./jobs.js";
import { address, note } from "./session.js";
import { tr } from "./texts.js";

/** `viewed` says which game, seat and moment are in view, and `show` goes to another. */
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
    const { mistakes, judged, seat, seating } = review;
    fill(findings,
      el("h2", {}, mistakes.length ? tr("Seat {seat}'s costliest moves", { seat }) : tr("No move was clearly worse than another.")),
      mistakes.map((mistake) => el("article.mistake", {},
        el("h3", {}, button(tr("Turn {turn}", mistake), () => show({ stop: mistake.stop, seat, seating })), mistake.cost),
        option(tr("Played"), mistake.made),
        option(tr("Better"), mistake.better),
        mistake.remark && el("small", {}, mistake.remark))),
      el("p.note", {}, tr("Choices judged: {judged}, on what the seat could see.", { judged }), " ", review.method));
    findings.scrollIntoView({ block: "nearest" });
  }

  if (address().review) (address().review === "start" ? start : draw)();
  return el("section.review", {}, button(tr("Review this seat's round"), start), findings);
}

function option(label, { cards, text, wins }) {
  return el(".option", {}, el("small", {}, el("b", {}, label), wins), fan(cards, "small"), text);
}

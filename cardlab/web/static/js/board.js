// The table that playing and watching share: the seats, what lies in front of them, and the list of moves.

import { coloured, fan } from "./cards.js";
import { el, fill, icon } from "./dom.js";
import { counter } from "./settings.js";
import { tr } from "./texts.js";

export class Board {
  #facts = el(".facts");
  #seats = el(".seats");
  #counter = el(".counter", { role: "group", title: tr("Cards that this seat has not seen"), ariaLabel: tr("Card counter") });
  #log = el("ol.log", { tabIndex: 0, ariaLabel: tr("Moves") });
  #title = el("h1");
  #moves = [];
  #lines = [];

  /** `controls` go under the seats, `tools` beside the card counter, and `aside` above the list of moves. */
  constructor(controls, tools, aside) {
    this.element = el(".game", {},
      el("section.felt", {}, this.#facts, this.#seats, controls, el(".tools", {}, this.#counter, tools)),
      el("aside", {}, this.#title, aside, this.#log));
  }

  draw(frame) {
    const count = frame.seats.length;
    const [own, right, ...others] = frame.seats.map((_, step) => this.#seat(frame, (frame.viewer + step) % count));
    const left = others.pop();
    const direction = frame.direction > 0 ? tr("Play goes anticlockwise") : tr("Play goes clockwise");
    fill(this.#seats,
      el(".top", {}, left ? others.reverse() : right),
      el(".left", {}, left),
      el(`.direction.${frame.direction > 0 ? "" : "reversed"}`, { role: "img", title: direction, ariaLabel: direction },
        icon("turning")),
      el(".right", {}, left && right),
      el(".limits", {}, frame.limits.map(limit)),
      el(".own", {}, own));
    const facts = frame.match ? [[tr("Round"), frame.round + 1], ...frame.facts] : frame.facts;
    fill(this.#facts,
      el("p", {}, facts.map(([name, value]) => el("span.fact", {}, name, el("b", {}, value)))),
      frame.tribute.map((line) => el("p.tribute", {}, coloured(line))));
    fill(this.#counter, counter() === "on" && frame.unseen.map(({ rank, joker, count }) =>
      el(`span.${count ? "" : "gone"}`, { title: rank }, el(`i.${joker || ""}`, {}, joker ? icon("joker") : rank), el("b", {}, count))));
    this.#drawLog(frame.log);
    this.#title.textContent = frame.title;
  }

  /** Keep the lines that are there already, since laying them all out again is slow. */
  #drawLog(log) {
    const lines = log.map((line) => JSON.stringify(line));
    let kept = 0;
    while (kept < lines.length && lines[kept] === this.#lines[kept]) kept += 1;
    this.#lines = lines;
    for (const line of [...this.#log.children].slice(kept)) line.remove();
    this.#log.append(...log.slice(kept).map(({ turn, text, is_note: isNote }) =>
      el(`li.${isNote ? "effect" : ""}`, {}, el("i", {}, turn), el("span", {}, coloured(text)))));
    requestAnimationFrame(() => (this.#log.scrollTop = this.#log.scrollHeight)); // once the rest has taken its room
  }

  #seat(frame, number) {
    const seat = frame.seats[number];
    const isNew = this.#moves[number] !== JSON.stringify(seat.moves);
    this.#moves[number] = JSON.stringify(seat.moves);
    const isTop = number === frame.maker || frame.result;
    const moves = seat.moves.map((move) =>
      el(`.move.${move.is_play && !isTop ? "beaten" : ""}`, {}, fan(move.cards), move.text && el("small", {}, move.text)));
    return el(`.seat.${number === frame.turn ? "moving" : ""}.${seat.size ? "" : "out"}`, {},
      el(".holder", {}, plate(frame, number), number !== frame.viewer && fan(seat.cards, "small")),
      el(`.moves.${isNew ? "new" : ""}`, {}, moves));
  }
}

function plate(frame, number) {
  const { name, place, side, player, size, standing, is_landlord: isLandlord } = frame.seats[number];
  const isOurs = side === frame.seats[frame.viewer].side;
  const isYou = frame.offer && number === frame.viewer;
  const role = isYou ? tr("You") : isOurs && number !== frame.viewer && tr("Partner");
  const score = standing !== null && (frame.level ? tr("level {level}", { level: standing }) : tr("total {total}", { total: standing }));
  return el(`.plate.${isOurs ? "ours" : ""}`, {},
    el("span.size", { title: tr("Cards held") }, size || tr("Out")),
    el("span.who", {},
      el("b", {}, role || name, [isLandlord && tr("Landlord"), place].map((text) => text && el("span.badge", {}, text))),
      el("small", {}, [role && name, !isYou && player, score].filter(Boolean).join(" · "))));
}

function limit({ icon: name, colour, text, turns }) {
  return el(`span.limit.${colour}`, {}, icon(name), text, turns && el("b", { title: tr("Turns left") }, turns));
}

/** Say how a round ended. Only someone who is playing has won or lost. */
export function outcome({ result, offer }) {
  const heading = result.has_won === null ? tr("Nobody wins") : result.has_won ? tr("You win") : tr("You lose");
  return [offer && el("strong.outcome", {}, heading), result.lines.map((line) => el("span", {}, line))];
}

// Draws cards from the faces that the server describes.

import { notify } from "./api.js";
import { el, icon } from "./dom.js";
import { tr } from "./texts.js";

const WITH_ICONS = ["paint", "reverse", "skip", "ban", "demand"];

function emblem({ suit, effects }) {
  if (!effects) return icon(suit || "joker");
  if (effects.draw) return el("b", {}, `+${effects.draw}`);
  return icon(WITH_ICONS.find((effect) => effects[effect]) ?? "star");
}

export function card(face, tag = "span") {
  const kind = face.effects ? "function" : face.suit ? "plain" : "joker";
  const name = face.wild ? tr("{card}, wild", { card: face.name }) : face.name;
  const element = el(
    `${tag}.card.${kind}.${face.colour}.${face.wild ? "wild" : ""}`,
    { ariaLabel: name, title: face.about ?? name, role: tag === "span" ? "img" : null },
    el("span.corner", {}, el("span.rank", {}, face.rank), emblem(face)),
    el("span.emblem", {}, emblem(face)),
    face.wild && el("span.star", {}, face.stands_for ?? icon("star")),
    face.paint && el(`span.painted.${face.paint}`),
  );
  // A title shrinks to fit. A Chinese character is about as wide as two letters.
  element.style.setProperty("--letters", face.rank.replace(/[^ -~]/gu, "..").length);
  element.dataset.card = face.id;
  // A touch cannot hover. A card that can be selected says what it does when it is.
  if (face.about && tag === "span") element.onclick = () => notify(tr("{card}: {about}", { card: name, about: face.about }));
  return element;
}

/** Lay cards side by side, overlapping. */
export function fan(faces, style = "") {
  return faces.length > 0 && el(`span.fan.${style}`, {}, faces.map((face) => card(face)));
}

/** Show a line of a transcript, whose cards have their colours. */
export function coloured(pieces) {
  return pieces.map(([text, colour]) => (colour ? el(`b.named.${colour}`, {}, text) : text));
}

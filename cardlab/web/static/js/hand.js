// A hand, in stacks, whose cards can be selected by mouse, touch or keyboard.

import { card } from "./cards.js";
import { el, fill } from "./dom.js";
import { tr } from "./texts.js";

export class Hand {
  element = el(".hand", { role: "group", ariaLabel: tr("Hand") });
  selected = new Set(); // of keys, which tell two copies of a card apart
  #stacks = []; // of { key, face, element }
  #drawn = "";
  #clicked = null;
  #onchange;

  /** Without `onchange`, the cards can only be looked at, and each stack lies flat to save room. */
  constructor(onchange = null) {
    this.#onchange = onchange;
    this.element.classList.toggle("flat", !onchange);
  }

  get faces() {
    return this.#stacks.flat().filter(({ key }) => this.selected.has(key)).map(({ face }) => face);
  }

  draw(groups) {
    if (this.#drawn === JSON.stringify(groups)) return;
    this.#drawn = JSON.stringify(groups);
    const [column, row] = this.#focused();
    const copies = {};
    this.#stacks = groups.map((faces) => faces.map((face) => {
      copies[face.id] = (copies[face.id] ?? 0) + 1;
      return { key: `${face.id} ${copies[face.id]}`, face, element: card(face, this.#onchange ? "button" : "span") };
    }));
    this.element.classList.toggle("long", groups.flat().length > 32);
    this.element.style.setProperty("--stacks", groups.length);
    this.element.style.setProperty("--half", Math.ceil(groups.length / 2));
    fill(this.element, this.#stacks.map((stack) => el(this.#onchange ? ".stack" : ".fan", {}, stack.map(({ element }) => element))));
    if (!this.#onchange) return;
    for (const stack of this.#stacks) for (const held of stack) this.#listen(held, stack);
    if (groups.length) this.#stacks[0][0].element.tabIndex = 0;
    if (column >= 0) this.#focus(column, row);
    this.#mark();
  }

  /** Point out some cards, and dim the others if only those may be chosen. */
  offer(names, areOnly) {
    for (const { face, element } of this.#stacks.flat()) {
      element.classList.toggle("offered", names.includes(face.id));
      element.classList.toggle("dimmed", areOnly && !names.includes(face.id));
    }
  }

  /** Select just these cards. */
  choose(names) {
    this.selected.clear();
    for (const name of names) {
      this.selected.add(this.#stacks.flat().find(({ key, face }) => face.id === name && !this.selected.has(key))?.key);
    }
    this.#mark();
  }

  /** Move the keyboard's focus by so many stacks and cards. */
  moveFocus(across, down) {
    const [column, row] = this.#focused();
    const count = this.#stacks.length;
    this.#focus(column < 0 ? 0 : (column + across + count) % count, Math.max(0, row + down));
  }

  #focused() {
    const rows = this.#stacks.map((stack) => stack.findIndex(({ element }) => element === document.activeElement));
    const column = rows.findIndex((row) => row >= 0);
    return [column, rows[column] ?? 0];
  }

  #focus(column, row) {
    const stack = this.#stacks[column] ?? this.#stacks.at(-1) ?? [];
    (stack[row] ?? stack.at(-1))?.element.focus({ preventScroll: true });
  }

  #listen(held, stack) {
    held.element.tabIndex = -1;
    held.element.onclick = (event) => {
      const isOn = !this.selected.has(held.key);
      // The first click of a double click has already turned this card, so the stack follows it.
      if (event.detail === 2 && held === this.#clicked && stack.length > 1) this.#set(stack, !isOn);
      else this.#set(event.shiftKey ? stack : [held], isOn);
      this.#clicked = held;
    };
  }

  #set(cards, isOn) {
    for (const { key } of cards) this.selected[isOn ? "add" : "delete"](key);
    this.#mark();
    this.#onchange();
  }

  #mark() {
    for (const { key, element } of this.#stacks.flat()) element.ariaPressed = this.selected.has(key);
  }
}

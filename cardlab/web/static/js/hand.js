// A hand, in stacks, whose cards can be selected by mouse, touch or keyboard.

import { card } from "./cards.js";
import { el, fill } from "./dom.js";
import { tr } from "./texts.js";

const DRAG_STEP = 6; // pixels between the points of a drag that are looked at, so that it misses no card

export class Hand {
  element = el(".hand", { role: "group", ariaLabel: tr("Hand") });
  selected = new Set(); // of keys, which tell two copies of a card apart
  made = []; // the stacks that were made by hand, each a list of names
  #stacks = []; // of { key, face, element }
  #drawn = "";
  #clicked = null;
  #drag = null;
  #onchange;

  /** Without `onchange`, the cards can only be looked at, and each stack lies flat to save room. */
  constructor(onchange = null) {
    this.#onchange = onchange;
    this.element.classList.toggle("flat", !onchange);
    this.element.onpointermove = (event) => event.buttons && this.#drag && this.#dragTo(event);
    this.element.onpointerdown = ({ target, x, y }) => {
      const first = this.#cardAt(target);
      this.#drag = onchange && first && { first, x, y, isOn: !this.selected.has(first.key), hasMoved: false };
    };
  }

  get faces() {
    return this.#stacks.flat().filter(({ key }) => this.selected.has(key)).map(({ face }) => face);
  }

  /** Whether some of the selected cards are in no stack that was made by hand. */
  get hasLooseSelected() {
    return this.#stacks.slice(this.made.length).flat().some(({ key }) => this.selected.has(key));
  }

  draw(usualGroups) {
    const groups = this.#withMade(usualGroups);
    if (this.#drawn === JSON.stringify([groups, this.made])) return;
    this.#drawn = JSON.stringify([groups, this.made]);
    const [column, row] = this.#focused();
    const copies = {};
    this.#stacks = groups.map((faces) => faces.map((face) => {
      copies[face.id] = (copies[face.id] ?? 0) + 1;
      return { key: `${face.id} ${copies[face.id]}`, face, element: card(face, this.#onchange ? "button" : "span") };
    }));
    this.element.classList.toggle("long", groups.flat().length > 32);
    this.element.style.setProperty("--stacks", groups.length);
    this.element.style.setProperty("--half", Math.ceil(groups.length / 2));
    fill(this.element, this.#stacks.map((stack, place) =>
      el(`.${this.#onchange ? "stack" : "fan"}.${place < this.made.length ? "made" : ""}`, {}, stack.map(({ element }) => element))));
    if (!this.#onchange) return;
    for (const stack of this.#stacks) for (const held of stack) this.#listen(held, stack);
    if (groups.length) this.#stacks[0][0].element.tabIndex = 0;
    if (column >= 0) this.#focus(column, row);
    this.#showSelected();
  }

  #withMade(groups) {
    const loose = groups.map((faces) => [...faces]);
    const take = (name) => {
      const group = loose.find((faces) => faces.some(({ id }) => id === name)) ?? [];
      return group.splice(group.findIndex(({ id }) => id === name), 1);
    };
    const made = this.made.map((names) => names.flatMap(take)).filter((faces) => faces.length);
    this.made = made.map((faces) => faces.map(({ id }) => id));
    return [...made, ...loose.filter((faces) => faces.length)];
  }

  /** Take the selected cards out of the stacks that were made by hand, and select nothing. */
  release() {
    const staying = (stack) => stack.filter(({ key }) => !this.selected.has(key)).map(({ face }) => face.id);
    this.made = this.#stacks.slice(0, this.made.length).map(staying);
    this.choose([]);
  }

  /** Point out some cards, and dim the others if only those may be chosen. */
  offer(names, areOnly) {
    for (const { face, element } of this.#stacks.flat()) {
      element.classList.toggle("offered", names.includes(face.id));
      element.classList.toggle("dimmed", areOnly && !names.includes(face.id));
    }
  }

  /** Give a class to just these cards. */
  mark(style, names) {
    const keys = this.#keysOf(names);
    for (const { key, element } of this.#stacks.flat()) element.classList.toggle(style, keys.has(key));
  }

  /** Select just these cards. */
  choose(names) {
    this.selected = this.#keysOf(names);
    this.#showSelected();
  }

  /** Of two copies of a card, this takes the one that is not in a stack that was made by hand. */
  #keysOf(names) {
    const keys = new Set();
    for (const name of names) keys.add(this.#stacks.flat().findLast(({ key, face }) => face.id === name && !keys.has(key))?.key);
    return keys;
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

  #cardAt(target) {
    return this.#stacks.flat().find(({ element }) => element.contains(target));
  }

  /** A drag selects each card that it crosses, or deselects them if it began on a selected one. */
  #dragTo({ x, y }) {
    const drag = this.#drag;
    const steps = Math.ceil(Math.hypot(x - drag.x, y - drag.y) / DRAG_STEP);
    for (let step = 1; step <= steps; step += 1) {
      const held = this.#cardAt(document.elementFromPoint(drag.x + ((x - drag.x) * step) / steps, drag.y + ((y - drag.y) * step) / steps));
      if (!held || held === drag.first) continue;
      drag.hasMoved = true;
      this.#set([drag.first, held], drag.isOn);
    }
    Object.assign(drag, { x, y });
  }

  #listen(held, stack) {
    held.element.tabIndex = -1;
    held.element.onclick = (event) => {
      if (event.detail && this.#drag?.hasMoved) return;
      const isOn = !this.selected.has(held.key);
      // The first click of a double click has already turned this card, so the stack follows it.
      if (event.detail === 2 && held === this.#clicked && stack.length > 1) this.#set(stack, !isOn);
      else this.#set(event.shiftKey ? stack : [held], isOn);
      this.#clicked = held;
    };
  }

  #set(cards, isOn) {
    for (const { key } of cards) this.selected[isOn ? "add" : "delete"](key);
    this.#showSelected();
    this.#onchange();
  }

  #showSelected() {
    for (const { key, element } of this.#stacks.flat()) element.ariaPressed = this.selected.has(key);
  }
}

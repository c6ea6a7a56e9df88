// The inputs of the rules form, one kind for each kind of option.

import { el, select } from "./dom.js";

function number({ min, max, word, blank }, value, set) {
  // Where a word such as "all" may take the number's place, an empty field stands for it. Any other is refused.
  return el("input", {
    type: "number", min, max, placeholder: blank, value: value === word ? "" : value,
    onchange: ({ target }) => set(target.value === "" ? word : Number(target.value)),
  });
}

const INPUTS = {
  number,
  flag: (_, checked, set) => el("input", { type: "checkbox", checked, onchange: ({ target }) => set(target.checked) }),
  text: (_, value, set) => el("input", { value, onchange: ({ target }) => set(target.value) }),
  one: ({ choices }, value, set) => select(choices, value, set),
  several({ choices, key }, value, set) {
    const onchange = () => set(boxes.filter((box) => box.checked).map((box) => box.value));
    const boxes = choices.map(([each]) => el("input", { type: "checkbox", value: each, checked: [value].flat().includes(each), onchange }));
    return el("span.several", {}, boxes.map((box, place) => el(`label.${key === "colours" ? box.value : ""}`, {}, box, el("span", {}, choices[place][1]))));
  },
};

const plain = (value) => String(value) || "none";

/** Make the line of an option, which keeps its value in `options` and is marked while that is unusual. */
export function line(field, options, onchange) {
  const value = () => options[field.option] ?? field.usual;
  const mark = () => element.classList.toggle("changed", plain(value()) !== plain(field.usual));
  const input = INPUTS[field.type](field, value(), (given) => {
    options[field.option] = given;
    mark();
    onchange();
  });
  const isGroup = input.tagName === "SPAN";
  const element = el(`${isGroup ? "div" : "label"}.line`, isGroup ? { role: "group", ariaLabel: field.label } : {},
    el("span", {}, el("span", {}, field.label), el("small", {}, field.key !== "title" && [field.more, field.allowed].filter(Boolean).join(": "))), input);
  Object.assign(element.dataset, { option: field.option, key: field.key });
  mark();
  return element;
}

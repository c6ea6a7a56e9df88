// Builds elements. A string always becomes a text node, so no name can become markup.

/** Make an element from a tag with its classes, such as "p.note", its properties and its children. */
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  fill(element, ...children);
  return Object.assign(element, properties);
}

/** Replace an element's children. They may be in lists, and any that is null, false or "" is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#${name}`);
  svg.append(use);
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  return svg;
}

export function button(text, onclick, style = "") {
  return el(`button.${style}`, { type: "button", onclick }, text);
}

export function iconButton(name, label, onclick) {
  return el("button.round", { type: "button", onclick, title: label, ariaLabel: label }, icon(name));
}

/** Make a drop-down list from pairs of a value and its text. */
export function select(choices, value, onchange) {
  const options = choices.map(([each, text]) => el("option", { value: each }, text));
  return el("select", { value, onchange: (event) => onchange(event.target.value) }, options);
}

export function labelled(text, input) {
  return el("label.labelled", {}, el("span", {}, text), input);
}

/** Make a button that asks for a file. */
export function filePicker(text, onfile) {
  const input = el("input", { type: "file", hidden: true });
  input.onchange = () => {
    if (input.files.length) onfile(input.files[0]);
    input.value = "";
  };
  return el("span", {}, button(text, () => input.click()), input);
}

export function download({ file, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let isTabbing = false;
addEventListener("pointerdown", () => (isTabbing = false));

/** Call a function on each key that it is listed for. A control keeps its own keys only if Tab led to it. */
export function onKeys(signal, actions) {
  const listener = (event) => {
    const [{ key, target }, isLetter] = [event, /^[a-z]$/i.test(event.key)];
    isTabbing ||= key === "Tab";
    if (target.closest("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
    const control = target.closest("input, select, a, button:not(.card)");
    const needsKey = control?.matches("input, select") ? !isLetter : control && ["Enter", " "].includes(key);
    if (isTabbing && needsKey) return;
    const action = actions[isLetter ? key.toLowerCase() : key];
    if (action || key === " ") control?.blur();
    if (!action) return;
    event.preventDefault();
    action();
  };
  document.addEventListener("keydown", listener, { signal });
}

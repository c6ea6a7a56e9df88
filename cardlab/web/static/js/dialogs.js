// Asks before something is done that cannot be taken back.

import { button, el } from "./dom.js";
import { tr } from "./texts.js";

export function confirmed(question, answer) {
  const dialog = document.body.appendChild(el("dialog", { ariaLabel: question },
    el("h2", {}, question),
    el(".answers", {}, button(tr("Cancel"), () => dialog.close()), button(answer, () => dialog.close("yes"), "primary"))));
  addEventListener("hashchange", () => dialog.close(), { once: true });
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

// Shows the progress of long work, with a way to stop it.

import { ask } from "./api.js";
import { button, el, fill } from "./dom.js";
import { tr } from "./texts.js";

const POLL = 250; // milliseconds

/** Follow a job in an element. Resolve to its last report if it is done, and otherwise to null. */
export async function follow(id, element, signal) {
  element.dataset.job = id;
  const stages = {
    compiling: tr("Compiling the rules…"),
    training: tr("Training the player for these rules. This may take a few minutes, but only once."),
    plotting: tr("Drawing the report…"),
  };
  const [bar, stage] = [el("progress", { ariaLabel: tr("Progress") }), el("span")];
  fill(element, el(".progress", {}, stage, bar, button(tr("Stop"), () => ask("stop", { id }))));
  for (;;) {
    const report = await ask("progress", { id }, signal);
    if (element.dataset.job !== id) return null; // A later job has the element now.
    if (report.state === "done") return report;
    if (report.state !== "running") {
      fill(element, el(`p.${report.error && "refusal"}`, { role: "status" }, report.error || tr("Stopped.")));
      return null;
    }
    stage.textContent = stages[report.stage] ?? tr("Playing games…");
    bar.value = report.share;
    await new Promise((resolve) => setTimeout(resolve, POLL));
  }
}

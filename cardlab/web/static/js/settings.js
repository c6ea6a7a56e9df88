// The settings that playing and watching share.

import { labelled, select } from "./dom.js";
import { recall, remember } from "./session.js";
import { tr } from "./texts.js";

/** The milliseconds between two moves. */
export const pace = () => Number(recall("pace", 900));
export const grouping = () => recall("grouping", "rank");

export function settings(onchange) {
  const setting = (name, text, value, choices) =>
    labelled(text, select(choices, value, (chosen) => onchange(remember(name, chosen))));
  return [
    setting("grouping", tr("Group cards"), grouping(), [["rank", tr("By rank")], ["play", tr("Into plays")]]),
    setting("pace", tr("Pace"), pace(), [[1800, tr("Slow")], [900, tr("Normal")], [300, tr("Fast")], [0, tr("Instant")]]),
  ];
}

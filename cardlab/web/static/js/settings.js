// The settings that playing and watching share.

import { labelled, select } from "./dom.js";
import { browser } from "./session.js";
import { tr } from "./texts.js";

/** The milliseconds between two moves. */
export const pace = () => Number(browser.get("pace", 900));
export const grouping = () => browser.get("grouping", "rank");
export const counter = () => browser.get("counter", "on");

export function settings(onchange) {
  const setting = (name, text, value, choices) => labelled(text, select(choices, value, (chosen) => {
    browser.set(name, chosen);
    onchange();
  }));
  return [
    setting("grouping", tr("Group cards"), grouping(), [["rank", tr("By rank")], ["play", tr("Into plays")]]),
    setting("pace", tr("Pace"), pace(), [[1800, tr("Slow")], [900, tr("Normal")], [300, tr("Fast")], [0, tr("Instant")]]),
    setting("counter", tr("Card counter"), counter(), [["on", tr("On")], ["off", tr("Off")]]),
  ];
}

// The rules that are being written in the form. Each base game has a draft of its own.

import { confirmed } from "./dialogs.js";
import { browser, go, tab } from "./session.js";
import { tr } from "./texts.js";

export const blank = (base) => ({ base, name: "", options: {} });
const draftOf = (base) => browser.get(`draft ${base}`, blank(base));
export const keepDraft = (draft) => browser.set(`draft ${draft.base}`, draft);
const isBlank = ({ name, options }) => !name && !Object.keys(options).length;

/** Return the draft that this tab has open. At first that is `usual`, unless its base game has a draft. */
export function currentDraft(usual) {
  const draft = draftOf(tab.get("base", usual.base));
  return tab.get("base") || !isBlank(draft) ? draft : structuredClone(usual);
}

export function openDraft(base, more = {}) {
  tab.set("base", base);
  go({ screen: "rules", opened: Date.now(), ...more });
}

/** Put rules in place of their base game's draft, after asking if that loses anything. */
export async function replaceDraft(rules) {
  const draft = draftOf(rules.base);
  const isKept = isBlank(draft) || JSON.stringify(browser.get(`checked ${rules.base}`)) === JSON.stringify(rules);
  if (!isKept && !(await confirmed(tr("This replaces the changes that you made to this game's rules."), tr("Replace")))) return;
  keepDraft(rules);
  openDraft(rules.base);
}

/** Open the form on a game's rules. Those of a base game leave its draft as it is. */
export function editRules(rules) {
  return isBlank(rules) ? openDraft(rules.base) : replaceDraft(rules);
}

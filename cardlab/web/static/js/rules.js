// The screen that changes the rules, to play them, download them or compare them with the base game.

import { ask, Refusal } from "./api.js";
import { fan } from "./cards.js";
import { button, download, el, filePicker, fill, labelled, select } from "./dom.js";
import { line } from "./fields.js";
import { follow } from "./jobs.js";
import { go, recall, remember } from "./session.js";
import { openFile } from "./setup.js";
import { tr } from "./texts.js";

export async function rulesScreen(main, signal, welcome) {
  const draft = recall("draft") ?? structuredClone((welcome.given ?? welcome.presets[0]).rules);
  const form = await ask("form", { base: draft.base }, signal);
  const [problem, comparison, cards] = [el("p.refusal", { role: "alert" }), el(".comparison"), el("div")];
  const summaries = new Map(); // of each row of cards: where its faces and its title go
  let [games, checks] = [10_000, 0];

  /** Have the server check the rules, and resolve to its description of them, or to null. */
  async function check() {
    remember("draft", draft);
    const number = ++checks;
    const answer = await ask("check", draft, signal).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return error;
    });
    if (number === checks) show(answer); // Answers come in any order, and only the last is about these rules.
    return answer instanceof Refusal ? null : answer;
  }

  function show(answer) {
    problem.textContent = answer instanceof Refusal ? answer.message : "";
    if (answer instanceof Refusal) return;
    for (const [row, [summary, title]] of summaries) {
      const faces = answer.rows[row] ?? [];
      fill(summary, fan(faces), el("span", {}, el("b", {}, faces[0]?.title ?? title), el("small", {}, faces[0]?.about ?? tr("Not in the deck"))));
    }
  }

  const ifValid = (action) => async () => {
    const checked = sheet.reportValidity() && (await check());
    if (checked) await action(checked);
  };

  async function play({ rules, players, title }) {
    remember("own", rules);
    remember("chosen", title);
    go({ screen: "play", ...(await ask("start", { rules, players: players.with(0, null) }, signal)) });
  }

  async function compare() {
    remember("comparison", (await ask("compare", { rules: draft, games }, signal)).id);
    await showComparison();
  }

  async function showComparison() {
    const id = recall("comparison");
    const report = await follow(id, comparison, signal).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      fill(comparison);
    });
    if (report) fill(comparison, el("a.report", { href: `report/${id}`, target: "_blank" }, tr("Open the report")));
    else if (recall("comparison") === id) remember("comparison", null);
  }

  const rowsInDraft = () => new Set(Object.keys(draft.options).map((option) => option.split(".")[1]).filter(Boolean));
  const keysOf = (row) => form.new_card.map((field) => ({ ...field, option: `cards.${row}.${field.key}` }));

  function cardEditor({ row, title, fields }, isAdded) {
    const summary = el("summary", {}, title);
    const remove = () => {
      for (const { option } of fields) delete draft.options[option];
      editor.remove();
      check();
    };
    const editor = el("details", {}, summary, fields.map((field) => line(field, draft.options, check)),
      isAdded && button(tr("Remove this card"), remove, "quiet"));
    summaries.set(row, [summary, title]);
    return cards.appendChild(editor);
  }

  function addCard() {
    let number = 1;
    while (rowsInDraft().has(`card_${number}`)) number += 1;
    const row = `card_${number}`;
    for (const { option, usual } of keysOf(row)) draft.options[option] = usual;
    draft.options[`cards.${row}.title`] = tr("New card {number}", { number });
    const editor = cardEditor({ row, title: row, fields: keysOf(row) }, true);
    editor.open = true;
    editor.querySelector("input").select();
    check();
  }

  function startFrom(base) {
    remember("draft", { base, name: "", options: {} });
    go({ screen: "rules", opened: Date.now() });
  }

  for (const row of form.cards) cardEditor(row, false);
  for (const row of rowsInDraft()) if (!summaries.has(row)) cardEditor({ row, title: row, fields: keysOf(row) }, true);
  const name = el("input", { value: draft.name, maxLength: 100, placeholder: tr("Our rules") });
  name.onchange = () => {
    draft.name = name.value;
    check();
  };
  const sizes = [1000, 10_000, 100_000].map((count) => [count, tr("{count} games", { count: count.toLocaleString("en") })]);
  const sheet = el("form.sheet", { onsubmit: (event) => event.preventDefault() },
    el("h1", {}, tr("Change the rules")),
    el(".fields", {},
      labelled(tr("Base game"), select(welcome.presets.map(({ rules, title }) => [rules.base, title]), draft.base, startFrom)),
      labelled(tr("Name"), name)),
    el(".actions", {}, filePicker(tr("Open a variant file"), openFile), button(tr("Reset"), () => startFrom(draft.base), "quiet")),
    form.new_card && [el("h2", {}, tr("The function cards")), cards, button(tr("Invent a card"), addCard)],
    el("h2", {}, tr("Options")),
    form.fields.map((field) => line(field, draft.options, check)),
    el("footer", {}, problem, comparison, el(".actions", {},
      button(tr("Play these rules"), ifValid(play), "primary"),
      button(tr("Download"), ifValid(download)),
      button(tr("Compare with the base game"), ifValid(compare)),
      Object.assign(select(sizes, games, (count) => (games = Number(count))), { ariaLabel: tr("Sample") }))));
  fill(main, sheet);
  if (recall("comparison")) showComparison();
  await check();
}

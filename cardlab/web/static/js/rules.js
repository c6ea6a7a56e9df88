// The screen that changes the rules, to play them, download them or compare them with the base game.

import { ask, Refusal, refusal } from "./api.js";
import { fan } from "./cards.js";
import { button, download, el, filePicker, fill, labelled, select } from "./dom.js";
import { blank, currentDraft, keepDraft, openDraft, replaceDraft } from "./drafts.js";
import { line } from "./fields.js";
import { follow } from "./jobs.js";
import { address, browser, go, note, tab } from "./session.js";
import { tr } from "./texts.js";

const WITH_CARDS = "uno-guandan"; // the game that a card is invented for, if the draft's has no function cards

/** For each table: its heading, the button that removes a row, and the name and keys of a new row. No preset has the new kind. */
const tables = (number) => ({
  cards: { heading: tr("The function cards"), remove: tr("Remove this card"), name: "card", keys: { title: tr("New card {number}", { number }) } },
  kinds: { heading: tr("Kinds of play"), remove: tr("Remove this kind"), name: "kind", keys: { title: tr("New kind {number}", { number }), each: 4, singles: 1 } },
});

export async function rulesScreen(main, signal, welcome) {
  const draft = currentDraft((welcome.given ?? welcome.presets[0]).rules);
  const { base } = draft;
  const form = await ask("form", { base }, signal);
  const [problem, comparison, body] = [el("p.refusal", { role: "alert" }), el(".comparison"), el(".options")];
  let [games, checks, summaries] = [10_000, 0, form.summaries];

  /** Have the server check the rules, and resolve to its description of them, or to null. */
  async function check() {
    keepDraft(draft);
    browser.remove(`checked ${base}`);
    comparison.hidden = tab.get("comparison")?.rules !== JSON.stringify(draft);
    const number = ++checks;
    const answer = await ask("check", draft, signal).catch(refusal);
    if (number === checks) show(answer); // Answers come in any order, and only the last is about these rules.
    return answer instanceof Refusal ? null : answer;
  }

  function show(answer) {
    problem.textContent = answer instanceof Refusal ? answer.message : "";
    for (const each of body.querySelectorAll("[data-option], [data-row]")) {
      each.classList.toggle("wrong", (each.dataset.option ?? each.dataset.row) === answer.option);
    }
    if (answer instanceof Refusal) return;
    browser.set(`checked ${base}`, answer.rules);
    summaries = answer.rows;
    describeRows();
    for (const input of body.querySelectorAll(".line > input:not([type], :focus)")) {
      const { option } = input.parentNode.dataset; // It may follow another, as level_steps follows seats.
      if (!(option in draft.options)) input.value = answer.settings[option] ?? "";
    }
  }

  /** Describe each row as it was when the rules were last valid. One that is newer has only its title. */
  function describeRows() {
    const summaryOf = (heading) => summaries[heading] ?? { faces: [], title: draft.options[`${heading}.title`] };
    for (const editor of body.querySelectorAll("[data-row]")) {
      const { faces, title, about } = summaryOf(editor.dataset.row);
      fill(editor.firstChild, fan(faces), el("span", {}, el("b", {}, title), el("small", {}, about)));
    }
    for (const box of body.querySelectorAll(".several input")) {
      box.nextSibling.textContent = summaryOf(`kinds.${box.value}`).title ?? box.nextSibling.textContent;
    }
  }

  const ifValid = (action) => async () => {
    const checked = await check();
    if (checked) return action(checked);
    const wrong = body.querySelector(".wrong");
    wrong?.closest("details")?.toggleAttribute("open", true);
    wrong?.querySelector("input, select").focus();
  };

  async function play({ rules, players, match }) {
    browser.set("own", rules);
    tab.set("chosen", JSON.stringify(rules));
    go({ screen: "play", ...(await ask("start", { rules, match, players: players.with(0, null) }, signal)) });
  }

  async function compare() {
    const rules = JSON.stringify(draft);
    tab.set("comparison", { rules, ...(await ask("compare", { rules: draft, games }, signal)) });
    await showComparison();
  }

  async function showComparison() {
    const { id, rules } = tab.get("comparison");
    comparison.hidden = rules !== JSON.stringify(draft);
    const report = await follow(id, comparison, signal).catch(refusal);
    if (report instanceof Refusal) fill(comparison);
    else if (report) fill(comparison, el("a.report", { href: `report/${id}`, target: "_blank" }, tr("Open the report")));
  }

  /** List the rows of a table that the draft adds to the base game's. */
  function addedTo({ table, rows }) {
    const names = Object.keys(draft.options).map((option) => option.split(".")).filter(([start, row]) => start === table && row);
    return [...new Set(names.map(([, row]) => row))].filter((row) => !Object.hasOwn(rows, row));
  }

  function lineOf(field) {
    const added = field.of_kinds ? addedTo(form.tables.find(({ table }) => table === "kinds")) : [];
    return line({ ...field, choices: field.choices?.concat(added.map((row) => [row, row])) }, draft.options, check);
  }

  function editors(about) {
    const [{ table, rows }, words] = [about, tables()[about.table]];
    const editor = (row, fields, more) => {
      const element = el("details", {}, el("summary"), fields.map(lineOf), more);
      element.dataset.row = `${table}.${row}`;
      return element;
    };
    const ofAdded = (row) => editor(row, about.blank.map((field) => ({ ...field, option: `${table}.${row}.${field.key}` })),
      button(words.remove, () => remove(table, row), "quiet"));
    return [el("h2", {}, words.heading),
      el("div", {}, Object.entries(rows).map(([row, fields]) => editor(row, fields)), addedTo(about).map(ofAdded)),
      table === "kinds" && button(tr("Invent a kind"), () => add(about))];
  }

  function add(about) {
    const [{ table }, { name }] = [about, tables()[about.table]];
    let number = 1;
    while (addedTo(about).includes(`${name}_${number}`)) number += 1;
    const [heading, keys] = [`${table}.${name}_${number}`, tables(number)[table].keys];
    for (const { key, usual } of about.blank) draft.options[`${heading}.${key}`] = keys[key] ?? usual;
    draw();
    const editor = body.querySelector(`[data-row="${heading}"]`);
    editor.open = true;
    editor.scrollIntoView({ block: "start" });
    editor.querySelector("input").select();
  }

  function remove(table, row) {
    for (const [option, value] of Object.entries(draft.options)) {
      if (option.startsWith(`${table}.${row}.`)) delete draft.options[option];
      else if (table === "kinds" && Array.isArray(value)) draft.options[option] = value.filter((each) => each !== row);
    }
    draw();
  }

  function draw() {
    const opened = [...body.querySelectorAll("[open]")].map(({ dataset }) => dataset.row);
    fill(body, form.tables.map(editors), el("h2", {}, tr("Options")), form.fields.map(lineOf));
    for (const editor of body.querySelectorAll("details")) editor.open = opened.includes(editor.dataset.row);
    describeRows();
    return check();
  }

  function inventCard() {
    const cards = form.tables.find(({ table }) => table === "cards");
    return cards ? add(cards) : openDraft(WITH_CARDS, { invent: "card" });
  }

  async function openFile(file) {
    await replaceDraft((await ask("open_rules", file)).rules);
  }

  const name = el("input", { value: draft.name, maxLength: 100, placeholder: tr("Our rules") });
  name.onchange = () => {
    draft.name = name.value;
    check();
  };
  const sizes = [1000, 10_000, 100_000].map((count) => [count, tr("{count} games", { count: count.toLocaleString("en") })]);
  const sheet = el("form.sheet", { noValidate: true, onsubmit: (event) => event.preventDefault() },
    el("h1", {}, tr("Change the rules")),
    el(".fields", {},
      labelled(tr("Base game"), select(welcome.presets.map(({ rules, title }) => [rules.base, title]), base, openDraft)),
      labelled(tr("Name"), name)),
    el(".actions", {},
      button(tr("Invent a card"), inventCard),
      filePicker(tr("Open a variant file"), openFile),
      button(tr("Reset"), () => replaceDraft(blank(base)), "quiet")),
    body,
    el("footer", {}, problem, comparison, el(".actions", {},
      button(tr("Play these rules"), ifValid(play), "primary"),
      button(tr("Download"), ifValid(download)),
      button(tr("Compare with the base game"), ifValid(compare)),
      Object.assign(select(sizes, games, (count) => (games = Number(count))), { ariaLabel: tr("Sample") }))));
  fill(main, sheet);
  if (tab.get("comparison")) showComparison();
  await draw();
  if (address().invent) {
    note({ invent: "" });
    inventCard();
  }
}

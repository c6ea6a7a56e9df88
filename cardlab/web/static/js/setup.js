// The screen that goes on with a kept game, starts one to play, or finds one to watch.

import { ask, refusal } from "./api.js";
import { fan } from "./cards.js";
import { confirmed } from "./dialogs.js";
import { button, el, filePicker, fill, labelled, select } from "./dom.js";
import { address, browser, go, tab } from "./session.js";
import { language, tr } from "./texts.js";

async function openGame(file) {
  go({ screen: "watch", ...(await ask("open_game", file)) });
}

function keptGame(game) {
  async function remove() {
    if (!(await confirmed(tr("Delete this game for good?"), tr("Delete")))) return;
    await ask("delete", { id: game.id });
    browser.remove(`game ${game.id}`);
    if (browser.get("table") === game.id) browser.remove("table");
    go({ screen: "new", opened: Date.now() });
  }

  const when = new Date(1000 * game.time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const stage = game.is_over ? tr("Finished") : game.is_match && tr("Round {round}", { round: game.round + 1 });
  return el("li", {},
    el("span", {}, el("b", {}, game.title ?? game.error), el("small", {}, [stage, when].filter(Boolean).join(" · "))),
    button(tr("Delete"), remove, "quiet"),
    game.title && button(game.is_over ? tr("Open") : tr("Go on"), () => go({ screen: "play", id: game.id })));
}

/** List the games that can be chosen. Each has a `key`, since its title may be another's too. */
async function choicesOf(welcome, signal) {
  const own = browser.get("own") && (await ask("check", browser.get("own"), signal).catch(refusal));
  const all = [own, welcome.given, ...welcome.presets].filter((choice) => choice?.rules);
  return [...new Map(all.map((choice) => [JSON.stringify(choice.rules), choice]))].map(([key, choice]) => ({ ...choice, key }));
}

export async function setupScreen(main, signal, welcome) {
  const isRun = address().screen === "run";
  const [choices, { games }] = await Promise.all([choicesOf(welcome, signal), isRun ? { games: [] } : ask("games", {}, signal)]);
  const fields = tab.get(`setup ${isRun}`, { players: [], length: isRun ? "round" : null, seed: isRun ? "1" : "", number: "0" });
  const change = (changes) => tab.set(`setup ${isRun}`, Object.assign(fields, changes));
  let chosen = choices.find(({ key }) => key === tab.get("chosen")) ?? choices.find((each) => each.suits_given_players) ?? choices[0];
  let players = [];
  const [seats, about] = [el(".fields"), el(".note")];
  const length = select([["match", tr("A whole match")], ["round", tr("One round")]], "match", (value) => change({ length: value }));
  const input = (name, placeholder = "") =>
    el("input", { value: fields[name], placeholder, inputMode: "numeric", oninput: ({ target }) => change({ [name]: target.value }) });

  function choose(choice) {
    chosen = choice;
    tab.set("chosen", choice.key);
    length.value = fields.length ?? (choice.match ? "match" : "round");
    players = choice.players.map((usual, seat) => choice.listed.find(({ name }) => name === fields.players[seat])?.name ?? usual);
    if (!isRun) players[0] = null;
    fill(seats, players.map((player, seat) => player && labelled(
      [choice.seats[seat], !isRun && choice.sides[seat] === choice.sides[0] && tr("Partner")].filter(Boolean).join(" · "),
      select(choice.listed.map(({ name, title }) => [name, title]), player, (name) => {
        players[seat] = fields.players[seat] = name;
        change({});
        describePlayers();
      }))));
    describePlayers();
  }

  function describePlayers() {
    const seated = chosen.listed.filter(({ name }) => players.includes(name));
    fill(about, seated.map((player) => el("p", {}, el("b", {}, player.title), " ", player.about)));
  }

  async function start(event) {
    event.preventDefault();
    const { seed, number } = fields;
    const { id } = await ask("start", { rules: chosen.rules, players, match: length.value === "match", seed, number }, signal);
    if (!isRun) change({ seed: "", number: "0" }); // Else every new game would have the same cards.
    go({ screen: isRun ? "watch" : "play", id });
  }

  const tile = (choice) => el("label.tile", {},
    el("input", { type: "radio", name: "game", checked: choice === chosen, onchange: () => choose(choice) }),
    fan(choice.sample),
    el("span", {}, el("b", {}, choice.title), el("small", {}, choice.description || tr("Your own rules"))));
  choose(chosen);
  fill(main, el("form.sheet", { onsubmit: start },
    games.length > 0 && [el("h2", {}, tr("Your games")), el("ul.kept", {}, games.map(keptGame))],
    el("h1", {}, isRun ? tr("Watch a game") : tr("Take a seat")),
    isRun && el("p.note", {}, tr("The same rules, players, seed and number give the same game as in any run.")),
    el(".tiles", { role: "radiogroup", ariaLabel: tr("Game") }, choices.map(tile)),
    seats,
    about,
    el(".fields", {}, labelled(tr("Length"), length), labelled(tr("Seed"), input("seed", tr("Random"))), labelled(tr("Game number"), input("number"))),
    el("footer", {}, el(".actions", {}, el("button.primary", {}, isRun ? tr("Watch") : tr("Deal the cards")),
      filePicker(tr("Open a saved game"), openGame)))));
}

// The screen that starts a game to play, or finds one to watch.

import { ask } from "./api.js";
import { fan } from "./cards.js";
import { el, filePicker, fill, labelled, select } from "./dom.js";
import { address, go, recall, remember } from "./session.js";
import { tr } from "./texts.js";

/** Open a transcript for watching, or a variant file in the form. */
export async function openFile(file) {
  const { id, choice } = await ask("upload", file);
  if (choice) remember("draft", choice.rules);
  go(id ? { screen: "watch", id } : { screen: "rules", opened: Date.now() });
}

export async function setupScreen(main, signal, welcome) {
  const isRun = address().screen === "run";
  const own = recall("own") && (await ask("check", recall("own"), signal));
  const choices = [...new Map([own, welcome.given, ...welcome.presets].filter(Boolean).map((each) => [each.title, each])).values()];
  let chosen = choices.find(({ title }) => title === recall("chosen")) ?? choices.find((each) => each.suits_given_players) ?? choices[0];
  let [players, match] = [[], false];
  const [seats, about] = [el(".fields"), el(".note")];
  const seed = el("input", { value: isRun ? "1" : "", placeholder: tr("Random"), inputMode: "numeric" });
  const number = el("input", { value: "0", inputMode: "numeric" });

  function choose(choice) {
    chosen = choice;
    remember("chosen", choice.title);
    players = isRun ? [...choice.players] : choice.players.with(0, null);
    fill(seats, players.map((player, seat) => player && labelled(
      [tr("Seat {seat}", { seat }), !isRun && choice.sides[seat] === choice.sides[0] && tr("Partner")].filter(Boolean).join(" · "),
      select(choice.listed.map(({ name, title }) => [name, title]), player, (name) => {
        players[seat] = name;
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
    const { id } = await ask("start", { rules: chosen.rules, players, match, seed: seed.value, number: number.value }, signal);
    go({ screen: isRun ? "watch" : "play", id });
  }

  const tile = (choice) => el("label.tile", {},
    el("input", { type: "radio", name: "game", checked: choice === chosen, onchange: () => choose(choice) }),
    fan(choice.sample),
    el("span", {}, el("b", {}, choice.title), el("small", {}, choice.description || tr("Your own rules"))));
  const length = select([["round", tr("One round")], ["match", tr("A whole match")]], "round", (value) => (match = value === "match"));
  choose(chosen);
  fill(main, el("form.sheet", { onsubmit: start },
    el("h1", {}, isRun ? tr("Watch a game") : tr("Take a seat")),
    isRun && el("p.note", {}, tr("The same rules, players, seed and number give the same game as in any run.")),
    el(".tiles", { role: "radiogroup", ariaLabel: tr("Game") }, choices.map(tile)),
    seats,
    about,
    el(".fields", {}, labelled(tr("Length"), length), labelled(tr("Seed"), seed), labelled(tr("Game number"), number)),
    el("footer", {}, el(".actions", {}, el("button.primary", {}, isRun ? tr("Watch") : tr("Deal the cards")),
      filePicker(tr("Open a saved game"), openFile)))));
}

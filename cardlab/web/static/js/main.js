// Starts the page, and shows the screen that the address names.

import { ask, notify, Refusal } from "./api.js";
import { button, el, fill, icon } from "./dom.js";
import { playScreen } from "./play.js";
import { rulesScreen } from "./rules.js";
import { address, browser, link, tab } from "./session.js";
import { setupScreen } from "./setup.js";
import { language, tr, useLanguage } from "./texts.js";
import { watchScreen } from "./watch.js";

const main = document.querySelector("main");
let welcome;
let leaving = new AbortController();

async function speak(name) {
  useLanguage(name);
  welcome = await ask("welcome");
  useLanguage(name, welcome.texts);
}

async function switchLanguage() {
  tab.set("language", language === "zh" ? "en" : "zh");
  await speak(tab.get("language"));
  await show();
}

function drawHeader(current) {
  const screens = { new: tr("New game"), run: tr("Watch"), rules: tr("Rules") };
  const item = (text, href, isCurrent) => el("a", { href, ariaCurrent: isCurrent ? "page" : null }, text);
  fill(
    document.querySelector("header"),
    el("strong", {}, icon("♠"), el("span", {}, "cardlab")),
    el("nav", {},
      browser.get("table") && item(tr("My game"), link({ screen: "play", id: browser.get("table") }), current === "play"),
      Object.entries(screens).map(([screen, text]) => item(text, link({ screen }), screen === current))),
    button(language === "zh" ? "English" : "中文", switchLanguage, "quiet"),
  );
}

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { screen = "new", id } = address();
  if (screen === "play") browser.set("table", id);
  notify("");
  scrollTo(0, 0);
  drawHeader(screen);
  const draw = { play: playScreen, watch: watchScreen, rules: rulesScreen }[screen] ?? setupScreen;
  try {
    await draw(main, leaving.signal, welcome);
    main.querySelector(".felt")?.scrollIntoView({ block: "nearest" }); // On a small screen, it needs the header's room.
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (id === browser.get("table")) browser.remove("table");
    history.replaceState(null, "", link({ screen: "new" }));
    if (screen !== "new") await show();
    throw error;
  }
}

addEventListener("pointerdown", () => notify(""));
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) notify(event.reason.message);
  if (event.reason instanceof Refusal || event.reason.name === "AbortError") event.preventDefault();
});

/** Say whether a game of these rules waits to be finished. The first screen then offers it. */
async function isKept({ title }) {
  return (await ask("games")).games.some((game) => game.title === title && !game.is_over);
}

async function start() {
  await speak(tab.get("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en"));
  if (!tab.get("language") && welcome.language && welcome.language !== language) await speak(welcome.language);
  addEventListener("hashchange", show);
  if (!location.hash && welcome.first) {
    history.replaceState(null, "", link({ screen: "watch", ...welcome.first }));
  } else if (!location.hash && welcome.given && !(await isKept(welcome.given))) {
    drawHeader("play");
    const { rules, match, players } = welcome.given;
    const { id } = await ask("start", { rules, match, players: players.with(0, null) });
    history.replaceState(null, "", link({ screen: "play", id }));
  }
  await show();
}

start();

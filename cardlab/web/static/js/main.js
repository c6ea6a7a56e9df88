// Starts the page, and shows the screen that the address names.

import { ask, notify, Refusal } from "./api.js";
import { button, el, fill, icon } from "./dom.js";
import { playScreen } from "./play.js";
import { rulesScreen } from "./rules.js";
import { address, link, recall, remember } from "./session.js";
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
  await speak(remember("language", language === "zh" ? "en" : "zh"));
  await show();
}

function drawHeader(current) {
  const screens = { new: tr("New game"), run: tr("Watch"), rules: tr("Rules") };
  const tab = (text, href, isCurrent) => el("a", { href, ariaCurrent: isCurrent ? "page" : null }, text);
  fill(
    document.querySelector("header"),
    el("strong", {}, icon("♠"), el("span", {}, "cardlab")),
    el("nav", {},
      recall("table") && tab(tr("My game"), link({ screen: "play", id: recall("table") }), current === "play"),
      Object.entries(screens).map(([screen, text]) => tab(text, link({ screen }), screen === current))),
    button(language === "zh" ? "English" : "中文", switchLanguage, "quiet"),
  );
}

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { screen = "new", id } = address();
  if (screen === "play") remember("table", id);
  notify("");
  scrollTo(0, 0);
  drawHeader(screen);
  const draw = { play: playScreen, watch: watchScreen, rules: rulesScreen }[screen] ?? setupScreen;
  try {
    await draw(main, leaving.signal, welcome);
    main.querySelector(".felt")?.scrollIntoView({ block: "nearest" }); // On a small screen, it needs the header's room.
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (id === recall("table")) remember("table", null);
    history.replaceState(null, "", link({ screen: "new" }));
    if (screen !== "new") await show();
    throw error;
  }
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) notify(event.reason.message);
  if (event.reason instanceof Refusal || event.reason.name === "AbortError") event.preventDefault();
});

async function start() {
  await speak(recall("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en"));
  if (!recall("language") && welcome.language && welcome.language !== language) await speak(welcome.language);
  addEventListener("hashchange", show);
  if (!location.hash && welcome.first) {
    history.replaceState(null, "", link({ screen: "watch", id: welcome.first }));
  } else if (!location.hash && welcome.given) {
    drawHeader("play");
    const { id } = await ask("start", { rules: welcome.given.rules, players: welcome.given.players.with(0, null) });
    history.replaceState(null, "", link({ screen: "play", id }));
  }
  await show();
}

start();

// Translates with the server's catalogue. Babel collects each literal text that is passed to `tr`.

export let language = "en";
let catalogue = {};

export function useLanguage(name, texts = {}) {
  [language, catalogue] = [name, texts];
  document.documentElement.lang = name === "zh" ? "zh-Hans" : "en";
}

export function tr(text, fields = {}) {
  return (catalogue[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => fields[name]);
}

// What outlasts a reload: the address, and what the browser keeps for this tab or for all.

const BETWEEN_WRITES = 350; // milliseconds. Browsers ignore a page that rewrites its address much more often.
let [unwritten, resting] = [null, null];

const store = (storage) => ({
  get: (name, otherwise = null) => JSON.parse(storage.getItem(name)) ?? otherwise,
  set: (name, value) => storage.setItem(name, JSON.stringify(value)),
  remove: (name) => storage.removeItem(name),
});
export const [tab, browser] = [store(sessionStorage), store(localStorage)];

export function address() {
  return unwritten ?? Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function link(parts) {
  return `#${new URLSearchParams(parts)}`;
}

export function go(parts) {
  location.hash = link(parts);
}

/** Change part of the address, without leaving the screen. */
export function note(parts) {
  unwritten = Object.fromEntries(new URLSearchParams({ ...address(), ...parts }));
  if (!resting) write();
}

function write() {
  resting = unwritten && setTimeout(write, BETWEEN_WRITES);
  if (unwritten) history.replaceState(null, "", link(unwritten));
  unwritten = null;
}

addEventListener("popstate", () => (unwritten = null)); // The page is going to another address.

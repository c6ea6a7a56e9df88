// What outlasts a reload: the address, and what the browser keeps for this tab.

const BETWEEN_WRITES = 350; // milliseconds. Browsers ignore a page that rewrites its address much more often.
let [unwritten, resting] = [null, null];

export function recall(name, otherwise = null) {
  return JSON.parse(sessionStorage.getItem(name)) ?? otherwise;
}

export function remember(name, value) {
  sessionStorage.setItem(name, JSON.stringify(value));
  return value;
}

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

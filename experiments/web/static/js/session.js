// What outlasts a reload: the address, and what the browser keeps for this tab.

export function recall(name, otherwise = null) {
  return JSON.parse(sessionStorage.getItem(name)) ?? otherwise;
}

export function remember(name, value) {
  sessionStorage.setItem(name, JSON.stringify(value));
  return value;
}

export function address() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function link(parts) {
  return `#${new URLSearchParams(parts)}`;
}

export function go(parts) {
  location.hash = link(parts);
}

/** Change part of the address, without leaving the screen. */
export function note(parts) {
  history.replaceState(null, "", link({ ...address(), ...parts }));
}

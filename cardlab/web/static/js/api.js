// Sends requests to the server, and says so while it is slow.

import { language, tr } from "./texts.js";

const SLOW = 900; // milliseconds
let slowRequests = 0;

/** What the server would not do, with its reason in words and any option of the rules that is the cause. */
export class Refusal extends Error {
  constructor(message, option = null) {
    super(message);
    this.option = option;
  }
}

/** Return a refusal, and pass any other error on. */
export function refusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

export function notify(text) {
  Object.assign(document.querySelector("#notice"), { textContent: text, hidden: !text });
}

/** Make a request. Its body is an object or a file. */
export async function ask(name, body = {}, signal = null) {
  let isSlow = false;
  const timer = setTimeout(() => {
    [isSlow, slowRequests] = [true, slowRequests + 1];
    notify(tr("Getting ready. A game's rules are compiled the first time, which can take a minute or two."));
  }, SLOW);
  const request = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal };
  try {
    if (body.size > 50_000_000) throw new Refusal(tr("That file is over 50 MB, so it is no saved game and no variant file."));
    const response = await fetch(`api/${name}?lang=${language}`, request).catch((error) => {
      throw signal?.aborted ? error : new Refusal(tr("cardlab has stopped. Your games are kept: run cardlab play again."));
    });
    if (response.ok) return await response.json();
    if (response.status === 403) throw new Refusal(tr("cardlab was started again. Your games are at the new address that it printed."));
    const { error, option } = await response.json().catch(() => ({}));
    throw new Refusal(error ?? tr("Something went wrong. The terminal may say why."), option);
  } finally {
    clearTimeout(timer);
    if (isSlow && --slowRequests === 0) notify("");
  }
}

// The recorder's line to the server, one request at a time: finished riffles, oldest first, and then
// the question of what has changed. A riffle stays in the browser's storage until the server has
// answered for it, and carries a key by which the server knows a retry.

import { Refused, request } from "./page.js";
import { fieldsOf, today } from "./set-up.js";

const RETRY_MILLISECONDS = 2000;
const PATIENCE_SECONDS = 20;

/** crypto.randomUUID is missing on a phone, where the page is not a secure context. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Outbox {
  trouble = "";
  /** The recording whose echo is on the page, which may be out of date too. */
  echoed = "";
  #isBusy = false;
  #mustAsk = false;
  #retry;

  /** `onSaved(state, reply)` and `onRefused(state, html)` run inside a change to `kept`. */
  constructor(kept, { onSaved, onRefused, onEcho, onChange }) {
    Object.assign(this, { kept, onSaved, onRefused, onEcho, onChange });
  }

  /** Finds out what has changed, once there is nothing left to send. */
  ask() {
    this.#mustAsk = true;
    this.send();
  }

  /** Nothing passes a refused riffle, since the next may start from it. */
  async send() {
    this.kept.reread();
    const { outbox, heard } = this.kept.value;
    const canSend = outbox.length > 0 && !outbox[0].refusal && !heard.moved_to;
    if (this.#isBusy || !(canSend || this.#mustAsk)) return;
    clearTimeout(this.#retry);
    this.#isBusy = true;
    this.trouble = await (canSend ? this.#deliver(outbox[0]) : this.#hear());
    this.#isBusy = false;
    this.onChange();
    if (this.trouble) this.#retry = setTimeout(() => this.send(), RETRY_MILLISECONDS);
    else this.send();
  }

  async #deliver(riffle) {
    const { who, heard } = this.kept.value;
    const settle = (how) =>
      this.kept.change((state) => {
        const [first] = state.outbox;
        if (first?.key === riffle.key && !first.refusal) how(state); // else another tab was first
      });
    try {
      const reply = await request("/record", fieldsOf(riffle, who, heard.latest), PATIENCE_SECONDS);
      settle((state) => this.onSaved(state, reply));
    } catch (error) {
      if (!(error instanceof Refused)) return error.message;
      settle((state) => this.onRefused(state, error.html));
      this.#mustAsk = true; // the cause may be a change that the page has missed
    }
    return "";
  }

  async #hear() {
    const { who, heard, outbox } = this.kept.value;
    const date = outbox[0]?.date ?? today(); // a waiting riffle is checked against its own day
    const [echoed, before] = [this.echoed, JSON.stringify(heard)];
    const query = new URLSearchParams({ who, date, latest: heard.latest, echoed });
    this.#mustAsk = false;
    try {
      const { set_up, html } = await request(`/record/set-up?${query}`, null, PATIENCE_SECONDS);
      this.kept.change((state) => {
        if (JSON.stringify(state.heard) === before) state.heard = set_up;
        else this.#mustAsk = true; // another reply came meanwhile, and may be the later one
      });
      if (html && echoed === this.echoed) this.onEcho(html);
    } catch (error) {
      if (error instanceof Refused) return ""; // a save would be refused too, and show why
      this.#mustAsk = true;
      return error.message;
    }
    return "";
  }
}

// Finished riffles on their way to the server, oldest first.
// Each stays in the browser's storage until the server has answered for it, and carries a key by
// which the server knows a retry. An item is {method, draft, fields}, and once refused, {refusal}.

import { Refused, request } from "./page.js";

const RETRY_MILLISECONDS = 2000;
const PATIENCE_SECONDS = 20;

/** crypto.randomUUID is missing on a phone, where the page is not a secure context. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Outbox {
  trouble = "";
  #sending = false;
  #retry;

  /** `onSaved(state, item, reply)` and `onRefused(state, item)` run inside a change to `kept`. */
  constructor(kept, { onSaved, onRefused, onChange }) {
    Object.assign(this, { kept, onSaved, onRefused, onChange });
    addEventListener("online", () => this.send());
  }

  /** Nothing passes a refused item, since an order starts from the one before it. */
  async send() {
    const [item] = this.kept.value.outbox;
    if (this.#sending || !item || item.refusal) return;
    clearTimeout(this.#retry);
    this.#sending = true;
    this.trouble = await this.#deliver(item);
    this.#sending = false;
    this.onChange();
    if (this.trouble) this.#retry = setTimeout(() => this.send(), RETRY_MILLISECONDS);
    else this.send();
  }

  async #deliver({ fields }) {
    const settle = (how) =>
      this.kept.change((state) => {
        if (state.outbox[0]?.fields.key === fields.key) how(state); // else another tab was first
      });
    try {
      const reply = await request("/record", fields, PATIENCE_SECONDS);
      settle((state) => this.onSaved(state, state.outbox.shift(), reply));
    } catch (error) {
      if (!(error instanceof Refused)) return error.message;
      settle((state) =>
        this.onRefused(state, Object.assign(state.outbox[0], { refusal: error.html })),
      );
    }
    return "";
  }
}

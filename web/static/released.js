// Taps that an earlier rifflelab left in the browser, in the form that riffles.js keeps them.

import { SIDES } from "./pads.js";
import { FIELDS, HABITS_OF, SITTING, factOf, factsLeftBy, pick } from "./set-up.js";
import { newRiffle, newState } from "./riffles.js";

/** `old` is {method, reading, sitting, chain, typed, drafts, otherHand, last, outbox}. */
export function fromReleased(old, heard) {
  const state = { ...newState(old.who, heard), method: old.method.method };
  const drafts = { ...old.drafts, typed: old.typed.text };
  for (const item of old.outbox) {
    const facts = Object.assign({}, heard.facts, ...state.outbox.map(({ leaves }) => leaves));
    const riffle = finished(item, facts);
    if (item.isBack) {
      // It was kept among the drafts while it was on the pads.
      Object.assign(riffle, { draft: drafts[item.method], isBack: true, isEdited: item.isEdited });
      delete drafts[item.method];
    }
    state.outbox.push(riffle);
  }
  const { read, top } = old.reading;
  const tapped = { spread_read: read, spread_top: top, sleeves_read: read };
  const shown = Object.assign(
    { ...heard.facts, read, top, ...tapped, order: old.last?.join(" ") ?? "" },
    ...state.outbox.map(({ leaves }) => leaves),
  );
  for (const [method, draft] of Object.entries(drafts)) {
    if (!draft.length) continue;
    const how = howOf(method, { ...old.typed, other_hand: old.otherHand }, old.chain.riffles);
    state.riffles[method] = { ...newRiffle(method, shown), draft, how };
    if (old.sitting.technique === "mash" && method !== "spread")
      state.riffles[method].kind = "mash";
    Object.assign(state.answers, sittingOf(old.sitting));
    if (method === "order" && old.chain.start !== "last") state.answers.start = old.chain.start;
  }
  return state;
}

/** What that page took from the server is taken on trust, so that the server checks it. */
function finished({ method, draft, fields, start, refusal }, facts) {
  const riffle = { ...newRiffle(method, facts), draft, refusal, ...pick(fields, ["key", "date"]) };
  riffle.kind = fields.technique === "mash" ? "mash" : "riffle";
  riffle.how = howOf(method, fields, fields.riffles);
  riffle.answers = { ...pick(fields, FIELDS[method]), ...sittingOf(fields) };
  riffle.sent = JSON.stringify(draft);
  for (const habit of method in SIDES ? HABITS_OF[method] : []) {
    // With recordings stored and no habit, a sitting was turned or nothing has taught it yet.
    const fact = factOf(riffle, habit);
    if (facts[fact] || Number(facts.corrections)) riffle.seen[fact] = fields[habit];
    else riffle.how[habit] = fields[habit];
  }
  if (method === "order" && start === "last") {
    riffle.seen.order = fields.start || facts.order;
    delete riffle.answers.start;
  }
  if (fields.repair) riffle.repair = { number: fields.repair };
  return { ...riffle, leaves: factsLeftBy(riffle) };
}

function sittingOf(fields) {
  const { technique, ...others } = pick(fields, SITTING);
  return technique === "mash" ? others : { technique, ...others };
}

function howOf(method, fields, riffles) {
  if (method === "order") return { riffles };
  if (method !== "typed") return { otherHand: Boolean(fields.other_hand) };
  return pick(fields, ["read", "top", "first", "cut", "start", "riffles", "notation", "separated"]);
}

// The recorder. A tap changes the kept state and redraws from it, so it never waits for the server.

import { CardGrid, describeStart } from "./cards.js";
import { Outbox, newKey } from "./outbox.js";
import { SIDES, addSizeKey, addTap, drawPads, listenToPads, sidesOf, textOf } from "./pads.js";
import {
  Kept,
  byId,
  counted,
  fillIn,
  isShortcut,
  request,
  showHtml,
  showTrouble,
  valuesOf,
} from "./page.js";

const MOST_CARDS = 520;
const FORMS = ["method", "reading", "sitting", "chain", "typed"];

const { who } = byId("recorder").dataset;
const setup = JSON.parse(byId("recorder").dataset.setup);
const readForms = () => Object.fromEntries(FORMS.map((id) => [id, valuesOf(byId(id))]));
const served = readForms();
const kept = new Kept(`record:${setup.key}`, {
  ...structuredClone(served),
  drafts: { spread: [], sleeves: [], order: [] },
  otherHand: false,
  outbox: [],
});
let shownFault = "";

// What the state means.

const methodOf = (state) => state.method.method;
const draftOf = (state, method = methodOf(state)) =>
  method === "typed" ? state.typed.text : state.drafts[method];
const deckSize = (state) => Math.min(Math.abs(parseInt(state.sitting.cards)) || 0, MOST_CARDS);
const onThePads = (state) =>
  state.outbox.find((item) => item.isBack && item.method === methodOf(state));

function setDraft(state, method, draft) {
  if (method === "typed") state.typed.text = draft ?? "";
  else state.drafts[method] = draft ?? [];
}

function startOf(state) {
  const numbered = Array.from({ length: deckSize(state) }, (_, place) => String(place + 1));
  return { ...setup.stacks, numbered, last: state.last }[state.chain.start];
}

/** The question that must be answered before a riffle can be read, if any. */
function unanswered(state) {
  const method = methodOf(state);
  if (method === "order") return startOf(state) ? "" : "What order was the deck in before?";
  if (method === "typed") return "";
  if (!state.reading.read) return "Which card do you tap first?";
  if (method === "spread" && !state.reading.top) return "Which hand takes the top half?";
  return deckSize(state) ? "" : "How many cards are in the deck?";
}

function fieldsOf(state) {
  const method = methodOf(state);
  const now = new Date();
  const date = new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 10);
  const shared = { who, date, ...state.sitting };
  if (method === "typed") return { ...shared, ...state.typed };
  if (method === "order") {
    // An earlier order that is still waiting may yet be repaired, so the server supplies that one.
    const isWaiting = state.outbox.some((item) => item.method === method && !item.isBack);
    const follows = state.chain.start === "last" && isWaiting && !onThePads(state);
    const start = follows ? "" : startOf(state).join(" ");
    const text = draftOf(state).join(" ");
    return { ...shared, ...state.chain, start, cards: "", notation: "order", text };
  }
  const taps = { text: textOf(draftOf(state), method), other_hand: state.otherHand || "" };
  const mash = method === "sleeves" && { top: "D", technique: shared.technique || "mash" };
  return { ...shared, ...state.reading, ...taps, ...mash };
}

// Changes.

function change(how) {
  kept.change(how);
  draw();
}

/** Repairs were offered for the riffle as it was sent, so any edit withdraws them. */
function edit(how) {
  change((state) => {
    how(draftOf(state), state);
    if (onThePads(state)) onThePads(state).isEdited = true;
  });
}

function save() {
  kept.reread();
  if (!draftOf(kept.value).length) return;
  if (unanswered(kept.value)) return askNow();
  change((state) => {
    const [method, refused] = [methodOf(state), onThePads(state)];
    const fields = fieldsOf(state);
    const item = { method, draft: draftOf(state), start: state.chain.start, last: state.last };
    item.fields = {
      ...fields,
      key: fields.text === refused?.fields.text ? refused.fields.key : newKey(),
    };
    if (refused) state.outbox[0] = item;
    else state.outbox.push(item);
    leavePads(state, item);
  });
  byId("settings").open = false;
  byId("saved").replaceChildren();
  outbox.send();
}

function leavePads(state, item) {
  setDraft(state, item.method);
  state.otherHand = false;
  if (item.method === "order") goOnFrom(state, item.draft);
}

function goOnFrom(state, order) {
  state.last = order;
  state.chain.start = "last";
}

function putBack(state, item) {
  setDraft(state, item.method, structuredClone(item.draft));
  state.method.method = item.method;
  state.otherHand = Boolean(item.fields.other_hand);
  if (item.method === "order") rewind(state, item);
  item.isBack = true;
}

function rewind(state, item) {
  state.last = item.last;
  state.chain.start = item.start;
}

function repair(number) {
  change((state) => {
    const [item] = state.outbox;
    if (item.isBack) leavePads(state, item);
    Object.assign(item, { refusal: "", isBack: false, isEdited: false });
    item.fields.repair = number;
  });
  byId("entry").focus({ preventScroll: true });
  outbox.send();
}

function clear() {
  if (draftOf(kept.value).length > 5 && !confirm("Clear this riffle? It is not saved.")) return;
  change((state) => {
    if (onThePads(state)) state.outbox.shift();
    setDraft(state, methodOf(state));
    state.otherHand = false;
  });
  outbox.send();
}

function discard() {
  change((state) => {
    const item = state.outbox.shift();
    if (item.isBack) setDraft(state, item.method);
  });
  outbox.send();
}

async function takeBack(id) {
  try {
    const { html, order } = await request(`/record/${id}/undo`, {});
    if (order.length) change((state) => goOnFrom(state, order));
    showHtml(byId("saved"), html);
    byId("entry").focus({ preventScroll: true });
  } catch (error) {
    showTrouble(byId("fault"), error);
  }
}

function askNow() {
  const question = unanswered(kept.value);
  showTrouble(byId("fault"), new Error(`${question} Answer that, then save. Your taps are kept.`));
  shownFault = null;
  byId("settings").open = true;
  const needed = kept.value.reading.read ? "#reading [name=top]" : "#reading [name=read]";
  document.querySelector(methodOf(kept.value) === "order" ? "#chain select" : needed).focus();
}

// Drawing.

function draw() {
  const state = kept.value;
  const method = methodOf(state);
  const draft = draftOf(state);
  for (const id of FORMS) fillIn(byId(id), state[id]);
  for (const part of document.querySelectorAll("[data-for]")) {
    part.hidden = !part.dataset.for.includes(method);
  }
  byId("other-hand").checked = state.otherHand;
  byId("chain").querySelector("[value=last]").disabled = !state.last;

  let [tapped, whole] = [draft.length, draft.length];
  if (method in SIDES) {
    [tapped, whole] = [sidesOf(draft).length, deckSize(state)];
    const usual = method === "sleeves" ? "D" : (state.reading.top ?? "");
    const other = usual && SIDES[method].find((side) => side.symbol !== usual).symbol;
    drawPads(draft, method, whole, state.otherHand ? other : usual, state.reading.read);
  } else if (method === "order") {
    const deck = startOf(state) ?? setup.stacks.sorted;
    whole = deck.length;
    grid.show(deck, draft);
    byId("start-check").textContent = describeStart(startOf(state));
    byId("halves").textContent = "top card first";
  }
  const over = tapped > whole ? `: ${tapped - whole} too many` : "";
  byId("count").textContent = `${tapped} of ${whole} cards${over}`;
  byId("count").classList.toggle("over", tapped > whole);
  byId("save").classList.toggle("primary", tapped > 0 && tapped === whole);
  for (const id of ["back", "clear", "save"]) byId(id).ariaDisabled = String(!tapped);
  drawSummary(state, method);
  drawOutbox(state);
}

function drawSummary({ reading, sitting }, method) {
  const end = { "top-first": "top card first", "drop-order": "bottom card first" }[reading.read];
  const facts = [
    method !== "order" && `${sitting.cards || "?"} cards`,
    method in SIDES && end,
    sitting.deck,
    sitting.technique,
  ];
  byId("settings-summary").textContent = ["Set up", facts.filter(Boolean).join(", ")]
    .filter(Boolean)
    .join(": ");
}

function drawOutbox(state) {
  const [first] = state.outbox;
  const fault = first?.refusal ?? "";
  if (fault !== shownFault) {
    showHtml(byId("fault"), (shownFault = fault));
    if (fault) byId("fault").scrollIntoView({ block: "nearest" });
  }
  byId("fault").classList.toggle("edited", Boolean(first?.isEdited));
  byId("fault-actions").hidden = !fault || Boolean(onThePads(state));
  byId("put-back").disabled =
    Boolean(fault) && !first.isBack && draftOf(state, first.method).length > 0;

  const waiting = counted(state.outbox.length - Boolean(fault), "riffle");
  const notes = [
    !kept.isSafe &&
      "This browser is not keeping your taps, so a reload would lose what is unsaved.",
    fault && state.outbox.length > 1 && `Waiting behind the one below: ${waiting}.`,
    first &&
      !fault &&
      outbox.trouble &&
      `${outbox.trouble} Kept in this browser until it can be saved: ${waiting}. You can go on tapping.`,
  ].filter(Boolean);
  byId("waiting").textContent = notes.join(" ");
  byId("waiting").hidden = !notes.length;
}

// Listening.

/** Returns whether the key was a shortcut. */
function takeKey({ key, target, repeat }) {
  const method = methodOf(kept.value);
  const side = SIDES[method]?.findIndex(({ keys }) => keys.includes(key.toLowerCase())) ?? -1;
  if (key === "Backspace") edit((draft) => draft.pop());
  else if (repeat)
    return false; // a finger resting on a key is not a run of cards
  else if (key === "Enter" && !target.matches("a, button, summary")) save();
  else if (method === "order") return grid.takeKey(key);
  else if (side >= 0) edit((taps, state) => addTap(taps, side, 1, deckSize(state)));
  else if (/^[1-9.]$/.test(key))
    edit((taps, state) => addSizeKey(taps, key === "." ? "rest" : key, deckSize(state)));
  else if (key.toLowerCase() === "x") edit((_, state) => (state.otherHand = !state.otherHand));
  else return false;
  return true;
}

const grid = new CardGrid(byId("grid"), byId("tapped"), (card) =>
  edit((order) => order.push(card)),
);
const outbox = new Outbox(kept, {
  onSaved(state, item, { html, order }) {
    // A repair may have changed the order that the next one starts from.
    if (order.length && !state.outbox.length) state.last = order;
    // These two belong to one riffle, and would misread the next.
    if (item.method === "typed" && !state.typed.text)
      Object.assign(state.typed, { cut: "", first: "" });
    state.remembered = "";
    showHtml(byId("saved"), html);
    // The echo is how a misreading is caught, but the pads must not move under a finger.
    if (!draftOf(state).length) byId("saved").scrollIntoView({ block: "nearest" });
  },
  onRefused(state, item) {
    if (!draftOf(state, item.method).length) putBack(state, item);
  },
  onChange: draw,
});

listenToPads((side, size) => edit((taps, state) => addTap(taps, side, size, deckSize(state))));
addEventListener("keydown", (event) => {
  if (methodOf(kept.value) === "typed" || !isShortcut(event) || !takeKey(event)) return;
  event.preventDefault();
  if (event.key !== "Enter") byId("entry").focus({ preventScroll: true });
});
for (const id of FORMS) {
  const remember = (state) => (state[id] = valuesOf(byId(id)));
  byId(id).oninput = () =>
    id === "method" ? change(remember) : edit((_, state) => remember(state));
  byId(id).onsubmit = (event) => event.preventDefault();
}
byId("method").onchange = () => {
  if (unanswered(kept.value)) byId("settings").open = true;
};
byId("other-hand").onchange = ({ target }) =>
  edit((_, state) => (state.otherHand = target.checked));
byId("back").onclick = () => edit((draft) => draft.pop());
byId("clear").onclick = clear;
byId("save").onclick = save;
byId("put-back").onclick = () =>
  change((state) => {
    if (state.outbox[0].isBack) state.method.method = state.outbox[0].method;
    else putBack(state, state.outbox[0]);
  });
byId("discard").onclick = discard;
byId("recorder").onclick = ({ target }) => {
  if (target.name === "repair") repair(target.value);
  else if (target.dataset.undo) takeBack(target.dataset.undo);
};
for (const id of ["back", "clear", "save"])
  byId(id).onmousedown = (event) => event.preventDefault();
addEventListener("storage", () => {
  kept.reread();
  draw();
});

// What the database remembers wins, as after a sitting was reversed, unless a riffle is under way.
change((state) => {
  const remembered = JSON.stringify([served.reading, served.sitting, setup.last]);
  const isUnderWay =
    state.outbox.length || Object.values(state.drafts).some((draft) => draft.length);
  state.who = who;
  if (isUnderWay || remembered === state.remembered) return;
  Object.assign(state, { reading: served.reading, sitting: served.sitting, last: setup.last });
  state.chain.start = served.chain.start;
  state.remembered = remembered;
});
byId("settings").open = Boolean(unanswered(kept.value));
outbox.send();

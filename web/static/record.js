// The recorder. A tap changes the kept state and redraws from it, so it never waits for the server.
// riffles.js has the state, record-drafts.js the taps, set-up.js what a riffle is read with, and
// record-view.js the drawing.

import { CardGrid } from "./cards.js";
import { Mender } from "./mend.js";
import { Outbox } from "./outbox.js";
import { SIDES, addSizeKey, addTap, listenToPads, sidesOf } from "./pads.js";
import {
  Kept,
  byId,
  counted,
  isShortcut,
  nounOf,
  request,
  showHtml,
  showTrouble,
  valuesOf,
} from "./page.js";
import { PhotoCheck } from "./photo.js";
import { withOrder } from "./photo-rows.js";
import * as drafts from "./record-drafts.js";
import { pictureOf, readTyped, setCards } from "./record-mend.js";
import { drawRecorder, reveal, sayRepeated, unfold } from "./record-view.js";
import { fromReleased } from "./released.js";
import * as riffles from "./riffles.js";
import { BEING_TAPPED, SERVED, doneIn, questionOf, today } from "./set-up.js";

const { who } = byId("recorder").dataset;
const keptFor = (key, name, heard) => new Kept(`record::${key}`, riffles.newState(name, heard));
const kept = keptFor(SERVED.key, who, SERVED.set_up);
const inHand = () => riffles.inHand(kept.value);
const isByPhoto = () => riffles.shownMethod(kept.value) === "photo";
/** While the picture to mend is open: its method, and for a text, the cards that are in it. */
let mending = null;

function change(how) {
  kept.change(how);
  draw();
}

const edit = (how) => change((state) => riffles.edit(state, how));
const tap = (add) => change((state) => drafts.tap(state, add));
const undo = () => change(drafts.undo);
const backToTheKeys = () => byId("entry").focus({ preventScroll: true });

function draw() {
  const hand = inHand();
  const isOutdated = mending?.typed && mending.typed.text !== hand.riffle.draft;
  if (mending?.method !== kept.value.method || isOutdated) mending = null;
  const { isSafe } = kept;
  drawRecorder(kept.value, grid, { trouble: outbox.trouble, isSafe, isMending: Boolean(mending) });
  if (mending) mender.show(...pictureOf(hand, mending.typed));
  if (isByPhoto())
    photo.show(withOrder(hand.riffle.photo ?? [], hand.riffle.draft), expectedOf(hand));
}

/** With no order before it, a picture is only known to show a deck of the usual size. */
function expectedOf({ riffle, setUp: { order, size } }) {
  const { shuffle, riffles } = doneIn(riffle.how);
  return order ? { start: order.join(" "), shuffle, riffles: riffles || 1 } : { cards: size };
}

/** A change to the outbox, after which there may be something to send. */
function post(how) {
  mending = null;
  byId("trouble").replaceChildren();
  change(how);
  outbox.send();
}

function complain(error) {
  showTrouble(byId("trouble"), error);
  reveal(byId("trouble"), true);
}

// Saving, and taking back.

function save() {
  kept.reread();
  const { riffle, setUp } = inHand();
  if (!riffle.draft.length || (isByPhoto() && photo.isBusy)) return;
  if (kept.value.heard.moved_to) return byId("moved").querySelector("button").focus();
  const [question, control] = questionOf(riffle, setUp) ?? [];
  if (question) {
    complain(new Error(`${question} Answer that, then save. Your taps are kept.`));
    return unfold(control).focus();
  }
  if (riffle.method === "order" && setUp.start === BEING_TAPPED) {
    return isByPhoto() ? startFromThePhoto() : post(startFromTheTaps);
  }
  byId("settings").open = false;
  echo("", "");
  post(riffles.finish);
  if (isByPhoto()) turnToTheCamera();
  else reveal(byId("save"));
}

/** The instructions are open again after a reload, and the echo below them would push it away. */
function turnToTheCamera() {
  byId("photo-how").open = false;
  byId("entry").scrollIntoView();
}

/** A start that lacks a card would spoil every order after it. */
async function startFromThePhoto() {
  const missing = await photo.missing();
  if (!missing || !inHand().riffle.draft.length) return; // unknown, or a second press
  if (!missing.length) return post(startFromTheTaps);
  const mend =
    "Say where, or take the picture again. For a short deck, give its size under Set up.";
  complain(new Error(`The starting order lacks ${counted(missing.length, "card")}. ${mend}`));
}

function startFromTheTaps(state) {
  const start = riffles.inHand(state).riffle.draft.join(" ");
  riffles.clear(state);
  state.answers.start = start;
}

function clear() {
  const { riffle } = inHand();
  if (riffle.draft.length > 5 && !confirm(`Clear this ${nounOf(riffle)}? It is not saved.`)) return;
  post(riffles.clear);
}

/** The button may be one that another tab has dealt with. */
function settleRefused(how) {
  const key = riffles.refusedOf(kept.value)?.key;
  post((state) => key && riffles.refusedOf(state)?.key === key && how(state));
  backToTheKeys();
}

function saveHeld() {
  kept.reread();
  const held = riffles.heldBack(kept.value);
  if (!held || !questionOf(held.riffle, held.setUp)) return settleRefused(riffles.release);
  settleRefused(riffles.putBack);
  save(); // which asks
}

async function takeBack(id) {
  try {
    const reply = await request(`/record/${id}/undo`, { who, date: today() });
    post((state) => riffles.noteTakenBack(state, reply, Number(id)));
    echo(id, reply.html);
    backToTheKeys();
  } catch (error) {
    complain(error);
  }
  outbox.ask();
}

function echo(id, html) {
  // The room is kept, or the page would shrink and slide the pads down.
  byId("saved").style.minHeight = `${byId("saved").offsetHeight}px`;
  outbox.echoed = id;
  showHtml(byId("saved"), html);
}

/** What is unsaved goes along to the name that the recordings now have. */
function followTheName() {
  kept.reread();
  const { moved_to, moved_key, ...heard } = kept.value.heard;
  const theirs = keptFor(moved_key, moved_to, heard);
  theirs.change((state) => riffles.takeOver(state, kept.value));
  if (!theirs.isSafe) return complain(new Error("This browser cannot carry your taps over."));
  kept.change((state) => Object.assign(state, riffles.newState(who, SERVED.set_up)));
  location.assign(`/record?${new URLSearchParams({ who: moved_to })}`);
}

// Mending.

async function mend(place) {
  const hand = inHand();
  const { method, draft } = hand.riffle;
  if (!draft.length) return;
  try {
    const typed = method === "typed" && { ...(await readTyped(hand, who)), text: draft };
    mending = { method, typed };
  } catch (error) {
    return complain(error);
  }
  byId("trouble").replaceChildren();
  change((state) => riffles.inHand(state).isBack && riffles.putBack(state));
  if (mending && place !== undefined) mender.pick(place);
  byId("entry").scrollIntoView();
}

function stopMending() {
  mending = null;
  draw();
  reveal(byId("save"));
}

// Listening.

/** Returns whether the key was a shortcut. */
function takeKey({ key, target, repeat }) {
  const side = SIDES[kept.value.method]?.findIndex(({ keys }) => keys.includes(key.toLowerCase()));
  if (key === " " && target.type === "checkbox") return false; // it ticks the box, not a card
  if (isByPhoto() && key !== "Enter") return false;
  if (key === "Backspace") undo();
  else if (repeat)
    return false; // a finger resting on a key is not a run of cards
  else if (key === "Enter" && !target.matches("a, button, summary")) save();
  else if (kept.value.method === "order") return grid.takeKey(key);
  else if (side >= 0) tap((taps, size) => addTap(taps, side, 1, size));
  else if (/^[1-9.]$/.test(key))
    tap((taps, size) => addSizeKey(taps, key === "." ? "rest" : key, size));
  else if (key.toLowerCase() === "x") change(turnTheHalves);
  else return false;
  return true;
}

function turnTheHalves(state) {
  drafts.beginNext(state);
  riffles.edit(state, ({ how }) => (how.otherHand = !how.otherHand));
}

function takeRepeat(card) {
  change((state) => drafts.noteRepeat(state, card));
  sayRepeated(inHand().riffle.draft, card);
}

const addCard = (card) => change((state) => drafts.addCard(state, card));
const grid = new CardGrid(byId("grid"), byId("tapped"), addCard, takeRepeat);
const mender = new Mender(byId("mender"), (cards) =>
  change((state) => drafts.mend(state, (riffle) => setCards(riffle, cards, mending.typed))),
);
const photo = new PhotoCheck((rows, isNew) => {
  byId("trouble").replaceChildren();
  change((state) => drafts.takeReading(state, rows, isNew));
});
const outbox = new Outbox(kept, {
  onSaved(state, reply) {
    riffles.noteSaved(state, reply);
    echo(reply.id, reply.html);
    // The echo is how a misreading is caught, but the pads must not move under a finger.
    if (!riffles.inHand(state).riffle.draft.length) reveal(byId("saved"), true);
  },
  onRefused: riffles.noteRefused,
  onEcho: (html) => echo(outbox.echoed, html),
  onChange: draw,
});

listenToPads((side, cards) => tap((taps, size) => addTap(taps, side, cards, size)));
addEventListener("keydown", (event) => {
  if (kept.value.method === "typed" || !isShortcut(event) || !takeKey(event)) return;
  event.preventDefault();
  if (event.key !== "Enter") backToTheKeys();
});

for (const form of byId("recorder").querySelectorAll("form")) {
  form.onsubmit = (event) => event.preventDefault();
}
byId("method").oninput = ({ target }) => change((state) => riffles.setMethod(state, target.value));
byId("reading").oninput = ({ target: { name, value } }) => {
  byId("trouble").replaceChildren();
  change((state) => riffles.answerHabit(state, name, value));
  outbox.send();
};
for (const id of ["sitting", "chain"]) {
  byId(id).oninput = ({ target: { name, value } }) => {
    byId("trouble").replaceChildren();
    const say = ["riffles", "jokers"].includes(name) ? riffles.choose : riffles.answer;
    change((state) => say(state, name, value));
  };
}
byId("kind").oninput = ({ target: { name, value } }) => {
  byId("trouble").replaceChildren();
  change((state) => riffles.chooseShuffle(state, name, value));
};
byId("typed").oninput = ({ target: { name } }) => {
  const value = valuesOf(byId("typed"))[name] ?? "";
  if (name === "text") change((state) => drafts.type(state, value, box.selectionEnd));
  else change((state) => riffles.choose(state, name, value));
};
// Keys typed straight after a refusal begin the next riffle. To mend, the caret is placed first.
const box = byId("typed").elements.text;
const keepInHand = () => inHand().riffle.cameBackWith && kept.change(riffles.putBack);
box.addEventListener("pointerdown", keepInHand);
box.addEventListener("keydown", ({ key }) => /^(Arrow|Home|End)/.test(key) && keepInHand());
box.addEventListener("beforeinput", ({ inputType }) => {
  const adds = inputType.startsWith("insert") && box.selectionStart === box.selectionEnd;
  if (adds && inHand().riffle.cameBackWith) change(drafts.beginNext);
});

byId("other-hand").onchange = ({ target }) => edit(({ how }) => (how.otherHand = target.checked));
byId("new-sitting").onchange = ({ target: { checked } }) =>
  change((state) => (riffles.wisherOf(state).newSitting = checked));
byId("live").onclick = ({ clientX }) => {
  const [{ left, width }, { riffle, setUp }] = [byId("live").getBoundingClientRect(), inHand()];
  mend(Math.floor(((clientX - left) / width) * Math.max(setUp.size, sidesOf(riffle.draft).length)));
};
byId("tapped").onclick = ({ target }) =>
  mend(inHand().riffle.draft.lastIndexOf(target.closest("[data-card]")?.dataset.card));

const actions = {
  back: undo,
  mend: () => (mending ? stopMending() : mend()),
  clear,
  save,
  "mend-refused": () => (settleRefused(riffles.putBack), mend()),
  "save-held": saveHeld,
  "put-back": () => settleRefused(riffles.putBack),
  discard: () => settleRefused(riffles.discard),
  "go-on": () =>
    settleRefused((state) => riffles.discard(state, { start: state.outbox[0].draft.join(" ") })),
  "follow-name": followTheName,
  "keep-name": () => {
    post(({ heard }) => Object.assign(heard, { moved_to: null, latest: 0 }));
    outbox.ask();
  },
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
for (const id of ["back", "mend", "clear", "save"])
  byId(id).onmousedown = (event) => event.preventDefault(); // so that Enter still saves
byId("recorder").onclick = ({ target: { name, value, textContent, dataset } }) => {
  const repair = { number: value, words: textContent };
  if (name === "repair") settleRefused((state) => riffles.chooseRepair(state, repair));
  else if (dataset.undo) takeBack(dataset.undo);
};

// Whenever the page may have been away, it looks again at the browser's storage and at the server.
function lookAgain() {
  if (document.hidden) return;
  kept.reread();
  draw();
  outbox.ask();
}
for (const event of ["pageshow", "focus", "online"]) addEventListener(event, lookAgain);
document.addEventListener("visibilitychange", lookAgain);
addEventListener("storage", () => {
  kept.reread();
  draw();
});

// After Back the page may come from the browser's cache, and be older than what was last heard.
const arrival = performance.getEntriesByType("navigation")[0]?.type;
const released = new Kept(`record:${SERVED.key}`, { outbox: [] });
change((state) => {
  state.who = who;
  if (arrival === "navigate") riffles.open(state, SERVED.set_up);
  if (arrival === "navigate") riffles.openFor(state, new URL(location).searchParams.get("shuffle"));
  if (released.value.drafts) riffles.takeOver(state, fromReleased(released.value, state.heard));
});
if (released.value.drafts && kept.isSafe) localStorage.removeItem(released.key);

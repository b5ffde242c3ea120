// What the browser keeps for one shuffler, and every change to it. Nothing here draws or sends.
//
//   riffles   one under way for each method, of which `method` is shown
//   byPhoto   whether orders are photographed, not tapped. An order's `photo` is its reading,
//             and `counts` are the riffles between orders that each of those ways had last
//   answers   the parts of the set-up that the shuffler has changed since the last save
//   outbox    finished riffles, oldest first. Only the first can have a `refusal`, and while it
//             `isBack` it is shown in place of the riffle under way. `sent` is its draft as refused
//   heard     the server's last word. It is only drawn from, since the server checks each save
//   newSitting  the wish to begin one. It goes with the next riffle to be finished, by any method,
//             and `began` is the last recording that was saved with it

import { newKey } from "./outbox.js";
import { SIDES } from "./pads.js";
import { byId } from "./page.js";
import {
  LISTED_SHUFFLES,
  UNNAMED,
  BEING_TAPPED,
  FIELDS,
  GIVEN,
  HABITS,
  SITTING,
  factOf,
  factsLeftBy,
  groundsOf,
  pick,
  questionOf,
  setUpOf,
  today,
} from "./set-up.js";

const usualKind = (method) => (method === "sleeves" ? "mash" : "riffle");
const emptyDraft = (method) => (method === "typed" ? "" : []);

export function newRiffle(method, facts) {
  return {
    method,
    draft: emptyDraft(method),
    kind: usualKind(method),
    how: {},
    seen: { ...facts },
  };
}

export function newState(who, heard) {
  const riffles = Object.keys(FIELDS).map((method) => [method, newRiffle(method, heard.facts)]);
  const nothingYet = { method: "spread", answers: {}, outbox: [], day: today() };
  return { who, heard, riffles: Object.fromEntries(riffles), newSitting: false, ...nothingYet };
}

// What the state means.

export const refusedOf = ({ outbox }) => (outbox[0]?.refusal ? outbox[0] : undefined);

/** The method as the page offers it. */
export const shownMethod = ({ method, byPhoto }) =>
  method === "order" && byPhoto ? "photo" : method;

export const hasUnsaved = ({ outbox, riffles }) =>
  outbox.length > 0 || Object.values(riffles).some(({ draft }) => draft.length);

/** The facts as they will be once the outbox is empty. */
const expected = ({ heard, outbox }) =>
  Object.assign({}, heard.facts, ...outbox.map((riffle) => riffle.leaves));

function handOf(riffle, isBack, facts, answers) {
  return { riffle, isBack, facts, answers, setUp: setUpOf(riffle, facts, answers) };
}

const refusedHand = ({ outbox: [first], heard }) => handOf(first, true, heard.facts, first.answers);

/** The riffle on the screen, with what it is read by. */
export function inHand(state) {
  const [first] = state.outbox;
  if (first?.isBack && first.method === state.method) return refusedHand(state);
  return handOf(state.riffles[state.method], false, expected(state), state.answers);
}

/** Like `inHand`, for a riffle that is off the screen and was refused for being out of date. */
export function heldBack(state) {
  if (!refusedOf(state) || inHand(state).isBack) return undefined;
  const hand = refusedHand(state);
  return hand.setUp.changed.length || questionOf(hand.riffle, hand.setUp) ? hand : undefined;
}

/** Whose end and hand the set-up shows. The riffle on the pads goes by one that is held back. */
export function askedAbout(state) {
  const held = heldBack(state);
  const isAsked = held?.riffle.method === state.method && state.method in SIDES;
  return isAsked && !(held.setUp.read && (held.setUp.top || state.method === "sleeves"))
    ? held
    : inHand(state);
}

/** What holds `newSitting` for the riffle on the screen. */
export const wisherOf = (state, { riffle, isBack } = inHand(state)) => (isBack ? riffle : state);

/** Repairs were offered for the riffle as it was sent, so any change withdraws them. */
export const isChanged = ({ isEdited, sent, draft }) =>
  Boolean(isEdited) || sent !== JSON.stringify(draft);

// Answering. record-drafts.js has the tapping.

export function edit(state, how) {
  const hand = inHand(state);
  how(hand.riffle, hand);
  if (hand.isBack) hand.riffle.isEdited = true;
}

/** The first pads' answer serves for the others too, unless a correction has cast doubt on it. */
export function setMethod(state, method) {
  state.method = method === "photo" ? "order" : method;
  if (state.method === "order") setByPhoto(state, method === "photo");
  const { setUp, facts, isBack } = inHand(state);
  if (!(method in SIDES) || setUp.read || isBack || facts.corrections !== "0") return;
  const other = state.riffles[method === "spread" ? "sleeves" : "spread"];
  const { read } = setUpOf(other, facts, state.answers);
  if (read && !facts[`${method}_read`]) answer(state, "read", read);
}

/** Each way has its own number of riffles, since a picture costs the same after three as one. */
function setByPhoto(state, byPhoto) {
  if (byPhoto === Boolean(state.byPhoto)) return;
  const { riffle, setUp } = inHand(state);
  const counts = { taps: "1", photo: "3", ...state.counts };
  counts[byPhoto ? "taps" : "photo"] = riffle.how.riffles ?? "1";
  Object.assign(state, { byPhoto, counts });
  if (riffle.draft.length) return;
  riffle.how.riffles = counts[byPhoto ? "photo" : "taps"];
  if (byPhoto && !setUp.start) answer(state, "start", BEING_TAPPED);
  if (!byPhoto && setUp.start === BEING_TAPPED) delete state.answers.start;
}

/** The last answer that a held riffle waits for sends it, and the riffles behind it. */
export function answerHabit(state, field, value) {
  const hand = askedAbout(state);
  const isHeld = hand.riffle !== inHand(state).riffle;
  answer(state, field, value, hand);
  if (isHeld && !heldBack(state)) release(state);
}

/** An answer that agrees with the server is not kept, so that it cannot outlive a change there. */
export function answer(state, field, value, hand = inHand(state)) {
  const { riffle, facts, answers } = hand;
  if (field === "technique") {
    riffle.kind = value === "mash" ? "mash" : "riffle";
    const sitting = SITTING.map((each) => factOf(riffle, each));
    Object.assign(riffle.seen, pick(facts, sitting));
  }
  if (HABITS.includes(field)) settleDoubt(riffle, facts);
  if (field === "start" && value === GIVEN) value = answers.start;
  const [fact, said] = [factOf(riffle, field), HABITS.includes(field) ? riffle.how : answers];
  riffle.seen[fact] = facts[fact];
  delete said[field];
  if (setUpOf(riffle, facts, answers)[field] !== value) said[field] = value;
  if (hand.isBack) riffle.isEdited = true;
}

/** For a choice that the server does not remember. */
export function choose(state, name, value) {
  edit(state, (riffle, { facts, isBack }) => {
    if (!HABITS.includes(name)) return (riffle.how[name] = value);
    // Texts that were written the same way are answered for at once.
    const way = ({ method, how }) => String([method, how.read, how.top]);
    const later = isBack ? [...state.outbox.slice(1), state.riffles[riffle.method]] : [];
    for (const one of [riffle, ...later.filter((other) => way(other) === way(riffle))]) {
      settleDoubt(one, facts);
      one.how[name] = value;
    }
  });
}

/** Orders and texts share it, since a chain may go on by either. A refused one has its own. */
export function chooseShuffle(state, name, value) {
  if (inHand(state).isBack) return choose(state, name, value);
  for (const method of ["order", "typed"]) state.riffles[method].how[name] = value;
}

/** A link may ask for more of one shuffle, but never changes what is under way. */
export function openFor(state, shuffle) {
  if (!shuffle || shuffle === "riffle" || hasUnsaved(state)) return;
  const isListed = LISTED_SHUFFLES.includes(shuffle);
  if (state.method !== "typed") state.method = "order";
  chooseShuffle(state, "shuffle", isListed ? shuffle : UNNAMED);
  if (!isListed) chooseShuffle(state, "shuffle_name", shuffle);
}

/** What was said before a correction goes, now that it is being said again. */
function settleDoubt(riffle, facts) {
  if (riffle.seen.corrections === facts.corrections) return;
  for (const habit of HABITS) delete riffle.how[habit];
  riffle.seen.corrections = facts.corrections;
}

// The outbox.

/** Moves the riffle in hand to the outbox, or if it came from there, frees it to be sent again. */
export function finish(state, { riffle, isBack, facts, answers } = inHand(state)) {
  const fields = FIELDS[riffle.method];
  const finished = {
    ...pick(riffle, ["method", "draft", "kind", "photo"]),
    how: { ...riffle.how },
  };
  Object.assign(finished, { seen: { ...facts }, answers: pick(answers, fields) });
  Object.assign(finished, { date: riffle.date ?? today(), leaves: factsLeftBy(finished) });
  finished.newSitting = (isBack ? riffle : state).newSitting;
  // The same taps keep their key, in case an earlier try is still on its way.
  finished.key = isBack && !isChanged(riffle) ? riffle.key : newKey();
  if (isBack) {
    state.outbox[0] = finished;
    const next = state.riffles[riffle.method];
    if (!next.draft.length) Object.assign(next, { kind: riffle.kind, how: forTheNext(riffle) });
  } else {
    state.outbox.push(finished);
    state.newSitting = false;
    Object.assign(riffle, { draft: emptyDraft(riffle.method), how: forTheNext(riffle), mends: [] });
    delete riffle.photo;
    for (const field of fields) delete answers[field];
  }
  passOn(state, isBack ? state.outbox.slice(1) : [], finished.leaves);
  catchUp(state);
}

/** Sends a riffle that was held back, with the set-up as it is now. */
export const release = (state) => finish(state, refusedHand(state));

/** Less what belongs to one riffle and would misread the next, or what the server remembers. */
function forTheNext({ method, how: { cut, first, start, otherHand, ...lasting } }) {
  return method in SIDES ? {} : lasting;
}

/** The riffles that follow another took its facts on trust, so they change with it. */
function passOn(state, followers, facts) {
  for (const riffle of followers) {
    Object.assign(riffle.seen, facts);
    riffle.leaves = factsLeftBy(riffle);
    facts = { ...facts, ...riffle.leaves };
  }
  for (const riffle of Object.values(state.riffles)) Object.assign(riffle.seen, facts);
}

/** For changes that are no news. Only a new answer settles the doubt about an old one. */
export function catchUp(state) {
  for (const riffle of Object.values(state.riffles)) {
    if (riffle.draft.length) continue;
    const doubt = pick(riffle.seen, groundsOf(riffle, state.answers));
    riffle.seen = { ...expected(state), ...doubt };
  }
}

export function noteSaved(state, { id, order, set_up }) {
  const { method, newSitting } = state.outbox.shift();
  if (newSitting) state.began = id;
  state.heard = set_up;
  if (order.length) passOn(state, state.outbox, { order: order.join(" ") }); // it may be repaired
  if (method === "typed") catchUp(state); // only the server knew what the text would teach it
}

/** It comes back unless the next riffle has been begun, as the pads must not change under a finger. */
export function noteRefused(state, refusal) {
  const [riffle] = state.outbox;
  const isBack = !state.riffles[riffle.method].draft.length;
  delete riffle.repair;
  const [sent, cameBackWith] = [JSON.stringify(riffle.draft), isBack ? riffle.draft.length : 0];
  Object.assign(riffle, { refusal, isBack, sent, cameBackWith });
}

export function putBack(state) {
  const [riffle] = state.outbox;
  const cameBackWith = riffle.method === "typed" ? 0 : riffle.draft.length;
  Object.assign(riffle, { isBack: true, cameBackWith });
  state.method = riffle.method;
}

export function chooseRepair(state, repair) {
  Object.assign(state.outbox[0], { repair, refusal: "", isBack: false });
}

/** The riffle that was to begin a sitting is gone, so the next one begins it. */
function passOnTheWish(state) {
  (state.outbox[0] ?? state).newSitting = true;
}

/** As if it had never been tapped, except that what was answered for it still stands. */
export function discard(state, moreAnswers = {}) {
  const { method, kind, how, answers, seen, leaves, newSitting } = state.outbox.shift();
  if (newSitting) passOnTheWish(state);
  const next = state.outbox.find((riffle) => riffle.method === method) ?? state.riffles[method];
  if (method in SIDES) next.how = { ...pick(how, HABITS), ...next.how };
  const heir = state.outbox.find((riffle) => riffle.kind === kind) ?? state;
  const stands = heir !== state || state.riffles[state.method].kind === kind;
  heir.answers = { ...(stands && answers), ...moreAnswers, ...heir.answers };
  passOn(state, state.outbox, pick(seen, Object.keys(leaves)));
}

export function clear(state) {
  const { riffle, isBack } = inHand(state);
  if (isBack) return discard(state);
  Object.assign(riffle, { draft: emptyDraft(riffle.method), mends: [] });
  delete riffle.how.otherHand;
  delete riffle.photo;
}

/** `again` is what the recording was made with, and so what the next try needs. */
export function noteTakenBack(state, { set_up, again }, id) {
  state.heard = set_up;
  if (id === state.began && id > set_up.latest) passOnTheWish(state); // else a later one is in it
  catchUp(state);
  if (state.outbox.length) return;
  const { start, ...sitting } = again;
  const isSameKind = (sitting.technique === "mash") === (inHand(state).riffle.kind === "mash");
  for (const [field, value] of Object.entries(isSameKind ? sitting : {})) {
    if (!(field in state.answers)) answer(state, field, value);
  }
  if (start && start !== set_up.facts.order) state.answers.start ??= start;
  if (state.answers.start) state.riffles.order.seen.order = set_up.facts.order;
}

// Opening the page.

/** A page that was asked for afresh shows the set-up as it is, with no news of what it was. */
export function open(state, served) {
  // What is unsaved must still follow a change of name, which only its `latest` can show.
  state.heard = hasUnsaved(state) ? { ...state.heard, facts: served.facts } : served;
  for (const riffle of Object.values(state.riffles)) {
    if (state.day === today() || riffle.draft.length) continue;
    riffle.kind = usualKind(riffle.method);
    delete riffle.how.shuffle; // any order would pass for yesterday's wash
  }
  state.day = today();
  catchUp(state);
}

/** Takes what is unsaved in `other`. A riffle under way whose place is taken waits in the outbox. */
export function takeOver(state, other) {
  if (!hasUnsaved(state))
    Object.assign(state, pick(other, ["method", "byPhoto", "counts", "answers"]));
  state.newSitting ||= other.newSitting;
  const keys = state.outbox.map(({ key }) => key);
  state.outbox.push(...other.outbox.filter(({ key }) => !keys.includes(key)));
  for (const riffle of Object.values(other.riffles)) {
    const own = state.riffles[riffle.method];
    if (!own.draft.length) state.riffles[riffle.method] = riffle;
    else if (riffle.draft.length && JSON.stringify(riffle.draft) !== JSON.stringify(own.draft)) {
      const refusal = byId("unfinished").innerHTML;
      const answers = pick(other.answers, FIELDS[riffle.method]);
      const aside = { answers, leaves: {}, key: newKey(), date: today(), refusal };
      state.outbox.push({ ...riffle, ...aside, sent: JSON.stringify(riffle.draft) });
    }
  }
}

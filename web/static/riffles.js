// What the browser keeps for one shuffler, and every change to it. Nothing here draws or sends.
//
//   riffles   one under way for each method, of which `method` is shown
//   answers   the parts of the set-up that the shuffler has changed since the last save
//   outbox    finished riffles, oldest first. Only the first can have a `refusal`, and while it
//             `isBack` it is shown in place of the riffle under way
//   heard     the server's last word. It is only drawn from, since the server checks each save

import { newKey } from "./outbox.js";
import { sidesOf } from "./pads.js";
import { byId } from "./page.js";
import {
  FIELDS,
  GIVEN,
  HABITS,
  SITTING,
  factOf,
  factsLeftBy,
  groundsOf,
  ownHabits,
  pick,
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
  return { who, heard, riffles: Object.fromEntries(riffles), ...nothingYet };
}

// What the state means.

export const refusedOf = ({ outbox }) => (outbox[0]?.refusal ? outbox[0] : undefined);

export const hasUnsaved = ({ outbox, riffles }) =>
  outbox.length > 0 || Object.values(riffles).some(({ draft }) => draft.length);

/** The facts as they will be once the outbox is empty. */
const expected = ({ heard, outbox }) =>
  Object.assign({}, heard.facts, ...outbox.map((riffle) => riffle.leaves));

/** The riffle on the screen, with what it is read by. */
export function inHand(state) {
  const [first] = state.outbox;
  const isBack = Boolean(first?.isBack) && first.method === state.method;
  const riffle = isBack ? first : state.riffles[state.method];
  const [facts, { answers }] = isBack ? [state.heard.facts, first] : [expected(state), state];
  return { riffle, isBack, facts, answers, setUp: setUpOf(riffle, facts, answers) };
}

// Tapping and answering.

/** Repairs were offered for the riffle as it was sent, so any edit withdraws them. */
export function edit(state, how) {
  const hand = inHand(state);
  how(hand.riffle, hand);
  if (hand.isBack) Object.assign(hand.riffle, { isEdited: true, cameBackWith: 0 });
}

/**
 * Someone who is looking at the cards taps straight on after a refusal. So taps complete a riffle
 * that came back by itself only while it has room for them, and otherwise begin the next.
 */
export function tap(state, add) {
  const { riffle, isBack, setUp } = inHand(state);
  const sent = isBack && riffle.cameBackWith;
  if (!sent) return edit(state, ({ draft }) => add(draft, setUp.size));
  const longer = structuredClone(riffle.draft);
  add(longer, setUp.size);
  const added = sidesOf(longer).length - sidesOf(riffle.draft).length;
  if (added > 0 && longer.length > sent && sidesOf(longer).length <= setUp.size) {
    return Object.assign(riffle, { draft: longer, isEdited: true });
  }
  beginNext(state);
  tap(state, add);
}

export function addCard(state, card) {
  const { riffle, isBack } = inHand(state);
  if (!riffle.draft.includes(card)) riffle.draft.push(card); // another tab may have been first
  if (isBack) riffle.isEdited = true;
}

/** Sets aside a riffle that came back by itself. What was added to it since is the next one's. */
export function beginNext(state) {
  const { riffle, isBack } = inHand(state);
  if (!isBack || !riffle.cameBackWith) return;
  state.riffles[riffle.method].draft = riffle.draft.slice(riffle.cameBackWith);
  riffle.draft = riffle.draft.slice(0, riffle.cameBackWith);
  Object.assign(riffle, { isBack: false, isEdited: false, cameBackWith: 0 });
}

/** An answer that agrees with the server is not kept, so that it cannot outlive a change there. */
export function answer(state, field, value) {
  edit(state, (riffle, { facts, answers }) => {
    if (field === "technique") {
      riffle.kind = value === "mash" ? "mash" : "riffle";
      Object.assign(
        riffle.seen,
        pick(
          facts,
          SITTING.map((each) => factOf(riffle, each)),
        ),
      );
    }
    if (HABITS.includes(field)) settleDoubt(riffle, facts, answers);
    if (field === "start" && value === GIVEN) value = answers.start;
    const fact = factOf(riffle, field);
    riffle.seen[fact] = facts[fact];
    delete answers[field];
    if (setUpOf(riffle, facts, answers)[field] !== value) answers[field] = value;
  });
}

/** For a choice that the server does not remember. */
export function choose(state, name, value) {
  edit(state, (riffle, { facts, answers }) => {
    if (HABITS.includes(name)) settleDoubt(riffle, facts, answers);
    riffle.how[name] = value;
  });
}

/** What was said before a correction goes, now that it is being said again. */
function settleDoubt(riffle, facts, answers) {
  if (riffle.seen.corrections === facts.corrections) return;
  for (const habit of HABITS) delete ownHabits(riffle, answers)[habit];
  riffle.seen.corrections = facts.corrections;
}

// The outbox.

/** Moves the riffle in hand to the outbox, or if it came from there, frees it to be sent again. */
export function finish(state) {
  const { riffle, isBack, facts, answers } = inHand(state);
  const fields = FIELDS[riffle.method];
  const finished = { ...pick(riffle, ["method", "draft", "kind"]), how: { ...riffle.how } };
  Object.assign(finished, { seen: { ...facts }, answers: pick(answers, fields) });
  Object.assign(finished, { date: riffle.date ?? today(), leaves: factsLeftBy(finished) });
  // The same taps keep their key, in case an earlier try is still on its way.
  finished.key = isBack && !riffle.isEdited ? riffle.key : newKey();
  if (isBack) {
    state.outbox[0] = finished;
    Object.assign(state.riffles[riffle.method], { kind: riffle.kind, how: forTheNext(riffle.how) });
  } else {
    state.outbox.push(finished);
    Object.assign(riffle, { draft: emptyDraft(riffle.method), how: forTheNext(riffle.how) });
    for (const field of fields) delete answers[field];
  }
  passOn(state, isBack ? state.outbox.slice(1) : [], finished.leaves);
  catchUp(state);
}

/** These belong to one riffle, and would misread the next. */
const forTheNext = ({ cut, first, start, otherHand, ...lasting }) => lasting;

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

export function noteSaved(state, { order, set_up }) {
  const { method } = state.outbox.shift();
  state.heard = set_up;
  if (order.length) passOn(state, state.outbox, { order: order.join(" ") }); // it may be repaired
  if (method === "typed") catchUp(state); // only the server knew what the text would teach it
}

/** It comes back unless the next riffle has been begun, as the pads must not change under a finger. */
export function noteRefused(state, refusal) {
  const [riffle] = state.outbox;
  const isBack = !state.riffles[riffle.method].draft.length;
  delete riffle.repair;
  Object.assign(riffle, { refusal, isBack, cameBackWith: isBack ? riffle.draft.length : 0 });
}

export function putBack(state) {
  Object.assign(state.outbox[0], { isBack: true, cameBackWith: 0 });
  state.method = state.outbox[0].method;
}

export function chooseRepair(state, repair) {
  Object.assign(state.outbox[0], { repair, refusal: "", isBack: false });
}

/** As if it had never been tapped, except that what was answered for it still stands. */
export function discard(state, moreAnswers = {}) {
  const { kind, answers, seen, leaves } = state.outbox.shift();
  const heir = state.outbox.find((riffle) => riffle.kind === kind) ?? state;
  const stands = heir !== state || state.riffles[state.method].kind === kind;
  heir.answers = { ...(stands && answers), ...moreAnswers, ...heir.answers };
  passOn(state, state.outbox, pick(seen, Object.keys(leaves)));
}

export function clear(state) {
  const { riffle, isBack } = inHand(state);
  if (isBack) return discard(state);
  riffle.draft = emptyDraft(riffle.method);
  delete riffle.how.otherHand;
}

/** `again` is what the recording was made with, and so what the next try needs. */
export function noteTakenBack(state, { set_up, again }) {
  state.heard = set_up;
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
    if (state.day !== today() && !riffle.draft.length) riffle.kind = usualKind(riffle.method);
  }
  state.day = today();
  catchUp(state);
}

/** Takes what is unsaved in `other`. A riffle under way whose place is taken waits in the outbox. */
export function takeOver(state, other) {
  if (!hasUnsaved(state)) Object.assign(state, pick(other, ["method", "answers"]));
  const keys = state.outbox.map(({ key }) => key);
  state.outbox.push(...other.outbox.filter(({ key }) => !keys.includes(key)));
  for (const riffle of Object.values(other.riffles)) {
    const own = state.riffles[riffle.method];
    if (!own.draft.length) state.riffles[riffle.method] = riffle;
    else if (riffle.draft.length && JSON.stringify(riffle.draft) !== JSON.stringify(own.draft)) {
      const refusal = byId("unfinished").innerHTML;
      const answers = pick(other.answers, FIELDS[riffle.method]);
      state.outbox.push({ ...riffle, answers, leaves: {}, key: newKey(), date: today(), refusal });
    }
  }
}

// Taps, cards and text going into the riffle in hand, and coming out again.
//
// Someone who is looking at the cards goes straight on after a refusal. So what is added to a
// refused riffle, beyond the length that it `cameBackWith`, may turn out to be the next riffle.

import { sidesOf } from "./pads.js";
import { orderOf } from "./photo-rows.js";
import { inHand } from "./riffles.js";

/** Typing no longer than this is a mend, however short the text. */
const A_FEW_KEYS = 6;

const areSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Whether the riffle in hand is a refused one, with no other begun behind it. */
const canGiveWay = (state, { riffle, isBack }) =>
  isBack && !state.riffles[riffle.method].draft.length;

function setAside(state, riffle, own, next) {
  state.riffles[riffle.method].draft = next;
  Object.assign(riffle, { draft: own, isBack: false, cameBackWith: 0 });
}

/** Sets a refused riffle aside. What was added to it since is the next one's. */
export function beginNext(state) {
  const hand = inHand(state);
  const { draft, cameBackWith } = hand.riffle;
  if (!cameBackWith || !canGiveWay(state, hand)) return;
  setAside(state, hand.riffle, draft.slice(0, cameBackWith), draft.slice(cameBackWith));
}

/** Taps complete a refused riffle only while it has room for them. */
export function tap(state, add) {
  const { riffle, setUp } = inHand(state);
  const longer = structuredClone(riffle.draft);
  add(longer, setUp.size);
  const [had, has] = [sidesOf(riffle.draft).length, sidesOf(longer).length];
  if (has === had || has > setUp.size) beginNext(state);
  add(inHand(state).riffle.draft, setUp.size);
}

/** A card that the refused order has already is the next order's. */
export function noteRepeat(state, card) {
  const { draft, cameBackWith = 0 } = inHand(state).riffle;
  if (draft.slice(0, cameBackWith).includes(card)) beginNext(state);
}

export function addCard(state, card) {
  const { draft } = inHand(state).riffle;
  if (!draft.includes(card)) draft.push(card); // another tab may have been first
}

/**
 * A touch on the box may only be to bring back the keyboard. So wherever the caret is, an unbroken
 * stretch of typing that is over half as long as the refused text is the next riffle.
 */
export function type(state, text, caret) {
  const hand = inHand(state);
  const { riffle } = hand;
  const texts = canGiveWay(state, hand) ? [riffle.beforeTyping ?? riffle.draft, riffle.draft] : [];
  const before = texts.find((earlier) => typedInto(earlier, text, caret) !== undefined);
  Object.assign(riffle, { draft: text, beforeTyping: before, cameBackWith: 0 });
  const added = before && typedInto(before, text, caret);
  if (added && added.length > Math.max(before.length / 2, A_FEW_KEYS)) {
    setAside(state, riffle, before, added);
  }
}

/** What was typed up to the caret, if that is all that has changed. */
function typedInto(before, text, caret) {
  const from = caret - (text.length - before.length);
  const isAll = from >= 0 && from <= caret && text.slice(0, from) + text.slice(caret) === before;
  return isAll ? text.slice(from, caret) : undefined;
}

/** `redraft` changes the cards. The picture has an undo of its own, which is no new mend. */
export function mend(state, redraft) {
  const { riffle } = inHand(state);
  const [before, last] = [riffle.draft, riffle.mends?.at(-1)];
  redraft(riffle);
  if (riffle.method === "typed") return;
  const cardsOf = (draft) => (riffle.method === "order" ? draft : sidesOf(draft));
  const isUndone =
    areSame(last?.after, before) && areSame(cardsOf(last.before), cardsOf(riffle.draft));
  if (isUndone) riffle.draft = riffle.mends.pop().before;
  else (riffle.mends ??= []).push({ before, after: [...riffle.draft] });
  riffle.cameBackWith &&= riffle.draft.length;
}

/** Takes back whichever came last, a tap or a mend. */
export function undo(state) {
  const { riffle } = inHand(state);
  if (areSame(riffle.mends?.at(-1)?.after, riffle.draft)) {
    riffle.draft = riffle.mends.pop().before;
    riffle.cameBackWith &&= riffle.draft.length;
  } else {
    riffle.draft.pop();
    // Its end is being tapped again, so one tap too many is a slip and not the next riffle.
    if (riffle.draft.length < riffle.cameBackWith) riffle.cameBackWith = 0;
  }
}

/**
 * A reading takes seconds to come, so the screen may have moved on. It is for the order that it was
 * taken for: a refused one if that was being shown, and else the one under way.
 */
export function takeReading(state, rows, isNew) {
  const [first] = state.outbox;
  const isBack = first?.isBack && first.method === "order";
  if (isBack && isNew) Object.assign(first, { isBack: false, cameBackWith: 0 });
  const riffle = isBack && !isNew ? first : state.riffles.order;
  Object.assign(riffle, { photo: rows, draft: orderOf(rows) });
  if (riffle === first) Object.assign(riffle, { isEdited: true, cameBackWith: 0 });
}

// The riffle in hand as the cards that mend.js shows, and those cards as a riffle again.

import { ENDS, SIDES, sidesOf } from "./pads.js";
import { request } from "./page.js";
import { deckOf, topSymbolOf } from "./record-view.js";
import { fieldsOf, today } from "./set-up.js";

/** Only the server can read a text, so it says what cards are in one. */
export function readTyped({ riffle, facts, answers }, who) {
  const asSent = { ...riffle, seen: facts, answers, date: today() };
  return request("/record/cards", fieldsOf(asSent, who, 0));
}

/** `typed` is from readTyped. Returns the arguments of Mender.show. */
export function pictureOf({ riffle, setUp }, typed) {
  const { method, draft } = riffle;
  if (method === "typed") return [typed.cards, typed.about];
  if (method === "order") return [draft, { deck: deckOf(setUp), from: "top card" }];
  const top = topSymbolOf(riffle, setUp) || SIDES[method][0].symbol;
  const halves = SIDES[method].map(({ symbol, name }, card) => {
    return { card, name: name.toLowerCase(), half: symbol === top ? "T" : "B" };
  });
  return [sidesOf(draft), { size: setUp.size, from: ENDS[setUp.read]?.[0], halves }];
}

export function setCards(riffle, cards, typed) {
  if (riffle.method === "order") riffle.draft = cards;
  else if (riffle.method in SIDES) riffle.draft = cards.map((side) => ({ side, cards: 1 }));
  else {
    typed.cards = cards;
    riffle.draft = typed.text = typed.prefix + written(cards, typed);
    if (typed.says_first && cards.length) riffle.how.first = cards[0] === "T" ? "top" : "bottom";
  }
}

/** In the notation that it was typed in, so that the same answers read it. */
function written(cards, { notation }) {
  if (notation === "order") return cards.join(" ");
  const runs = cards.join("").match(/(.)\1*/gu) ?? [];
  if (notation === "symbols") return runs.join("");
  return runs.map((run) => (notation === "packets" ? run[0] : "") + run.length).join(" ");
}

// What a riffle is read with. The server remembers `facts` (collect/store/set_up.py), and the
// shuffler's `answers` stand in for some of them until a save has told the server.
//
// A riffle is {method, draft, kind, how, seen}. `kind` picks one of the server's two sittings,
// `how` holds the choices that are for this method alone, and `seen` the facts that were shown.

import { byId } from "./page.js";
import { SIDES, textOf } from "./pads.js";

export const SITTING = ["cards", "deck", "technique", "sitting_note"];
export const HABITS = ["read", "top"];
export const BEING_TAPPED = "tapped";
export const GIVEN = "given";
/** In the list of shuffles, for one that is to be named. No name can be this. */
export const UNNAMED = "?";
export const LISTED_SHUFFLES = [...byId("kind").elements.shuffle].map(({ value }) => value);
export const JOKERS = ["JK1", "JK2"];
export const { stacks: STACKS, ...SERVED } = JSON.parse(byId("recorder").dataset.setup);

const [STANDARD_DECK, MOST_CARDS] = ["52", 520];
/** The `answers` that each method takes, and that the server remembers afterwards. */
export const FIELDS = {
  spread: SITTING,
  sleeves: SITTING,
  order: ["start", ...SITTING],
  typed: SITTING,
};
/** Each method has its own, so no answer about a text or other pads changes how taps are read. */
export const HABITS_OF = { spread: HABITS, sleeves: ["read"], order: [], typed: HABITS };

export const wordsOf = (text) => text.split(" ").filter(Boolean);
export const pick = (values, names) =>
  Object.fromEntries(names.filter((name) => name in values).map((name) => [name, values[name]]));

/** The kind of shuffle, as it is sent. It is empty while one is yet to be named. */
export const shuffleOf = ({ shuffle = "riffle", shuffle_name = "" }) =>
  shuffle === UNNAMED ? shuffle_name.trim() : shuffle;
export const countsRiffles = (how) => ["riffle", "mixed"].includes(shuffleOf(how));

/** The fields that say what was done between two orders. */
export function doneIn(how) {
  return { shuffle: shuffleOf(how), riffles: countsRiffles(how) ? (how.riffles ?? "") : "" };
}

export function factOf({ method, kind }, field) {
  if (HABITS.includes(field) && method in SIDES) return `${method}_${field}`;
  return SITTING.includes(field) ? `${kind}_${field}` : field === "start" ? "order" : field;
}

export function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 10);
}

/** The facts whose change casts doubt on what the shuffler has answered for this riffle. */
export function groundsOf(riffle, answers) {
  if (riffle.method === "order") return answers.start ? ["order"] : [];
  return HABITS.some((habit) => riffle.how[habit]) ? ["corrections"] : [];
}

/** The facts that a riffle takes on trust. */
function trusted(riffle, answers) {
  const { method, how } = riffle;
  const unsaid = (field) => !(field in answers) && !(method === "order" && field === "cards");
  const blank = (field) => !how[field];
  const own = method === "typed" ? [...HABITS, "start"] : HABITS_OF[method];
  const fields = [...own.filter(blank), ...FIELDS[method].filter(unsaid)];
  return [...fields.map((one) => factOf(riffle, one)), ...groundsOf(riffle, answers)];
}

/** With the `changed` facts, which are no longer what the riffle was begun with. */
export function setUpOf(riffle, facts, answers) {
  const plain = (fact = "") => fact.trim().toLowerCase();
  const differs = (fact) => plain(riffle.seen[fact]) !== plain(facts[fact]);
  const changed = trusted(riffle, answers).filter(differs);
  // Taps read from the wrong end are still a riffle, so a changed answer is asked for again.
  const habit = (field, fact = factOf(riffle, field)) => {
    if (riffle.how[field]) return changed.includes("corrections") ? "" : riffle.how[field];
    return changed.includes(fact) && riffle.seen[fact] ? "" : (facts[fact] ?? "");
  };
  const said = {
    ...Object.fromEntries(SITTING.map((field) => [field, facts[factOf(riffle, field)]])),
    cards: facts[factOf(riffle, "cards")] || facts.riffle_cards || STANDARD_DECK,
    read: habit("read"),
    top: habit("top"),
    start: facts.order && "last",
    ...answers,
  };
  // The deck may have gone on since, and the old start would count those riffles again.
  if (riffle.method === "order" && changed.includes("order") && answers.start) said.start = "";
  if (riffle.kind === "mash") said.technique = "mash";
  const size = Math.min(Math.abs(parseInt(said.cards)) || 0, MOST_CARDS);
  const order = orderNamed(said.start === "last" ? facts.order : said.start, size, riffle.how);
  return { ...said, size, order, changed };
}

/** `start` is a stack's name, or cards. `jokers` counts those on top and those at the bottom. */
export function orderNamed(start, size, { jokers }) {
  if (!start || start === BEING_TAPPED) return null;
  if (start === "numbered") return Array.from({ length: size }, (_, place) => String(place + 1));
  if (!(start in STACKS)) return wordsOf(start);
  const [above, below] = wordsOf(jokers || "0 0").map(Number);
  return [...JOKERS.slice(0, above), ...STACKS[start], ...JOKERS.slice(above, above + below)];
}

/** What must be answered before a riffle can be read, if anything: its words, and its control. */
export function questionOf({ method, how }, { read, top, size, order, start, changed }) {
  const questions = {
    spread: [
      !read && ["Which card do you tap first?", "#reading [name=read]"],
      !top && ["Which hand takes the top half?", "#reading [name=top]"],
      !size && ["How many cards are in the deck?", "#sitting [name=cards]"],
    ],
    order: [
      !order?.length &&
        start !== BEING_TAPPED && ["What order was the deck in before?", "#chain [name=start]"],
    ],
    typed: [changed.includes("corrections") && ["Which end comes first?", "#typed [name=read]"]],
  };
  if (!shuffleOf(how)) return ["What is this shuffle called?", "#kind [name=shuffle_name]"];
  questions.sleeves = [questions.spread[0], questions.spread[2]];
  return questions[method].find(Boolean);
}

// A finished riffle also has its own `answers`, and is read with the facts that it has `seen`.

/** The facts that the server will hold once it has stored this riffle. */
export function factsLeftBy(riffle) {
  const setUp = setUpOf(riffle, riffle.seen, riffle.answers);
  const left = { ...setUp, cards: String(setUp.size) };
  if (riffle.method === "order") {
    // Cards that were left out are still in the deck. The server's reply says where.
    const missing = (setUp.order ?? []).filter((card) => !riffle.draft.includes(card));
    const order = [...new Set([...riffle.draft, ...missing])];
    Object.assign(left, { start: order.join(" "), cards: String(order.length) });
  }
  const habits = riffle.method in SIDES ? HABITS_OF[riffle.method] : [];
  const fields = [...habits, ...FIELDS[riffle.method]];
  const facts = fields.map((one) => [factOf(riffle, one), left[one]]);
  return { ...Object.fromEntries(facts), ...pick(left, habits) }; // a text goes by the latest taps
}

/** The form that the server takes. `latest` is the last recording that the page knows of. */
export function fieldsOf(riffle, who, latest) {
  const { method, draft, how, seen, answers, key, date, repair } = riffle;
  const setUp = setUpOf(riffle, seen, answers);
  const trust = { facts: pick(seen, trusted(riffle, answers)), latest, repair: repair?.words };
  const shared = { who, date, key, repair: repair?.number ?? "", seen: JSON.stringify(trust) };
  const sitting = { ...shared, ...pick(setUp, SITTING), new_sitting: riffle.newSitting || "" };
  if (method === "typed") return { ...sitting, ...how, ...doneIn(how), text: draft };
  if (method === "order") {
    const [start, text] = [(setUp.order ?? []).join(" "), draft.join(" ")];
    return { ...sitting, cards: "", notation: "order", ...doneIn(how), start, text };
  }
  const top = method === "sleeves" ? "D" : setUp.top;
  const text = textOf(draft, method);
  const reading = { read: setUp.read, top, other_hand: how.otherHand || "" };
  return { ...sitting, ...reading, tapped: true, text };
}

// Draws the recorder from what is kept. It changes nothing.

import { describeStart, endsOf } from "./cards.js";
import { ENDS, SIDES, drawPads, sidesOf } from "./pads.js";
import { byId, counted, element, fillIn, nounOf, showHtml, shufflesCounted } from "./page.js";
import {
  askedAbout,
  heldBack,
  inHand,
  isChanged,
  refusedOf,
  shownMethod,
  wisherOf,
} from "./riffles.js";
import {
  BEING_TAPPED,
  GIVEN,
  JOKERS,
  STACKS,
  UNNAMED,
  countsRiffles,
  shuffleOf,
  orderNamed,
  questionOf,
  wordsOf,
} from "./set-up.js";

const NAMES = { cards: "number of cards", deck: "deck's name", sitting_note: "note" };
const ASKED = { read: "which card comes first", top: "which hand takes the top half" };
const SIZES = "A deck order, or each packet's size as it came off the top: 2 9 14 6 21.";
const HOW_TO_TYPE = {
  overhand: SIZES,
  strip: SIZES,
  box: SIZES,
  cut: "A deck order, or how many cards were cut off: 24.",
};
const shown = { fault: "", unsent: "", news: "", question: "", subject: "" };
/** Enough of an outcome to tell what it is. */
const FIRST_LINES_PIXELS = 64;

/** The cards that an order is tapped from. */
export function deckOf({ start, order }) {
  return order ?? (start === BEING_TAPPED ? [...STACKS.sorted, ...JOKERS] : STACKS.sorted);
}

/** The symbol of the top half in this riffle, which is empty until the shuffler has said. */
export function topSymbolOf({ method, how }, setUp) {
  const usual = method === "sleeves" ? "D" : setUp.top;
  if (!usual || !how.otherHand) return usual;
  return SIDES[method].find(({ symbol }) => symbol !== usual).symbol;
}

/** `trouble` is with the connection, and `isSafe` says that the browser keeps the taps. */
export function drawRecorder(state, grid, { trouble, isSafe, isMending }) {
  const hand = inHand(state);
  for (const part of document.querySelectorAll("[data-for]")) {
    const givesWay = isMending && part.matches(".tapping");
    part.hidden = givesWay || !part.dataset.for.includes(shownMethod(state));
  }
  byId("mender").hidden = !isMending;
  byId("mend").textContent = isMending ? "Done" : "Mend";
  drawForms(state, hand);
  drawEntry(state, hand, grid);
  drawOutbox(state, hand, trouble, isSafe, isMending);
  drawNews(state, hand);
}

function drawForms(state, { riffle, setUp, facts, answers }) {
  const { method, draft, how } = riffle;
  fillIn(byId("method"), { method: shownMethod(state) });
  drawShuffle(riffle);
  const asked = askedAbout(state).setUp;
  fillIn(byId("reading"), asked);
  fillIn(byId("sitting"), setUp);
  const start = nameOfStart(setUp, how);
  fillIn(byId("chain"), { riffles: "1", ...how, start });
  byId("chain").querySelector("[value=last]").disabled = !facts.order;
  byId("chain").querySelector(`[value=${BEING_TAPPED}]`).textContent = state.byPhoto
    ? "a picture"
    : "another: tap it in";
  const given = byId("chain").querySelector(`[value=${GIVEN}]`);
  given.hidden = start !== GIVEN && (start !== "" || !answers.start?.includes(" "));
  given.textContent = start ? "the order below" : "the order given before";
  byId("chain").elements.jokers.closest("label").hidden = !(setUp.start in STACKS);
  if (method === "typed") {
    const doubted = setUp.changed.includes("corrections") && { read: "", top: "" };
    fillIn(byId("typed"), { ...how, ...doubted, text: draft });
  }
  byId("other-hand").checked = Boolean(how.otherHand);
  byId("new-sitting").checked = Boolean(wisherOf(state).newSitting);

  const summary = [
    method !== "order" && `${setUp.cards || "?"} cards`,
    method in SIDES && asked.read && `${ENDS[asked.read][0]} first`,
    setUp.deck,
    setUp.technique,
    method === "sleeves" && "top half turned end for end",
  ].filter(Boolean);
  byId("settings-summary").textContent = summary.length
    ? `Set up: ${summary.join(", ")}`
    : "Set up";
}

function drawShuffle(riffle) {
  const { how } = riffle;
  const areRiffles = countsRiffles(how);
  const label = (form, name) => byId(form).elements[name].closest("label");
  fillIn(byId("kind"), { shuffle: "riffle", ...how });
  label("kind", "shuffle_name").hidden = how.shuffle !== UNNAMED;
  label("chain", "riffles").hidden = !areRiffles;
  for (const name of ["top", "first", "cut", "riffles", "separated"])
    label("typed", name).hidden = !areRiffles;
  label("typed", "text").querySelector("span").textContent = `The ${nounOf(riffle)}`;
  label("typed", "text").querySelector("small").hidden = !areRiffles;
  byId("other-text").hidden = areRiffles;
  say(byId("other-text"), HOW_TO_TYPE[shuffleOf(how)] ?? "The deck's order after it: AS 2S…");
}

function nameOfStart({ start, order }, how) {
  if (!start.includes(" ")) return start;
  const fits = (name) => String(orderNamed(name, order.length, how)) === String(order);
  return [...Object.keys(STACKS), "numbered"].find(fits) ?? GIVEN;
}

function drawEntry(state, { riffle, setUp, isBack }, grid) {
  const { method, draft } = riffle;
  const isTheStart = method === "order" && setUp.start === BEING_TAPPED;
  let [tapped, whole] = [draft.length, draft.length];
  if (method in SIDES) {
    [tapped, whole] = [sidesOf(draft).length, setUp.size];
    drawPads(draft, method, whole, topSymbolOf(riffle, setUp), setUp.read);
  } else if (method === "order") {
    whole = isTheStart ? tapped : deckOf(setUp).length;
    grid.show(deckOf(setUp), draft);
    const after = countsRiffles(riffle.how) || isTheStart ? "" : `${shuffleOf(riffle.how)}: `;
    say(byId("grid-note"), `${after}top card first`);
    const isWaiting = !isBack && state.outbox.some((one) => one.method === method);
    const ofTheStart = state.byPhoto
      ? "First a picture of the deck as it is, before you shuffle."
      : "Tap the deck as it is now, before you shuffle.";
    const next =
      state.byPhoto && setUp.order && !draft.length
        ? ` Now ${nounOf(riffle)}, and take a picture.`
        : "";
    byId("start-check").textContent = isTheStart
      ? ofTheStart
      : isWaiting && setUp.start === "last"
        ? "It goes on from the order that is not saved yet."
        : describeStart(setUp.order) + (next && `.${next}`);
  }
  const over = tapped > whole ? `: ${tapped - whole} too many` : "";
  byId("count").textContent = isTheStart
    ? counted(tapped, "card")
    : `${tapped} of ${whole} cards${over}`;
  byId("count").classList.toggle("over", tapped > whole);
  byId("save").textContent = isTheStart ? "Start from this" : "Save";
  byId("save").classList.toggle("primary", tapped > 0 && tapped === whole);
  for (const id of ["back", "mend", "clear", "save"]) byId(id).ariaDisabled = String(!tapped);
}

/** Only a change is written, or a screen reader would say it at every tap. */
const say = (part, words) => part.textContent !== words && (part.textContent = words);

/** Until the next tap. */
export function sayRepeated(draft, card) {
  const place = draft.indexOf(card) + 1;
  if (place) say(byId("grid-note"), `${card} is already card ${place}`);
}

/** An order that is another shuffle has no card to mend, so the offer to take it comes first. */
const isAnOffer = () => Boolean(byId("fault").querySelector("[data-asks~=shuffle] .repairs"));

function drawOutbox(state, { riffle, setUp, isBack }, trouble, isSafe, isMending) {
  const refused = refusedOf(state);
  const fault = refused?.refusal ?? "";
  const isNew = fault && fault !== shown.fault;
  if (fault !== shown.fault) {
    showHtml(byId("fault"), (shown.fault = fault));
    const areSizes =
      refused?.method === "typed" && !countsRiffles(refused.how) && !/[a-z]/i.test(refused.draft);
    byId("mend-refused").hidden = isAnOffer() || areSizes;
    byId("fault")[isAnOffer() ? "after" : "before"](byId("fault-actions"));
  }
  const isOutdated =
    Boolean(refused && (isChanged(refused) || heldBack(state))) ||
    (isBack && setUp.changed.length > 0);
  byId("fault").classList.toggle("edited", isOutdated);
  byId("fault-actions").hidden = !fault || isMending;
  byId("put-back").hidden = byId("discard").hidden = isBack;
  const isWhole = refused?.method === "order" && refused.leaves.order === refused.draft.join(" ");
  byId("go-on").hidden = !isWhole || isOutdated;

  const waiting = shufflesCounted(state.outbox.slice(fault ? 1 : 0));
  const notes = [
    !isSafe && "This browser is not keeping your taps, so a reload would lose what is unsaved.",
    fault && state.outbox.length > 1 && `Waiting behind the one below: ${waiting}.`,
    fault &&
      !isBack &&
      state.outbox.length === 1 &&
      `An earlier ${nounOf(refused)} is not saved: see below.`,
    state.outbox.length &&
      !fault &&
      trouble &&
      `${trouble} Kept in this browser until it can be saved: ${waiting}. You can go on tapping.`,
  ].filter(Boolean);
  byId("waiting").textContent = notes.join(" ");
  byId("waiting").hidden = !notes.length;

  // The pads must not move far under a finger.
  const isAtRest = isBack || !riffle.draft.length;
  const unsent = !fault && trouble ? state.outbox.at(-1)?.key : "";
  if (isNew && isAtRest && isAnOffer()) byId("fault").scrollIntoView({ block: "nearest" });
  else if (isNew) reveal(byId("fault"), isAtRest);
  else if (unsent && unsent !== shown.unsent && isAtRest) reveal(byId("waiting"), true);
  shown.unsent = unsent;
}

function drawNews(state, hand) {
  const [{ heard }, held] = [state, heldBack(state)];
  const { riffle, setUp, facts, isBack } = held ?? hand;
  byId("moved").hidden = !heard.moved_to;
  for (const name of byId("moved").querySelectorAll("b")) name.textContent = heard.moved_to;
  const asked = askedAbout(state);
  byId("held").hidden = !held || asked.isBack || Boolean(heard.moved_to);
  const changes = heard.moved_to ? [] : changesInWords(setUp.changed, facts, riffle);
  const kept = isBack
    ? `${held ? "An earlier" : "This"} ${nounOf(riffle)} is not saved yet.`
    : riffle.draft.length && "Your taps are kept.";
  const words = ["This page was out of date.", ...changes, kept].filter(Boolean).join(" ");
  const news = changes.length ? words : "";
  if (news !== shown.news)
    byId("news").replaceChildren(...(news ? [element("p", "caution", news)] : []));

  // Only what has just come up is opened or scrolled to, so that the page stays where it is put.
  const [question = "", control] = questionOf(asked.riffle, asked.setUp) ?? [];
  if (question && question !== shown.question) unfold(control);
  const subject = heard.moved_to ?? changes.join();
  if (subject && subject !== shown.subject) byId("notices").scrollIntoView({ block: "nearest" });
  Object.assign(shown, { news, question, subject });
}

const fieldOf = (fact) => fact.slice(fact.indexOf("_") + 1);

/** Turning a sitting round forgets both habits, which is one piece of news. */
function changesInWords(changed, facts, riffle) {
  const forgotten = changed.filter((fact) => fieldOf(fact) in ASKED && !facts[fact]);
  const again = forgotten.map((fact) => ASKED[fieldOf(fact)]).join(" and ");
  const others = changed.filter((fact) => !forgotten.includes(fact));
  return [
    again && `A sitting was turned round, so say again ${again}.`,
    ...others.map((fact) => inWords(fact, facts[fact], riffle)),
  ].filter(Boolean);
}

function inWords(fact, value, { method }) {
  if (fact === "order") {
    return value ? `Your last order is now ${endsOf(wordsOf(value))}.` : "No last order is stored.";
  }
  if (fact === "corrections") return `A recording was corrected, so say again ${ASKED.read}.`;
  const field = fieldOf(fact);
  if (field in ASKED) {
    return `Your answer to ${ASKED[field]} was changed${method === "typed" ? "" : ": check it"}.`;
  }
  return `The ${NAMES[field] ?? field} is now ${value ? `“${value}”` : "not said"}.`;
}

/** Opens whatever hides a control, and returns it. */
export function unfold(selector) {
  const control = document.querySelector(selector);
  (control.closest("details") ?? byId("settings")).open = true;
  return control;
}

/**
 * Scrolls down towards a part, but not so far that the count is lost from sight. The first lines of
 * an outcome matter more than the count, where a large grid leaves no room for both.
 */
export function reveal(part, isOutcome = false) {
  const { top, bottom } = part.getBoundingClientRect();
  const toTheCount = byId("entry").getBoundingClientRect().top - 6;
  const least = isOutcome ? Math.min(bottom, top + FIRST_LINES_PIXELS) - innerHeight : 0;
  const most = Math.min(Math.max(bottom - innerHeight, 0), toTheCount);
  // Back up to a count that is out of sight only for an outcome, and as far as that stays in sight.
  scrollBy(0, Math.max(most, least));
}

// A real spread, tapped in card by card or photographed.

import { CardGrid, describeStart } from "./cards.js";
import { Mender } from "./mend.js";
import {
  Kept,
  Refused,
  byId,
  element,
  fillIn,
  isShortcut,
  request,
  showHtml,
  showTrouble,
  valuesOf,
} from "./page.js";
import { PhotoCheck } from "./photo.js";
import { orderOf, withOrder } from "./photo-rows.js";

const stacks = JSON.parse(byId("real").dataset.stacks);
const kept = new Kept("spread", { how: valuesOf(byId("how")), cards: [], way: "taps", rows: [] });
const grid = new CardGrid(byId("grid"), byId("tapped"), (card) =>
  change(({ cards }) => cards.push(card)),
);
const mender = new Mender(byId("mender"), (cards) => change((state) => (state.cards = cards)));
const photo = new PhotoCheck((rows) =>
  change((state) => {
    Object.assign(state, { rows, cards: orderOf(rows) });
    state.how.read = "top-first";
  }),
);
let isMending = false;

function change(alter) {
  kept.change(alter);
  byId("threads").replaceChildren();
  draw();
}

function draw() {
  const { how, cards, way, rows } = kept.value;
  const deck = stacks[how.start];
  fillIn(byId("how"), how);
  fillIn(byId("way"), { way });
  grid.show(deck, cards);
  byId("start-check").textContent = describeStart(deck);
  byId("count").textContent = `${cards.length} of ${deck.length} cards`;
  byId("save").classList.toggle("primary", cards.length === deck.length);
  isMending &&= cards.length > 0;
  byId("mender").hidden = !isMending;
  byId("tapping").hidden = byId("back").hidden = isMending || way === "photo";
  byId("photographing").hidden = isMending || way !== "photo";
  if (way === "photo") photo.show(withOrder(rows, cards), { start: how.start });
  byId("mend").textContent = isMending ? "Done" : "Mend";
  byId("mend").ariaDisabled = String(!cards.length);
  const from = how.read === "drop-order" ? "bottom card" : "top card";
  if (isMending) mender.show(cards, { deck, from });
}

/** Opens the picture, with the card at `place` picked if one is given, or closes it. */
function mend(isOpen, place) {
  isMending = isOpen;
  draw();
  if (isMending && place !== undefined) mender.pick(place);
  byId("entry").focus({ preventScroll: true });
  byId("entry").scrollIntoView();
}

function complain(error) {
  showTrouble(byId("threads"), error);
  const { how, cards } = kept.value;
  const deck = stacks[how.start];
  const isWhole = cards.length === deck.length && deck.every((card) => cards.includes(card));
  if (!(error instanceof Refused) || isWhole || isMending || !cards.length) return;
  const offer = element("button", "primary", "Mend it in the picture");
  offer.onclick = () => (offer.remove(), mend(true));
  byId("threads").append(offer);
}

async function drawThreads() {
  const { how, cards } = kept.value;
  await request("/find/threads", { ...how, deck: cards.join(" ") }).then(
    (html) => showHtml(byId("threads"), html),
    complain,
  );
  byId("threads").focus();
}

const undo = () => change(({ cards }) => cards.pop());

addEventListener("keydown", (event) => {
  if (!isShortcut(event)) return;
  if (event.key === "Enter" && event.target === byId("entry")) return drawThreads();
  if (isMending || kept.value.way === "photo") return;
  if (event.key === "Backspace") undo();
  else if (!grid.takeKey(event.key)) return;
  event.preventDefault();
  byId("entry").focus({ preventScroll: true });
});
byId("how").oninput = () => change((state) => (state.how = valuesOf(byId("how"))));
byId("way").oninput = ({ target }) => change((state) => (state.way = target.value));
byId("how").onsubmit = (event) => {
  event.preventDefault();
  drawThreads();
};
byId("back").onclick = undo;
byId("mend").onclick = () => mend(!isMending);
byId("tapped").onclick = ({ target }) =>
  mend(true, kept.value.cards.lastIndexOf(target.closest("[data-card]")?.dataset.card));
byId("clear").onclick = () =>
  confirm("Clear every card?") && change((state) => Object.assign(state, { cards: [], rows: [] }));
byId("save").onclick = drawThreads;
// Back may bring this page as it was before more cards were tapped on a later visit.
addEventListener("pageshow", () => {
  const shown = JSON.stringify(kept.value);
  kept.reread();
  if (JSON.stringify(kept.value) !== shown) change(() => {});
});
change(() => {});

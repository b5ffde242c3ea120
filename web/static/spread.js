// A real spread, tapped in card by card.

import { CardGrid, describeStart } from "./cards.js";
import {
  Kept,
  byId,
  fillIn,
  isShortcut,
  request,
  showHtml,
  showTrouble,
  valuesOf,
} from "./page.js";

const stacks = JSON.parse(byId("real").dataset.stacks);
const kept = new Kept("spread", { how: valuesOf(byId("how")), cards: [] });
const grid = new CardGrid(byId("grid"), byId("tapped"), (card) =>
  change(({ cards }) => cards.push(card)),
);

function change(alter) {
  kept.change(alter);
  const { how, cards } = kept.value;
  const deck = stacks[how.start];
  fillIn(byId("how"), how);
  grid.show(deck, cards);
  byId("start-check").textContent = describeStart(deck);
  byId("count").textContent = `${cards.length} of ${deck.length} cards`;
  byId("save").classList.toggle("primary", cards.length === deck.length);
  byId("threads").replaceChildren();
}

async function drawThreads() {
  const { how, cards } = kept.value;
  await request("/find/threads", { ...how, deck: cards.join(" ") }).then(
    (html) => showHtml(byId("threads"), html),
    (error) => showTrouble(byId("threads"), error),
  );
  byId("threads").focus();
}

const undo = () => change(({ cards }) => cards.pop());

addEventListener("keydown", (event) => {
  if (!isShortcut(event)) return;
  if (event.key === "Enter" && event.target === byId("entry")) return drawThreads();
  if (event.key === "Backspace") undo();
  else if (!grid.takeKey(event.key)) return;
  event.preventDefault();
  byId("entry").focus({ preventScroll: true });
});
byId("how").oninput = () => change((state) => (state.how = valuesOf(byId("how"))));
byId("how").onsubmit = (event) => {
  event.preventDefault();
  drawThreads();
};
byId("back").onclick = undo;
byId("clear").onclick = () => confirm("Clear every card?") && change((state) => (state.cards = []));
byId("save").onclick = drawThreads;
// Back may bring this page as it was before more cards were tapped on a later visit.
addEventListener("pageshow", () => {
  const shown = JSON.stringify(kept.value);
  kept.reread();
  if (JSON.stringify(kept.value) !== shown) change(() => {});
});
change(() => {});

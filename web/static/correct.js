// A recording's page: the picture and the text are two views of one correction.

import { Mender } from "./mend.js";
import { byId } from "./page.js";

const HALVES = [
  { card: "T", name: "top half", half: "T" },
  { card: "B", name: "bottom half", half: "B" },
];

const form = byId("correction");
const { text, version, cards: size } = form.elements;
const fields = [...form.querySelectorAll(".field [name]")];
const deck = form.dataset.start.split(" ").filter(Boolean);
const isEdited = (field) => field.value !== field.defaultValue;

const mender = new Mender(byId("mender"), (cards) => {
  text.value = cards.join(deck.length ? " " : "");
  afterEdit();
});

/** The text's cards, if it is in the page's own notation or the server has just read it. */
function cardsTyped() {
  const isCard = (card) => (deck.length ? /^\w+$/ : /^[TB]$/).test(card);
  const typed = text.value.toUpperCase().match(deck.length ? /[^\s,]+/g : /\S/g) ?? [];
  const refused = form.querySelector("[data-cards]")?.dataset.cards.split(" ");
  if (!isEdited(text) && refused?.every(isCard)) return refused;
  return typed.every(isCard) ? typed : null;
}

/** A size that only this riffle's own length gave yields to a standard deck's. */
function sizeFor(cards) {
  const standard = Number(form.dataset.openSize);
  const isStandard = standard && cards?.length === standard && !isEdited(size);
  return isStandard ? standard : parseInt(size.value) || 0;
}

function draw() {
  const cards = cardsTyped();
  byId("mender").hidden = !cards;
  const about = deck.length ? { deck } : { halves: HALVES, size: sizeFor(cards) };
  if (cards) mender.show(cards, { ...about, from: "top card" });
  form.classList.toggle("unsaved", fields.some(isEdited));
  // A repair is sent as its number, which would stand for another repair of another text.
  // Hiding the repairs would move the cards under a finger.
  const isOtherText = fields.some((field) => field.name !== "note" && isEdited(field));
  for (const offer of form.querySelectorAll("[name=repair], [name=carry]")) {
    offer.disabled = isOtherText;
  }
}

/** The correction is kept with this step of the history, so a new visit starts from what is stored. */
function afterEdit() {
  draw();
  const values = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  history.replaceState({ ...history.state, correction: { version: version.value, values } }, "");
}

/** After a reload or Back, unless the recording is no longer the one that was being corrected. */
function resume({ version: madeFrom, values }) {
  if (madeFrom === version.value) fields.forEach((field) => (field.value = values[field.name]));
  else byId("overtaken").hidden = values.text === text.value;
}

form.addEventListener("input", afterEdit);

// On a phone the tools start below the screen, and a picked card would seem to offer nothing.
mender.picture.addEventListener("click", () => mender.tools.scrollIntoView({ block: "nearest" }));

byId("stored").onclick = ({ target, clientX }) => {
  const [stripe, card] = [target.closest(".stripe"), target.closest(".card")];
  if (byId("mender").hidden || !(stripe || card)) return;
  const { left, width } = (stripe ?? card).getBoundingClientRect();
  const along = stripe && Math.floor(((clientX - left) / width) * stripe.viewBox.baseVal.width);
  mender.pick(along ?? [...card.parentElement.children].indexOf(card));
  byId("mender").scrollIntoView();
};

if (history.state?.correction) resume(history.state.correction);
draw();
form.querySelector(".why-not")?.scrollIntoView();

// A recording's page: the picture and the text are two views of one correction.

import { Mender } from "./mend.js";
import { byId } from "./page.js";

const HALVES = [
  { card: "T", name: "top half", half: "T" },
  { card: "B", name: "bottom half", half: "B" },
];

const form = byId("correction");
const { text, version, cards: size } = form.elements;
const deck = form.dataset.start.split(" ").filter(Boolean);
const announce = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

const mender = new Mender(byId("mender"), (cards) => {
  text.value = cards.join(deck.length ? " " : "");
  announce(text);
});

/** The text's cards, if it is in the page's own notation or the server has just read it. */
function cardsTyped() {
  const isCard = (card) => (deck.length ? /^\w+$/ : /^[TB]$/).test(card);
  const typed = text.value.toUpperCase().match(deck.length ? /[^\s,]+/g : /\S/g) ?? [];
  const refused = form.querySelector("[data-cards]")?.dataset.cards.split(" ");
  if (text.value === text.defaultValue && refused?.every(isCard)) return refused;
  return typed.every(isCard) ? typed : null;
}

function draw() {
  const cards = cardsTyped();
  byId("mender").hidden = !cards;
  const about = deck.length ? { deck } : { halves: HALVES, size: parseInt(size.value) || 0 };
  if (cards) mender.show(cards, { ...about, from: "top card" });
  form.classList.toggle("edited", text.value !== text.defaultValue);
}

/** After a reload, an unsaved correction is put back with the version that it was made from. */
function dropIfOvertaken() {
  if (version.value === form.dataset.version) return;
  byId("overtaken").hidden = text.value === text.defaultValue;
  form.reset();
  version.value = form.dataset.version;
  form.querySelectorAll(".field [name]").forEach(announce);
}

form.addEventListener("input", ({ target }) => {
  if (target === version) return setTimeout(dropIfOvertaken);
  announce(version);
  draw();
});

byId("stored").onclick = ({ target, clientX }) => {
  const [stripe, card] = [target.closest(".stripe"), target.closest(".card")];
  if (byId("mender").hidden || !(stripe || card)) return;
  const { left, width } = (stripe ?? card).getBoundingClientRect();
  const along = stripe && Math.floor(((clientX - left) / width) * stripe.viewBox.baseVal.width);
  mender.pick(along ?? [...card.parentElement.children].indexOf(card));
  byId("mender").scrollIntoView();
};

draw();
form.querySelector(".why-not")?.scrollIntoView();

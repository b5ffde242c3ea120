// Try's forms, kept from holding choices that refuse each other.

import { showNeededFields } from "./needed-fields.js";

const USUAL_CARDS = 60;
const USUAL_SHARE_OF_LANDS = 0.4;
const ABOUT_LANDS = /\b(lands?|mana|keepable)\b/i;

const form = document.querySelector("form.panel");
const { event, shuffle, riffles, routine, repeats, cards, lands, holding } = form.elements;
const deckKind = form.elements["deck-kind"];

function suitTheDeckToTheEvent() {
  if (ABOUT_LANDS.test(event.value)) {
    if (deckKind.value === "packs") deckKind.value = "own";
    if (deckKind.value === "own" && !holding.value && !lands.value) assumeLands();
  } else if ([...event.list.options].some(({ value }) => value === event.value)) {
    // The other suggestions are for whole packs of playing cards.
    if (lands.value || holding.value || cards.value % 52 > 2) cards.value = "";
    lands.value = holding.value = "";
    deckKind.value = "packs";
  }
  showNeededFields();
}

function suitTheSizeToTheDeck() {
  if (deckKind.value === "own" && !holding.value && !lands.value) assumeLands();
  if (deckKind.value === "packs" && cards.value % 52 > 2) cards.value = "";
}

async function readTheFile({ target }) {
  const [file] = target.files;
  if (file) form.elements[target.dataset.fills].value = await file.text();
}

function assumeLands() {
  cards.value ||= USUAL_CARDS;
  lands.value = Math.round(USUAL_SHARE_OF_LANDS * cards.value) || "";
}

function nameTheCount() {
  const name = { "": "Riffles", mash: "Mashes" }[shuffle.value] ?? "How many";
  riffles.labels[0].querySelector("span").textContent = name;
}

addEventListener("pageshow", nameTheCount);
shuffle.addEventListener("change", () => {
  if (shuffle.value) routine.value = repeats.value = "";
  nameTheCount();
});
routine.addEventListener("input", () => {
  if (routine.value) riffles.value = shuffle.value = "";
  nameTheCount();
});
riffles.addEventListener("input", () => riffles.value && (routine.value = repeats.value = ""));
if (event) {
  event.addEventListener("input", suitTheDeckToTheEvent);
  deckKind.addEventListener("change", suitTheSizeToTheDeck);
  form.querySelector("[data-fills]").addEventListener("change", readTheFile);
  lands.addEventListener("change", () => lands.value && (cards.value ||= USUAL_CARDS));
}

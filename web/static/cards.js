// Card faces, and the grid in which a deck's order is tapped in.

import { element } from "./page.js";

const RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };
const RANK_KEYS = { T: "10", 0: "10", 1: "A" };
const SUITS = { S: ["♠", "spades"], H: ["♥", "hearts"], C: ["♣", "clubs"], D: ["♦", "diamonds"] };
const CARDS_ECHOED = 9;
const CARDS_IN_A_ROW = 13;

const isJoker = (card) => card.startsWith("JK");

function partsOf(card) {
  const suit = card.at(-1);
  return suit in SUITS ? { rank: card.slice(0, -1), suit } : { rank: card, suit: "" };
}

export function cardFace(card, tag = "span") {
  const { rank, suit } = partsOf(card);
  const [pip, name] = SUITS[suit] ?? ["", isJoker(card) ? "plain joker" : "plain"];
  const face = element(tag, `card ${name}`, rank);
  face.append(element("i", "", pip && `${pip}\ufe0e`));
  face.ariaLabel = suit
    ? `${RANK_NAMES[rank] ?? rank} of ${name}`
    : card.replace("JK", "joker ").trim();
  face.dataset.card = card;
  if (tag === "span") face.role = "img";
  return face;
}

export const inSigns = (cards) => cards.replace(/[SHCD]\b/g, (suit) => `${SUITS[suit][0]}\ufe0e`);

export function endsOf(order) {
  const shown = (cards) => inSigns(cards.join(" "));
  return `${shown(order.slice(0, 3))} … ${shown(order.slice(-3))}`;
}

export const describeStart = (start) =>
  start ? `Check that it began, top first: ${endsOf(start)}` : "";

/** One stop for Tab, with the arrow keys moving among the cards inside. */
export function moveByArrows(group) {
  group.addEventListener("keydown", (event) => {
    const cards = [...group.querySelectorAll("button")];
    const here = cards.indexOf(event.target);
    const column = cards.filter((card) => card.offsetLeft === event.target.offsetLeft);
    const level = column.indexOf(event.target);
    const next = {
      ArrowLeft: cards[here - 1],
      ArrowRight: cards[here + 1],
      ArrowUp: column[level - 1],
      ArrowDown: column[level + 1],
    }[event.key];
    if (!next) return;
    event.preventDefault();
    for (const card of cards) card.tabIndex = card === next ? 0 : -1;
    next.focus();
  });
}

export function cardButtons(cards) {
  return cards.map((card, place) =>
    Object.assign(cardFace(card, "button"), { tabIndex: place ? -1 : 0 }),
  );
}

export class CardGrid {
  #cards = [];
  #tapped = [];
  #rank = "";

  /** `onRepeat(card)` is called first for a card that has been tapped already, and may free it. */
  constructor(grid, echo, onPick, onRepeat = () => {}) {
    Object.assign(this, { grid, echo, onPick, onRepeat });
    grid.onclick = (event) => this.#pick(event.target.closest("button")?.dataset.card);
    grid.onmousedown = (event) => event.preventDefault(); // so that Enter still saves
    moveByArrows(grid);
  }

  /** The layout is by suit and rank whatever the deck's order, so that fingers can learn it. */
  show(deck, tapped) {
    const place = (card) => RANKS.indexOf(partsOf(card).rank) + 1 || Number(card) || 0;
    const byPlace = (one, other) => place(one) - place(other) || one.localeCompare(other);
    const suits = [...Object.keys(SUITS), ""].map((suit) =>
      deck.filter((card) => partsOf(card).suit === suit).sort(byPlace),
    );
    if (String(suits.flat()) !== String(this.#cards)) {
      this.#cards = suits.flat();
      const buttons = cardButtons(this.#cards);
      this.grid.replaceChildren(
        ...suits
          .filter((suit) => suit.length)
          .map((suit) => {
            const row = element("div");
            row.append(...buttons.splice(0, suit.length));
            return row;
          }),
      );
    }
    this.#tapped = tapped;
    for (const button of this.grid.querySelectorAll("button")) {
      button.ariaDisabled = String(tapped.includes(button.dataset.card));
    }
    const echoed = this.echo.matches(".whole") ? tapped : tapped.slice(-CARDS_ECHOED);
    this.echo.style.setProperty("--rows", Math.ceil(deck.length / CARDS_IN_A_ROW));
    this.echo.replaceChildren(...echoed.map((card) => cardFace(card)));
  }

  /** A rank and then a suit pick a card, and 1* or 2* a joker. Returns whether the key is one. */
  takeKey(typed) {
    const key = typed.toUpperCase();
    const rank = RANK_KEYS[key] ?? key;
    if (RANKS.includes(rank)) {
      this.#rank = rank;
    } else if (key in SUITS || key === "*") {
      const jokers = this.#cards.filter(isJoker);
      const joker = jokers.find((one) => one === `JK${this.#rank.replace("A", "1")}`) ?? jokers[0];
      const card = key === "*" ? joker : this.#rank && this.#rank + key;
      if (card) this.#pick(card);
      this.#rank = "";
    } else return false;
    return true;
  }

  #pick(card) {
    if (this.#tapped.includes(card)) this.onRepeat(card);
    if (this.#cards.includes(card) && !this.#tapped.includes(card)) return this.onPick(card);
    const used = [...this.grid.querySelectorAll("button")].find((one) => one.dataset.card === card);
    used?.animate({ outline: ["4px solid var(--red)", "4px solid transparent"] }, 700);
  }
}

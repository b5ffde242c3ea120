// The two pads: taps in, and a drawing and a line of text out.
// A tap is {side, cards, sized}. `sized` means that it was given as a packet, not card by card.

import { byId } from "./page.js";

export const SIDES = {
  spread: [
    { symbol: "L", name: "Left", keys: "fl" },
    { symbol: "R", name: "Right", keys: "jr" },
  ],
  sleeves: [
    { symbol: "U", name: "Upright", keys: "fu" },
    { symbol: "D", name: "Upside down", keys: "jd" },
  ],
};

/** The card that is tapped first, and the last. */
export const ENDS = {
  "top-first": ["top card", "bottom card"],
  "drop-order": ["bottom card", "top card"],
};

export const sidesOf = (taps) => taps.flatMap((tap) => Array(tap.cards).fill(tap.side));

/** As packets if any was tapped as one, since a miscount can then be offered repairs. */
export function textOf(taps, method) {
  const symbols = sidesOf(taps)
    .map((side) => SIDES[method][side].symbol)
    .join("");
  if (!taps.some((tap) => tap.sized)) return symbols;
  return symbols
    .match(/(.)\1*/g)
    .map((run) => run[0] + run.length)
    .join(" ");
}

/** `size` is a number of cards, or "rest". */
export function addTap(taps, side, size, deckSize) {
  const cards = size === "rest" ? deckSize - sidesOf(taps).length : Number(size);
  if (cards > 0) taps.push({ side, cards, sized: cards > 1 || size === "rest" });
}

/** As in `rifflelab record`: a size after a hand is that packet's; any other is the next one. */
export function addSizeKey(taps, size, deckSize) {
  const last = taps.at(-1);
  if (!last || (size === "rest" && sidesOf(taps).length >= deckSize)) return;
  if (!last.sized) taps.pop();
  addTap(taps, last.sized ? 1 - last.side : last.side, size, deckSize);
  taps.at(-1).sized = true;
}

/** On the finger's way down, so that two thumbs can overlap and no tap waits for a click. */
export function listenToPads(onTap) {
  for (const button of document.querySelectorAll(".side button")) {
    const tap = () => onTap(Number(button.closest(".side").dataset.side), button.dataset.size);
    let pressed = false;
    button.onpointerdown = (event) => {
      pressed = true;
      if (event.button === 0) tap();
    };
    button.addEventListener("keydown", () => (pressed = false));
    button.onmousedown = (event) => event.preventDefault(); // so that Enter still saves
    button.onclick = (event) => {
      if (!pressed && event.detail === 0) tap(); // from a key or a screen reader
      pressed = false;
    };
  }
}

/** `topSymbol` and `read` are empty until the shuffler has said. */
export function drawPads(taps, method, deckSize, topSymbol, read) {
  const sides = sidesOf(taps);
  const [empty, ...rows] = byId("live").children;
  const bar = (place, y, height) => `M${place} ${y}h.8v${height}h-.8z`;
  const places = Array.from({ length: Math.max(deckSize, sides.length) }, (_, place) => place);
  byId("live").setAttribute("viewBox", `0 0 ${places.length} 10`);
  empty.setAttribute(
    "d",
    places
      .slice(sides.length)
      .map((place) => bar(place, 4.5, 1))
      .join(""),
  );

  const counts = SIDES[method].map(({ symbol, name, keys }, side) => {
    const own = places.filter((place) => sides[place] === side);
    const isTop = topSymbol ? symbol === topSymbol : side === 0;
    rows[side].setAttribute("d", own.map((place) => bar(place, 4 * side, 6)).join(""));
    rows[side].setAttribute("class", isTop ? "half-T" : "half-B");

    const column = document.querySelector(`.side[data-side="${side}"]`);
    const [pad, ...sizes] = column.querySelectorAll("button");
    column.dataset.half = isTop ? "T" : "B";
    pad.querySelector("b").textContent = name;
    pad.querySelector("span").textContent = topSymbol && (isTop ? "top half" : "bottom half");
    pad.querySelector("kbd").textContent = keys[0].toUpperCase();
    for (const size of sizes) size.ariaLabel = `${name}: ${size.textContent}`;
    return `${own.length} ${name.toLowerCase()}`;
  });
  byId("halves").textContent = counts.join(", ");

  [byId("first-end").textContent, byId("last-end").textContent] = ENDS[read] ?? ["first", "last"];
}

// Find the card. The server riffles and moves the card; this page holds the deck and shows it.

import { cardButtons, moveByArrows } from "./cards.js";
import { byId, counted, element, request, showHtml, showTrouble } from "./page.js";

const USUAL_RIFFLES = 3;
const PARTING_MILLISECONDS = 380;
const DOUBLE_TAP_MILLISECONDS = 600;
const DOUBLE_TAP_PIXELS = 30;

function play(table) {
  const start = table.dataset.start.split(" ");
  const backs = new Map(start.map((card) => [card, element("span", "back")]));
  let game;
  let moves = Promise.resolve();
  let lastPress;
  let stagedAt = 0;

  /** One after another, so that quick taps each act on the deck that the last one left. */
  function queue(move) {
    moves = moves
      .then(() => game.stage !== "over" && byId("threads").replaceChildren())
      .then(move)
      .catch((error) => showTrouble(byId("threads"), error));
  }

  /** A new stage puts new controls under the finger, and under Enter. A repeat is not for them. */
  function dropRepeatedPress(event) {
    const press = { stage: game.stage, x: event.clientX, y: event.clientY, isKey: !event.detail };
    const isInPlace = press.isKey
      ? lastPress?.isKey
      : Math.hypot(press.x - lastPress?.x, press.y - lastPress?.y) < DOUBLE_TAP_PIXELS;
    const isSoon = Date.now() - stagedAt < DOUBLE_TAP_MILLISECONDS;
    if (isInPlace && isSoon && lastPress.stage !== game.stage) event.stopPropagation();
    else lastPress = press;
  }

  const ask = (move, more) =>
    request(`/find/${table.dataset.laid}/${move}`, {
      under: table.dataset.under,
      deck: game.deck.join(" "),
      ...more,
    });

  function layOut(cut = 0) {
    game.deck.forEach((card, place) => {
      const back = backs.get(card);
      back.style.setProperty("--along", place / (start.length - 1));
      back.style.zIndex = start.length - place;
      back.dataset.place = place;
      back.dataset.half = cut ? (place < cut ? "T" : "B") : "";
    });
  }

  function show(stage, prompt) {
    byId("prompt").textContent = prompt;
    byId("ribbon").hidden = byId("shuffling").hidden = stage !== "shuffle";
    byId("face-up").hidden = stage === "shuffle";
    byId("show").hidden = stage !== "guess";
    byId("again").hidden = !game.riffles && stage === "shuffle";
    byId("riffle").classList.toggle("primary", game.riffles < USUAL_RIFFLES);
    byId("move").classList.toggle("primary", game.riffles >= USUAL_RIFFLES);
    if (stage !== game.stage) stagedAt = Date.now();
    game.stage = stage;
  }

  function begin() {
    game = { deck: start, riffles: 0 };
    layOut();
    byId("threads").replaceChildren();
    show("shuffle", "Tap the deck where you want to cut it, or press Riffle. Do that three times.");
  }

  async function riffle(cut = "") {
    if (game.stage !== "shuffle") return;
    const { pattern, deck } = await ask("riffle", { cut });
    const top = pattern.replaceAll("B", "").length;
    layOut(top);
    if (!matchMedia("(prefers-reduced-motion)").matches) {
      await new Promise((resume) => setTimeout(resume, PARTING_MILLISECONDS));
    }
    Object.assign(game, { deck, riffles: game.riffles + 1 });
    layOut();
    deck.forEach((card, place) => (backs.get(card).dataset.half = pattern[place]));
    const next =
      game.riffles < USUAL_RIFFLES
        ? "Riffle again."
        : "Now move a card, or riffle on to hide it better.";
    show("shuffle", `${counted(game.riffles, "riffle")}, the last cut at ${top}. ${next}`);
  }

  async function move() {
    if (game.stage !== "shuffle") return;
    Object.assign(game, await ask("move"));
    byId("face-up").replaceChildren(...cardButtons(game.deck));
    show(
      "guess",
      "The top card was pushed in somewhere near the middle. Follow A♠, 2♠, 3♠ … through the spread: which card is out of step?",
    );
    byId("face-up").firstChild.focus({ preventScroll: true });
  }

  async function reveal(guess = "") {
    if (game.stage !== "guess") return;
    const asked = { deck: game.deck.join(" "), start: start.join(" "), moved: game.moved, guess };
    showHtml(byId("threads"), await request("/find/threads", asked));
    for (const card of byId("face-up").children) {
      card.classList.toggle("marked", card.dataset.card === game.moved);
      card.classList.toggle("guessed", card.dataset.card === guess);
    }
    show(
      "over",
      `After ${counted(game.riffles, "riffle")}, the ringed card is the one that was moved.`,
    );
    byId("threads").focus({ preventScroll: true });
    byId("threads").scrollIntoView({ block: "nearest" });
  }

  const nameTheCut = () =>
    (byId("cut-here").textContent = `Cut at ${byId("cut").value} and riffle`);
  table.addEventListener("click", dropRepeatedPress, { capture: true });
  table.addEventListener("keydown", ({ key }) => {
    if (!["Enter", " "].includes(key)) lastPress = undefined;
  });
  byId("ribbon").append(...backs.values());
  byId("ribbon").onclick = ({ target }) =>
    target.dataset.place &&
    queue(() => riffle(Math.min(Number(target.dataset.place) + 1, start.length - 1)));
  byId("riffle").onclick = () => queue(() => riffle());
  byId("cut").oninput = nameTheCut;
  byId("cut-here").onclick = () => queue(() => riffle(byId("cut").value));
  byId("move").onclick = () => queue(move);
  byId("face-up").onclick = ({ target }) =>
    target.closest("button") && queue(() => reveal(target.closest("button").dataset.card));
  byId("show").onclick = () => queue(() => reveal());
  byId("again").onclick = () =>
    queue(() => {
      begin();
      byId("riffle").focus();
    });
  moveByArrows(byId("face-up"));
  nameTheCut();
  begin();
}

if (byId("table")) play(byId("table"));
else document.addEventListener("answered", () => byId("table") && play(byId("table")));

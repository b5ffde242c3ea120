// Find the card. The server riffles and moves the card; the browser keeps the game, one for
// each pair of hands, and this page shows it.

import { cardButtons, moveByArrows } from "./cards.js";
import { Kept, byId, counted, element, request, showHtml, showTrouble } from "./page.js";

const USUAL_RIFFLES = 3;
const PARTING_MILLISECONDS = 380;
const DOUBLE_TAP_MILLISECONDS = 600;
const DOUBLE_TAP_PIXELS = 30;
const PROMPTS = {
  begin: "Tap the deck where you want to cut it, or press Riffle. Do that three times.",
  again: "Riffle again.",
  move: "Now move a card, or riffle on to hide it better.",
  guess:
    "The top card was pushed in somewhere near the middle. Follow A♠, 2♠, 3♠ … through the spread: which card is out of step?",
};

function play(table) {
  const start = table.dataset.start.split(" ");
  const backs = new Map(start.map((card) => [card, element("span", "back")]));
  // `pattern` is the last riffle's. `moved` and `guess` are cards, and a guess may be empty.
  const newGame = () => ({ stage: "shuffle", deck: start, riffles: 0, pattern: "" });
  const kept = new Kept(`game:${table.dataset.under}`, { game: newGame() });
  /** As it is shown, which is behind what is kept while the cards part. */
  let game = kept.value.game;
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
      ...Object.fromEntries(new URLSearchParams(table.dataset.filters)),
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

  const topOf = (pattern) => pattern.replaceAll("B", "").length;

  function prompt() {
    const riffles = counted(game.riffles, "riffle");
    if (game.stage === "over") return `After ${riffles}, the ringed card is the one that was moved.`;
    if (game.stage === "guess") return PROMPTS.guess;
    if (!game.riffles) return PROMPTS.begin;
    const next = game.riffles < USUAL_RIFFLES ? PROMPTS.again : PROMPTS.move;
    return `${riffles}, the last cut at ${topOf(game.pattern)}. ${next}`;
  }

  function show(next) {
    if (next.stage !== game.stage) stagedAt = Date.now();
    game = next;
    const { stage, deck, riffles, pattern } = game;
    byId("prompt").textContent = prompt();
    byId("ribbon").hidden = byId("shuffling").hidden = stage !== "shuffle";
    byId("face-up").hidden = stage === "shuffle";
    byId("show").hidden = byId("hint").hidden = stage !== "guess";
    byId("again").hidden = !riffles && stage === "shuffle";
    byId("riffle").classList.toggle("primary", riffles < USUAL_RIFFLES);
    byId("move").classList.toggle("primary", riffles >= USUAL_RIFFLES);
    layOut();
    deck.forEach((card, place) => (backs.get(card).dataset.half = pattern[place] ?? ""));
    byId("face-up").replaceChildren(...(stage === "shuffle" ? [] : cardButtons(deck)));
    for (const card of stage === "over" ? byId("face-up").children : []) {
      card.classList.toggle("marked", card.dataset.card === game.moved);
      card.classList.toggle("guessed", card.dataset.card === game.guess);
    }
  }

  function keep(changes) {
    kept.change((state) => (state.game = { ...game, ...changes }));
    return kept.value.game;
  }

  async function riffle(cut = "") {
    if (game.stage !== "shuffle") return;
    const { pattern, deck } = await ask("riffle", { cut });
    const riffled = keep({ deck, pattern, riffles: game.riffles + 1 });
    layOut(topOf(pattern));
    if (!matchMedia("(prefers-reduced-motion)").matches) {
      await new Promise((resume) => setTimeout(resume, PARTING_MILLISECONDS));
    }
    show(riffled);
  }

  async function move() {
    if (game.stage !== "shuffle") return;
    show(keep({ ...(await ask("move")), stage: "guess" }));
    byId("face-up").firstChild.focus({ preventScroll: true });
  }

  async function drawThreads(told) {
    const asked = { deck: game.deck.join(" "), start: start.join(" "), ...told };
    showHtml(byId("threads"), await request("/find/threads", asked));
  }

  function turnToThreads() {
    byId("threads").focus({ preventScroll: true });
    byId("threads").scrollIntoView({ block: "nearest" });
  }

  async function hint() {
    if (game.stage !== "guess") return;
    await drawThreads({ hint: true });
    turnToThreads();
  }

  async function reveal(guess = "") {
    if (game.stage !== "guess") return;
    await drawThreads({ moved: game.moved, guess });
    show(keep({ guess, stage: "over" }));
    turnToThreads();
  }

  async function takeUp(next) {
    byId("threads").replaceChildren();
    show(next);
    if (game.stage === "over") await drawThreads({ moved: game.moved, guess: game.guess });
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
  byId("hint").onclick = () => queue(hint);
  byId("show").onclick = () => queue(() => reveal());
  byId("again").onclick = () =>
    queue(() => {
      takeUp(keep(newGame()));
      byId("riffle").focus();
    });
  moveByArrows(byId("face-up"));
  nameTheCut();
  // Back may bring this page as it was before the game went on in a later visit.
  addEventListener("pageshow", () =>
    moves.then(() => {
      kept.reread();
      if (JSON.stringify(kept.value.game) === JSON.stringify(game)) return;
      queue(() => takeUp(kept.value.game));
    }),
  );
  queue(() => takeUp(game));
}

if (byId("table")) play(byId("table"));
else document.addEventListener("answered", () => byId("table") && play(byId("table")));

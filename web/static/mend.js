// Mending by touch: a riffle or an order in rows of ten, where a picked card is taken out, changed,
// moved or given a neighbour. Cards come in and go out as a list. The page links mend.css.

import { cardButtons, cardFace, moveByArrows } from "./cards.js";
import { button, counted, element, group } from "./page.js";

const IN_A_ROW = 10;

/** The cards of `these` that `those` lacks. A deck may hold a card twice, as it does jokers. */
function without(these, those) {
  const left = [...those];
  return these.filter((card) => !left.includes(card) || !left.splice(left.indexOf(card), 1));
}

export class Mender {
  #cards = [];
  #about = {};
  #earlier = [];
  #picked = null;
  /** A change that waits for a second place (`onPlace`) or for a card (`onCard`). */
  #asking = null;
  #done = "";

  /** `onChange(cards)` is called after each change, and after each Undo. */
  constructor(box, onChange) {
    this.onChange = onChange;
    this.head = group("mend-head");
    this.picture = group("mend-picture");
    this.picture.role = "group";
    this.picture.ariaLabel = "The cards. Pick one to mend it.";
    this.status = Object.assign(element("p", "mend-status"), { role: "status" });
    this.tools = group("mend-tools");
    this.box = box;
    box.classList.add("mender");
    box.replaceChildren(this.head, this.picture, this.status, this.tools);

    moveByArrows(this.picture);
    this.picture.onclick = ({ target }) => this.#touch(target.closest("button")?.dataset.place);
    this.picture.addEventListener("keydown", (event) => this.#takeKey(event));
    box.addEventListener("keydown", (event) => {
      event.stopPropagation(); // the page's own shortcuts would change other cards than these
      if (event.key === "Escape") this.#ask(null);
      if (event.key === "z" && (event.ctrlKey || event.metaKey)) this.#undo();
    });
  }

  /**
   * For a riffle, `about` has the deck's `size` and `halves`: the upper row and then the lower, each
   * as {card, name, half}, where `half` is "T" or "B" and gives the colour. For an order it has
   * `deck`, the cards that should be there. `from` names the first card, such as "top card".
   *
   * Showing the cards that are there already keeps the picked place and what can be undone.
   */
  show(cards, about) {
    if (JSON.stringify([cards, about]) === JSON.stringify([this.#cards, this.#about])) return;
    if (String(cards) !== String(this.#cards)) {
      [this.#earlier, this.#picked, this.#asking, this.#done] = [[], null, null, ""];
    }
    [this.#cards, this.#about] = [[...cards], structuredClone(about)];
    this.#draw();
  }

  /** Picks the card at a place, counted from 0, and scrolls the rows to it. */
  pick(place) {
    if (!this.#cards.length) return;
    this.#picked = Math.max(0, Math.min(place, this.#cards.length - 1));
    this.#done = "";
    this.#drawPick();
  }

  // Changes.

  #change(done, picked, how) {
    this.#earlier.push([[...this.#cards], this.#picked]);
    how(this.#cards);
    this.#settle(done, picked);
  }

  #undo() {
    if (!this.#earlier.length) return;
    const [cards, picked] = this.#earlier.pop();
    this.#cards = cards;
    this.#settle("Undone.", picked);
  }

  #settle(done, picked) {
    const last = this.#cards.length - 1;
    this.#picked = picked === null || last < 0 ? null : Math.min(picked, last);
    [this.#done, this.#asking] = [done, null];
    this.#draw();
    this.onChange([...this.#cards]);
  }

  #insert(at, card) {
    this.#change(`Put in card ${at + 1}.`, at, (cards) => cards.splice(at, 0, card));
  }

  #takeOut(at) {
    this.#change(`Took out card ${at + 1}.`, at, (cards) => cards.splice(at, 1));
  }

  #replace(at, card) {
    this.#change(`Changed card ${at + 1}.`, at, (cards) => (cards[at] = card));
  }

  #move(from, to) {
    this.#change(`Moved card ${from + 1} to place ${to + 1}.`, to, (cards) =>
      cards.splice(to, 0, ...cards.splice(from, 1)),
    );
  }

  #swap(one, other) {
    this.#change(`Swapped cards ${one + 1} and ${other + 1}.`, other, (cards) => {
      [cards[one], cards[other]] = [cards[other], cards[one]];
    });
  }

  #ask(asking) {
    this.#asking = asking;
    this.#drawPick();
    if (asking?.onPlace) this.#cell(this.#picked).focus({ preventScroll: true });
    if (asking?.onCard) this.tools.querySelector(".mend-choice button")?.focus();
  }

  #touch(place) {
    if (place === undefined) return;
    const onPlace = this.#asking?.onPlace;
    if (onPlace && Number(place) !== this.#picked) return onPlace(Number(place));
    this.#asking = null;
    this.pick(Number(place));
  }

  /** The arrows have moved the focus by now. While a second place is asked for, only Enter picks. */
  #takeKey(event) {
    if (this.#asking?.onPlace) return;
    const here = Number(document.activeElement.dataset.place);
    const place = { Home: 0, End: this.#cards.length - 1 }[event.key] ?? here;
    if (["Delete", "Backspace"].includes(event.key)) this.#takeOut(here);
    else if (/^(Arrow|Home|End)/.test(event.key)) this.#touch(place);
    else return;
    event.preventDefault();
    this.#cell(this.#picked)?.focus({ preventScroll: true });
  }

  // Drawing.

  #cell = (place) => this.picture.querySelector(`[data-place="${place}"]`);
  #halfOf = (card) => this.#about.halves.find((half) => half.card === card);
  #missing = () => without(this.#about.deck, this.#cards);

  #draw() {
    const { deck, halves, from } = this.#about;
    const [cards, size] = [this.#cards, deck?.length ?? this.#about.size];
    const spare = deck ? without(cards, deck) : [];
    const off = cards.length - size;
    const count = element(
      "output",
      off || spare.length ? "over" : "",
      `${cards.length} of ${size}`,
    );
    count.append(off ? `: ${Math.abs(off)} too ${off > 0 ? "many" : "few"}` : " cards");
    const facts = halves?.map(
      ({ card, name }, row) =>
        `${row ? "▄" : "▀"} ${cards.filter((one) => one === card).length} ${name}`,
    ) ?? [
      this.#missing().length && `missing: ${this.#few(this.#missing())}`,
      spare.length && `too many: ${this.#few(spare)}`,
    ];
    const key = [from && `${from} first`, ...facts].filter(Boolean).join(" · ");
    this.#keepingFocus(() => {
      const undo = button("Undo change", () => this.#undo(), this.#earlier.length > 0);
      this.head.replaceChildren(count, undo, element("span", "note", key));
      const cells = cards.map((card, place) => this.#drawCell(card, place, spare.includes(card)));
      const rows = [];
      // A row that a slip has emptied stays, so that the tools below it do not move.
      const places = Math.max(cells.length, Math.min(size, cells.length + IN_A_ROW));
      for (let at = 0; at < places; at += IN_A_ROW) {
        rows.push(group("", element("span", "", at + 1), ...cells.slice(at, at + IN_A_ROW)));
      }
      const { scrollTop } = this.picture;
      this.picture.replaceChildren(...rows);
      this.picture.scrollTop = scrollTop;
      this.#drawPick();
    });
  }

  #few = (cards) => (cards.length > 4 ? counted(cards.length, "card") : cards.join(" "));

  #drawCell(card, place, isSpare) {
    const half = this.#about.halves && this.#halfOf(card);
    const cell = half ? element("button", "mend-bar") : cardFace(card, "button");
    if (half)
      Object.assign(cell.dataset, { half: half.half, row: this.#about.halves.indexOf(half) });
    cell.classList.toggle("spare", isSpare);
    cell.ariaLabel = `Card ${place + 1}: ${half ? half.name : cell.ariaLabel}`;
    cell.dataset.place = place;
    return Object.assign(cell, { type: "button" });
  }

  #drawPick() {
    const at = this.#picked;
    this.picture.querySelectorAll("button").forEach((cell, place) => {
      cell.ariaPressed = String(place === at);
      cell.tabIndex = place === (at ?? 0) ? 0 : -1;
    });
    const cell = this.#cell(at);
    const picked = cell ? `${cell.ariaLabel}.` : "Touch the card where it went wrong.";
    this.status.textContent = this.#asking?.question ?? (this.#done || picked);
    this.#keepingFocus(() => this.tools.replaceChildren(...this.#drawTools(at)));
    if (!cell) return;
    // Only the rows scroll, as the page must not move under a finger.
    const [top, { scrollTop, clientHeight }] = [cell.offsetTop, this.picture];
    const lowest = top + cell.offsetHeight + 6 - clientHeight;
    this.picture.scrollTop = Math.min(top - 6, Math.max(scrollTop, lowest));
  }

  #drawTools(at) {
    const cancel = button("Cancel", () => this.#ask(null));
    if (this.#asking) return [cancel, ...(this.#asking.onCard ? this.#drawChoice() : [])];
    const { halves } = this.#about;
    const [isPicked, card] = [at !== null, this.#cards[at]];
    const canInsert = isPicked || !this.#cards.length;
    const gaps = Object.entries({ before: at ?? 0, after: isPicked ? at + 1 : 0 });
    const takeOut = button("Take it out", () => this.#takeOut(at), isPicked);
    if (halves) {
      const other = halves.find((half) => half.card !== card);
      const inserts = halves.flatMap((half) =>
        gaps.map(([side, gap]) => {
          const add = button(
            `+ ${half.name} ${side}`,
            () => this.#insert(gap, half.card),
            canInsert,
          );
          add.dataset.half = half.half;
          return add;
        }),
      );
      return [
        takeOut,
        button("Other half", () => this.#replace(at, other.card), isPicked),
        ...inserts,
      ];
    }
    const asks = (text, asking, isOn = isPicked) => button(text, () => this.#ask(asking), isOn);
    return [
      takeOut,
      asks("Change it", {
        question: `Which card is card ${at + 1} really?`,
        onCard: (chosen) => this.#replace(at, chosen),
      }),
      ...gaps.map(([side, gap]) => {
        const question = `Which card goes in at place ${gap + 1}?`;
        const onCard = (chosen) => this.#insert(gap, chosen);
        return asks(`+ card ${side}`, { question, onCard }, canInsert);
      }),
      asks("Move it", {
        question: "Touch the place that it should have.",
        onPlace: (to) => this.#move(at, to),
      }),
      asks("Swap it", {
        question: "Touch the card to swap it with.",
        onPlace: (other) => this.#swap(at, other),
      }),
    ];
  }

  /** The missing cards, and the rest of the deck folded away behind them. */
  #drawChoice() {
    const choice = (cards, label) => {
      const made = group("mend-choice", ...cardButtons(cards));
      Object.assign(made, { role: "group", ariaLabel: label });
      for (const card of made.children) {
        card.type = "button";
        card.onclick = () => this.#asking.onCard(card.dataset.card);
      }
      moveByArrows(made);
      return made;
    };
    const missing = [...new Set(this.#missing())];
    const others = choice(without([...new Set(this.#about.deck)], missing), "Other cards");
    if (!missing.length) return [others];
    const folded = element("details");
    folded.append(element("summary", "", "A card that is not missing"), others);
    return [choice(missing, "Missing cards"), folded];
  }

  /** A redrawn button is a new one, so the focus goes to its namesake, or else to the picked card. */
  #keepingFocus(redraw) {
    const had = this.box.contains(document.activeElement) && document.activeElement;
    redraw();
    if (!had || this.box.contains(document.activeElement)) return;
    const controls = [...this.head.children, ...this.tools.children];
    const isTwin = (one) => one.matches("button") && one.textContent === had.textContent;
    (controls.find(isTwin) ?? this.#cell(this.#picked ?? 0))?.focus({ preventScroll: true });
  }
}

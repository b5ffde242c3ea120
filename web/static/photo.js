// Taking a picture of a deck, and checking its reading. The page keeps the rows and saves them.
// The pictures are held here alone, so a reload keeps the reading and drops them.

import { cardButtons, inSigns, moveByArrows } from "./cards.js";
import { button, byId, counted, element, group, request, showTrouble } from "./page.js";
import { closeUp, markedPicture } from "./photo-marks.js";
import { arranged, inserted, moved, orderOf, removed, renamed } from "./photo-rows.js";

const MOST_TO_PLACE = 4;
const MOST_NAMES_TO_OFFER = 3;
const PICTURES_KEPT = 3;
const NO_HINTS = { missing: [], strangers: [], fault: null, arrangement: null };

const question = (words, answers, picture, more) =>
  group(
    "photo-question",
    picture,
    group("", element("p", "", words), group("photo-answers", ...answers), more),
  );

export class PhotoCheck {
  #rows = [];
  #expected = {};
  #shown = "";
  #hints = NO_HINTS;
  #pictures = new Map();
  #picked = null;
  isBusy = false;

  /** `onChange(rows, isNew)` follows each reading and mend. `isNew` for a deck's first picture. */
  constructor(onChange) {
    this.onChange = onChange;
    const inputs = { "photo-take": byId("photo-camera"), "photo-choose": byId("photo-file") };
    for (const [id, input] of Object.entries(inputs)) {
      let purpose; // the page may change while the camera is open
      byId(id).onclick = () => {
        purpose = this.#purpose();
        input.click();
      };
      input.onchange = async () => {
        await this.#read([...input.files], purpose ?? this.#purpose());
        [input.value, purpose] = ["", undefined]; // or the same file could not be chosen twice
      };
    }
    byId("photo-adding").onchange = () => this.#drawTaking();
    moveByArrows(byId("photo-rows"));
  }

  /** `expected` has the `start` and the `riffles` since, or else the number of `cards`. */
  show(rows, expected) {
    const shown = JSON.stringify([rows, expected]);
    if (shown === this.#shown) return;
    [this.#rows, this.#expected, this.#shown, this.#hints] = [rows, expected, shown, NO_HINTS];
    if (!rows.length) byId("photo-adding").control.checked = false;
    if (rows.length) this.#hear(shown);
    this.#draw();
  }

  /** Null if the server cannot be asked, which the page then says. */
  async missing() {
    if (this.#hints === NO_HINTS) await this.#hear(this.#shown);
    return this.#hints === NO_HINTS ? null : this.#hints.missing.map(({ card }) => card);
  }

  async #hear(shown) {
    try {
      const asked = { ...this.#expected, rows: JSON.stringify(this.#rows) };
      const hints = await request("/photo/check", asked);
      if (shown !== this.#shown) return;
      this.#hints = hints;
      byId("photo-adding").control.checked = hints.missing.length > MOST_TO_PLACE;
      this.#draw();
    } catch (error) {
      showTrouble(byId("photo-trouble"), error);
    }
  }

  #purpose() {
    const rows = byId("photo-adding").control.checked ? this.#rows : [];
    return { rows, expected: this.#expected, isNew: !this.#rows.length };
  }

  async #read(files, { rows, expected, isNew }) {
    if (!files.length || this.isBusy) return;
    const limit = JSON.parse(byId("photo").dataset.limit);
    this.#setBusy(true);
    byId("photo-trouble").replaceChildren();
    try {
      for (const file of files) {
        if (file.size > limit.bytes) throw new Error(limit.refusal);
        const [form, number] = [new FormData(), Date.now() % 1e9];
        const fields = { ...expected, rows: JSON.stringify(rows), number, picture: file };
        for (const [name, value] of Object.entries(fields)) form.append(name, value);
        const reply = await request("/photo", form);
        rows = reply.rows;
        // The last few stay, in case their order is refused and comes back.
        for (const old of [...this.#pictures.keys()].slice(0, -PICTURES_KEPT)) {
          if (!rows.flat().some(({ picture }) => picture === old)) this.#pictures.delete(old);
        }
        this.#pictures.set(number, reply.picture);
        byId("photo-how").open = false;
        this.#mend(rows, null, isNew);
      }
    } catch (error) {
      showTrouble(byId("photo-trouble"), error);
    }
    this.#setBusy(false);
    byId("photo").scrollIntoView();
  }

  #setBusy(isBusy) {
    this.isBusy = isBusy;
    byId("photo").classList.toggle("busy", isBusy);
    byId("photo-taking").inert = byId("photo-questions").inert = isBusy;
    byId("photo-status").textContent = this.#status();
  }

  #mend(rows, picked = null, isNew = false) {
    this.#picked = picked;
    this.#shown = "";
    this.onChange(rows, isNew);
  }

  #pick(card) {
    this.#picked = card;
    this.#draw();
    byId("photo-questions").querySelector("button").focus({ preventScroll: true });
    byId("photo-questions").firstChild.scrollIntoView({ block: "nearest" });
  }

  // Drawing.

  #draw() {
    const rows = this.#rows;
    byId("photo").classList.toggle("has-reading", rows.length > 0);
    byId("photo-status").textContent = this.#status();
    byId("photo-questions").replaceChildren(...this.#questions());
    const marked = [...this.#pictures]
      .filter(([number]) => rows.flat().some(({ picture }) => picture === number))
      .map(([number, picture]) => markedPicture(picture, number, rows, (card) => this.#pick(card)));
    byId("photo-pictures").replaceChildren(...marked);
    byId("photo-rows").replaceChildren(...rows.map((row, at) => this.#drawRow(row, at)));
    this.#drawTaking();
  }

  #drawTaking() {
    const [isFirst, isAdding] = [!this.#rows.length, byId("photo-adding").control.checked];
    byId("photo-adding").hidden = isFirst;
    byId("photo-take").classList.toggle("primary", isFirst || isAdding);
    byId("photo-take").textContent = isFirst
      ? "Take a picture"
      : isAdding
        ? "Add a picture"
        : "Take it again";
  }

  #status() {
    if (this.isBusy) return "Reading the picture…";
    const [cards, { missing, strangers, fault }] = [this.#rows.flat(), this.#hints];
    if (!cards.length) return "";
    const doubtful = cards.filter(({ sure }) => !sure).length;
    const open = [
      missing.length && `${missing.length} not seen`,
      doubtful && `${doubtful} to look at`,
    ].filter(Boolean);
    const isClear = this.#hints !== NO_HINTS && !open.length && !strangers.length && !fault;
    return (
      [`${counted(cards.length, "card")} read`, ...open].join(", ") +
      (isClear ? ", none in doubt." : ".")
    );
  }

  #questions() {
    const { missing, strangers, fault, arrangement } = this.#hints;
    const isAsked = ({ card, sure }) =>
      card !== this.#picked && (!sure || strangers.includes(card));
    const cards = this.#rows.flat();
    const rearrange = () => this.#mend(arranged(this.#rows, arrangement));
    const way = `${arrangement?.rows.map((row) => row + 1).join(", ")}`;
    return [
      ...cards.filter(({ card }) => card === this.#picked).map((seen) => this.#askAbout(seen)),
      arrangement &&
        question(
          "This does not follow from the order before. Did you lay the rows out in another order?",
          [button(`Rows ${way}${arrangement.backwards ? ", each backwards" : ""}`, rearrange)],
        ),
      !arrangement && fault && question(fault, []),
      ...(missing.length > MOST_TO_PLACE
        ? [this.#askForMore(missing)]
        : missing.map((one) => this.#askWhere(one))),
      ...cards.filter(isAsked).map((seen) => this.#askAbout(seen)),
    ].filter(Boolean);
  }

  #askForMore(missing) {
    const words = `${missing.length} cards were not seen: ${inSigns(missing.map(({ card }) => card).join(" "))}.`;
    return question(
      `${words} Add a picture of the rest, or spread them wider and take it again.`,
      [],
    );
  }

  #askWhere({ card, places }) {
    const order = orderOf(this.#rows);
    const putAt = (at) => () => this.#mend(inserted(this.#rows, card, at));
    const offer = (at) => button(at ? `after ${inSigns(order[at - 1])}` : "first", putAt(at));
    const cards = cardButtons(order).map((face, at) =>
      Object.assign(face, { type: "button", onclick: putAt(at + 1) }),
    );
    const anywhere = group("photo-anywhere", ...cards, offer(0));
    moveByArrows(anywhere);
    const words = `${inSigns(card)} was not seen. Find it under the other cards`;
    if (!places.length || places.length > order.length) {
      return question(`${words}, and touch the card that it follows:`, [], null, anywhere);
    }
    const elsewhere = element("details");
    elsewhere.append(element("summary", "", "After another card"), anywhere);
    return question(`${words}. The order before points here:`, places.map(offer), null, elsewhere);
  }

  #askAbout(seen) {
    const [{ card }, rows, order] = [seen, this.#rows, orderOf(this.#rows)];
    const at = order.indexOf(card);
    const missing = this.#hints.missing.map((one) => one.card).slice(0, MOST_TO_PLACE);
    const names = [...new Set([...missing, ...seen.alternatives])].filter((one) => one !== card);
    const others = cardButtons(names.slice(0, MOST_NAMES_TO_OFFER));
    for (const other of others) {
      const onclick = () => this.#mend(renamed(rows, card, other.dataset.card));
      Object.assign(other, { type: "button", tabIndex: 0, onclick });
    }
    const move = (text, places) => button(text, () => this.#mend(moved(rows, card, places), card));
    const isPicked = card === this.#picked;
    const answers = [
      button("Yes", () => this.#mend(renamed(rows, card, card))),
      ...others,
      button("None", () => this.#mend(removed(rows, card))),
      isPicked && at > 0 && move("Earlier", -1),
      isPicked && at < order.length - 1 && move("Later", 1),
    ];
    const where = at ? `after ${inSigns(order[at - 1])}` : "first";
    const isStranger = this.#hints.strangers.includes(card);
    const words = `Is it ${inSigns(card)}, ${where}?${isStranger ? " The order before did not have it." : ""}`;
    const picture = this.#pictures.get(seen.picture);
    return question(words, answers, picture && closeUp(seen, picture));
  }

  #drawRow(row, at) {
    const rows = this.#rows;
    const cards = cardButtons(orderOf([row]));
    cards.forEach((card, place) => {
      card.classList.toggle("doubtful", !row[place].sure);
      Object.assign(card, { type: "button", onclick: () => this.#pick(row[place].card) });
    });
    const up = button("Move up", () => this.#mend(rows.toSpliced(at - 1, 2, row, rows[at - 1])));
    const turn = button("Reverse", () => this.#mend(rows.with(at, row.toReversed())));
    up.ariaLabel = `Move up row ${at + 1}`;
    turn.ariaLabel = `Reverse row ${at + 1}`;
    const title = element("span", "note", at ? `Row ${at + 1}` : "Row 1, from the top card");
    return group("photo-row", title, at ? up : element("span"), turn, group("", ...cards));
  }
}

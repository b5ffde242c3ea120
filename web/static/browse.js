// A list of recordings: after Remove or Restore, the row is where it was on the screen.

import { Kept, byId } from "./page.js";

const pressed = new Kept("pressed-row", { top: null });

addEventListener("submit", ({ target }) => {
  if (!target.matches(".recording")) return;
  pressed.change((row) => (row.top = target.getBoundingClientRect().top));
});

// Not before, or the browser's own jump to the row would come after this.
addEventListener("pageshow", () => {
  const { top } = pressed.value;
  if (top === null) return;
  if (byId("here")) scrollBy(0, byId("here").getBoundingClientRect().top - top);
  pressed.change((row) => (row.top = null));
});

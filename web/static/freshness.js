// A page finds out when it is out of date. Reached by Back it is made anew; while it is being read
// or filled in, it only says so. A page that `holds_work` has no notice, and looks after itself.

import { byId, request } from "./page.js";

const POLL_MILLISECONDS = 2000;
const PATIENCE_SECONDS = 10;
const NEWS = {
  recordings: "The recordings have changed since this page was made.",
  proof: "A proof has gone further since this answer.",
};

const [notice, elsewhere] = ["out-of-date", "elsewhere"].map(byId);
const shownJob = () => document.querySelector("[data-shown]")?.dataset.shown ?? "";
let isTouched = false;
let isEdited = false;
let shownWork;
let nextLook;

function makeAnew() {
  // This drops news of an old change, and keeps the reload from sending a form again.
  const address = new URL(location);
  address.searchParams.delete("done");
  history.replaceState(history.state, "", address);
  location.reload();
}

/** A failure is not reported, as nobody asked. A success tells of a connection that is back. */
async function look(isReturn = false) {
  const asked = { "as-of": document.documentElement.dataset.asOf, job: shownJob() };
  const path = `/changes?${new URLSearchParams(asked)}`;
  const found = await request(path, null, PATIENCE_SECONDS).catch(() => null);
  if (!found || asked.job !== shownJob()) return;
  if (found.working !== shownWork) elsewhere.innerHTML = shownWork = found.working;
  if (!notice) return;
  if (found.changed && isReturn && !isEdited) return makeAnew();
  if (found.changed) notice.querySelector("span").textContent = NEWS[found.changed];
  notice.hidden = !found.changed;
}

function keepLooking() {
  clearTimeout(nextLook);
  nextLook = setTimeout(async () => {
    const hasReason = notice || document.querySelector(".elsewhere, [data-unreachable]");
    if (hasReason && !document.hidden) await look();
    keepLooking();
  }, POLL_MILLISECONDS);
}

// Back brings a page from the back/forward cache or from the HTTP cache, and asks the server nothing.
addEventListener("pageshow", ({ persisted }) => {
  const [loaded] = performance.getEntriesByType("navigation");
  if (persisted || loaded?.type === "back_forward") look(true);
});
addEventListener("online", () => look());
document.addEventListener("visibilitychange", () => document.hidden || look());
// Values that the browser puts back by itself are no work of the user's, nor is a chart's switch.
for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => (isTouched = true));
addEventListener("input", ({ target }) => (isEdited ||= isTouched && Boolean(target.form)));
addEventListener("submit", () => (isEdited = false));

notice?.querySelector("button").addEventListener("click", makeAnew);
elsewhere.onclick = ({ target }) => {
  if (!target.dataset.cancel) return;
  request(`/jobs/${target.dataset.cancel}/cancel`, {}).then(
    () => look(),
    () => look(),
  );
};
keepLooking();

// On every page: watch long work, and point out riffles that are not saved yet.

import {
  Kept,
  Refused,
  byId,
  element,
  pointAtQuestions,
  request,
  showHtml,
  showTrouble,
  shufflesCounted,
} from "./page.js";

const POLL_MILLISECONDS = 400;

async function watch(box) {
  const path = `/jobs/${box.dataset.job}`;
  box.querySelector("[data-cancel]").onclick = () =>
    request(`${path}/cancel`, {}).then(
      (status) => show(box, status),
      (error) => fail(box, error),
    );
  while (box.isConnected) {
    await request(`${path}?seen=${box.dataset.seen}`).then(
      (status) => show(box, status),
      (error) => fail(box, error),
    );
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
  }
}

function show(box, status) {
  if (!box.isConnected) return;
  if (status.html) {
    const place = box.parentElement;
    showHtml(place, status.html);
    place.querySelectorAll("[data-job]").forEach(watch);
    if (place.querySelector("[data-cancelled]")) stopAsking();
    if (location.hash === "#answer" && !document.activeElement.matches("input, select")) {
      place.scrollIntoView();
    }
    return document.dispatchEvent(new Event("answered"));
  }
  if (status.so_far) {
    showHtml(box.previousElementSibling, status.so_far);
    box.dataset.seen = status.seen;
  }
  box.querySelector("[data-left]").textContent = status.left;
  // More steps are announced as the work goes on, so the bar is held from sliding back.
  const bar = box.querySelector("progress");
  if (status.begun > 1) bar.value = Math.max(bar.value, (status.begun - 1) / status.expected);
  box.querySelector("[data-step]").textContent = status.step;
  if (status.warning) box.querySelector("[data-warning]").textContent = status.warning;
}

/** So that a reload shows the form as it was filled in, and does not start the work again. */
function stopAsking() {
  const address = new URL(location);
  address.searchParams.delete("ask");
  history.replaceState(history.state, "", address);
}

function fail(box, error) {
  if (!box.isConnected) return;
  if (error instanceof Refused) showTrouble(box.parentElement, error);
  else box.querySelector("[data-step]").textContent = `${error.message} Trying again.`;
}

function pointOutUnsaved() {
  document.querySelectorAll(".still-to-send").forEach((note) => note.remove());
  for (const { who, outbox } of Kept.all("record:")) {
    if (!outbox.length || who === byId("recorder")?.dataset.who) continue;
    const link = element("a", "", "Open the recorder to finish.");
    link.href = `/record?${new URLSearchParams({ who })}`;
    const note = element(
      "p",
      "caution still-to-send",
      `Not saved yet: ${shufflesCounted(outbox)} of ${who}. `,
    );
    note.append(link);
    byId("main").prepend(note);
  }
}

/** A double tap on "It was read backwards" would otherwise reverse twice, and say it was done. */
function postOnlyOnce() {
  let isSent = false;
  addEventListener("pageshow", () => (isSent = false));
  addEventListener("submit", (event) => {
    if (event.target.getAttribute("method") !== "post") return;
    if (isSent) event.preventDefault();
    isSent = true;
  });
}

/** Back would otherwise put the next question's choices above this one's answer. */
function keepTheFormWithItsAnswer() {
  const form = byId("answer") && document.querySelector("form[action$='#answer']");
  const note = (hasMovedOn) => history.replaceState({ ...history.state, hasMovedOn }, "");
  form?.addEventListener("submit", () => note(true));
  addEventListener("pageshow", () => {
    if (!history.state?.hasMovedOn) return;
    form?.reset();
    note(false);
  });
}

postOnlyOnce();
keepTheFormWithItsAnswer();
document.querySelectorAll("[data-job]").forEach(watch);
for (const event of ["pageshow", "storage"]) addEventListener(event, pointOutUnsaved);
addEventListener("submit", ({ target }) => {
  if (target.elements.run) target.elements.run.value = Date.now();
});
pointAtQuestions(document);
document.querySelector(".refusal")?.scrollIntoView({ block: "nearest" });

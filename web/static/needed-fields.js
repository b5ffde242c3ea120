// A form shows only the fields that its question needs. `data-when` lists when a field is one.

const BY_EYE = /zone|ladder|plug|move-|third|one-pass|double-deck/i;
const NO_HAND = /in a row|together|next to|beside|within|side by side|land.run|clump/i;
const A_HAND = /\b(and|or|hand|opening|first|in \d+)\b/i;

const form = document.querySelector("form.panel");

function circumstances() {
  const said = (name) => form.elements[name]?.value.trim() ?? "";
  const isAShoe = "procedure" in form.elements;
  const hasRoutine = isAShoe || said("routine");
  return [
    hasRoutine ? "routine" : "no-routine",
    (isAShoe || BY_EYE.test(said("routine")) || (hasRoutine && said("routines"))) && "grabs",
    (!NO_HAND.test(said("event")) || A_HAND.test(said("event"))) && "hands",
    said("deck-kind"),
    said("trick"),
  ];
}

/** A disabled field is not sent, and still has its value if it is needed again. */
export function showNeededFields() {
  const now = circumstances();
  for (const box of form.querySelectorAll("[data-when]")) {
    box.hidden = !box.dataset.when.split(" ").some((each) => now.includes(each));
    for (const field of box.querySelectorAll("input, select, textarea")) field.disabled = box.hidden;
  }
}

if (form) {
  for (const event of ["input", "change"]) form.addEventListener(event, showNeededFields);
  addEventListener("pageshow", showNeededFields); // Back may put other values in the fields
  showNeededFields();
}

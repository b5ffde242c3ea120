// What every script needs: elements, requests, and the browser's own storage.

export const byId = (id) => document.getElementById(id);

export const counted = (count, noun) =>
  `${count} ${noun}${count === 1 ? "" : noun.endsWith("sh") ? "es" : "s"}`;

/** What one of the recorder's entries is called: a riffle, a mash, or else just a shuffle. */
export function nounOf({ kind = "riffle", how }) {
  return (how?.shuffle ?? "riffle") === "riffle" ? kind : "shuffle";
}

export function shufflesCounted(entries) {
  const [noun, another] = new Set(entries.map(nounOf));
  return counted(entries.length, noun && !another ? noun : "shuffle");
}

export function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

export function button(text, onClick, isOn = true) {
  const made = Object.assign(element("button", "", text), { type: "button" });
  made.ariaDisabled = String(!isOn);
  made.onclick = () => isOn && onClick();
  return made;
}

export function group(className, ...children) {
  const made = element("div", className);
  made.append(...children.filter(Boolean));
  return made;
}

/** The server read the request and said no, so sending it again would not help. */
export class Refused extends Error {
  constructor(html) {
    super("refused");
    this.html = html;
  }
}

class Unreachable extends Error {
  constructor() {
    super("rifflelab cannot be reached.");
  }
}

/** A GET, or with a body a POST. Anything thrown that is not Refused may be worth a retry. */
export async function request(path, body, seconds = 90) {
  let response;
  try {
    response = await fetch(path, {
      method: body ? "POST" : "GET",
      body: body instanceof FormData ? body : body && new URLSearchParams(body),
      headers: { "X-Rifflelab": "fragment" },
      cache: "no-store", // or a page reached by Back is given the replies of its last visit
      signal: AbortSignal.timeout(seconds * 1000),
    });
  } catch {
    throw new Unreachable();
  }
  for (const box of document.querySelectorAll("[data-unreachable]")) {
    box.replaceWith(element("p", "done", "The connection is back. Try that again."));
  }
  if (response.status === 422) throw new Refused(await response.text());
  const type = response.headers.get("Content-Type") ?? "";
  if (!response.ok) {
    throw new Error(type.startsWith("text/plain") ? await response.text() : "That did not work.");
  }
  return type.includes("json") ? response.json() : response.text();
}

/** Only markup that the server has escaped goes through here. */
export function showHtml(place, html) {
  place.innerHTML = html;
  pointAtQuestions(place);
}

export function showTrouble(place, error) {
  if (error instanceof Refused) return showHtml(place, error.html);
  const box = element("div", "refusal", error.message);
  box.role = "alert";
  box.toggleAttribute("data-unreachable", error instanceof Unreachable);
  place.replaceChildren(box);
}

/** Marks and unfolds the fields that a refusal asks about. */
export function pointAtQuestions(place) {
  for (const field of document.querySelectorAll(".asked")) field.classList.remove("asked");
  for (const name of place.querySelector("[data-asks]")?.dataset.asks.split(" ") ?? []) {
    for (const control of document.getElementsByName(name)) {
      if (control.closest("[hidden]")) continue;
      control.closest("label")?.classList.add("asked");
      control.closest("details:not(.stays-folded)")?.setAttribute("open", "");
    }
  }
}

export const valuesOf = (form) => Object.fromEntries(new FormData(form));

export function fillIn(form, values) {
  for (const control of form.querySelectorAll("[name]")) {
    const value = values[control.name] ?? "";
    if (["radio", "checkbox"].includes(control.type)) control.checked = control.value === value;
    else if (control.value !== value) control.value = value;
  }
}

/** Whether a key is free to be a shortcut, and not part of typing or of the browser's own. */
export function isShortcut(event) {
  const typing = "textarea, select, input:not([type=radio], [type=checkbox])";
  return !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches(typing));
}

const SHELF = `rifflelab:${document.documentElement.dataset.store}:`;

/** A value that outlasts a reload. Where storage is blocked or full, it lasts as long as the page. */
export class Kept {
  isSafe = true;

  constructor(name, initial) {
    this.key = SHELF + name;
    this.value = initial;
    this.reread();
  }

  static all(prefix) {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(SHELF + prefix));
      return keys.map((key) => JSON.parse(localStorage.getItem(key)));
    } catch {
      return [];
    }
  }

  reread() {
    try {
      if (this.isSafe)
        this.value = { ...this.value, ...JSON.parse(localStorage.getItem(this.key)) };
    } catch {
      this.write();
    }
  }

  /** Another tab may have written since, so a change starts from what is stored. */
  change(how) {
    this.reread();
    how(this.value);
    this.write();
  }

  write() {
    try {
      localStorage.setItem(this.key, JSON.stringify(this.value));
      this.isSafe = true;
    } catch {
      this.isSafe = false;
    }
  }
}

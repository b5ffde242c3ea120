// Upload: a preview first, and then the very same bytes and answers are stored.

import { Refused, byId, element, request, showHtml, showTrouble } from "./page.js";

const PATIENCE_SECONDS = 600;

const [form, preview, question] = ["upload", "preview", "question"].map(byId);
const limit = JSON.parse(form.dataset.limit);
let previewed = null;

/** Above the fields that would answer it. */
function ask(error) {
  preview.replaceChildren();
  showTrouble(question, error);
  question.focus();
}

async function send(body) {
  const shown = [...preview.childNodes];
  question.replaceChildren();
  preview.replaceChildren(element("p", "note", "Reading the file…"));
  try {
    const html = await request("/upload", body, PATIENCE_SECONDS);
    if (body !== previewed && !body.has("store")) return;
    // Answers about one file would misread the next.
    if (body.has("store")) form.reset();
    showHtml(preview, html);
    preview.focus();
  } catch (error) {
    ask(error);
    if (body === previewed && body.has("store") && !(error instanceof Refused))
      preview.replaceChildren(...shown);
  }
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const body = (previewed = new FormData(form));
  const files = body.getAll("file");
  if (files.reduce((bytes, { size }) => bytes + size, 0) > limit.bytes)
    return ask(new Refused(limit.refusal));
  try {
    body.delete("file");
    for (const file of files) body.append("file", new Blob([await file.arrayBuffer()]), file.name);
  } catch {
    return ask(new Error("A file has changed or moved. Choose it again."));
  }
  send(body);
};

// A preview holds only for the answers that it was made with.
form.oninput = ({ target }) => {
  // A class's files are not those of whoever was last recording.
  const { shuffler } = form.elements;
  if (target.files?.length > 1 && shuffler.value === shuffler.defaultValue) shuffler.value = "";
  previewed = null;
  preview.replaceChildren();
};

preview.onclick = ({ target }) => {
  if (!("storeUpload" in target.dataset)) return;
  previewed.set("store", "true");
  send(previewed);
};

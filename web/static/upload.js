// Upload: a preview first, and then the very same bytes and answers are stored.

import { Refused, byId, element, request, showHtml, showTrouble } from "./page.js";

const PATIENCE_SECONDS = 600;

const form = byId("upload");
const preview = byId("preview");
const limit = JSON.parse(form.dataset.limit);
let previewed = null;

async function send(body) {
  preview.replaceChildren(element("p", "note", "Reading the file…"));
  try {
    const html = await request("/upload", body, PATIENCE_SECONDS);
    if (body === previewed || body.has("store")) showHtml(preview, html);
  } catch (error) {
    showTrouble(preview, error);
  }
  preview.focus();
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const body = (previewed = new FormData(form));
  const file = body.get("file");
  if (file.size > limit.bytes) return showTrouble(preview, new Refused(limit.refusal));
  try {
    body.set("file", new Blob([await file.arrayBuffer()]), file.name);
  } catch {
    return showTrouble(preview, new Error("The file has changed or moved. Choose it again."));
  }
  send(body);
};

// A preview holds only for the answers that it was made with. A question stays up to be answered.
form.oninput = () => {
  previewed = null;
  if (!preview.querySelector(".refusal")) preview.replaceChildren();
};

preview.onclick = ({ target }) => {
  if (!("storeUpload" in target.dataset)) return;
  previewed.set("store", "true");
  send(previewed);
};

// Keeps the form's text on the server, and never leaves the page with text that is nowhere else.

import { Unreachable, call, fields, form, paced, say } from "./form.js";
import { uploadsDone } from "./images.js";

const NAMES = ["title", "body", "tags", "summary", "category", "cover", "audience", "language", "translation_of", "slug", "published_at", "is_page", "revision"];

function values() {
  const data = new FormData(form);
  return Object.fromEntries(NAMES.map((name) => [name, data.get(name) ?? ""]));
}

let kept = form.hasAttribute("data-unsaved") ? null : JSON.stringify(values());
let isLeaving = false;
let lastRequest = Promise.resolve();

async function keep() {
  const sent = values();
  const key = fields.autosave.value;
  await call("PUT", `me/autosaves/${key}/`, { post: Number(form.dataset.post) || null, values: sent });
  kept = JSON.stringify(sent);
  // Reloading the page now brings the text back.
  history.replaceState(null, "", `?autosave=${key}`);
}

const autosave = paced(async () => {
  if (isLeaving || kept === JSON.stringify(values())) return;
  lastRequest = keep().then(
    () => say(`${form.dataset.saved} ${new Date().toLocaleTimeString(document.documentElement.lang)}`),
    (error) => {
      say(error.message, true);
      if (error instanceof Unreachable) setTimeout(autosave, 5000);
    },
  );
  await lastRequest;
}, 2000);

form.addEventListener("input", autosave);

let isCleared = false;

form.addEventListener("submit", async (event) => {
  if (isCleared) return;
  event.preventDefault();
  if (isLeaving) return;
  isLeaving = true;
  await Promise.all([uploadsDone(), lastRequest]);
  const error = await keep().catch((error) => error);
  if (error instanceof Unreachable) {
    say(error.message, true);
  } else {
    isCleared = true;
    form.requestSubmit(event.submitter);
    isCleared = false;
    kept = JSON.stringify(values());
  }
  // Long enough that a double click saves once.
  setTimeout(() => (isLeaving = false), error instanceof Unreachable ? 0 : 3000);
});

window.addEventListener("beforeunload", (event) => {
  if (kept !== JSON.stringify(values())) event.preventDefault();
});

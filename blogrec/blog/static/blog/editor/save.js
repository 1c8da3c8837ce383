// Saves without leaving the page, so that the author can type on. Only publishing moves on.

import { isAllKept, withoutAutosaves } from "./autosave.js";
import { TYPED, composed, fields, fill, form, isComposing, say, send, values, warn } from "./form.js";
import { forgetFailures, isUploading, uploadsDone } from "./images.js";

const notices = document.getElementById("editor-notices");
const buttons = document.getElementById("editor-buttons");
// The site's clock, in its own zone. The browser's may be in another, or wrong.
const clockOffset = Date.parse(`${form.dataset.now}Z`) - Date.now();
let shownButtons = null;

function labelPublish() {
  const publish = document.getElementById("publish");
  const isLater = Date.parse(`${fields.published_at.value}Z`) > Date.now() + clockOffset;
  if (publish) publish.textContent = isLater ? publish.dataset.schedule : publish.dataset.publish;
}

// The HTML is the site's own, with all that users wrote escaped.
function show(answer) {
  form.action = answer.action;
  notices.innerHTML = answer.notices.trim();
  if (answer.buttons !== shownButtons) {
    const focused = buttons.contains(document.activeElement) && document.activeElement.id;
    buttons.innerHTML = shownButtons = answer.buttons;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
  for (const list of form.querySelectorAll(".errorlist")) list.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  for (const [name, html] of Object.entries(answer.errors)) {
    fields[name].insertAdjacentHTML("afterend", html);
    fields[name].ariaInvalid = true;
  }
}

// Takes over the fields that the site changed, and the version that they belong to.
function adopt(given, sent) {
  const current = values();
  const isInUse = (name) => current[name] !== sent[name] || (isComposing() && fields[name] === document.activeElement);
  // If the author has typed in one of them since, the next save has to compare again.
  fill(TYPED.some((name) => name in given && isInUse(name)) ? { post_id: given.post_id ?? fields.post_id.value } : given);
}

// Gives the site's answer if the post was saved.
async function save(status) {
  const reachesReaders = status !== "draft";
  warn("save");
  forgetFailures();
  say(isUploading() ? form.dataset.uploading : form.dataset.saving);
  do {
    if (!(await uploadsDone()) && reachesReaders) throw new Error(form.dataset.imageMissing);
    await composed();
  } while (isUploading());

  let result = null;
  await withoutAutosaves(async () => {
    // A time that is half typed is sent as none, which would publish at once.
    if (!form.reportValidity()) return;
    const [sent, body] = [values(), new FormData(form)];
    body.set("status", status);
    const reply = await send("POST", form.action, body);
    if (reply.status === 404) {
      fill({ post_id: "", revision: "", slug: "" });
      form.action = form.dataset.write;
      throw new Error(form.dataset.deleted);
    }
    const { answer } = reply;
    if (!answer) throw new Error(form.dataset.tooLong);
    show(answer);
    adopt(answer.values, sent);
    labelPublish();
    if (!answer.saved) {
      (form.querySelector("[aria-invalid]") ?? notices).scrollIntoView({ block: "start" });
      throw new Error(answer.problem);
    }
    result = answer;
    document.getElementById("restored").hidden = true;
    const { post_id, ...stored } = answer.values;
    return { ...sent, ...stored };
  });
  return result;
}

// The buttons that were pressed and not dealt with yet, the first being under way.
const waiting = [];

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (waiting.push(event.submitter?.value ?? "") > 1) return;
  try {
    for (const status of waiting) {
      const answer = await save(status);
      say(answer?.saved ?? "");
      if (!answer) return;
      if (status === "published" && isAllKept()) return location.assign(answer.url);
    }
  } catch (error) {
    say("");
    warn("save", error);
  } finally {
    // After a failure nothing is sent unasked: saving again may replace another version.
    waiting.length = 0;
  }
});

// For the same reason, a double click is one click.
buttons.addEventListener("click", (event) => {
  if (event.detail > 1) event.preventDefault();
});

fields.published_at.addEventListener("input", labelPublish);
setInterval(labelPublish, 5000);
labelPublish();

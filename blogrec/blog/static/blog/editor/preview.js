// The live preview and tag suggestions. The server renders, so the preview is what readers get.

import { Unreachable, call, changed, fields, form, paced, warn } from "./form.js";

const pane = document.getElementById("preview");
const prose = pane.querySelector(".prose");
const suggestions = document.getElementById("suggested-tags");
const typedTags = () => fields.tags.value.split(/[,，;；、]/).map((name) => name.trim());
let shownHtml = null;

function tagButton(name) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "tag", textContent: name });
  button.addEventListener("click", () => {
    const tags = typedTags();
    if (name.toLowerCase().startsWith(tags.at(-1).toLowerCase())) tags.pop();
    fields.tags.value = [...tags.filter(Boolean), name, ""].join(", ");
    button.remove();
    fields.tags.focus();
    changed(fields.tags);
  });
  return button;
}

async function render() {
  const tags = typedTags();
  const draft = { title: fields.title.value, body: fields.body.value, tags, tag_prefix: tags.at(-1) };
  try {
    const preview = await call("POST", "preview/", draft);
    warn("preview");
    // Sanitized by the server.
    if (preview.html !== shownHtml) prose.innerHTML = shownHtml = preview.html;
    prose.lang = fields.language.value || preview.language;
    const shownTags = [...suggestions.querySelectorAll("button")].map((button) => button.textContent);
    if (String(shownTags) !== String(preview.suggested_tags)) {
      suggestions.replaceChildren(...preview.suggested_tags.map(tagButton));
    }
  } catch (error) {
    // An outage is for the autosave to report, since that tries again.
    warn("preview", error instanceof Unreachable ? null : error);
  }
}

const refresh = paced(render, 400);
for (const field of [fields.title, fields.body, fields.tags, fields.language]) field.addEventListener("input", refresh);
pane.hidden = false;
if (fields.title.value || fields.body.value) render();

fields.body.addEventListener("scroll", ({ target }) => {
  const share = target.scrollTop / (target.scrollHeight - target.clientHeight || 1);
  pane.scrollTop = share * (pane.scrollHeight - pane.clientHeight);
});

// A narrow screen has room for one of the two.
document.getElementById("show-preview").addEventListener("click", (event) => {
  event.preventDefault();
  event.currentTarget.ariaPressed = form.classList.toggle("previewing");
});

// Conveniences only: the form saves, previews and takes images without them.

import "./autosave.js";
import { fields, form } from "./form.js";
import "./images.js";
import "./preview.js";
import "./toolbar.js";

form.classList.add("scripted");

const publish = document.getElementById("publish");
if (publish) {
  const now = publish.textContent;
  const relabel = () => {
    const isLater = fields.published_at.value > publish.dataset.now;
    publish.textContent = isLater ? form.dataset.schedule : now;
  };
  fields.published_at.addEventListener("input", relabel);
  relabel();
}

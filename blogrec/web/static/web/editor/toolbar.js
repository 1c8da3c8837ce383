// Buttons and keys that write Markdown.

import { fields, form } from "./form.js";

const text = fields.body;

export function insert(markdown) {
  form.classList.remove("previewing");
  text.focus();
  // Unlike setRangeText, this can be undone.
  document.execCommand("insertText", false, markdown);
}

function apply({ before, after, line }) {
  let { selectionStart: start, selectionEnd: end } = text;
  if (line) {
    start = start && text.value.lastIndexOf("\n", start - 1) + 1;
    text.setSelectionRange(start, end);
    insert(text.value.slice(start, end).replace(/^/gm, line));
  } else {
    insert(before + text.value.slice(start, end) + after);
    text.setSelectionRange(start + before.length, end + before.length);
  }
}

form.querySelector(".editor-tools").hidden = false;
for (const button of form.querySelectorAll("[data-before], [data-line]")) {
  button.addEventListener("click", () => apply(button.dataset));
}

form.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !/^[a-z]$/.test(event.key)) return;
  const tool = event.target === text && form.querySelector(`[data-key=${event.key}]`);
  const button = event.key === "s" ? document.getElementById("save") : tool;
  if (!button) return;
  event.preventDefault();
  button.click();
});

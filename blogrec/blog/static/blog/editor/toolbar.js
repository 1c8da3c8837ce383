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
  // Safari ends a composition just before the Enter that ended it, which has only this code to show.
  if (event.key === "Enter" && event.keyCode === 229 && !event.isComposing) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
  // An input method or another alphabet hides the letter, though not the key's place.
  const letter = /^[a-z]$/i.test(event.key) ? event.key : event.code.match(/^Key(.)$/)?.[1];
  const isTyping = event.target === text && !event.isComposing;
  const tool = letter && isTyping && form.querySelector(`[data-key=${letter} i]`);
  const button = letter?.toLowerCase() === "s" ? document.getElementById("save") : tool;
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});

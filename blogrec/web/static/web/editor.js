// Asks before leaving the editor with text that is not saved.

const editor = document.getElementById("editor");

editor.addEventListener("input", () => editor.toggleAttribute("data-unsaved", true));
editor.addEventListener("submit", () => editor.toggleAttribute("data-unsaved", false));
window.addEventListener("beforeunload", (event) => {
  if (editor.hasAttribute("data-unsaved")) event.preventDefault();
});

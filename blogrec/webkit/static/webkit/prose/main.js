// What scripts add to rendered Markdown. It reads well without them.

import { addCopyButton } from "./copy.js";
import { drawDiagram } from "./diagrams.js";
import { previewComment } from "./comment.js";

const given = document.getElementById("prose-script").dataset;

function enhance() {
  for (const pre of document.querySelectorAll(".prose pre:not(.code-block > pre, .diagram pre)")) {
    const block = addCopyButton(pre, given);
    const diagram = pre.querySelector("code.language-mermaid");
    if (diagram) drawDiagram(block, diagram.textContent, given.mermaid);
  }
}
enhance();
// Previews come later.
new MutationObserver(enhance).observe(document.body, { childList: true, subtree: true });

document.addEventListener("submit", (event) => {
  if (event.submitter?.matches("[data-previews-comment]")) previewComment(event);
});

// Links from elsewhere name a heading without the prefix that its id has here.
if (location.hash && !document.querySelector(":target")) {
  const wanted = `h-${location.hash.slice(1)}`.toLowerCase();
  const ids = [...document.querySelectorAll(".prose [id]")];
  ids.find(({ id }) => encodeURI(id).toLowerCase() === wanted)?.scrollIntoView();
}

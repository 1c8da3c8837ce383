// A button that copies a block of code.

async function copy(pre) {
  try {
    // Without the last line break, at which a shell would run the command.
    await navigator.clipboard.writeText(pre.textContent.replace(/\n$/, ""));
    return true;
  } catch {
    // A site on plain HTTP has no clipboard API.
    getSelection().selectAllChildren(pre);
    return document.execCommand("copy");
  }
}

// Returns the element that now holds both.
export function addCopyButton(pre, labels) {
  const block = Object.assign(document.createElement("div"), { className: "code-block" });
  const button = Object.assign(document.createElement("button"), { type: "button", className: "copy-code", textContent: labels.copy });
  button.ariaLive = "polite";
  let timer;
  button.addEventListener("click", async () => {
    button.textContent = (await copy(pre)) ? labels.copied : labels.notCopied;
    clearTimeout(timer);
    timer = setTimeout(() => (button.textContent = labels.copy), 2000);
  });
  pre.replaceWith(block);
  block.append(pre, button);
  return block;
}

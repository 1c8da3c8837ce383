// Conveniences only: every page works without them.

for (const leaving of ["click", "focusin"]) {
  document.addEventListener(leaving, ({ target }) => {
    // Safari focuses no clicked button, but the <main> around it.
    if (leaving === "focusin" && target.matches("main")) return;
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  });
}

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && event.key === "Escape") {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// Not every browser lets the keyboard reach a block that scrolls sideways.
function reachWideBlocks() {
  for (const block of document.querySelectorAll(".prose :is(pre, table, .formula, .diagram, p:has(math))")) {
    if (block.scrollWidth > block.clientWidth) block.tabIndex = 0;
  }
}
// Opening a fold, a new preview and turning the phone can each bring one.
const proseSizes = new ResizeObserver(reachWideBlocks);
for (const prose of document.querySelectorAll(".prose")) proseSizes.observe(prose);

// On a phone the account's links are one scrolling row.
const currentLink = document.querySelector(".own-space > aside [aria-current]");
if (currentLink) {
  const row = currentLink.parentElement;
  row.scrollLeft = currentLink.offsetLeft - (row.clientWidth - currentLink.clientWidth) / 2;
}

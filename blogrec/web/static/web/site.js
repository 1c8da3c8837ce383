// Conveniences only: every page works without them.

// When a swap is refused, send the form the ordinary way, so that the page says why.
for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(failure, (event) => event.target.closest("form")?.submit());
}

document.addEventListener("click", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && !menu.contains(event.target)) menu.open = false;
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && event.key === "Escape") {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// On a phone the account's links are one scrolling row.
const currentLink = document.querySelector(".own-space > aside [aria-current]");
if (currentLink) {
  const row = currentLink.parentElement;
  row.scrollLeft = currentLink.offsetLeft - (row.clientWidth - currentLink.clientWidth) / 2;
}

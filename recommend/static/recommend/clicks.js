// Counts a click on a suggestion, so that the link itself can stay the post's plain address.
for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, (event) => {
    const slot = event.target.closest(".post-title a")?.closest("[data-click]");
    if (slot && event.button < 2) navigator.sendBeacon(slot.dataset.click);
  });
}

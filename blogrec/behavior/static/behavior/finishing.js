// Tells the site, once, that the reader came to the end of a post's text.
(() => {
  const place = document.querySelector("[data-finished]");
  const text = document.querySelector(".article > .prose");
  if (!place || !text || navigator.doNotTrack === "1" || navigator.globalPrivacyControl) return;

  // A short post ends on its first screen, and a long one can be jumped over. So it also takes
  // a quarter of the reading time, up to a minute, with the page in view.
  let secondsLeft = Math.min(15 * place.dataset.minutes, 60);
  let sawEnd = false;
  const look = () => (sawEnd ||= text.getBoundingClientRect().bottom <= innerHeight + 1);
  addEventListener("scroll", look, { passive: true });

  const clock = setInterval(() => {
    if (document.hidden) return;
    secondsLeft -= 1;
    if (!look() || secondsLeft > 0) return;
    clearInterval(clock);
    const csrfmiddlewaretoken = place.querySelector("[name=csrfmiddlewaretoken]").value;
    navigator.sendBeacon(place.dataset.finished, new URLSearchParams({ csrfmiddlewaretoken }));
  }, 1000);
})();

// Keeps every button right through Back, old tabs, double clicks and a bad line.

(() => {
  // The site renews this token at each signing in and out, in whichever tab.
  const token = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";
  const firstToken = token();
  const trouble = document.getElementById("trouble");
  const BUSY_MS = 3000;

  function explain(cause) {
    for (const line of trouble.querySelectorAll("[data-cause]")) line.hidden = line.dataset.cause !== cause;
    trouble.hidden = !cause;
  }
  trouble.querySelector("button").addEventListener("click", () => explain(""));

  // Storage can be forbidden or full.
  function stored(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }
  const lastChange = () => stored((storage) => storage.getItem("last-change"));
  const noteChange = () => stored((storage) => storage.setItem("last-change", Date.now()));

  function renewToken(form) {
    const field = form.elements.csrfmiddlewaretoken;
    // A form that was filled from one account must not be saved to another.
    if (field && token() && token() !== firstToken && !form.matches("[data-own]")) field.value = token();
  }

  // Ordinary forms. On the window, this comes after the scripts that send a form themselves.
  const sentAt = new Map();
  addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    if (event.defaultPrevented) return noteChange();
    const isRepeat = Date.now() - (sentAt.get(form) ?? 0) < BUSY_MS;
    // A site on this very machine needs no network.
    const isOffline = !navigator.onLine && !form.matches("[data-reached]");
    if (isRepeat || isOffline) event.preventDefault();
    if (isOffline) return sendIfReached(form, event.submitter);
    sentAt.set(form, Date.now());
    noteChange();
  });
  addEventListener("submit", ({ target }) => renewToken(target), { capture: true });

  async function sendIfReached(form, button) {
    if (!(await fetch("/robots.txt", { cache: "no-store" }).catch(() => null))) return explain("offline");
    form.toggleAttribute("data-reached", true);
    form.requestSubmit(button);
    form.toggleAttribute("data-reached", false);
  }

  // Forms that change the page in place.
  const CAUSES = { 0: "offline", 401: "signed-out", 403: "outdated", 404: "outdated", 429: "too-fast" };
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (document.querySelector(".menu-identity")) detail.headers["X-Signed-In"] = "true";
  });
  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.requestConfig.verb !== "post") return;
    noteChange();
    explain(detail.successful ? "" : (CAUSES[detail.xhr.status] ?? "failed"));
  });
  // The second click would land on whatever the first one's answer put there.
  addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form[method=post] button:not([type=button])")) event.preventDefault();
  });

  // Back shows a page as it was, from memory or from the browser's cache.
  const isAnswerToForm = trouble.hasAttribute("data-posted");
  const [arrival] = performance.getEntriesByType("navigation");
  const isFromCache = arrival?.type === "back_forward" && !arrival.transferSize;
  const shown = (isFromCache && history.state?.shown) || { token: firstToken, change: lastChange() };
  const remember = () => history.replaceState({ ...history.state, shown }, "");
  remember();
  addEventListener("hashchange", remember);

  const holdsTyping = () =>
    document.getElementById("editor") ||
    [...document.querySelectorAll("form[method=post] :is(textarea, input:not([type=hidden]))")].some(
      (field) => field.value !== field.defaultValue,
    );

  addEventListener("pageshow", ({ persisted }) => {
    sentAt.clear();
    if (!persisted && !isFromCache) return;
    const isAnothers = shown.token !== token() && document.querySelector(".menu-identity");
    const isOld = shown.token !== token() || shown.change !== lastChange();
    if (isAnothers) document.body.replaceChildren();
    else if (!isOld || holdsTyping() || isAnswerToForm) return;
    // Reloading the answer to a form would send the form again.
    if (isAnswerToForm) location.replace(location.pathname + location.search);
    else location.reload();
  });
})();

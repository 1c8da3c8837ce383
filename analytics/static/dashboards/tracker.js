// Reports each page view to the blogrec that served this script, and later how much was read.
// That server adds the time, the address and the session.
(() => {
  if (navigator.doNotTrack === "1" || navigator.globalPrivacyControl) return;
  const endpoint = new URL("/track/", document.currentScript.src);
  const KEY = "blogrec-visitor";
  let visitor, view, shownAt, shownFor, deepest;

  function randomId() {
    const bytes = crypto.getRandomValues(new Uint8Array(10));
    return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  function storedVisitor() {
    try {
      if (!localStorage.getItem(KEY)) localStorage.setItem(KEY, randomId());
      return localStorage.getItem(KEY);
    } catch {
      return randomId(); // Storage is blocked.
    }
  }

  // Chrome on Android says "K" in its agent, and names the model only when asked.
  async function model() {
    if (!/; K[;)]/.test(navigator.userAgent)) return "";
    try {
      return (await navigator.userAgentData.getHighEntropyValues(["model"])).model ?? "";
    } catch {
      return "";
    }
  }

  // Safari doesn't tell a page its status.
  function isMissing() {
    return performance.getEntriesByType("navigation")[0]?.responseStatus === 404
      || document.querySelector("meta[name=blogrec-status][content='404']") !== null;
  }

  function send(fields) {
    navigator.sendBeacon(endpoint, new URLSearchParams({ visitor, view, ...fields }));
  }

  async function begin() {
    [visitor, view, shownFor, deepest] = [storedVisitor(), randomId(), 0, 0];
    shownAt = document.hidden ? null : performance.now();
    send({
      url: location.href.slice(0, 2000),
      title: document.title.slice(0, 300),
      referrer: document.referrer.slice(0, 2000),
      charset: document.characterSet,
      screen: `${screen.width}x${screen.height}`,
      color_depth: `${screen.colorDepth}-bit`,
      language: navigator.language,
      java: navigator.javaEnabled(),
      cookies: navigator.cookieEnabled,
      is_missing: isMissing(),
      model: await model(),
    });
  }

  // Of a post's text, so that its comments needn't be scrolled through.
  function measure() {
    const articles = document.querySelectorAll("article");
    const text = document.querySelector(".article > .prose") ?? (articles.length === 1 ? articles[0] : null);
    const { top, height } = text?.getBoundingClientRect() ?? { top: -scrollY, height: document.documentElement.scrollHeight };
    if (height) deepest = Math.max(deepest, Math.min(100, Math.ceil((100 * (innerHeight - top)) / height)));
  }

  // A hidden page may be closed without another event.
  function pause() {
    if (shownAt == null) return;
    shownFor += performance.now() - shownAt;
    shownAt = null;
    measure();
    send({ seconds: Math.round(shownFor / 1000), scroll: deepest });
  }

  // A prerendered page may never be shown; one that Back restores is shown again.
  if (document.prerendering) document.addEventListener("prerenderingchange", begin, { once: true });
  else begin();
  addEventListener("pageshow", (event) => event.persisted && begin());
  addEventListener("pagehide", pause);
  addEventListener("scroll", measure, { passive: true });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) pause();
    else if (view) shownAt ??= performance.now();
  });
})();

// Reports each page view to the blogrec that served this script.
// That server adds the time, the address and the session.
(() => {
  if (navigator.doNotTrack === "1" || navigator.globalPrivacyControl) return;
  const endpoint = new URL("/track/", document.currentScript.src);
  const KEY = "blogrec-visitor";

  function visitor() {
    const bytes = crypto.getRandomValues(new Uint8Array(10));
    const fresh = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    try {
      if (!localStorage.getItem(KEY)) localStorage.setItem(KEY, fresh);
      return localStorage.getItem(KEY);
    } catch {
      return fresh; // Storage is blocked.
    }
  }

  function send() {
    navigator.sendBeacon(endpoint, new URLSearchParams({
      url: location.href.slice(0, 2000),
      title: document.title.slice(0, 300),
      referrer: document.referrer.slice(0, 2000),
      visitor: visitor(),
      charset: document.characterSet,
      screen: `${screen.width}x${screen.height}`,
      color_depth: `${screen.colorDepth}-bit`,
      language: navigator.language,
      java: navigator.javaEnabled(),
      cookies: navigator.cookieEnabled,
    }));
  }

  // A prerendered page may never be shown; one that Back restores is shown again.
  if (document.prerendering) document.addEventListener("prerenderingchange", send, { once: true });
  else send();
  addEventListener("pageshow", (event) => event.persisted && send());
})();

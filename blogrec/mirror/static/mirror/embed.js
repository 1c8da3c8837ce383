// Gives the pages of a listed site the tracker, related posts and a search box.
// It adds plain elements and no style sheet, so the site's own styles apply.
(() => {
  const script = document.currentScript;
  const wants = (part) => script.dataset[part] !== "off";
  const KEY = "blogrec-reader";

  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  async function ask(route, values = {}, method = "GET") {
    const address = new URL(`/embed/${route}/`, script.src);
    const url = location.origin + location.pathname;
    const fields = new URLSearchParams({ url, lang: document.documentElement.lang, ...values });
    if (method === "GET") address.search = fields;
    const body = method === "GET" ? null : fields;
    const response = await fetch(address, { method, body, credentials: "omit" });
    if (!response.ok) throw new Error(`blogrec answered ${response.status}`);
    return response.status === 204 ? null : response.json();
  }

  function reader() {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    const name = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    try {
      localStorage[KEY] ||= name;
      return localStorage[KEY];
    } catch {
      return name; // Storage is blocked.
    }
  }

  function list(posts) {
    return make("ul", {}, ...posts.map(({ title, url, language, snippet }) => {
      const item = make("li", { lang: language }, make("a", { href: url }, title));
      // A snippet is escaped text, with its matches in <mark>.
      const parts = new DOMParser().parseFromString(snippet || "", "text/html").body.childNodes;
      const shown = [...parts].map(({ nodeName, textContent }) =>
        nodeName === "MARK" ? make("mark", {}, textContent) : textContent);
      if (shown.length) item.append(make("p", {}, ...shown));
      return item;
    }));
  }

  function searchBox(labels) {
    const field = make("input", { type: "search", maxLength: 1000, placeholder: labels.search });
    field.setAttribute("aria-label", labels.search);
    const button = make("button", {}, labels.search);
    const [status, results] = [make("div"), make("div")];
    status.setAttribute("role", "status");
    const form = make("form", { className: "blogrec-search" }, field, " ", button, status, results);
    form.setAttribute("role", "search");
    let latest = 0;

    async function search() {
      const [q, turn] = [field.value.trim(), ++latest];
      const failure = () => ({ results: [], note: labels.failed });
      const found = q ? await ask("search", { q }).catch(failure) : { results: [] };
      if (turn !== latest) return;
      status.textContent = found.note || (q && !found.results.length ? labels.nothing : "");
      results.replaceChildren(found.results.length ? list(found.results) : "");
    }

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      search();
    });
    field.addEventListener("input", () => field.value || search());
    return form;
  }

  // In the page's own placeholders or, if it has none, where `otherwise` puts it.
  function place(part, build, otherwise) {
    if (!wants(part)) return;
    const holders = document.querySelectorAll(`[data-blogrec="${part}"]`);
    holders.forEach((holder) => holder.replaceChildren(build()));
    if (!holders.length) otherwise(build());
  }

  async function start() {
    if (wants("tracker") && !document.querySelector('script[src*="/dashboards/tracker.js"]')) {
      document.head.append(make("script", { src: new URL("../dashboards/tracker.js", script.src) }));
    }
    const page = await ask("page");
    const named = (selector) => document.querySelector(selector);
    const main = named("main, [role=main], #main") || named("article")?.parentElement || document.body;
    if (page.can_search) place("search", () => searchBox(page.labels), (box) => main.prepend(box));
    if (page.related.length) {
      const heading = () => make("h2", {}, page.labels.related);
      const related = () => make("section", { className: "blogrec-related" }, heading(), list(page.related));
      place("related", related, (box) => (main.querySelector("article") || main).append(box));
    }
    const hasOptedOut = navigator.doNotTrack === "1" || navigator.globalPrivacyControl;
    if (page.is_post && wants("reads") && !hasOptedOut) await ask("read", { reader: reader() }, "POST");
  }

  function whenShown() {
    // A prerendered page may never be shown.
    if (document.prerendering) document.addEventListener("prerenderingchange", whenShown, { once: true });
    else if (document.readyState === "loading") addEventListener("DOMContentLoaded", whenShown);
    else start().catch((error) => console.warn(`blogrec: is ${location.hostname} a tracked site?`, error));
  }

  whenShown();
})();

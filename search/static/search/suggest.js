// Suggestions under a search box. The box works without them.

document.querySelectorAll("form[data-suggestions]").forEach((form, number) => {
  const input = form.elements.q;
  const list = Object.assign(document.createElement("div"), {
    id: `search-suggestions-${number}`, className: "search-suggestions", role: "listbox",
  });
  let timer, request, chosen;

  function choose(option) {
    chosen?.removeAttribute("aria-selected");
    chosen = option;
    chosen?.setAttribute("aria-selected", "true");
    input.setAttribute("aria-activedescendant", chosen?.id ?? "");
  }

  function show(options) {
    list.replaceChildren(...options.map((option, place) => Object.assign(
      document.createElement("a"), option, { id: `${list.id}-${place}`, role: "option", tabIndex: -1 },
    )));
    list.hidden = !options.length;
    input.setAttribute("aria-expanded", !list.hidden);
    choose(null);
  }

  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  async function suggest() {
    request = new AbortController();
    try {
      const query = new URLSearchParams({ q: input.value });
      const answer = await fetch(`${form.dataset.suggestions}?${query}`, { signal: request.signal });
      const { queries = [], posts = [] } = await answer.json();
      show([
        ...queries.map((q) => ({ textContent: q, href: `${form.action}?${new URLSearchParams({ q })}`, className: "completion" })),
        ...posts.map((post) => ({ textContent: post.title, href: post.url })),
      ]);
    } catch (error) {
      if (error.name !== "AbortError") show([]);
    }
  }

  function onTyping(event) {
    cancel();
    // While an input method is open, the box holds pinyin and not yet the word.
    if (event.isComposing) return;
    if (input.value.trim()) timer = setTimeout(suggest, 150);
    else show([]);
  }

  input.addEventListener("input", onTyping);
  input.addEventListener("compositionend", onTyping);
  input.addEventListener("blur", close);
  // Or pressing an option would blur the box, and remove the option before its click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") choose(chosen ? chosen.nextSibling : list.firstChild);
    else if (event.key === "ArrowUp") choose(chosen ? chosen.previousSibling : list.lastChild);
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && chosen) chosen.click();
    else return;
    event.preventDefault();
  });

  input.role = "combobox";
  input.setAttribute("aria-controls", list.id);
  input.setAttribute("aria-autocomplete", "list");
  list.setAttribute("aria-label", input.getAttribute("aria-label"));
  form.append(list);
  show([]);
});

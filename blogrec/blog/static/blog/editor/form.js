// What the editor's parts share: the form, its status line and the way to the site.

export const form = document.getElementById("editor");
export const fields = form.elements;
const progress = document.getElementById("editor-progress");
const problemList = document.getElementById("editor-problems");
const problems = new Map();

export function say(text) {
  progress.textContent = text;
}

// Shows an error until the same part of the editor takes it back, by giving none.
export function warn(part, error) {
  if (error) problems.set(part, error);
  else if (!problems.delete(part)) return;
  const errors = [...problems.values()];
  problemList.textContent = [...new Set(errors.map(({ message }) => message))].join(" ");
  document.getElementById("editor-sign-in").hidden = !errors.some((each) => each instanceof SignedOut);
}

// The site can't take the request for now. Any other error is a refusal that says why.
export class Unreachable extends Error {}
export class SignedOut extends Unreachable {}

export async function send(method, url, body) {
  // Signing in from another tab changes the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? fields.csrfmiddlewaretoken.value;
  const headers = { "X-CSRFToken": token, Accept: "application/json" };
  let size = 0;
  if (body instanceof FormData) {
    body.delete("csrfmiddlewaretoken");
    for (const value of body.values()) size += value.size ?? value.length;
  } else {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
    size = body.length;
  }
  // A cut line often hangs rather than fails. This allows for one that carries 5 kB a second.
  const signal = AbortSignal.timeout(30_000 + Math.ceil(size / 5));
  const response = await fetch(url, { method, headers, body, signal }).catch(() => null);
  const status = response?.status ?? 500;
  if (status === 401 || status === 403) throw new SignedOut(form.dataset.signedOut);
  if (status === 429) throw new Unreachable(form.dataset.tooOften);
  if (status === 413) throw new Error(form.dataset.tooLong);
  const answer = await response?.json().catch(() => null);
  // Such as a proxy's error, half an answer, or the page of a hotel's network.
  if (status >= 500 || (response.ok && !answer)) throw new Unreachable(form.dataset.unreachable);
  return { status, answer };
}

export async function call(method, path, body) {
  const { status, answer } = await send(method, form.dataset.api + path, body);
  if (status >= 400) throw new Error(Object.values(answer ?? [form.dataset.tooLong]).flat().join(" "));
  return answer;
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Runs `task` at most once every `delay` ms, never twice at once, and always after the last call.
export function paced(task, delay) {
  let isWanted = false;
  let isRunning = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      await pause(delay);
      isWanted = false;
      await task();
    }
    isRunning = false;
  };
}

export function changed(field) {
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// What the author types, and what tells the site which version of which post that was.
export const TYPED = ["title", "body", "tags", "summary", "category", "cover", "audience", "language", "translation_of", "slug", "published_at", "is_page"];
const NAMES = [...TYPED, "revision", "base", "origin", "restored"];

export function values() {
  const read = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value);
  return Object.fromEntries(NAMES.map((name) => [name, read(fields[name])]));
}

export function fill(given) {
  for (const [name, value] of Object.entries(given)) {
    const field = fields[name];
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value;
    // A choice that is newer than this page.
    if (field.selectedIndex < 0) field.add(new Option(`#${value}`, value, false, true));
    changed(field);
  }
}

// While an input method composes, the field holds its spelling, and a change would cut it short.
let composition = null;
let endComposition = () => {};
form.addEventListener("compositionstart", () => {
  composition ??= new Promise((resolve) => (endComposition = resolve));
});
for (const end of ["compositionend", "focusout"]) {
  form.addEventListener(end, () => {
    composition = null;
    // Some browsers put the chosen characters in only after this event.
    setTimeout(endComposition);
  });
}

export const isComposing = () => composition !== null;

export async function composed() {
  while (composition) await composition;
}

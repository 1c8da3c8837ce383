// What the editor's parts share: the form, its status line and the API.

export const form = document.getElementById("editor");
export const fields = form.elements;
const status = document.getElementById("editor-status");

export function say(text, isProblem = false) {
  status.textContent = text;
  status.classList.toggle("problem-text", isProblem);
}

// The site did not answer, or failed. Any other error is a refusal that says why.
export class Unreachable extends Error {}

export async function call(method, path, body) {
  // Signing in from another tab changes the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (token) fields.csrfmiddlewaretoken.value = token;
  const headers = { "X-CSRFToken": fields.csrfmiddlewaretoken.value };
  if (!(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(form.dataset.api + path, { method, headers, body }).catch(() => null);
  if (!response || response.status >= 500) throw new Unreachable(form.dataset.unreachable);
  const answer = await response.json().catch(() => [response.statusText]);
  if (!response.ok) throw new Error(Object.values(answer).flat().join(" "));
  return answer;
}

// Runs `task` at most once every `delay` ms, never twice at once, and always after the last call.
export function paced(task, delay) {
  let isWanted = false;
  let isRunning = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      await new Promise((resolve) => setTimeout(resolve, delay));
      isWanted = false;
      await task();
    }
    isRunning = false;
  };
}

export function changed(field) {
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

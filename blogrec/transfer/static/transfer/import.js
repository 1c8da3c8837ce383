// Shows that a form is being worked on and, for an import, how far it has come.
document.addEventListener("submit", (event) => {
  const form = event.target;
  const busy = form.querySelector(".import-busy");
  if (!busy) return;
  if (!busy.hidden) return event.preventDefault();
  busy.hidden = false;
  const bar = busy.querySelector("progress");
  if (!bar.dataset.url) return;
  // Some browsers stop a page's requests once it navigates, so the form goes in the background.
  event.preventDefault();
  const timer = setInterval(async () => {
    const answer = await fetch(bar.dataset.url).catch(() => null);
    if (answer?.ok) bar.value = (await answer.json()).posts;
  }, 700);
  send(form).finally(() => clearInterval(timer));
});

async function send(form) {
  const body = new FormData(form);
  const answer = await fetch(form.action, { method: "POST", body }).catch(() => null);
  const page = new DOMParser().parseFromString(answer ? await answer.text() : "", "text/html");
  const answered = page.getElementById("import-steps");
  form.querySelector(".import-busy").hidden = true;
  form.querySelector("#import-lost").hidden = Boolean(answered);
  if (!answered) return;
  document.getElementById("import-steps").replaceWith(answered);
  answered.focus();
}

// Back may restore the page as it was left.
addEventListener("pageshow", () => {
  for (const busy of document.querySelectorAll(".import-busy")) busy.hidden = true;
});

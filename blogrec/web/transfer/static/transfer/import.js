// Sends the form in the background, so that the file stays chosen from a check to the import.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id !== "import") return;
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  const showBusy = (busy) => {
    form.querySelector("#import-busy").hidden = !busy;
    for (const button of form.querySelectorAll("button")) button.disabled = busy;
  };
  showBusy(true);
  document.getElementById("import-report")?.remove();
  const answer = await fetch(form.action, { method: "POST", body }).catch(() => null);
  const page = new DOMParser().parseFromString(answer ? await answer.text() : "", "text/html");
  const answered = page.getElementById("import");
  showBusy(false);
  if (!answered) {
    form.querySelector("#import-lost").hidden = false;
    return;
  }
  answered.elements.file.files = form.elements.file.files;
  const report = page.getElementById("import-report");
  form.replaceWith(answered, report ?? "");
  report?.focus();
});

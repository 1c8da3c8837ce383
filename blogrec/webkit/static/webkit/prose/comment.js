// A comment's preview, shown under its text instead of on a page of its own.

export async function previewComment(event) {
  const form = event.target;
  event.preventDefault();
  const body = new FormData(form);
  body.set("preview", "");
  const text = await fetch(form.action, { method: "POST", body }).then((answer) => answer.text(), () => null);
  // Offline, leaving the page would lose the text.
  if (text === null) return;
  const preview = new DOMParser().parseFromString(text, "text/html").querySelector(".comment-preview");
  if (!preview) {
    // The page says why, and keeps the text.
    const asking = Object.assign(document.createElement("input"), { type: "hidden", name: "preview" });
    form.append(asking);
    form.submit();
    return asking.remove();
  }
  if (form.elements.body.value !== body.get("body")) return;
  form.querySelector(".comment-preview")?.remove();
  form.elements.body.closest(".field").after(preview);
  form.elements.body.addEventListener("input", () => preview.remove(), { once: true });
}

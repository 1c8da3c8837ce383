// A color picker beside the accent's code, and buttons that reorder the menu.

const code = document.getElementById("id_accent");
const picker = document.getElementById("accent-picker");
picker.hidden = false;
picker.addEventListener("input", () => (code.value = picker.value));
code.addEventListener("input", () => {
  if (/^#[0-9a-f]{6}$/i.test(code.value)) picker.value = code.value;
});

for (const button of document.querySelectorAll("[data-move-up]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    const row = button.parentElement;
    row.after(row.previousElementSibling);
    if (row.matches(":first-of-type")) row.firstElementChild.focus();
  });
}

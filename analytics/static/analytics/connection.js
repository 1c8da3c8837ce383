// Says when the open dashboard's requests fail. The next answer replaces the notice.
document.addEventListener("htmx:afterRequest", ({ detail: { elt: counter, xhr } }) => {
  if (!counter.matches(".visitors-now") || xhr.status === 200) return;
  counter.classList.add("is-lost");
  counter.setAttribute("role", "alert");
  if (counter.textContent !== counter.dataset.lost) counter.textContent = counter.dataset.lost;
});

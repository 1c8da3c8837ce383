// Offers back the texts that never reached the site, beside those that did.

import { allCopies, dropCopy } from "./copies.js";

const pattern = document.getElementById("local-copy");
const opened = new URLSearchParams(location.search).get("autosave");

for (const { key, post, time, values } of allCopies().sort((a, b) => b.time - a.time)) {
  if (key === opened || (pattern.dataset.post ?? post) !== post) continue;
  const offer = document.importNode(pattern.content.querySelector("form"), true);
  offer.action = offer.action.replace(offer.dataset.key, key);
  offer.querySelector("a").search = new URLSearchParams({ autosave: key, post, origin: values.origin });
  offer.querySelector("time").textContent = new Date(time).toLocaleString(document.documentElement.lang);
  offer.querySelector("strong").textContent = [...(values.title || values.body).slice(0, 100)].slice(0, 50).join("");
  offer.addEventListener("submit", () => dropCopy(key));
  // The site may have an earlier state of the same text.
  document.querySelector(`.autosave[data-key="${key}"]`)?.remove();
  pattern.before(offer);
}

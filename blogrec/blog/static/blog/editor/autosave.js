// Keeps unsaved text: at once in this browser, and soon after on the site.

import { attempt, dropCopy, readCopy, writeCopy } from "./copies.js";
import { Unreachable, call, fields, fill, form, paced, pause, say, values, warn } from "./form.js";
import { isUploading } from "./images.js";

const opened = new URLSearchParams(location.search).get("autosave");

// Each opening of the editor has its own key, so that two tabs never overwrite each other.
// Only a reload takes the key over, since the page that had it is gone.
function chooseKey() {
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (isReload && opened && opened === attempt(() => sessionStorage.editorKey)) return opened;
  // crypto.randomUUID is missing on sites without HTTPS.
  const digits = [...crypto.getRandomValues(new Uint8Array(32))].map((byte) => (byte % 16).toString(16));
  return digits.join("").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

const key = (fields.autosave.value = chooseKey());
attempt(() => (sessionStorage.editorKey = key));

const now = () => JSON.stringify(values());
// On a slow line the author may have begun before this script arrived.
const isAhead = form.hasAttribute("data-unsaved") || [fields.title, fields.body].some((field) => field.value !== field.defaultValue);
// What the site has, as the post or as an autosave.
let kept = isAhead ? null : now();
let isPaused = false;
let lastRequest = Promise.resolve();

// Reloading the page, or coming back to it, then brings the text back.
function showAddress(isUnsaved) {
  const query = new URLSearchParams(isUnsaved ? { autosave: key } : {});
  if (!fields.post_id.value) query.set("origin", fields.origin.value);
  const address = new URL(`${form.action}${String(query) && "?"}${query}`).href;
  if (address !== location.href) attempt(() => history.replaceState(history.state, "", address));
}

function keepHere() {
  if (kept === now()) return dropCopy(key);
  showAddress(true);
  return writeCopy(key, { post: fields.post_id.value, time: Date.now(), values: values() });
}

async function keepThere() {
  const sent = values();
  const owners = { author: Number(fields.author.value), post: Number(fields.post_id.value) || null };
  // An answer may be lost, and the site then has this text instead of the one before.
  kept = null;
  try {
    await call("PUT", `me/autosaves/${key}/`, { ...owners, sequence: Date.now(), values: sent });
    if (isPaused) return;
    kept = JSON.stringify(sent);
    showAddress(true);
    keepHere();
    warn("autosave");
    if (kept === now()) say(`${form.dataset.saved} ${new Date().toLocaleTimeString(document.documentElement.lang)}`);
  } catch (error) {
    warn("autosave", error);
    say(keepHere() ? form.dataset.keptHere : "");
    if (error instanceof Unreachable) setTimeout(autosave, 3000);
  }
}

const autosave = paced(async () => {
  if (!isPaused && kept !== now()) await (lastRequest = keepThere());
}, 2000);
const keepHereSoon = paced(keepHere, 200);

function noteChange() {
  keepHereSoon();
  autosave();
}

form.addEventListener("input", () => {
  // "Autosaved" is no longer true.
  if (!isPaused) say("");
  noteChange();
});
document.addEventListener("visibilitychange", keepHere);
window.addEventListener("pagehide", keepHere);
window.addEventListener("beforeunload", (event) => {
  keepHere();
  if (kept !== now() || isUploading()) event.preventDefault();
});

// Runs `save`, which gives the values that are now in the post, or nothing if it failed.
export async function withoutAutosaves(save) {
  isPaused = true;
  // A save drops the autosave even if its answer never comes, so the browser needs its own copy.
  kept = null;
  keepHere();
  await Promise.race([lastRequest, pause(3000)]);
  try {
    const saved = await save();
    if (!saved) return;
    kept = JSON.stringify(saved);
    warn("autosave");
    showAddress(false);
  } finally {
    isPaused = false;
    keepHere();
    autosave();
  }
}

export const isAllKept = () => kept === now();

// Or else the browser would put old words beside a newer `revision` on Back and on reload.
form.autocomplete = "off";

const copy = opened && readCopy(opened);
if (copy) {
  fill({ ...copy.values, restored: `${copy.values.restored} ${fields.restored.value}`.trim().split(" ").slice(-20).join(" ") });
  if (opened !== key) {
    // Dropped first, since there may be no room for two.
    dropCopy(opened);
    if (!keepHere() && kept !== now()) writeCopy(opened, copy);
  }
  document.getElementById("restored").hidden = false;
  document.querySelector(`.autosave[data-key="${CSS.escape(opened)}"]`)?.remove();
}
if (kept !== now()) noteChange();

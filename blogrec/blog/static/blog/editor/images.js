// Images that are pasted, dropped or chosen, and the cover.

import { call, changed, composed, fields, fill, form, warn } from "./form.js";
import { insert } from "./toolbar.js";

const text = fields.body;
const running = new Set();
const failures = [];
let count = 0;

export const isUploading = () => running.size > 0;

// Whether none has failed since `forgetFailures`.
export async function uploadsDone() {
  while (isUploading()) await Promise.all(running);
  return !failures.length;
}

export function forgetFailures() {
  failures.length = 0;
  warn("upload");
}

// Gives the image's address, or nothing after saying why not.
async function upload(file) {
  const body = new FormData();
  body.set("file", file);
  try {
    if (file.size > Number(form.dataset.maxImageBytes)) throw new Error(form.dataset.tooLarge);
    return (await call("POST", "images/", body)).url;
  } catch (error) {
    failures.push(`${file.name}: ${error.message}`);
    warn("upload", new Error(failures.join(" ")));
  }
}

function track(work) {
  const tracked = work.finally(() => running.delete(tracked));
  running.add(tracked);
}

async function addImage(file) {
  // The placeholder holds the spot while the author types on.
  const placeholder = `![${form.dataset.uploading} ${++count}]()`;
  const startsLine = /(^|\n)$/.test(text.value.slice(0, text.selectionStart));
  insert(`${startsLine ? "" : "\n\n"}${placeholder}\n`);
  const url = await upload(file);
  await composed();
  const start = text.value.indexOf(placeholder);
  if (start < 0) return;
  const description = file.name.replace(/\.\w+$/, "").replace(/[[\]\\]/g, " ");
  text.setRangeText(url ? `![${description}](${url})` : "", start, start + placeholder.length);
  changed(text);
}

function addImages(event, files) {
  if (!files.length) return;
  event.preventDefault();
  for (const file of files) track(addImage(file));
}

text.addEventListener("paste", (event) => {
  // Word and Excel copy a picture of the text along with the text.
  const { files, types } = event.clipboardData;
  if (!(types.includes("text/html") && types.includes("text/plain"))) addImages(event, files);
});
text.addEventListener("drop", (event) => addImages(event, event.dataTransfer.files));
text.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  text.classList.add("dropping");
});
for (const end of ["drop", "dragleave"]) {
  text.addEventListener(end, () => text.classList.remove("dropping"));
}

fields.image.multiple = true;
fields.image.closest(".field").hidden = true;
document.getElementById("choose-image").addEventListener("click", () => fields.image.click());
fields.image.addEventListener("change", (event) => {
  addImages(event, [...fields.image.files]);
  fields.image.value = "";
});

const setCover = (url) => fill({ cover: url });

fields.cover.addEventListener("input", ({ target: { value: url } }) => {
  const cover = document.getElementById("cover");
  if (url) cover.src = url;
  cover.hidden = fields.remove_cover.closest("label").hidden = !url;
  fields.remove_cover.checked = false;
});

fields.remove_cover.addEventListener("change", () => setCover(""));
fields.new_cover.addEventListener("change", () => {
  const [file] = fields.new_cover.files;
  if (file) track(upload(file).then((url) => url && setCover(url)));
  fields.new_cover.value = "";
});

// Copies of an editor's fields in this browser. One lasts only until the site has the text.

const PREFIX = `blogrec-unsaved:${document.getElementById("local-copy").dataset.author}:`;

// Storage may be full or turned off. The editor then still warns before it is closed.
export function attempt(work, fallback = null) {
  try {
    return work();
  } catch {
    return fallback;
  }
}

export const readCopy = (key) => attempt(() => JSON.parse(localStorage.getItem(PREFIX + key)));
export const writeCopy = (key, copy) => attempt(() => (localStorage.setItem(PREFIX + key, JSON.stringify(copy)), true));
export const dropCopy = (key) => attempt(() => localStorage.removeItem(PREFIX + key));

export function allCopies() {
  const names = attempt(() => Object.keys(localStorage), []).filter((name) => name.startsWith(PREFIX));
  const keys = names.map((name) => name.slice(PREFIX.length));
  return keys.map((key) => ({ key, ...readCopy(key) })).filter((copy) => copy.values);
}

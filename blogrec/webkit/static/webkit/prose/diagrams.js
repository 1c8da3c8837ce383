// Mermaid diagrams. The library is large, so only a page that has one loads it.

const MOST_KEPT = 50;
// Narrower than this share of its own width, a diagram scrolls, so that it stays readable.
const SMALLEST_SCALE = 0.7;
// By source, so that a preview's diagrams don't flicker while its text changes.
const drawings = new Map();
let library;
let count = 0;

function load(address) {
  return new Promise((resolve, reject) => {
    document.head.append(Object.assign(document.createElement("script"), { src: address, onload: resolve, onerror: reject }));
  }).then(() => {
    const { mermaid } = window;
    const fixed = {
      startOnLoad: false,
      securityLevel: "strict",
      suppressErrorRendering: true,
      htmlLabels: false,
      themeCSS: "",
      fontFamily: getComputedStyle(document.body).fontFamily,
      maxTextSize: 50_000,
      maxEdges: 500,
    };
    const theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "neutral";
    // A diagram's own settings cannot change the `secure` ones.
    mermaid.initialize({ ...fixed, theme, secure: ["secure", "altFontFamily", "dompurifyConfig", ...Object.keys(fixed)] });
    return mermaid;
  });
}

async function draw(source, address) {
  // Past its limit, Mermaid would draw a message in the diagram's place.
  if (source.length > 50_000) return null;
  const mermaid = await (library ??= load(address));
  return mermaid.render(`diagram-${++count}`, source).then(({ svg }) => svg, () => null);
}

// The code stays in view unless the diagram can be drawn.
export async function drawDiagram(block, source, address) {
  if (!drawings.has(source)) {
    if (drawings.size >= MOST_KEPT) drawings.delete(drawings.keys().next().value);
    drawings.set(source, draw(source, address));
  }
  const svg = await drawings.get(source).catch(() => {
    // The library did not arrive. The next preview asks again.
    library = undefined;
    drawings.delete(source);
  });
  if (!svg) return;
  // Sanitized by Mermaid.
  const figure = Object.assign(document.createElement("div"), { className: "diagram", innerHTML: svg });
  const { style } = figure.firstElementChild;
  if (style.maxWidth) style.minWidth = `calc(${style.maxWidth} * ${SMALLEST_SCALE})`;
  block.before(figure);
}

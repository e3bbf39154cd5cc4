// Brings the page to life. Its text is all there without this; only charts and animations need it.

import { Plot } from "./charts.js";
import { Player } from "./player.js";
import { paletteSize } from "./theme.js";

/** @type {Map<Element, Plot>} */
const plots = new Map();

/** @param {Element} holder */
const dataOf = (holder) => JSON.parse(holder.querySelector(":scope > script")?.textContent ?? "null");

/**
 * @param {Element} element
 * @returns {HTMLInputElement[]} the checkboxes that pick its curves
 */
const switchesOf = (element) => [...(element.closest(".keyed")?.querySelectorAll("input") ?? [])];

/** @param {Element} figure */
const hiddenKeys = (figure) =>
  new Set(
    switchesOf(figure)
      .filter((box) => !box.checked)
      .map((box) => Number(box.value)),
  );

/** Draws the figures that have come into the open. A large report has hundreds that never will. */
function drawOpenFigures() {
  for (const figure of document.querySelectorAll(".chart")) {
    if (plots.has(figure) || figure.closest("details:not([open])")) continue;
    const canvas = /** @type {HTMLCanvasElement} */ (figure.querySelector("canvas"));
    const plot = new Plot(canvas, dataOf(figure), hiddenKeys(figure));
    plots.set(figure, plot);
    const stage = figure.closest(".player")?.querySelector(".stage");
    if (stage) new Player(stage, dataOf(stage), (seconds) => plot.moveCursor(seconds));
  }
}

/**
 * Opens the sections around what a link points to.
 * @param {string} hash
 */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let part = target?.closest("details"); part; part = part.parentElement?.closest("details"))
    part.open = true;
  target?.scrollIntoView();
}

/** @param {Element} source */
function addCopyButton(source) {
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "copy",
    textContent: "Copy",
  });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // Browsers withhold the clipboard from pages served without TLS.
      getSelection()?.selectAllChildren(source);
      button.textContent = "Selected";
    }
  });
  source.after(button);
}

for (const box of document.querySelectorAll("input[type=checkbox]")) {
  if (!(box instanceof HTMLInputElement)) continue;
  box.style.accentColor = `var(--curve-${Number(box.value) % paletteSize})`;
  if (Number(box.value) >= paletteSize) box.after("▲"); // as its curve is marked
  box.addEventListener("change", () => {
    for (const figure of box.closest(".keyed")?.querySelectorAll(".chart") ?? [])
      plots.get(figure)?.hide(hiddenKeys(figure));
  });
}
document.querySelectorAll(".copyable").forEach(addCopyButton);
document.addEventListener("toggle", drawOpenFigures, true);
document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  if (link) reveal(link.hash);
});
reveal(location.hash);
drawOpenFigures();

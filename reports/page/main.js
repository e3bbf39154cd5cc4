// Brings the page to life. Its text is all there without this; only charts and animations need it.

import { Plot } from "./charts.js";
import { followLinks } from "./links.js";
import { Player } from "./player.js";
import { keepHeadingsInSight } from "./tables.js";
import { paletteSize } from "./theme.js";

/** @type {Map<Element, Plot>} */
const plots = new Map();
const undrawn = new Set(document.querySelectorAll(".chart, .stage"));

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

/** @param {Element} figure */
function drawChart(figure) {
  const canvas = /** @type {HTMLCanvasElement} */ (figure.querySelector("canvas"));
  const plot = new Plot(canvas, dataOf(figure), hiddenKeys(figure));
  plots.set(figure, plot);
  const zoom = figure.parentElement?.querySelector(":scope > .zoom");
  zoom?.addEventListener("click", () => {
    plot.toggleZoom();
    zoom.textContent = plot.zoomed ? "Show the whole run" : "Zoom in on the error";
  });
}

/** @param {Element} stage */
function startPlayer(stage) {
  const figure = stage.parentElement?.querySelector(".chart");
  new Player(stage, dataOf(stage), (seconds) => figure && plots.get(figure)?.moveCursor(seconds));
}

/** Draws the figures that have come into the open. A large report has hundreds that never will. */
function drawOpenFigures() {
  for (const figure of undrawn) {
    if (figure.closest("details:not([open])")) continue;
    undrawn.delete(figure);
    (figure.matches(".chart") ? drawChart : startPlayer)(figure);
  }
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
followLinks();
document.querySelectorAll(".matrix").forEach(keepHeadingsInSight);
drawOpenFigures();

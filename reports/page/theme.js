// The colours of style.css, for what is drawn on a canvas.

export const paletteSize = 8;

/** @param {string} name */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** The reference is drawn in the colour of text, which no engine has. */
export const referenceKey = -1;

/** @param {number} key */
export function curveColour(key) {
  return themeColour(key === referenceKey ? "ink" : `curve-${key % paletteSize}`);
}

/**
 * Calls `redraw` whenever the reader switches between light and dark.
 * @param {() => void} redraw
 */
export function onThemeChange(redraw) {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}

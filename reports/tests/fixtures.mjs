// Real reports, written once, and one browser to read them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.mjs";

export const markup = `</script><img src=x onerror="alert(1)"><!-- ]]> {{{style}}} \`\`\` | [a](b) &amp;`;
export const caseName = `<img src=x onerror=alert(1)>|*a*&'"`;
const hostileCase = `format = 1
about = ${JSON.stringify(`${markup}\n\u001b[2J`)}
world = { dt = 0.01, duration = 0.5 }
body = [
  { name = "floor", shape = "box", half_extents = [2, 2, 0.1], motion = "static" },
  { name = "</script>", shape = "capsule", radius = 0.1, half_length = 0.2, mass = 1, position = [0, 0, 1] },
]
expect = [{ measure = "</script>.position.z", value = 5, abs = 0.1 }]
`;
const greeting = {
  protocol: 1,
  name: markup,
  version: markup,
  precision: "float32",
  pairs: ["box-capsule"],
  features: [],
};
const hostileEngine = `cat "$0.greeting"; read -r scene; printf '</pre></script> \\377\\033[2J\\n' >&2; exit 9`;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "slipcheck-"));
export const inFolder = (/** @type {string[]} */ ...names) => path.join(folder, ...names);

// The ball falls 1.25 m in this time, so its height has a range of more than 1 m.
const rangeCase = `format = 1
world = { dt = 0.01, duration = 0.5 }
body = [{ name = "ball", shape = "sphere", radius = 0.1, mass = 1, position = [0, 0, 30] }]
expect = [{ measure = "ball.position.z", over = "range", value = 1, abs = 0.1 }]
`;

/**
 * @param {number} status that it must exit with
 * @param {string} words of the command line
 * @param {string[]} more words, which may hold spaces
 */
export function runProgram(status, words, ...more) {
  const run = spawnSync(path.resolve(process.env.SLIPCHECK ?? "build/slipcheck"), [...words.split(" "), ...more], {
    cwd: folder,
    encoding: "utf8",
  });
  assert.equal(run.status, status, run.stdout + run.stderr);
  return run.stdout;
}

const runFailing = runProgram.bind(null, 1);

/** @type {import("playwright-core").Browser} */
let browser;

before(async () => {
  runFailing(
    "check --engine float:lever_arm=midpoint --law rolling-end-state --law free-flight " +
      "--trials 60 --studies --out midpoint",
  );
  fs.writeFileSync(inFolder("range.toml"), rangeCase);
  runFailing(
    "check range.toml --engine float --engine float:friction=pyramid --engine float:friction=none " +
      "--law isotropy --law coulomb-slide --law rolling-end-state --trials 24 --out models",
  );
  runFailing("report models midpoint --out all");
  fs.writeFileSync(inFolder(`${caseName}.toml`), hostileCase);
  fs.writeFileSync(inFolder("engine"), hostileEngine);
  fs.writeFileSync(inFolder("engine.greeting"), `${JSON.stringify(greeting)}\n`);
  runFailing("check --out hostile --engine float --engine", "exec:sh engine '</script>'", `${caseName}.toml`);
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  fs.rmSync(folder, { recursive: true });
});

/**
 * Loads a report for `inspect`. Any console message, dialog or request is a failure.
 * @param {string} report
 * @param {import("playwright-core").BrowserContextOptions} device
 * @param {(page: import("playwright-core").Page) => Promise<void>} inspect
 */
export async function visit(report, device, inspect) {
  const url = pathToFileURL(inFolder(report, "index.html")).href;
  const page = await browser.newPage(device);
  /** @type {string[]} */
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(String(error.stack)));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  await page.goto(url);
  await inspect(page);
  assert.deepEqual(trouble, []);
  await page.close();
}

/**
 * Waits until the page has been drawn.
 * @param {import("playwright-core").Page} page
 */
export const settle = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));

/**
 * Opens the sections that `selector` picks, and those around and within them.
 * @param {import("playwright-core").Page} page
 * @param {string} selector
 */
export async function open(page, selector = "details") {
  await page
    .locator(`details:is(${selector}), details:has(${selector}), :is(${selector}) details`)
    .evaluateAll((sections) => sections.forEach((section) => section.setAttribute("open", "")));
  await settle(page);
}

/**
 * Axes, grids and labels are grey, so only data and bodies count.
 * @param {HTMLCanvasElement} canvas
 */
export function colouredPixels(canvas) {
  const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
  let count = 0;
  for (let i = 0; i < pixels.length; i += 4) {
    const [red, green, blue] = [pixels[i], pixels[i + 1], pixels[i + 2]];
    if (pixels[i + 3] > 100 && Math.max(red, green, blue) - Math.min(red, green, blue) > 80) ++count;
  }
  return count;
}

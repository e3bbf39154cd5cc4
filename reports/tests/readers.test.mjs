// Reads real reports with what their users read them with: Chromium, junitparser and a Markdown parser.
// Run as: SLIPCHECK=build/slipcheck node --test reports/tests/readers.test.mjs

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { marked } from "marked";
import { launchChromium } from "./chromium.mjs";

const markup = `</script><img src=x onerror="alert(1)"><!-- ]]> {{{style}}} \`\`\` | [a](b) &amp;`;
const caseName = `<img src=x onerror=alert(1)>|*a*&'"`;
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
const inFolder = (/** @type {string[]} */ ...names) => path.join(folder, ...names);

/** @param {string[]} options */
function failingCheck(...options) {
  const run = spawnSync(path.resolve(process.env.SLIPCHECK ?? "build/slipcheck"), ["check", ...options], {
    cwd: folder,
    encoding: "utf8",
  });
  assert.equal(run.status, 1, run.stdout + run.stderr);
}

/** @type {import("playwright-core").Browser} */
let browser;

before(async () => {
  failingCheck(
    "--engine",
    "float:lever_arm=midpoint",
    "--law",
    "rolling-end-state",
    "--law",
    "free-flight",
    "--trials",
    "60",
    "--studies",
    "--out",
    "midpoint",
  );
  fs.writeFileSync(inFolder(`${caseName}.toml`), hostileCase);
  fs.writeFileSync(inFolder("engine"), hostileEngine);
  fs.writeFileSync(inFolder("engine.greeting"), `${JSON.stringify(greeting)}\n`);
  failingCheck(
    `${caseName}.toml`,
    "--engine",
    "float",
    "--engine",
    "exec:sh engine '</script>'",
    "--out",
    "hostile",
  );
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  fs.rmSync(folder, { recursive: true });
});

/**
 * Opens every section of a report for `inspect`. Any console message, dialog or request is a failure.
 * @param {string} report
 * @param {import("playwright-core").BrowserContextOptions} device
 * @param {(page: import("playwright-core").Page) => Promise<void>} inspect
 */
async function visit(report, device, inspect) {
  const url = pathToFileURL(inFolder(report, "index.html")).href;
  const page = await browser.newPage(device);
  /** @type {string[]} */
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(String(error.stack)));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  await page.goto(url);
  await page.evaluate(async () => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  });
  assert.deepEqual(trouble, []);
  await inspect(page);
  assert.deepEqual(trouble, []);
  await page.close();
}

/**
 * Axes, grids and labels are grey, so only data and bodies count.
 * @param {HTMLCanvasElement} canvas
 */
function colouredPixels(canvas) {
  const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
  let count = 0;
  for (let i = 0; i < pixels.length; i += 4) {
    const [red, green, blue] = [pixels[i], pixels[i + 1], pixels[i + 2]];
    if (pixels[i + 3] > 100 && Math.max(red, green, blue) - Math.min(red, green, blue) > 80) ++count;
  }
  return count;
}

test("every chart and scene is drawn", () =>
  visit("midpoint", {}, async (page) => {
    assert.match(await page.locator("h1").innerText(), /Failed/);
    assert.match(
      await page.locator(".exhibit").first().innerText(),
      /measured\s.*->[^]*replay\s+slipcheck check failures\//,
    );
    assert.match(await page.locator("#run").innerText(), /seed \d+, 60 trials a law/);
    assert.ok((await page.locator("#accuracy canvas").count()) >= 9);
    assert.equal(await page.locator("#laws canvas").count(), 4);
    for (const canvas of await page.locator("canvas").all()) {
      assert.ok(
        (await canvas.evaluate(colouredPixels)) > 20,
        `${await canvas.getAttribute("aria-label")} is empty`,
      );
    }
  }));

test("an animation plays, pauses and follows its slider", () =>
  visit("midpoint", {}, async (page) => {
    const stage = page.locator(".stage").first();
    const pictures = () =>
      stage.evaluate((element) =>
        [...element.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()),
      );
    await stage.getByRole("slider").fill("0");
    assert.equal(await stage.locator("output").innerText(), "0 s, step 0");
    const atStart = await pictures();

    await stage.getByRole("button", { name: "Play" }).click();
    await page.waitForFunction(
      () => Number(/** @type {HTMLInputElement} */ (document.querySelector(".stage input")).value) > 0,
    );
    (await pictures()).forEach((picture, pane) => assert.notEqual(picture, atStart[pane]));

    await stage.getByRole("slider").fill("0");
    assert.equal(await stage.getByRole("button").innerText(), "Play");
    assert.deepEqual(await pictures(), atStart);
  }));

test("a cell of the table opens its failure, and a checkbox hides its curve", () =>
  visit("midpoint", {}, async (page) => {
    const law = page.locator("#laws details").first();
    await law.getByRole("checkbox").uncheck();
    assert.equal(await law.locator("canvas").first().evaluate(colouredPixels), 0);

    await page.evaluate(() =>
      document.querySelectorAll("details").forEach((details) => (details.open = false)),
    );
    await page.locator(".matrix .fail a").click();
    assert.ok(await page.locator(".stage").first().isVisible());
  }));

test("a phone in the dark gets a dark page that fits its width", () =>
  visit("midpoint", { viewport: { width: 375, height: 700 }, colorScheme: "dark" }, async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.ok(
      background.match(/\d+/g)?.every((channel) => Number(channel) < 64),
      background,
    );
  }));

test("hostile names are text in the page", () =>
  visit("hostile", {}, async (page) => {
    assert.equal(await page.locator("img").count(), 0);
    const text = await page.locator("main").innerText();
    for (const part of [caseName, `${markup} \\x1b[2J`, "</script>.position.z", "</pre></script> \ufffd"]) {
      assert.ok(text.includes(part), part);
    }
    assert.ok((await page.locator(".stage canvas").first().evaluate(colouredPixels)) > 20);
  }));

test("hostile names are text in the summary", () => {
  const html = marked.parse(fs.readFileSync(inFolder("hostile", "summary.md"), "utf8"), { async: false });
  assert.doesNotMatch(html, /<(img|\/script|a |em>|!--)/);
  assert.ok(html.includes("<td>&lt;img src=x onerror=alert(1)&gt;|*a*&amp;&#39;&quot;</td>"), html);
});

test("junitparser reads the names, failures and errors", () => {
  const program = `import json, sys, junitparser
print(json.dumps([[suite.name, case.name, [type(result).__name__ for result in case.result]]
                  for suite in junitparser.JUnitXml.fromfile(sys.argv[1]) for case in suite]))`;
  // Debian's packages belong to Debian's Python, whichever comes first on PATH.
  const read = (/** @type {string} */ report) =>
    JSON.parse(
      execFileSync("/usr/bin/python3", ["-c", program, inFolder(report, "junit.xml")], { encoding: "utf8" }),
    );
  assert.deepEqual(read("midpoint").sort(), [
    ["float:lever_arm=midpoint", "free-flight", []],
    ["float:lever_arm=midpoint", "rolling-end-state", ["Failure"]],
  ]);
  assert.deepEqual(read("hostile"), [
    ["float", caseName, ["Failure"]],
    ["exec:sh engine '</script>'", caseName, ["Error"]],
  ]);
});

// What the page says and draws of findings and failures, held against results.json.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { colouredPixels, inFolder, open, visit } from "./fixtures.mjs";

/** @type {(report: string) => { results: any[]; findings: any[] }} */
const recordOf = (report) => JSON.parse(fs.readFileSync(inFolder(report, "results.json"), "utf8"));

/**
 * A result of the report "all", and the selector of its failures.
 * @param {string} engine
 * @param {string} name
 */
function resultOf(engine, name) {
  const { results } = recordOf("all");
  const index = results.findIndex((result) => result.engine === engine && result.name === name);
  return { result: results[index], section: `#result-${index}` };
}

/**
 * The curves that Chart.js holds for each canvas.
 * @param {Element[]} canvases
 * @returns {{ label: string; borderColor: string; data: { x: number; y: number }[] }[][]}
 */
const curvesOn = (canvases) =>
  canvases.map((canvas) => JSON.parse(JSON.stringify(Chart.getChart(/** @type {any} */ (canvas))?.data.datasets)));

test("the page leads with causes and physical sizes, and links findings and laws both ways", () =>
  visit("all", {}, async (page) => {
    assert.equal(await page.locator("section").first().getAttribute("id"), "findings");
    assert.match(await page.locator("header").innerText(), /seed \d+ · 24 or 60 trials a law/);
    const lead = page.locator(".findings-of", { hasText: "float:lever_arm=midpoint" }).locator(".lead").first();
    assert.match(await lead.innerText(), /typically [\d.]+ %, up to [\d.]+ %[^]*lever-arm/);

    await lead.click();
    const finding = page.locator(".finding:target");
    const anchor = await finding.getAttribute("id");
    assert.match(await finding.innerText(), /cause lever-arm[^]*measured\s.*->[^]*replay\s+slipcheck check failures\//);
    await open(page, ".finding:target");
    for (const canvas of (await finding.locator("canvas").all()).slice(0, 2))
      assert.ok((await canvas.evaluate(colouredPixels)) > 20);
    assert.match(await finding.locator("pre").last().innerText(), /\*\*Cause:\*\* lever-arm[^]*```toml/);

    await finding.getByRole("link", { name: "rolling-end-state" }).click();
    assert.equal(await page.locator(".exhibit:target .holder").first().getAttribute("href"), `#${anchor}`);
  }));

test("every failure chart holds the measured value, the expected value and the allowance", () =>
  visit("all", {}, async (page) => {
    await open(page, ".exhibit");
    const { results } = recordOf("all");
    assert.ok(results.some(({ kind, failures }) => kind === "case" && failures.length > 0));
    for (const [index, { name, engine, failures }] of results.entries()) {
      const charts = await page.locator(`#result-${index} .chart canvas`).evaluateAll(curvesOn);
      assert.equal(charts.length, failures.length);
      charts.forEach((curves, i) => {
        const { measured, expected, allowance, error } = failures[i].simplest.measure;
        const points = (/** @type {string} */ label) =>
          curves.find((curve) => curve.label.startsWith(label))?.data ?? [];
        const isNear = (/** @type {number} */ a, /** @type {number} */ b) => Math.abs(a - b) < error / 20;
        const [mark] = points("measured");
        const band = points("allowed").map(({ y }) => y);
        assert.ok(isNear(mark.y, measured) && isNear(points("expected")[0].y, expected), name);
        assert.ok(isNear(Math.min(...band), expected - allowance), name);
        assert.ok(isNear(Math.max(...band), expected + allowance), name);
        assert.ok(
          points(engine).some(({ x, y }) => Math.abs(x - mark.x) <= 1e-3 * mark.x && isNear(y, measured)),
          `the curve of ${name} on ${engine} passes through the measured value`,
        );
      });
    }

    const { result, section } = resultOf("float:lever_arm=midpoint", "rolling-end-state");
    const failure = page.locator(`${section} article`).first();
    const span = () =>
      failure.locator(".chart canvas").evaluate((canvas) => {
        const axis = Chart.getChart(/** @type {any} */ (canvas))?.scales.y;
        return axis ? axis.max - axis.min : NaN;
      });
    await failure.getByRole("button", { name: "Zoom in" }).click();
    const { error, allowance } = result.failures[0].simplest.measure;
    assert.ok(Math.abs((await span()) / (2 * (error + allowance)) - 1) < 0.05);
  }));

test("a symmetry's twin is described, and drawn beside its scene", () =>
  visit("all", {}, async (page) => {
    const { section } = resultOf("float:friction=pyramid", "isotropy");
    await open(page, section);
    const failure = page.locator(`${section} article`).first();
    assert.match(await failure.locator("dl").innerText(), /twin of the scene: it is turned by [\d.]+°/);
    const [scene, twin] = await failure.locator(".views canvas").all();
    assert.match(String(await twin.getAttribute("aria-label")), /twin/);
    assert.equal((await scene.boundingBox())?.y, (await twin.boundingBox())?.y);
    assert.ok((await twin.evaluate(colouredPixels)) > 20);
    const pictureOf = (/** @type {HTMLCanvasElement} */ canvas) => canvas.toDataURL();
    assert.notEqual(await scene.evaluate(pictureOf), await twin.evaluate(pictureOf));
  }));

test("a law gives the size of its worst trial, and a bug report counts only its own group", () =>
  visit("all", {}, async (page) => {
    const varied = recordOf("all").results.find(({ failures }) => failures.length > 1);
    const { result, section } = resultOf(varied.engine, varied.name);
    await open(page, section);
    const { measure } = result.failures.find((/** @type {any} */ { worst }) => worst.ratio === result.worst).worst;
    const percent = Number(((100 * measure.error) / (measure.effect || Math.abs(measure.expected))).toPrecision(2));
    assert.equal(await page.locator(`.matrix a[href="${section}"]`).innerText(), `✗\u00a0${percent} %`);
    const about = await page.locator(`${section} > dl`).first().innerText();
    assert.match(about, RegExp(`worst as drawn is off by .*\\(${percent} %\\)`));

    const reports = await page.locator(`${section} pre`, { hasText: "How often" }).allInnerTexts();
    assert.deepEqual(
      reports.map((report) => Number(report.match(/How often:\*\* (\d+) of/)?.[1])),
      result.failures.map((/** @type {any} */ { trials }) => trials),
    );
  }));

test("an engine has one colour in every chart, and no other has it", () =>
  visit("all", {}, async (page) => {
    await open(page, "#laws details, .exhibit");
    const engines = new Set(recordOf("all").results.map(({ engine }) => engine));
    const colours = new Map();
    const charts = await page.locator(":is(#laws, #failures, #accuracy) .chart canvas").evaluateAll(curvesOn);
    for (const { label, borderColor } of charts.flat()) {
      const engine = label.split(": ")[0];
      if (!engines.has(engine) && engine !== "reference") continue;
      assert.equal(borderColor, colours.get(engine) ?? borderColor, engine);
      colours.set(engine, borderColor);
    }
    assert.equal(new Set(colours.values()).size, engines.size + 1);
  }));

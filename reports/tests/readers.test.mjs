// Reads real reports with what their users read them with: Chromium, junitparser and a Markdown parser.
// Run as: SLIPCHECK=build/slipcheck node --test reports/tests/readers.test.mjs

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { marked } from "marked";
import { caseName, inFolder } from "./fixtures.mjs";
// In one process, so that they share the reports and the browser.
import "./failures.mjs";
import "./page.mjs";
import "./shapes.mjs";
import "./sweep.mjs";
import "./validation.mjs";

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

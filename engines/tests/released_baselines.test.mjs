// An upgrade must not turn a user's gate red: each release's baselines still pass their engines.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { engines, root, slipcheck } from "./slipcheck.mjs";

for (const release of fs.readdirSync(`${root}/tests/stored`)) {
  const folder = `tests/stored/${release}/baselines`;
  if (!fs.existsSync(`${root}/${folder}`)) continue;
  for (const engine of engines) {
    test(`the baseline of release ${release} gates ${engine} green`, () => {
      const trials = engine === "jolt" ? "400" : "96"; // the others' whole gates would take two minutes
      const run = slipcheck("check", "--engine", engine, "--baseline", `${folder}/${engine}.toml`, "--trials", trials);
      assert.equal(run.status, 0, run.stdout + run.stderr);
      assert.match(run.stdout, /^Passed, with known failures/m);
    });
  }
}

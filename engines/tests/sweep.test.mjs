// `sweep` on real engines.

import assert from "node:assert/strict";
import { test } from "node:test";

import { slipcheck } from "./slipcheck.mjs";

/**
 * @param {string[]} words
 * @returns {{ options: Record<string, string>, flags: string, errors: Record<string, { error: number }> }[]}
 */
function sweep(...words) {
  const run = slipcheck("sweep", "--no-findings", "--format", "json", ...words);
  assert.equal(run.status, 0, run.stderr);
  return JSON.parse(run.stdout).settings;
}

test("on MuJoCo a high impratio stops the creep, and a stiff solref worsens the hop", () => {
  const settings = sweep(
    ...["--engine", "mujoco:cone=elliptic", "--profile", "manipulation", "--trials", "8"],
    ...["--vary", "impratio=1,100", "--vary", "solref_time=0.004,0.02"],
  );
  const [best] = settings;
  assert.deepEqual(best.options, { impratio: "100", solref_time: "0.02" });
  assert.ok(best.errors.creep.error < 1);
  for (const { options, errors } of settings) {
    if (options.impratio === "1") assert.ok(errors.creep.error > 1);
    if (options.solref_time === "0.004") assert.ok(errors.hop.error > 5 * best.errors.hop.error);
  }
});

test("an engine that is a command gets the options in its requests", () => {
  const adapter = `exec:'${process.env.SLIPCHECK_ENGINES}/slipcheck-mujoco'`;
  const [best, other] = sweep("--engine", adapter, "--law", "isotropy", "--trials", "30", "--vary", "cone=pyramidal,elliptic");
  assert.match(best.flags, /--set cone=elliptic$/);
  assert.ok(other.errors.isotropy.error > 1);
});

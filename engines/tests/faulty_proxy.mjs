// Puts a small fault in front of a real engine, by changing each scene on its way there:
//   node faulty_proxy.mjs ADAPTER QUANTITY FACTOR [WHERE]
// QUANTITY, friction or restitution, is multiplied by FACTOR in the scenes that WHERE selects. With the
// QUANTITY `rounding`, FACTOR changes the last bits of each orientation, as another compiler's arithmetic would.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** @typedef {{ shape: string, mass?: number }} Body */

/** @type {Record<string, (moving: Body) => boolean>} */
const selections = {
  everywhere: () => true,
  box: (body) => body.shape === "box",
  sphere: (body) => body.shape === "sphere",
  capsule: (body) => body.shape === "capsule",
  heavy: (body) => Number(body.mass) > 100,
  light: (body) => Number(body.mass) < 0.1,
};

const [adapter, quantity, factor, where = "everywhere"] = process.argv.slice(2);
const engine = spawn(adapter, { stdio: ["pipe", "inherit", "inherit"] });
engine.on("exit", (status) => process.exit(status ?? 1));

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const { world, bodies, pairs = [] } = request.scene;
  if (bodies.some((/** @type {Body} */ body) => body.mass && selections[where](body))) {
    for (const values of [world, ...pairs]) {
      if (quantity in values) values[quantity] *= Number(factor);
      if (values.restitution > 1) values.restitution = 1;
    }
  }
  for (const body of quantity === "rounding" ? bodies : []) {
    const [w, ...rest] = body.orientation;
    const length = Math.hypot(w * Number(factor), ...rest);
    body.orientation = [w * Number(factor), ...rest].map((part) => part / length);
  }
  engine.stdin.write(`${JSON.stringify(request)}\n`);
}
engine.stdin.end();

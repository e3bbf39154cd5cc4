// A small, sound engine for balls and planes. The adapter is `simulate` and the five lines after it.
//   slipcheck check --engine 'exec:node examples/own-engine/engine.mjs'
import { createInterface } from "node:readline";
const add = (a, b, s = 1) => [a[0] + s * b[0], a[1] + s * b[1], a[2] + s * b[2]]; // a + s b
const scale = (s, a) => [s * a[0], s * a[1], s * a[2]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const norm = (a) => Math.sqrt(dot(a, a));
const rotate = (q, v, way = 1, u = [q[1], q[2], q[3]]) => add(v, cross(u, add(cross(u, v), v, way * q[0])), 2);
const momentumOf = (b, spin) => rotate(b.q, rotate(b.q, spin, -1).map((c, i) => c * b.inertia[i]));
const spinOf = (b, momentum) => rotate(b.q, rotate(b.q, momentum, -1).map((c, i) => c / b.inertia[i]));
const pointVelocity = (b, arm) => add(b.v, cross(b.w, arm));
const relative = (c) => add(pointVelocity(c.b, c.armB), pointVelocity(c.a, c.armA), -1);

function kick(b, impulse, angularImpulse) {
  if (b.invMass > 0) [b.v, b.w] = [add(b.v, impulse, b.invMass), add(b.w, spinOf(b, angularImpulse))];
}

// The normal points from a to the ball b. Both bodies act at one point, which keeps angular momentum.
function touch(a, b) {
  const apart = add(b.x, a.x, -1);
  const n = a.shape === "plane" || !norm(apart) ? rotate(a.q, [0, 0, 1]) : scale(1 / norm(apart), apart);
  const [gap, mass] = [dot(apart, n) - (a.radius ?? 0) - b.radius, 1 / (a.invMass + b.invMass)];
  const armB = scale(-b.radius - gap * mass * a.invMass, n);
  const c = { a, b, n, gap, mass, armA: add(apart, armB), armB, normal: 0, friction: [0, 0, 0] };
  const give = (body, arm) => body.invMass && body.invMass + dot(arm, arm) / Math.min(...body.inertia);
  return { ...c, slipMass: 1 / (give(a, c.armA) + give(b, armB)), before: dot(relative(c), n), target: 0 };
}

// Two balls that are apart have a contact only if their paths meet within the step, so a near miss is a miss.
function meets({ a, b, gap }, dt, apart = add(b.x, a.x, -1), u = add(b.v, a.v, -1)) {
  const nearest = add(apart, u, Math.min(dt, Math.max(0, -dot(apart, u) / dot(u, u) || 0)));
  return a.shape === "plane" || gap < 1e-4 * Math.min(a.radius, b.radius) || norm(nearest) < a.radius + b.radius;
}

// Sets a contact's impulses, projected on the Coulomb cone. Returns the change of speed that it made.
function apply(c, mu, push, drag) {
  const [normal, along] = [Math.max(0, push), add(drag, c.n, -dot(drag, c.n))];
  const friction = norm(along) > mu * normal ? scale((mu * normal) / norm(along), along) : along;
  const change = add(add(friction, c.friction, -1), c.n, normal - c.normal);
  if (norm(change) === 0) return 0;
  [c.normal, c.friction] = [normal, friction];
  kick(c.b, change, cross(c.armB, change));
  kick(c.a, scale(-1, change), cross(change, c.armA));
  return norm(change) / c.mass;
}

// Gauss-Seidel sweeps, from the last step's impulses, until they change next to nothing.
function solve(contacts, last, { dt, friction: mu, restitution: e, restitution_threshold: threshold, sweeps }) {
  const bounces = (c) => e > 0 && c.gap + dt * dot(relative(c), c.n) < 0 && -c.before > threshold;
  const yielding = contacts.some(bounces) ? e : 0; // opening contacts give way, or a wedge would gain energy
  for (const c of contacts) c.target = bounces(c) ? -e * c.before : -Math.max(c.gap / dt, yielding * c.before, 0);
  const speed = Math.max(...contacts.map((c) => norm(relative(c))));
  last.forEach((old, i) => apply(contacts[i], mu, old.normal, old.friction));
  const relax = (c, u = relative(c)) =>
    apply(c, mu, c.normal + c.mass * (c.target - dot(u, c.n)), add(c.friction, u, -c.slipMass));
  for (let i = 0; i < sweeps; i++) if (contacts.reduce((sum, c) => sum + relax(c), 0) <= 1e-7 * speed) break;
}

// Turns the body, and keeps its angular momentum as the inertia turns with it.
function move(b, dt) {
  const [momentum, half] = [b.invMass && momentumOf(b, b.w), (norm(b.w) * dt) / 2];
  const [s, t, [w, ...u]] = [Math.cos(half), scale(half && Math.sin(half) / norm(b.w), b.w), b.q];
  [b.x, b.q] = [add(b.x, b.v, dt), [s * w - dot(t, u), ...add(add(cross(t, u), u, s), t, w)]];
  if (b.invMass > 0) b.w = spinOf(b, momentum);
}

function step(bodies, world, loads, last) {
  const pair = (a, i, b, j) => b.shape === "sphere" && (a.shape === "plane" || i < j) && a.invMass + b.invMass;
  const contacts = bodies.flatMap((a, i) => bodies.filter((b, j) => pair(a, i, b, j)).map((b) => touch(a, b)));
  for (const b of bodies) if (b.invMass > 0) b.v = add(b.v, world.gravity, world.dt);
  for (const load of loads) kick(bodies[load.body], scale(world.dt, load.force), scale(world.dt, load.torque));
  const live = (_, i) => meets(contacts[i], world.dt); // a pair that only this solve sends together waits a step
  solve(contacts.filter(live), last.filter(live), world);
  for (const b of bodies) move(b, world.dt);
  for (const { a, b, n, gap, mass } of contacts) {
    const push = 0.2 * mass * Math.max(0, -gap - 1e-3 * Math.min(a.radius ?? Infinity, b.radius)); // out of overlap
    [a.x, b.x] = [add(a.x, n, -push * a.invMass), add(b.x, n, push * b.invMass)];
  }
  return contacts;
}

function simulate({ scene, options }) {
  const start = (b) => ({ x: b.position, q: b.orientation, v: b.velocity, w: b.angular_velocity });
  const bodies = scene.bodies.map((b) => ({ ...b, ...start(b), invMass: b.motion === "dynamic" ? 1 / b.mass : 0 }));
  const frame = () => bodies.map((b) => [...b.x, ...b.q, ...b.v, ...b.w]);
  const [world, states] = [{ ...scene.world, sweeps: Number(options?.sweeps ?? 5000) }, [frame()]];
  for (let i = 0, contacts = []; i < world.steps; i++) {
    contacts = step(bodies, world, scene.loads.filter((l) => l.from_step <= i && i < l.to_step), contacts);
    states.push(frame());
  }
  return states;
}

const [pairs, features] = [["plane-sphere", "sphere-sphere"], ["restitution", "loads", "kinematic"]];
const options = { sweeps: ["50000"] }; // worth trying on a trial that fails
const send = (message) => console.log(JSON.stringify(message));
send({ protocol: 1, name: "example", version: "1.0", precision: "float64", pairs, features, options });
for await (const line of createInterface({ input: process.stdin })) send({ states: simulate(JSON.parse(line)) });

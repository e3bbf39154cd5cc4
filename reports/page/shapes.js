// Draws each shape at a pose.

import { nearness } from "./camera.js";
import { composed, cross, dot, minus, placed, plus, stretched, times, turned, unit } from "./vector.js";

/** @typedef {import("./vector.js").Vector} Vector */
/** @typedef {import("./painter.js").Painter} Painter */
/** @typedef {{ colour: string, dynamic: boolean }} Look A dynamic body is opaque, and others let it show through. */

const faceCorners = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
];
const sphereMarks = [
  [0.6, -0.6, 0.53],
  [-0.6, 0.6, -0.53],
];

/**
 * The vector with `a` along `axis`, and `b` and `c` along the two axes that follow it.
 * @type {(axis: number, a: number, b: number, c: number) => Vector}
 */
const fromAxis = (axis, a, b, c) => [0, 1, 2].map((k) => [a, b, c][(k - axis + 3) % 3]);

/** @type {(count: number) => number[]} */
export const anglesOfCircle = (count) =>
  Array.from({ length: count + 1 }, (_, i) => (2 * Math.PI * (i + 0.5)) / count);

/**
 * A grid that is fixed in the plane, so that it shows motion when the camera follows.
 * @param {Painter} painter
 * @param {Pose} pose
 */
function drawPlane(painter, pose) {
  const { centre, radius } = painter.view;
  const pitch = 2 ** Math.round(Math.log2(radius / 3));
  const half = Math.ceil((2.5 * radius) / pitch);
  const [x, y] = [0, 1].map((axis) =>
    Math.round(dot(minus(centre, pose), turned(pose, fromAxis(axis, 1, 0, 0))) / pitch),
  );
  const at = (/** @type {number} */ i, /** @type {number} */ j) =>
    placed(pose, [(x + i) * pitch, (y + j) * pitch, 0]);
  painter.fill([at(-half, -half), at(half, -half), at(half, half), at(-half, half)], painter.quiet, 0.1);
  for (let i = -half; i <= half; ++i) {
    painter.line([at(i, -half), at(i, half)], painter.quiet, 0.25);
    painter.line([at(-half, i), at(half, i)], painter.quiet, 0.25);
  }
}

/**
 * Shades a face by where its normal points. It leaves the outline to the caller.
 * @param {Painter} painter
 * @param {Vector[]} outline
 * @param {Vector} normal
 * @param {Look} look
 */
function fillFace(painter, outline, normal, { colour, dynamic }) {
  const shade = 0.55 - 0.25 * dot(normal, painter.view.up) + 0.15 * dot(normal, painter.view.right);
  if (dynamic) painter.fill(outline, painter.panel, 1);
  painter.fill(outline, colour, dynamic ? shade : 0.4 * shade);
}

/**
 * The faces that look at the eye. Dots at one corner tell a turn from a symmetry.
 * @param {Painter} painter
 * @param {ShapeData} body
 * @param {Pose} pose
 * @param {Look} look
 */
function drawBox(painter, body, pose, look) {
  for (const axis of [0, 1, 2]) {
    for (const side of [-1, 1]) {
      const normal = turned(pose, fromAxis(axis, side, 0, 0));
      if (dot(normal, painter.view.toEye) <= 0) continue;
      const at = (/** @type {number[]} */ [u, v]) =>
        placed(pose, stretched(fromAxis(axis, side, u, v), body.halfExtents));
      const outline = faceCorners.map(at);
      fillFace(painter, outline, normal, look);
      painter.line(outline, look.colour, 1, 1.25);
      if (look.dynamic && side > 0) painter.blob(at([0.6, 0.6]), at([0.6, 0.6]), painter.ink, 0.7, 4);
    }
  }
}

/**
 * A sphere is a capsule of no length. Three seams and two dots show its spin.
 * @param {Painter} painter
 * @param {ShapeData} body
 * @param {Pose} pose
 * @param {Look} look
 */
function drawCapsule(painter, body, pose, { colour, dynamic }) {
  const [bottom, top] = [-1, 1].map((side) => placed(pose, [0, 0, side * body.halfLength]));
  const width = Math.max(4, 2 * body.radius * painter.pixelsPerMetre);
  painter.blob(bottom, top, colour, 1, width);
  painter.blob(bottom, top, painter.panel, dynamic ? 0.55 : 0.85, width - 2.5);

  const onSurface = (/** @type {Vector} */ normal) =>
    placed(pose, plus(times(body.radius, normal), [0, 0, Math.sign(normal[2]) * body.halfLength]));
  const visible = (/** @type {Vector} */ normal) => dot(turned(pose, normal), painter.view.toEye) > 0;
  for (const axis of [0, 1, 2]) {
    const seam = anglesOfCircle(48).map((a) => fromAxis(axis, 0, Math.cos(a), Math.sin(a)));
    for (let i = 1; i < seam.length; ++i) {
      if (visible(seam[i - 1]) && visible(seam[i]))
        painter.line(seam.slice(i - 1, i + 1).map(onSurface), colour, 1, 1.25);
    }
  }
  for (const mark of sphereMarks.filter(visible)) {
    painter.blob(onSurface(mark), onSurface(mark), painter.ink, 0.7, Math.min(5, width / 5));
  }
}

/**
 * The half of the side and the cap that look at the eye. Four seams and a dot show its spin.
 * @param {Painter} painter
 * @param {ShapeData} body
 * @param {Pose} pose
 * @param {Look} look
 */
function drawCylinder(painter, { radius, halfLength }, pose, look) {
  const [x, y, z] = [0, 1, 2].map((axis) => dot(turned(pose, fromAxis(axis, 1, 0, 0)), painter.view.toEye));
  const [facing, near] = [Math.atan2(y, x), z < 0 ? -1 : 1];
  const at = (/** @type {number} */ angle, /** @type {number} */ end, share = 1) =>
    placed(pose, [share * radius * Math.cos(angle), share * radius * Math.sin(angle), end * halfLength]);
  const arc = Array.from({ length: 25 }, (_, i) => facing + Math.PI * (i / 24 - 0.5));
  const side = [...arc.map((a) => at(a, 1)), ...arc.map((a) => at(a, -1)).reverse(), at(arc[0], 1)];
  const cap = anglesOfCircle(48).map((a) => at(a, near));
  fillFace(painter, side, turned(pose, [Math.cos(facing), Math.sin(facing), 0]), look);
  fillFace(painter, cap, turned(pose, [0, 0, near]), look);
  for (const outline of [side, cap]) painter.line(outline, look.colour, 1, 1.25);
  if (!look.dynamic) return;
  for (const seam of anglesOfCircle(4).filter((a) => Math.cos(a - facing) > 0))
    painter.line([at(seam, -1), at(seam, 1)], look.colour, 0.6);
  painter.blob(at(0, near, 0.65), at(0, near, 0.65), painter.ink, 0.7, 4);
}

/**
 * A hull shows the faces that look at the eye, with a dot at one corner. A surface shows both sides of all.
 * @param {Painter} painter
 * @param {Faces & { shape: string }} body
 * @param {Pose} pose
 * @param {Look} look
 */
function drawFaces(painter, { shape, points, faces }, pose, look) {
  const isSolid = shape === "hull";
  const corners = points.map((point) => placed(pose, point));
  for (const face of faces) {
    const outline = [...face, face[0]].map((index) => corners[index]);
    const spokes = outline.map((corner) => minus(corner, outline[0]));
    const normal = unit(spokes.slice(1).reduce((area, spoke, i) => plus(area, cross(spokes[i], spoke)), [0, 0, 0]));
    const side = Math.sign(dot(normal, painter.view.toEye));
    if (isSolid ? !(side > 0) : Number.isNaN(side)) continue;
    fillFace(painter, outline, times(side, normal), look);
    painter.line(outline, look.colour, isSolid ? 1 : 0.35, isSolid ? 1.25 : 0.75);
    if (look.dynamic && face.includes(0)) painter.blob(corners[0], corners[0], painter.ink, 0.7, 4);
  }
}

/**
 * The parts from the back to the front, and a cross at the centre of mass.
 * @param {Painter} painter
 * @param {ShapeData[]} parts
 * @param {Pose} pose
 * @param {Look} look
 */
function drawCompound(painter, parts, pose, look) {
  const placedParts = parts.map((part) => ({ part, at: composed(pose, part.start) }));
  placedParts.sort((a, b) => nearness(painter.view, a.at) - nearness(painter.view, b.at));
  for (const { part, at } of placedParts) drawShape(painter, part, at, look);
  if (!look.dynamic) return;
  for (const axis of [painter.view.right, painter.view.up]) {
    const arm = times(4 / painter.pixelsPerMetre, axis);
    painter.line([minus(pose, arm), plus(pose, arm)], painter.ink, 0.8, 1.25);
  }
}

/**
 * @param {Painter} painter
 * @param {ShapeData} body
 * @param {Pose} pose
 * @param {Look} look
 */
export function drawShape(painter, body, pose, look) {
  if ("parts" in body) drawCompound(painter, body.parts, pose, look);
  else if ("faces" in body) drawFaces(painter, body, pose, look);
  else if (body.shape === "plane") drawPlane(painter, pose);
  else ({ box: drawBox, capsule: drawCapsule, cylinder: drawCylinder, sphere: drawCapsule })[body.shape](painter, body, pose, look);
}

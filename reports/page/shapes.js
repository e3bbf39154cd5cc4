// Draws one frame of a scene on a canvas, from the back to the front.

import { boundingRadius, isSound, nearness } from "./camera.js";
import { themeColour } from "./theme.js";
import { dot, minus, norm, placed, plus, stretched, times, turned } from "./vector.js";

/** @typedef {import("./vector.js").Vector} Vector */
/** @typedef {import("./camera.js").View} View */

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

/** A canvas that takes points of the world. */
class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {View} view
   */
  constructor(canvas, view) {
    const { clientWidth, clientHeight } = canvas;
    canvas.width = clientWidth * devicePixelRatio;
    canvas.height = clientHeight * devicePixelRatio;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.translate(clientWidth / 2, clientHeight / 2);
    this.pen.lineCap = this.pen.lineJoin = "round";
    this.view = view;
    this.pixelsPerMetre = Math.min(clientWidth, clientHeight) / (2 * view.radius);
    this.ink = themeColour("ink");
    this.quiet = themeColour("quiet");
    this.panel = themeColour("panel");
  }

  /**
   * @param {Vector[]} points
   * @param {string} colour
   * @param {number} alpha
   */
  trace(points, colour, alpha) {
    this.pen.strokeStyle = this.pen.fillStyle = colour;
    this.pen.globalAlpha = alpha;
    this.pen.beginPath();
    for (const point of points) {
      const offset = times(this.pixelsPerMetre, minus(point, this.view.centre));
      this.pen.lineTo(dot(offset, this.view.right), -dot(offset, this.view.up));
    }
  }

  /**
   * @param {Vector[]} points
   * @param {string} colour
   * @param {number} alpha
   * @param {number} width in pixels
   */
  line(points, colour, alpha = 1, width = 1) {
    this.trace(points, colour, alpha);
    this.pen.lineWidth = width;
    this.pen.stroke();
  }

  /**
   * @param {Vector[]} points
   * @param {string} colour
   * @param {number} alpha
   */
  fill(points, colour, alpha) {
    this.trace(points, colour, alpha);
    this.pen.fill();
  }

  /**
   * A round-ended stroke; a canvas draws none between equal points.
   * @param {Vector} from
   * @param {Vector} to
   * @param {string} colour
   * @param {number} alpha
   * @param {number} width
   */
  blob(from, to, colour, alpha, width) {
    this.line([from, plus(to, times(0.01 / this.pixelsPerMetre, this.view.right))], colour, alpha, width);
  }
}

/** @type {(count: number) => number[]} */
const anglesOfCircle = (count) =>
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
 * The faces that look at the eye. Dots at one corner tell a turn from a symmetry.
 * @param {Painter} painter
 * @param {BodyData} body
 * @param {Pose} pose
 * @param {string} colour
 */
function drawBox(painter, body, pose, colour) {
  for (const axis of [0, 1, 2]) {
    for (const side of [-1, 1]) {
      const normal = turned(pose, fromAxis(axis, side, 0, 0));
      if (dot(normal, painter.view.toEye) <= 0) continue;
      const at = (/** @type {number[]} */ [u, v]) =>
        placed(pose, stretched(fromAxis(axis, side, u, v), body.halfExtents));
      const outline = faceCorners.map(at);
      const shade = 0.55 - 0.25 * dot(normal, painter.view.up) + 0.15 * dot(normal, painter.view.right);
      if (body.dynamic) painter.fill(outline, painter.panel, 1);
      painter.fill(outline, colour, body.dynamic ? shade : 0.4 * shade);
      painter.line(outline, colour, 1, 1.25);
      if (body.dynamic && side > 0) painter.blob(at([0.6, 0.6]), at([0.6, 0.6]), painter.ink, 0.7, 4);
    }
  }
}

/**
 * A sphere is a capsule of no length. Three seams and two dots show its spin.
 * @param {Painter} painter
 * @param {BodyData} body
 * @param {Pose} pose
 * @param {string} colour
 */
function drawCapsule(painter, body, pose, colour) {
  const [bottom, top] = [-1, 1].map((side) => placed(pose, [0, 0, side * body.halfLength]));
  const width = Math.max(4, 2 * body.radius * painter.pixelsPerMetre);
  painter.blob(bottom, top, colour, 1, width);
  painter.blob(bottom, top, painter.panel, body.dynamic ? 0.55 : 0.85, width - 2.5);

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
 * A shadow straight below a body, which shows its height.
 * @param {Painter} painter
 * @param {Pose} plane
 * @param {Pose} pose
 * @param {number} radius
 */
function drawShadow(painter, plane, pose, radius) {
  const normal = turned(plane, [0, 0, 1]);
  const foot = minus(pose, times(dot(minus(pose, plane), normal), normal));
  const rim = anglesOfCircle(24).map((a) =>
    plus(foot, turned(plane, [radius * Math.cos(a), radius * Math.sin(a), 0])),
  );
  painter.fill(rim, "#000", 0.14);
}

/**
 * The velocity, as an arrow of the given length in seconds.
 * @param {Painter} painter
 * @param {Pose} pose
 * @param {number} seconds
 */
function drawVelocity(painter, pose, seconds) {
  const { right, up } = painter.view;
  const arrow = times(seconds, pose.slice(7));
  const [x, y] = [dot(arrow, right), dot(arrow, up)];
  if (Math.hypot(x, y) * painter.pixelsPerMetre < 6) return;
  const tip = plus(pose, arrow);
  const barb = (/** @type {number} */ turn) => {
    const angle = Math.atan2(y, x) + turn;
    return minus(
      tip,
      times(7 / painter.pixelsPerMetre, plus(times(Math.cos(angle), right), times(Math.sin(angle), up))),
    );
  };
  painter.line([pose, tip, barb(0.45), tip, barb(-0.45)], painter.ink, 0.8, 1.25);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {BodyData[]} bodies
 * @param {FrameData[]} frames from the start to the one to show; the earlier ones leave a trail
 * @param {{ colour: string; topSpeed: number }} look
 */
export function drawScene(canvas, view, bodies, frames, { colour, topSpeed }) {
  const painter = new Painter(canvas, view);
  const now = frames.at(-1);
  if (!now) return;
  const all = bodies
    .map((body, index) => ({ body, index, pose: now[index] ?? body.start }))
    .filter(({ pose }) => isSound(pose));
  all.sort((a, b) => nearness(view, a.pose) - nearness(view, b.pose));
  const planes = all.filter(({ body }) => body.shape === "plane");
  const supports = all.filter(({ body }) => body.shape !== "plane" && !body.dynamic);
  const moving = all.filter(({ body }) => body.dynamic);
  const drawSolid = (/** @type {(typeof all)[number]} */ { body, pose }) => {
    if (body.shape === "plane") return;
    const draw = { box: drawBox, capsule: drawCapsule, sphere: drawCapsule }[body.shape];
    draw(painter, body, pose, body.dynamic ? colour : painter.quiet);
  };

  for (const plane of planes) drawPlane(painter, plane.pose);
  supports.forEach(drawSolid);
  for (const { body, index, pose } of moving) {
    for (const plane of planes) drawShadow(painter, plane.pose, pose, 0.75 * boundingRadius(body));
    painter.line(frames.map((frame) => frame[index]).filter(isSound), colour, 0.5);
  }
  moving.forEach(drawSolid);
  for (const { pose } of moving) {
    if (norm(pose.slice(7)) > 0) drawVelocity(painter, pose, (0.6 * view.radius) / topSpeed);
  }
}

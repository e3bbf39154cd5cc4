import { themeColour } from "./theme.js";
import { dot, minus, plus, times } from "./vector.js";

/** @typedef {import("./vector.js").Vector} Vector */
/** @typedef {import("./camera.js").View} View */

/** A canvas that takes points of the world. */
export class Painter {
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

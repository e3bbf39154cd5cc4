// Turns a ChartData into a Chart.js chart in the page's colours.

import { curveColour, onThemeChange, paletteSize, themeColour } from "./theme.js";

/** @typedef {import("chart.js").ChartConfiguration<any>} Configuration */

/**
 * @param {number} value
 * @param {number} digits
 */
function numberText(value, digits = 4) {
  const short = Number(value.toPrecision(digits));
  const plain = short === 0 || (Math.abs(short) >= 1e-3 && Math.abs(short) < 1e5);
  return plain ? String(short) : short.toExponential().replace("e+", "e");
}

/**
 * Ticks at powers of ten, with 2 and 5 between them on a short axis.
 * @param {import("chart.js").Scale} scale
 */
function placeLogTicks(scale) {
  const [low, high] = [Math.floor(Math.log10(scale.min)), Math.ceil(Math.log10(scale.max))];
  const stride = Math.ceil((high - low) / 7) || 1;
  const values = [];
  for (let power = Math.ceil(low / stride) * stride; power <= high; power += stride) {
    for (const digit of high - low <= 3 ? [1, 2, 5] : [1]) values.push(Number(`${digit}e${power}`));
  }
  scale.ticks = values
    .filter((value) => value >= scale.min && value <= scale.max)
    .map((value) => ({ value }));
}

/**
 * Breaks a long axis title into lines.
 * @param {string} label
 */
const titleLines = (label) => (label.match(/\S.{0,35}(?=\s|$)|\S{1,36}/gu) ?? []).slice(0, 3);

/** @param {AxisData} axis */
function scaleOf(axis) {
  return {
    type: axis.log ? "logarithmic" : "linear",
    title: { display: true, text: titleLines(axis.label) },
    ticks: {
      maxRotation: 0,
      maxTicksLimit: 8,
      includeBounds: false,
      callback: (/** @type {number} */ value) => numberText(value, 12),
    },
    ...(axis.log && { afterBuildTicks: placeLogTicks }),
  };
}

/**
 * Past the palette, curves differ by their dashes and markers.
 * @param {CurveData} curve
 */
function styleOf(curve) {
  const colour = curve.guide ? themeColour("ink") : curveColour(curve.key);
  const repeated = curve.key >= paletteSize;
  return {
    label: curve.name,
    borderColor: colour,
    backgroundColor: curve.look === "dots" ? `${colour}99` : colour,
    borderWidth: curve.look === "dots" ? 0 : curve.guide ? 1 : 2.25,
    borderDash: curve.guide ? [5, 4] : repeated ? [2, 3] : [],
    pointStyle: repeated ? "triangle" : "circle",
    pointRadius: curve.look === "line" ? 0 : repeated ? 3.5 : 2.5,
    pointHitRadius: 6,
    order: curve.guide ? -1 : 0,
    clip: 8,
  };
}

/**
 * What sets the three marks of a failure apart from ordinary curves.
 * @param {CurveData} curve
 */
function markStyleOf({ look }) {
  const [good, bad] = [themeColour("good"), themeColour("bad")];
  const flat = { pointRadius: 0, borderColor: good, borderDash: [] };
  const cross = { pointStyle: "crossRot", pointRadius: 7, borderWidth: 3 };
  if (look === "measured") return { ...cross, borderColor: bad, backgroundColor: bad, order: -3 };
  if (look === "expected") return { ...flat, borderWidth: 2, backgroundColor: good, order: -2 };
  if (look === "allowance") return { ...flat, borderWidth: 0, backgroundColor: `${good}40`, fill: "shape", order: 1 };
  return {};
}

/**
 * Writes the points' own labels beside them.
 * @param {ChartData} data
 * @returns {import("chart.js").Plugin}
 */
function pointLabels(data) {
  return {
    id: "point-labels",
    afterDatasetsDraw(chart) {
      const { ctx, chartArea } = chart;
      ctx.fillStyle = themeColour("quiet");
      ctx.font = `11px ${Chart.defaults.font.family}`;
      data.curves.forEach((curve, index) => {
        if (!chart.isDatasetVisible(index)) return;
        chart
          .getDatasetMeta(index)
          .data.slice(0, curve.labels.length)
          .forEach(({ x, y }, i) => {
            const room = chartArea.right - ctx.measureText(curve.labels[i]).width;
            ctx.fillText(curve.labels[i], Math.min(x + 5, room), Math.max(y - 7, chartArea.top + 4));
          });
      });
    },
  };
}

/**
 * @param {ChartData} data
 * @returns {Configuration}
 */
function linesOf(data) {
  const datasets = data.curves.map((curve) => ({
    ...styleOf(curve),
    ...markStyleOf(curve),
    showLine: curve.look !== "dots",
    spanGaps: curve.look === "marked-line",
    data: curve.x.map((x, i) => ({ x, y: curve.y[i] })),
  }));
  const label = (/** @type {import("chart.js").TooltipItem<"scatter">} */ { dataset, parsed }) =>
    `${dataset.label}: ${numberText(parsed.y, 8)} at ${numberText(parsed.x)}`;
  // A failure without a curve still has its place in the run.
  const start = data.curves.some(({ look }) => look === "measured") ? { min: 0 } : {};
  return {
    type: "scatter",
    data: { datasets },
    options: {
      scales: {
        x: { ...scaleOf(data.x), ...start, bounds: data.x.log ? "data" : "ticks" },
        y: scaleOf(data.y),
      },
      plugins: { tooltip: { callbacks: { label } } },
    },
    plugins: [pointLabels(data)],
  };
}

/**
 * 0° is to the right and angles run anticlockwise, as in the plane.
 * @param {ChartData} data
 * @returns {Configuration}
 */
function polarOf(data) {
  const angles = data.curves[0].x;
  // Chart.js starts at the top and runs clockwise.
  const order = angles.map((_, i) => i).sort((i, j) => ((450 - angles[i]) % 360) - ((450 - angles[j]) % 360));
  const clockwise = (/** @type {(number | null)[]} */ values) => order.map((i) => values[i]);
  const labels = clockwise(angles).map((angle) => `${angle}°`);
  const spoke = (/** @type {number} */ index) => angles[order[index]] % 45 === 0;
  return {
    type: "radar",
    data: {
      labels,
      datasets: data.curves.map((curve) => ({ ...styleOf(curve), fill: false, data: clockwise(curve.y) })),
    },
    options: {
      scales: {
        r: {
          min: 0,
          suggestedMax: 1.5,
          grid: { circular: true },
          ticks: { stepSize: 0.5, maxTicksLimit: 6, showLabelBackdrop: false },
          angleLines: {
            color: (/** @type {{ index: number }} */ { index }) =>
              spoke(index) ? themeColour("rule") : "transparent",
          },
          pointLabels: {
            callback: (/** @type {string} */ text, /** @type {number} */ index) => (spoke(index) ? text : ""),
          },
        },
      },
    },
  };
}

/**
 * @param {ChartData} data
 * @returns {Configuration}
 */
function barsOf(data) {
  const datasets = data.curves.map((curve) => ({
    label: curve.name,
    backgroundColor: curveColour(curve.key),
    maxBarThickness: 22,
    data: data.x.categories.map((_, category) => curve.y[curve.x.indexOf(category)]),
  }));
  return {
    type: "bar",
    data: { labels: data.x.categories.map((category) => category.split(": ")), datasets },
    options: {
      indexAxis: "y",
      scales: {
        x: { ...scaleOf(data.y), stacked: true, bounds: "data", min: 0 },
        y: { stacked: true, grid: { display: false } },
      },
    },
  };
}

/**
 * From the least of a failure's marks to the greatest, and half as much again on either side.
 * @param {ChartData} data
 */
function rangeOfMarks(data) {
  const values = data.curves
    .filter(({ look }) => look === "measured" || look === "allowance")
    .flatMap(({ y }) => y.filter((value) => value !== null));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return { min: least - (most - least) / 2, max: most + (most - least) / 2 };
}

export class Plot {
  /**
   * Where a vertical line marks the animation's time.
   * @type {number | undefined}
   */
  cursor;

  /** Whether the y axis spans only the marks of a failure. */
  zoomed = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {ChartData} data
   * @param {Set<number>} hidden the keys of the curves that the reader has switched off
   */
  constructor(canvas, data, hidden) {
    this.canvas = canvas;
    this.data = data;
    this.hidden = hidden;
    this.chart = this.build();
    onThemeChange(() => this.rebuild());
  }

  rebuild() {
    this.chart.destroy();
    this.chart = this.build();
  }

  toggleZoom() {
    this.zoomed = !this.zoomed;
    this.rebuild();
  }

  build() {
    Chart.defaults.color = themeColour("quiet");
    Chart.defaults.borderColor = themeColour("rule");
    Object.assign(Chart.defaults.font, { family: getComputedStyle(document.body).fontFamily, size: 11 });
    const {
      type,
      data,
      options,
      plugins = [],
    } = { lines: linesOf, polar: polarOf, bars: barsOf }[this.data.kind](this.data);
    data.datasets.forEach((dataset, index) => (dataset.hidden = !this.shows(index)));
    if (this.zoomed) Object.assign(options.scales.y, rangeOfMarks(this.data));
    /** @type {(a: import("chart.js").LegendItem, b: import("chart.js").LegendItem) => number} */
    const sort = (a, b) => Number(a.datasetIndex) - Number(b.datasetIndex);
    const legend = { display: this.data.legend, labels: { boxWidth: 10, boxHeight: 10, sort } };
    return new Chart(this.canvas, {
      type,
      data,
      options: {
        ...options,
        animation: false,
        maintainAspectRatio: false,
        plugins: { ...options.plugins, legend },
      },
      plugins: [...plugins, { id: "cursor", afterDatasetsDraw: (chart) => this.drawCursor(chart) }],
    });
  }

  /** @param {number} index of a curve */
  shows(index) {
    const curve = this.data.curves[index];
    return curve.guide || !this.hidden.has(curve.key);
  }

  /** @param {Set<number>} hidden */
  hide(hidden) {
    this.hidden = hidden;
    this.data.curves.forEach((_, index) => this.chart.setDatasetVisibility(index, this.shows(index)));
    this.chart.update();
  }

  /** @param {number} x */
  moveCursor(x) {
    this.cursor = x;
    this.chart.draw();
  }

  /** @param {import("chart.js").Chart} chart */
  drawCursor({ ctx, chartArea, scales }) {
    if (this.cursor === undefined) return;
    ctx.fillStyle = themeColour("quiet");
    ctx.fillRect(scales.x.getPixelForValue(this.cursor) - 0.5, chartArea.top, 1, chartArea.height);
  }
}

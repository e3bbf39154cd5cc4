// The JSON that reports/html/figures.cpp writes into the page. null stands for a non-finite number.

declare const Chart: typeof import("chart.js").Chart;

interface AxisData {
  label: string;
  log: boolean;
  categories: string[];
}

interface CurveData {
  name: string;
  key: number;
  guide: boolean;
  look: "line" | "marked-line" | "dots";
  x: number[];
  y: (number | null)[];
  labels: string[];
}

interface ChartData {
  kind: "lines" | "polar" | "bars";
  x: AxisData;
  y: AxisData;
  legend: boolean;
  curves: CurveData[];
}

/** Position, orientation (w, x, y, z) and velocity. */
type Pose = number[];

interface BodyData {
  shape: "box" | "capsule" | "plane" | "sphere";
  dynamic: boolean;
  radius: number;
  halfLength: number;
  halfExtents: number[];
  start: Pose;
}

/** A pose for each body; null for one that stays at its start. */
type FrameData = (Pose | null)[];

interface AnimationData {
  dt: number;
  gravity: number[];
  bodies: BodyData[];
  steps: number[];
  failingStep: number;
  engine: FrameData[];
  /** May end early, or be empty. */
  reference: FrameData[];
}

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
  look: "line" | "marked-line" | "dots" | "measured" | "expected" | "allowance";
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

interface Sizes {
  radius: number;
  halfLength: number;
  halfExtents: number[];
  /** A body's in the world, and a part's in its body. */
  start: Pose;
}

/** Each face lists its points anticlockwise. A large surface has only the faces near the bodies' paths. */
interface Faces {
  points: number[][];
  faces: number[][];
}

type ShapeData = Sizes &
  (
    | { shape: "box" | "capsule" | "cylinder" | "plane" | "sphere" }
    | ({ shape: "heightfield" | "hull" | "mesh" } & Faces)
    | { shape: "compound"; parts: ShapeData[] }
  );

type BodyData = ShapeData & { dynamic: boolean };

/** A pose for each body; null for one that stays at its start. */
type FrameData = (Pose | null)[];

interface SceneData {
  dt: number;
  gravity: number[];
  bodies: BodyData[];
  /** Runs of the scene. The first is the engine's; a second is the reference's, which may end early or be empty. */
  tracks: FrameData[][];
}

interface AnimationData {
  /** The engine's, as in CurveData. */
  key: number;
  steps: number[];
  /** -1 if nothing fails. */
  failingStep: number;
  scene: SceneData;
  twin?: SceneData;
}

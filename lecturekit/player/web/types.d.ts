// The scene as `_wire.py` packs it and `decode.js` unpacks it.

interface Layer {
  kind: "points" | "paths" | "text" | "image";
  style: Record<string, any>;
  /** One array in all, or one for each frame. */
  tracks: Record<string, Float32Array[]>;
  texts: string[][];
}

interface Sheet {
  width: number;
  height: number;
  /** Left, top, width and height of the area inside the axes. */
  area: [number, number, number, number];
  layers: Layer[];
  probe: boolean;
  summary: string;
  label: string;
}

interface Question {
  prompt: string;
  options: [string, string][];
  answer: string;
}

interface Scene {
  sheets: Sheet[];
  legend: Sheet[];
  captions: string[];
  questions: Record<number, Question[]>;
  handles: { name: string; panel: number; x: number; y: number }[];
  /** The classes of the editable data, or null if there is none. */
  classes: string[] | null;
  settings: string[];
  start: number;
  note: string;
  columns: number;
  seconds: number;
  colors: [string, string][];
  paper: [string, string];
  shapes: [number, number][][];
}

/** Frame `to`, reached by the share `t` from frame `from`. */
interface Moment {
  from: number;
  to: number;
  t: number;
}

interface Look {
  colors: string[];
  paper: string;
  shapes: [number, number][][];
  rimless?: boolean;
}

interface Spot {
  panel: number;
  x: number;
  y: number;
}

/** Send a request to Python. It resolves to the answer, or to null if a newer one replaced it. */
type Ask = (request: Spot & Record<string, any>) => Promise<string | null>;

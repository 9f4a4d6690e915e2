// The scene as `wire.py` packs it and `decode.js` unpacks it.

interface Layer {
  kind: "points" | "paths" | "text" | "image";
  style: Record<string, any>;
  /** One array in all, or one for each frame. */
  tracks: Record<string, Float32Array[]>;
  texts: string[][];
  table?: Table;
}

/** The values that a mark stands for. */
interface Table {
  label: string;
  columns: Column[];
  /** The number of rows, in all or on each frame. A long table holds only its first ones. */
  counts: number[];
}

/** Words, or else the bytes of float64s: one list in all, or one for each frame. */
interface Column {
  name: string;
  words?: string[][];
  values: Float32Array[];
}

interface Sheet {
  width: number;
  height: number;
  /** Left, top, width and height of the area inside the axes. */
  area: [number, number, number, number];
  layers: Layer[];
  probe: boolean;
  /** One in all, or one for each frame. */
  titles: string[];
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
  /** Words of the captions, the longest first, each with the number of its color. */
  coloredWords: [string, number][];
  questions: Record<number, Question[]>;
  handles: { name: string; panel: number; x: number; y: number }[];
  /** The classes of the editable data, or null if there is none. */
  classes: string[] | null;
  settings: string[];
  /** What the text boxes hold. */
  typed?: string[];
  /** What the scene's function warned of, and which points are not drawn. */
  warning?: string;
  start: number;
  note: string;
  columns: number;
  seconds: number;
  colors: [string, string][];
  paper: [string, string];
  shapes: [number, number][][];
}

/** Frame `to`, when the share `t` of the step from frame `from` has passed. */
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
  /** The least size of text, in the sheet's pixels. */
  leastText?: number;
}

interface Spot {
  panel: number;
  x: number;
  y: number;
}

/** Send a request to Python. It resolves to the answer, or to null if a newer one replaced it. */
type Ask = (request: Spot & Record<string, any>) => Promise<string | null>;

/** A control, as `_choices.py` describes it. A handle's options are spots, in pixels. */
interface Choice {
  name: string;
  label: string;
  kind: "slider" | "menu" | "checkbox" | "text" | "handle";
  options: any[];
}

/** What `_settings.py` has stored. A setting is the number of an option for each control. */
interface Stored {
  controls: Choice[];
  /** The controls that cannot be changed here, in words. */
  fixed: string[];
  start: number[];
  /** The settings in the order of their scenes, or null for every combination. */
  held: number[][] | null;
  /** For a scene's number, those of the tables of its probe, by frame. */
  probes: Record<number, Record<number, number>>;
  /** The number of each parcel's first item, and the parcel itself or the name of its file. */
  parcels: { first: number; packed?: string; file?: string }[];
  /** Where each link leads, by its decoded address. */
  links: Record<string, { setting: number[]; frame: number }>;
  stride: number;
}

/** For each panel, or null: a probe's answers where the lines of a grid cross, row by row. */
type ProbeTable = ({ xs: number[]; ys: number[]; texts: string[] } | null)[];

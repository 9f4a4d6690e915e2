import { paintLayer } from "./painter.js";

/** @typedef {{layers: Layer[], setting: string, canvas: HTMLCanvasElement}} Picture */

// Fewer markers, corners and words than this are as quick to paint as to copy from a picture.
const FEWEST_KEPT = 20;

/**
 * For each panel's canvas, pictures of what holds still. They outlive a refit, which seldom
 * changes the data or the axes.
 * @type {WeakMap<HTMLCanvasElement, Picture[]>}
 */
const pictures = new WeakMap();

/**
 * Paint one panel so that it fills the canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {Sheet} sheet
 * @param {Moment} moment
 * @param {Look} look
 */
export function paint(canvas, sheet, moment, look) {
  const pen = clearedPen(canvas, sheet);
  // A marker's pale rim takes longer to paint than the marker, so a moving crowd does without.
  const rimless = spotsIn(sheet.layers.filter((one) => isPoints(one) && !isStill(one))) > 250;
  /** @type {Picture[]} */
  const kept = [];
  for (const layers of grouped(sheet.layers)) {
    if (isStill(layers[0]) && spotsIn(layers) >= FEWEST_KEPT) {
      const picture = pictureOf(layers, pictures.get(canvas)?.[kept.length], canvas, sheet, look);
      kept.push(picture);
      pen.drawImage(picture.canvas, 0, 0, sheet.width, sheet.height);
    } else {
      for (const layer of layers) paintLayer(pen, sheet, layer, moment, { ...look, rimless });
    }
  }
  pictures.set(canvas, kept);
}

/**
 * Return the layers in order, with still neighbors together: data has a layer for each class.
 * Markers go apart from the rest, so that moving a line by hand does not repaint them.
 * @param {Layer[]} layers
 */
function grouped(layers) {
  /** @type {Layer[][]} */
  const groups = [];
  for (const layer of layers) {
    const last = groups.at(-1);
    const joins = last && isPoints(last[0]) === isPoints(layer) && [last[0], layer].every(isStill);
    if (joins) last.push(layer);
    else groups.push([layer]);
  }
  return groups;
}

/**
 * Return a picture of some still layers, which is the old one if that shows the same.
 * @param {Layer[]} layers
 * @param {Picture | undefined} old
 * @param {HTMLCanvasElement} target
 * @param {Sheet} sheet
 * @param {Look} look
 * @returns {Picture}
 */
function pictureOf(layers, old, target, sheet, look) {
  const { width, height } = target;
  const sizes = [width, height, sheet.width, sheet.area, look.leastText];
  const setting = String([sizes, look.paper, layers.length]);
  if (old?.setting === setting && layers.every((layer, i) => looksLike(layer, old.layers[i]))) {
    return { ...old, layers };
  }
  const canvas = Object.assign(old?.canvas ?? document.createElement("canvas"), { width, height });
  // A browser that has lost its graphics memory hands back blank canvases.
  canvas.oncontextrestored = () => pictures.delete(target);
  const pen = clearedPen(canvas, sheet);
  for (const layer of layers) paintLayer(pen, sheet, layer, { from: 0, to: 0, t: 1 }, look);
  return { layers, setting, canvas };
}

/**
 * @param {Layer} one a still layer
 * @param {Layer} other
 */
function looksLike(one, other) {
  const outline = (/** @type {Layer} */ { style, tracks, texts }) =>
    JSON.stringify([style, Object.keys(tracks), texts]);
  const hasSame = (/** @type {string} */ name) => {
    const [[these], [those]] = [one.tracks[name], other.tracks[name]];
    return these.length === those.length && these.every((value, i) => value === those[i]);
  };
  if (one === other) return true;
  return outline(one) === outline(other) && Object.keys(one.tracks).every(hasSame);
}

/** @param {Layer} layer */
function isStill({ tracks, texts }) {
  return texts.length === 1 && Object.values(tracks).every((track) => track.length === 1);
}

/** @param {Layer} layer */
function isPoints(layer) {
  return layer.kind === "points";
}

/** @param {Layer[]} layers */
function spotsIn(layers) {
  return layers.reduce((sum, { tracks }) => sum + (tracks.xy?.[0].length ?? 0) / 2, 0);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Sheet} sheet
 */
function clearedPen(canvas, sheet) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(canvas.width / sheet.width, 0, 0, canvas.height / sheet.height, 0, 0);
  pen.clearRect(0, 0, sheet.width, sheet.height);
  pen.lineJoin = "round";
  return pen;
}

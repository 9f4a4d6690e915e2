import { posesAt } from "./motion.js";
import { fontOf } from "./painter.js";

/** No text is painted smaller than this many pixels of the screen, if it can be helped. */
export const LEAST_TEXT = 11;
const FRAMES_MEASURED = 8;
const LEFT_OF_ANCHOR = { left: 0, center: 0.5, right: 1 };

const measuringPen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);

/**
 * Tell whether a panel at some scale can have its small text enlarged, with no new overlap.
 * @param {Sheet} sheet
 * @param {number} frames
 * @param {number} scale
 */
export function isLegibleAt(sheet, frames, scale) {
  const least = LEAST_TEXT / scale;
  const layers = sheet.layers.filter((layer) => layer.kind === "text");
  const isSmall = (/** @type {Float32Array} */ sizes) => sizes.some((size) => size < least);
  if (!layers.some((layer) => layer.tracks.size.some(isSmall))) return true;
  const stride = Math.ceil(frames / FRAMES_MEASURED);
  for (let frame = frames - 1; frame >= 0; frame -= stride) {
    const [before, after] = [0, least].map((size) =>
      layers.flatMap((layer) => textBoxes(layer, frame, size)),
    );
    if (collisions(after, sheet) > collisions(before, sheet)) return false;
  }
  return true;
}

/**
 * @param {Layer} layer
 * @param {number} frame
 * @param {number} least the least size of text
 */
function textBoxes(layer, frame, least) {
  const { align, upright } = layer.style;
  const [pose] = posesAt(layer, { from: frame, to: frame, t: 1 });
  if (!pose) return [];
  const { xy, size: sizes, opacity } = pose.values;
  return pose.texts.slice(0, xy.length / 2).flatMap((text, i) => {
    if (!text || !opacity[i % opacity.length]) return [];
    const size = Math.max(sizes[i % sizes.length], least);
    measuringPen.font = fontOf(layer.style, size);
    const [length, height] = [measuringPen.measureText(text).width + 2, 0.85 * size];
    const [x, y] = xy.subarray(2 * i);
    if (upright) return new DOMRect(x - height / 2, y - length / 2, height, length);
    const before = length * LEFT_OF_ANCHOR[/** @type {"left"} */ (align)];
    return new DOMRect(x - before, y - height / 2, length, height);
  });
}

/**
 * Count the boxes that leave the panel, and the pairs that overlap.
 * @param {DOMRect[]} boxes
 * @param {Sheet} sheet
 */
function collisions(boxes, { width, height }) {
  let count = 0;
  boxes.forEach(({ left, right, top, bottom }, i) => {
    if (left < -1 || top < -1 || right > width + 1 || bottom > height + 1) count++;
    for (const other of boxes.slice(0, i)) {
      if (left < other.right && other.left < right && top < other.bottom && other.top < bottom) {
        count++;
      }
    }
  });
  return count;
}

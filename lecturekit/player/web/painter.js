import { pick } from "./decode.js";
import { paintImage } from "./images.js";
import { posesAt } from "./motion.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {Record<string, Float32Array>} Values */

const FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';
const STRIPE = 9;

/**
 * @param {Layer["style"]} style
 * @param {number} size
 */
export function fontOf({ bold }, size) {
  return `${bold ? 600 : 400} ${size}px ${FONT}`;
}

/**
 * @param {Pen} pen
 * @param {Sheet} sheet
 * @param {Layer} layer
 * @param {Moment} moment
 * @param {Look} look
 */
export function paintLayer(pen, sheet, layer, moment, look) {
  const { kind, style } = layer;
  for (const { values, texts, alpha } of posesAt(layer, moment)) {
    const dip = (/** @type {number} */ i) => {
      pen.fillStyle = pen.strokeStyle = look.colors[pick(values.color, i)];
      pen.globalAlpha = alpha * Math.max(0, Math.min(1, pick(values.opacity, i)));
    };
    pen.save();
    pen.globalAlpha = alpha;
    if (style.clip) {
      pen.beginPath();
      pen.rect(...sheet.area);
      pen.clip();
    }
    if (kind === "points") paintPoints(pen, values, style, look, dip);
    else if (kind === "paths") paintPaths(pen, values, style, sheet, look, dip);
    else if (kind === "image") paintImage(pen, values, style, sheet, look);
    else paintText(pen, values, style, texts, look, dip);
    pen.restore();
  }
}

/**
 * @param {Pen} pen
 * @param {Values} values
 * @param {Layer["style"]} style
 * @param {Look} look
 * @param {(i: number) => void} dip
 */
function paintPoints(pen, { xy, size, shape, color, opacity }, style, look, dip) {
  pen.lineWidth = style.hollow ? 2 : 0.7;
  const alike = color.length === 1 && opacity.length === 1;
  for (let i = 0; i < xy.length / 2; i++) {
    const x = xy[2 * i];
    const y = xy[2 * i + 1];
    const radius = Math.max(0, pick(size, i));
    const outline = pick(shape, i);
    if (i === 0 || !alike) {
      dip(i);
      if (!style.hollow) pen.strokeStyle = look.paper;
    }
    pen.beginPath();
    if (outline === 0) pen.arc(x, y, radius, 0, 2 * Math.PI);
    else for (const [u, v] of look.shapes[outline]) pen.lineTo(x + radius * u, y + radius * v);
    pen.closePath();
    if (!style.hollow) pen.fill();
    if (style.hollow || !look.rimless) pen.stroke();
  }
}

/**
 * @param {Pen} pen
 * @param {Values} values
 * @param {Layer["style"]} style
 * @param {Sheet} sheet
 * @param {Look} look
 * @param {(i: number) => void} dip
 */
function paintPaths(pen, { xy, counts, upto, color, opacity }, style, sheet, look, dip) {
  const edgeAlpha = pen.globalAlpha;
  // Outlines of one color are filled as one path, so that inner ones cut holes.
  const together = style.fill && color.length === 1 && opacity.length === 1;
  pen.lineWidth = style.width;
  pen.setLineDash(style.dashed ? [6, 5] : []);
  pen.beginPath();
  let start = 0;
  counts.forEach((count, i) => {
    const shown = upto ? Math.min(count, pick(upto, i)) : count;
    let corners = xy.subarray(start, start + 2 * shown);
    start += 2 * count;
    dip(i);
    if (style.dashed && shown === 2) corners = nearPart(corners, sheet);
    if (style.arrow && shown > 1) corners = paintArrowhead(pen, corners, style.width);
    for (let j = 0; j < corners.length; j += 2) {
      if (j === 0) pen.moveTo(corners[0], corners[1]);
      else pen.lineTo(corners[j], corners[j + 1]);
    }
    if (style.fill) pen.closePath();
    if (together && i < counts.length - 1) return;
    if (style.stripes) paintStripes(pen, style.stripes, sheet, look);
    else if (style.hatch) paintHatch(pen, style.hatch, sheet);
    else if (style.fill) pen.fill();
    if (style.fill) pen.globalAlpha = edgeAlpha;
    if (style.width) pen.stroke();
    pen.beginPath();
  });
}

/**
 * Return the part of a segment that passes the panel. Dashes cost time even out of sight.
 * @param {Float32Array} segment
 * @param {Sheet} sheet
 */
function nearPart([x, y, endX, endY], { width, height }) {
  const [u, v] = [endX - x, endY - y];
  const length = Math.hypot(u, v) || 1;
  const nearest = ((width / 2 - x) * u + (height / 2 - y) * v) / length;
  const reach = Math.hypot(width, height) / 2;
  const [s, t] = [nearest - reach, nearest + reach].map((along) =>
    Math.max(0, Math.min(1, along / length)),
  );
  return Float32Array.of(x + s * u, y + s * v, x + t * u, y + t * v);
}

/**
 * Paint the head, and return the shaft, which stops short of the tip.
 * @param {Pen} pen
 * @param {Float32Array} corners
 * @param {number} width
 */
function paintArrowhead(pen, corners, width) {
  const [fromX, fromY, x, y] = corners.subarray(-4);
  const length = Math.hypot(x - fromX, y - fromY);
  const share = Math.min(6 + 2.5 * width, 0.8 * length) / (length || 1);
  const [u, v] = [share * (x - fromX), share * (y - fromY)];
  const head = new Path2D();
  head.moveTo(x, y);
  head.lineTo(x - u - 0.45 * v, y - v + 0.45 * u);
  head.lineTo(x - u + 0.45 * v, y - v - 0.45 * u);
  pen.fill(head);
  return Float32Array.from([...corners.subarray(0, -2), x - 0.9 * u, y - 0.9 * v]);
}

/**
 * Stripe the inside of the current path.
 * @param {Pen} pen
 * @param {string} hatch
 * @param {Sheet} sheet
 */
function paintHatch(pen, hatch, { width, height }) {
  pen.save();
  pen.clip();
  pen.lineWidth = 1;
  const stripes = new Path2D();
  for (let x = -height; x < width; x += 11) {
    for (const rising of hatch === "x" ? [true, false] : [hatch === "/"]) {
      stripes.moveTo(x, rising ? height : 0);
      stripes.lineTo(x + height, rising ? 0 : height);
    }
  }
  pen.stroke(stripes);
  pen.restore();
}

/**
 * Fill the current path with rising bands, which take the colors in turn.
 * @param {Pen} pen
 * @param {number[]} colors
 * @param {Sheet} sheet
 * @param {Look} look
 */
function paintStripes(pen, colors, { width, height }, look) {
  pen.save();
  pen.clip();
  pen.transform(1, 0, -1, 1, 0, 0);
  for (let i = 0; i * STRIPE < width + height; i++) {
    pen.fillStyle = look.colors[pick(colors, i)];
    pen.fillRect(i * STRIPE, 0, STRIPE, height);
  }
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Values} values
 * @param {Layer["style"]} style
 * @param {string[]} texts
 * @param {Look} look
 * @param {(i: number) => void} dip
 */
function paintText(pen, { xy, size }, style, texts, look, dip) {
  pen.textAlign = style.align;
  pen.textBaseline = "middle";
  pen.lineWidth = 3;
  texts.slice(0, xy.length / 2).forEach((text, i) => {
    let [x, y] = xy.subarray(2 * i);
    if (i === 0 || size.length > 1) {
      pen.font = fontOf(style, Math.max(pick(size, i), look.leastText ?? 0));
    }
    dip(i);
    if (style.upright) {
      pen.rotate(-Math.PI / 2);
      [x, y] = [-y, x];
    }
    pen.strokeStyle = look.paper;
    if (style.halo) pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  });
}

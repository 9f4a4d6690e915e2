import { pick } from "./decode.js";
import { element } from "./dom.js";

const MOST_ROWS = 200; // for one mark
const MOST_CORNERS = 12; // of one line

/**
 * Return what the panels show on a frame, as a table for each.
 * @param {Sheet[]} sheets
 * @param {number} frame
 */
export function tablesOf(sheets, frame) {
  return sheets.map(({ summary, scales, layers, area }) => {
    const [left, top, width, height] = area;
    const place = (/** @type {number} */ x, /** @type {number} */ y) =>
      scales
        ? [valueOn(scales[0], (x - left) / width), valueOn(scales[1], 1 - (y - top) / height)]
        : [];
    const rows = layers
      .filter(({ style, tracks }) => style.name && pick(tracks.visible, frame).some(Boolean))
      .filter(({ kind }) => scales || kind === "text")
      .flatMap((layer) => rowsOf(layer, frame, place));
    const names = ["What", ...(scales?.map(({ label }, i) => label || "xy"[i]) ?? [])];
    const head = element("tr", {}, ...names.map((name) => element("th", { scope: "col" }, name)));
    const body = rows.map((row) => element("tr", {}, ...row.map((one) => element("td", {}, one))));
    return element("table", {}, element("caption", {}, summary), head, ...body);
  });
}

/**
 * @param {Layer} layer
 * @param {number} frame
 * @param {(x: number, y: number) => string[]} place
 */
function rowsOf({ kind, style, tracks, texts }, frame, place) {
  const xy = pick(tracks.xy, frame);
  const [right, up] = style.offset ?? [0, 0];
  const at = (/** @type {number} */ i) => place(xy[2 * i] - right, xy[2 * i + 1] + up);
  const mean = (/** @type {number} */ i) => (xy[i] + xy[i + 2]) / 2;
  /** @type {string[][]} */
  const rows = [];
  if (kind !== "paths") {
    for (let i = 0; i < xy.length / 2; i++) {
      const name = kind === "text" ? pick(pick(texts, frame), i) : style.name;
      if (name && pick(pick(tracks.opacity, frame), i)) rows.push([name, ...at(i)]);
    }
  }
  let first = 0;
  for (const count of kind === "paths" ? pick(tracks.counts, frame) : []) {
    const drawn = Math.min(count, tracks.upto ? pick(tracks.upto, frame)[0] : count);
    const shown = style.bars ? 0 : Math.min(drawn, MOST_CORNERS);
    // The last two corners of a bar are those at its end.
    if (style.bars) rows.push([style.name, ...place(mean(2 * first + 4), mean(2 * first + 5))]);
    for (let i = 0; i < shown; i++) {
      rows.push([style.name, ...at(first + Math.round((i * (drawn - 1)) / (shown - 1 || 1)))]);
    }
    first += count;
  }
  const more = rows.length - MOST_ROWS;
  return more > 0 ? [...rows.slice(0, MOST_ROWS), [`and ${more} more`]] : rows;
}

/**
 * Return the value at a share of an axis, with the digits that its pixels can vouch for.
 * @param {Scale} scale
 * @param {number} share
 */
function valueOn({ low, high, log, words }, share) {
  const value = log ? low * (high / low) ** share : low + share * (high - low);
  const span = Math.abs(high - low);
  const word = words.find(([place]) => Math.abs(place - value) < (log ? value : span) / 1000);
  if (word) return word[1];
  const digits = Math.max(0, Math.min(20, 2 - Math.floor(Math.log10(span / 2))));
  return String(Number(log ? value.toPrecision(2) : value.toFixed(digits)));
}

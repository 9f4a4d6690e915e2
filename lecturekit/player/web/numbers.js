import { pick } from "./decode.js";
import { element } from "./dom.js";

const DIGITS = 6; // significant ones

/**
 * Return the tables of the marks that are in sight on a frame.
 * @param {Sheet[]} sheets
 * @param {number} frame
 */
export function tablesOf(sheets, frame) {
  const tables = [];
  for (const { titles, layers } of sheets) {
    for (const { table, tracks } of layers) {
      const rows = table ? rowsOf(table, tracks, frame) : [];
      if (!table || !rows.length) continue;
      const caption = [pick(titles, frame), table.label].filter(Boolean).join(": ");
      const heads = table.columns.map(({ name }) => element("th", { scope: "col" }, name));
      const head = element("tr", {}, ...heads);
      tables.push(element("table", {}, element("caption", {}, caption), head, ...rows));
    }
  }
  return tables.length ? tables : [element("p", {}, "This frame has no table of numbers.")];
}

/**
 * A row is left out while its element is not drawn, or its last cell is empty.
 * @param {Table} table
 * @param {Layer["tracks"]} tracks
 * @param {number} frame
 */
function rowsOf({ columns, counts }, tracks, frame) {
  const opacity = pick(tracks.opacity, frame);
  if (!pick(tracks.visible, frame).some(Boolean) || !opacity.some(Boolean)) return [];
  const count = pick(counts, frame);
  const cells = columns.map((column) => cellsOf(column, frame));
  const drawn = tracks.upto ? Math.min(count, pick(tracks.upto, frame)[0]) : count;
  const kept = Math.min(drawn, Math.max(...cells.map((one) => one.length)));
  const rows = [];
  for (let i = 0; i < kept; i++) {
    const row = cells.map((one) => pick(one, i));
    const isHidden = opacity.length === count && !opacity[i];
    if (isHidden || !row.at(-1)) continue;
    rows.push(element("tr", {}, ...row.map((text) => element("td", {}, text))));
  }
  if (drawn > kept) {
    const more = `and ${(drawn - kept).toLocaleString("en-US")} more`;
    rows.push(element("tr", {}, element("td", { colspan: String(columns.length) }, more)));
  }
  return rows;
}

/**
 * @param {Column} column
 * @param {number} frame
 */
function cellsOf({ words, values }, frame) {
  if (words) return pick(words, frame);
  // Each value lies in two of the parcel's float32s. The copy aligns them.
  return Array.from(new Float64Array(pick(values, frame).slice().buffer), written);
}

/**
 * Return a number that keeps its whole part and two decimals, and is never rounded to 0 or to 1.
 * @param {number} value
 */
function written(value) {
  if (Number.isNaN(value)) return "undefined";
  const wholeDigits = Math.floor(Math.log10(Math.abs(value))) + 1;
  let digits = wholeDigits > 13 ? DIGITS : Math.max(DIGITS, wholeDigits + 2);
  while (value < 1 && Number(value.toPrecision(digits)) === 1 && digits < 15) digits++;
  const text = String(Number(value.toPrecision(digits)));
  return text.replace("Infinity", "∞").replaceAll("-", "−");
}

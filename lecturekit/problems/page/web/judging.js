/**
 * A part of a problem. Its texts are HTML. It has `options`, or else a `value`.
 * @typedef {object} Part
 * @property {string} question
 * @property {string} right
 * @property {string} hint
 * @property {[string | number, string][]} slips each wrong answer with its advice
 * @property {string[]} [options]
 * @property {number} value
 * @property {number} tolerance
 */

/**
 * Return the numbers that a text may mean: none, one, or two for such as "1,250".
 * @param {string} typed
 * @returns {number[]}
 */
function readings(typed) {
  const text = typed.normalize("NFKC").replace(/[−–]/g, "-").replace("⁄", "/").trim();
  if (text.endsWith("%")) return readings(text.slice(0, -1)).map((number) => number / 100);
  const sides = text.split("/");
  if (sides.length === 2) {
    const quotients = readings(sides[0]).flatMap((a) => readings(sides[1]).map((b) => a / b));
    return quotients.filter(Number.isFinite);
  }
  const plain = text.replace(/^([+-])\s+/, "$1");
  const isDecimal = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(plain);
  const isGrouped = /^[+-]?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?$/.test(plain);
  return [
    ...(isDecimal ? [Number(plain.replace(",", "."))] : []),
    ...(isGrouped ? [Number(plain.replace(/[, ]/g, ""))] : []),
  ];
}

/**
 * Return what an answer is worth, and the HTML that says so. An unreadable one is not wrong.
 * @param {Part} part
 * @param {string} given what was typed, or the chosen option
 * @returns {["right" | "wrong" | "unread", string]}
 */
export function judge(part, given) {
  const numbers = readings(given);
  if (!given.trim()) return ["unread", "There is no answer here yet."];
  if (!part.options && !numbers.length) return ["unread", "Write a number, such as 0.25 or 1/4."];
  /** @param {string | number} target @param {number} reach */
  const matches = (target, reach = part.tolerance) =>
    part.options ? given === target : numbers.some((n) => Math.abs(n - +target) <= reach + 1e-9);
  if (matches(part.options ? part.right : part.value)) return ["right", "✓ Right."];
  const slip = part.slips.find(([wrong]) => matches(wrong));
  if (slip) return ["wrong", `✗ Not yet. ${slip[1]}`];
  const isClose = matches(part.value, 5 * part.tolerance);
  return ["wrong", `✗ Not yet. ${isClose ? "It is close: keep more digits." : "Try again."}`];
}

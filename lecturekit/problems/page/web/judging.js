/**
 * A part of a problem. Its texts are HTML. It has `options`, or else a `value`.
 * @typedef {object} Part
 * @property {string} question
 * @property {string} right
 * @property {string} hint
 * @property {[string | number, string][]} slips each wrong answer with its advice
 * @property {string[]} [options]
 * @property {number} value the answer as it is printed
 * @property {number} tolerance
 * @property {number} places
 */

/**
 * Return a text in plain signs. A space keeps "1½" from becoming "11/2", and "2²" from "22".
 * @param {string} typed
 */
function plainSigns(typed) {
  return typed
    .replace(/(\d)(\p{No})/gu, "$1 $2")
    .normalize("NFKC")
    .replace(/[−–]/g, "-")
    .replace("⁄", "/")
    .trim()
    .replace(/^([+-])\s+/, "$1");
}

/**
 * Return the numbers that a text may mean: none, one, or two for such as "1,250".
 * @param {string} typed
 * @returns {number[]}
 */
function readings(typed) {
  const text = plainSigns(typed);
  if (text.endsWith("%")) return readings(text.slice(0, -1)).map((number) => number / 100);
  const mixed = /^([+-]?)(\d+) +(\d\d?) *\/ *([1-9]\d*)$/.exec(text);
  if (mixed) {
    const [, sign, whole, numerator, denominator] = mixed;
    const size = Number(whole) + Number(numerator) / Number(denominator);
    return [sign === "-" ? -size : size];
  }
  const sides = text.split("/");
  if (sides.length === 2) {
    const quotients = readings(sides[0]).flatMap((a) => readings(sides[1]).map((b) => a / b));
    return quotients.filter(Number.isFinite);
  }
  const numbers = [];
  const isDecimal = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text);
  if (isDecimal) numbers.push(Number(text.replace(",", ".")));
  const isGrouped = /^[+-]?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?$/.test(text);
  if (isGrouped) numbers.push(Number(text.replace(/[, ]/g, "")));
  return numbers;
}

/**
 * Say whether a text is the right answer, rounded to fewer decimals than were asked for.
 * @param {Part} part
 * @param {string} typed
 */
function isRoundedTooFar(part, typed) {
  const decimal = /^[+-]?\d*[.,](\d+)$/.exec(plainSigns(typed));
  if (!decimal || decimal[1].length >= part.places) return false;
  return isWithin(readings(typed), part.value, 10 ** -decimal[1].length / 2);
}

/** @param {number[]} numbers @param {number} target @param {number} reach */
function isWithin(numbers, target, reach) {
  return numbers.some((number) => Math.abs(number - target) <= reach + 1e-9);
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
  /** @param {string | number} target */
  const matches = (target) =>
    part.options ? given === target : isWithin(numbers, Number(target), part.tolerance);
  if (matches(part.options ? part.right : part.value)) return ["right", "✓ Right."];
  const slip = part.slips.find(([wrong]) => matches(wrong));
  if (slip) return ["wrong", `✗ Not yet. ${slip[1]}`];
  const advice = isRoundedTooFar(part, given) ? "It is close: keep more digits." : "Try again.";
  return ["wrong", `✗ Not yet. ${advice}`];
}

import { make } from "./page.js";
import { COMPOUND, folded, wordsAndCompounds } from "./words.js";

const LETTERS_BEFORE = 60;
const LETTERS_AFTER = 130;

/**
 * Return a passage as text to search in.
 * @param {Passage} passage
 */
export function lettersOf(passage) {
  return passage.map((piece) => (typeof piece === "string" ? piece : piece.letters)).join("");
}

/**
 * Return the nodes that show a passage, with the words that matched marked.
 * @param {Passage} passage
 * @param {string[]} terms
 */
export function marked(passage, terms) {
  return piecesOf(passage).map((piece) => {
    const node = typeof piece === "string" ? piece : formulaNode(piece);
    return termsIn([piece], terms) ? make("mark", "", node) : node;
  });
}

/**
 * Return the nodes that show the first place with the most of the terms. No formula is cut.
 * @param {Passage} passage
 * @param {string[]} terms
 */
export function excerpt(passage, terms) {
  const pieces = piecesOf(passage);
  let best = { start: 0, end: reach(pieces, 0, 1, LETTERS_BEFORE + LETTERS_AFTER), count: 0 };
  pieces.forEach((piece, i) => {
    if (!termsIn([piece], terms)) return;
    const start = reach(pieces, i, -1, LETTERS_BEFORE);
    const end = reach(pieces, i, 1, LETTERS_AFTER);
    const count = termsIn(pieces.slice(start, end + 1), terms);
    if (count > best.count) best = { start, end, count };
  });
  const nodes = marked(pieces.slice(best.start, best.end + 1), terms);
  if (best.start > 0) nodes.unshift("…");
  if (best.end < pieces.length - 1) nodes.push("…");
  return nodes;
}

/**
 * Return a passage with each word and each space as a piece of its own.
 * @param {Passage} passage
 * @returns {Passage}
 */
function piecesOf(passage) {
  const cut = (/** @type {string} */ text) => text.split(/( )/).flatMap((s) => s.split(COMPOUND));
  const pieces = passage.map((one) => (typeof one === "string" ? cut(one) : one));
  return pieces.flat().filter(Boolean);
}

/**
 * Count the different terms in some pieces.
 * @param {Passage} pieces
 * @param {string[]} terms
 */
function termsIn(pieces, terms) {
  const words = wordsAndCompounds(lettersOf(pieces)).map(folded);
  return terms.filter((term) => words.includes(term)).length;
}

/**
 * Walk from a piece for some letters, and on to a space, so that 0.25 is never cut to 25.
 * @param {Passage} pieces
 * @param {number} from
 * @param {1 | -1} direction
 * @param {number} letters
 */
function reach(pieces, from, direction, letters) {
  let at = from;
  let passed = 0;
  while (pieces[at + direction] !== undefined) {
    at += direction;
    passed += lettersOf([pieces[at]]).length;
    if (passed > letters && pieces[at] === " ") break;
    if (passed > 2 * letters) break; // Some languages are written without spaces.
  }
  return at;
}

/** @param {Formula} formula */
function formulaNode({ mathml }) {
  // The build has made this from the lesson's own page.
  return Object.assign(make("span", "excerpted"), { innerHTML: mathml });
}

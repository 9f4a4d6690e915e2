// What counts as a word, for the search and for its excerpts alike.

/** A word, or several that hyphens join. The group makes `split` keep them. */
export const COMPOUND = /([\p{L}\p{M}\p{N}]+(?:-[\p{L}\p{M}\p{N}]+)*)/u;

/** @param {string} text */
export function wordsIn(text) {
  return text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/**
 * Return the words of a text, and those with hyphens once more without: "k-NN" is also "kNN".
 * @param {string} text
 */
export function wordsAndCompounds(text) {
  const compounds = text.split(COMPOUND).filter((piece) => /[\p{L}\p{N}]-\p{L}/u.test(piece));
  return [...wordsIn(text), ...compounds.map((compound) => compound.replaceAll("-", ""))];
}

/**
 * Return a word as it is compared: "Naïve" as "naive", and "F₁" as "f1".
 * @param {string} word
 */
export function folded(word) {
  const withoutAccents = word.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return withoutAccents.toLowerCase();
}

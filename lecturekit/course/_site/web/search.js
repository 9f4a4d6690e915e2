import { load, make, part } from "./page.js";

const MOST_RESULTS = 12;
const LETTERS_BEFORE = 60;
const LETTERS_SHOWN = 190;
const ACCENTS = "[\\u0300-\\u036f]*";

/**
 * Return the sections with all the words, the best first. A word may be the start of a longer one.
 * @param {RegExp[]} words
 * @param {RegExp} phrase
 */
function sectionsWith(words, phrase) {
  return courseSections
    .map((section) => ({ section, scores: words.map((word) => relevance(section, word)) }))
    .filter(({ scores }) => !scores.includes(0))
    .map(({ section, scores }) => ({ section, rank: 5 * relevance(section, phrase) + sum(scores) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ section }) => section);
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((a, b) => a + b);
}

/**
 * @param {(typeof courseSections)[0]} section
 * @param {RegExp} word
 */
function relevance({ heading, lesson, text }, word) {
  const weight = (/** @type {string} */ place) => Math.log2(1 + (place.match(word)?.length ?? 0));
  // Lessons whose titles match are equal, so the one that comes first in the course leads.
  if (!heading) return 7 * weight(lesson) || weight(text);
  return 3 * weight(heading) + weight(lesson) + weight(text);
}

/**
 * Return the text around the first match, with the matches marked.
 * @param {string} text
 * @param {RegExp} anyWord
 * @param {RegExp} phrase
 */
function excerpt(text, anyWord, phrase) {
  const match = text.search(text.search(phrase) < 0 ? anyWord : phrase);
  const start = text.lastIndexOf(" ", match - LETTERS_BEFORE) + 1;
  const space = text.indexOf(" ", start + LETTERS_SHOWN);
  const shown = `${start ? "… " : ""}${space < 0 ? text.slice(start) : text.slice(start, space)}`;
  const pieces = shown.split(anyWord).map((piece, i) => (i % 2 ? make("mark", "", piece) : piece));
  return make("span", "", ...pieces, space < 0 ? "" : " …");
}

/** @param {string} query */
function showResults(query) {
  // The sections are in NFD too, where an accent is a character after its letter.
  const plain = query.normalize("NFD").replace(RegExp(ACCENTS, "gu"), "");
  const words = plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const stems = words.map((word) => [...word, ""].join(ACCENTS));
  const pattern = (/** @type {string} */ stem) =>
    RegExp(`(?<![\\p{L}\\p{M}\\p{N}])(${stem})`, "giu");
  const phrase = pattern(stems.join("\\P{L}+"));
  const found = stems.length ? sectionsWith(stems.map(pattern), phrase) : [];
  const items = found.slice(0, MOST_RESULTS).map(({ lesson, heading, address, text }) => {
    const title = make("b", "", heading || lesson);
    const where = make("small", "", heading && lesson);
    const link = make("a", "", where, title, excerpt(text, pattern(stems.join("|")), phrase));
    link.setAttribute("href", address);
    return make("li", "", link);
  });
  part("#results").replaceChildren(...items);
  const count = found.length === 1 ? "1 section" : `${found.length} sections`;
  const summary = found.length > MOST_RESULTS ? `The best ${MOST_RESULTS} of ${count}` : count;
  const nothing = query.trim() && `Nothing has “${query.trim()}”. Try fewer or shorter words.`;
  part("#found").textContent = found.length ? summary : nothing;
}

export function startSearch() {
  const box = /** @type {HTMLInputElement} */ (part("#search"));
  const search = () =>
    load("search.js").then(
      () => showResults(box.value),
      (error) => (part("#found").textContent = error.message),
    );
  box.disabled = false;
  box.oninput = box.onfocus = search;
  box.addEventListener("keydown", async ({ key }) => {
    if (key !== "Enter") return;
    await search();
    part("#results a")?.click();
  });
  addEventListener("pageshow", () => box.value && search());
  if (location.hash === "#search") box.focus();
}

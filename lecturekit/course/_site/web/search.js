import { excerpt, lettersOf, marked } from "./excerpts.js";
import { load, make, part } from "./page.js";
import { folded, wordsAndCompounds, wordsIn } from "./words.js";

const MOST_RESULTS = 12;
// A word this long may differ in a fifth of its letters: "logits" finds "logit", and "neighbours"
// finds "neighbors". That needs no rules of a language, so it serves a course in any.
const SHORTEST_INEXACT = 5;
const SHARE_INEXACT = 0.2;

/** @type {SearchIndex | undefined} */
let index;

function makeIndex() {
  const made = new MiniSearch({
    fields: ["title", "heading", "lesson", "prose", "formulas"],
    tokenize: wordsAndCompounds,
    processTerm: folded,
    searchOptions: {
      tokenize: wordsIn,
      combineWith: "AND",
      prefix: true,
      fuzzy: (/** @type {string} */ word) => word.length >= SHORTEST_INEXACT && SHARE_INEXACT,
      boost: { title: 4, heading: 3, formulas: 0.3 },
    },
  });
  courseSections.forEach(({ lesson, heading, text }, id) => {
    const names = heading.length ? { heading: lettersOf(heading), lesson } : { title: lesson };
    const prose = text.filter((piece) => typeof piece === "string");
    const formulas = text.filter((piece) => typeof piece !== "string").map((one) => one.letters);
    made.add({ id, ...names, prose: prose.join(" "), formulas: formulas.join(" ") });
  });
  return made;
}

/** @param {{id: number, terms: string[]}} result a section, and its words that matched */
function resultItem({ id, terms }) {
  const { lesson, heading, address, text } = courseSections[id];
  const hasHeading = heading.length > 0;
  const link = make(
    "a",
    "",
    make("small", "", hasHeading ? lesson : ""),
    make("b", "", ...marked(hasHeading ? heading : [lesson], terms)),
    make("span", "", ...excerpt(text, terms)),
  );
  link.setAttribute("href", address);
  return make("li", "", link);
}

/**
 * @param {string} query
 * @param {number} count
 */
function summary(query, count) {
  if (!query) return "";
  if (count === 0) return `Nothing has “${query}”. Try fewer or shorter words.`;
  if (count === 1) return "1 section";
  if (count <= MOST_RESULTS) return `${count} sections`;
  return `The best ${MOST_RESULTS} of ${count} sections`;
}

/** @param {string} query */
function showResults(query) {
  index ??= makeIndex();
  const found = index.search(query);
  part("#results").replaceChildren(...found.slice(0, MOST_RESULTS).map(resultItem));
  part("#found").textContent = summary(query, found.length);
  // The box lies low on the first screen, with no room for results beneath it.
  if (query) part("#search").scrollIntoView({ block: "start" });
}

export function startSearch() {
  const box = /** @type {HTMLInputElement} */ (part("#search"));
  const search = () =>
    load("search.js").then(
      () => showResults(box.value.trim()),
      (error) => (part("#found").textContent = error.message),
    );
  box.disabled = false;
  box.addEventListener("input", search);
  box.addEventListener("focus", search, { once: true }); // The index is then ready for a letter.
  box.addEventListener("keydown", async ({ key }) => {
    if (key !== "Enter") return;
    await search();
    part("#results a")?.click();
  });
  addEventListener("pageshow", () => {
    if (box.value) search();
  });
  if (location.hash === "#search") box.focus();
}

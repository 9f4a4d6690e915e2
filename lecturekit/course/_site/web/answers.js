/**
 * The reader's answers, in localStorage under "lecturekit:LESSON:EXERCISE".
 * An entry in any other format is left as it is, and the answer goes to "…:2", "…:3" and so on.
 * @typedef {{format: 1, code: string, outcome?: string}} Answer
 */

/**
 * Return the key of an exercise's answer, and that answer if there is one.
 * @param {string} lesson
 * @param {string} name
 * @returns {[string, Answer | null]}
 */
function findAnswer(lesson, name) {
  for (let place = 1; ; place++) {
    const key = `lecturekit:${lesson}:${name}${place > 1 ? `:${place}` : ""}`;
    const text = localStorage.getItem(key);
    if (text === null) return [key, null];
    try {
      const entry = JSON.parse(text);
      if (entry.format === 1 && typeof entry.code === "string") return [key, entry];
    } catch {
      continue;
    }
  }
}

/**
 * @param {string} lesson
 * @param {string} name
 */
export function readAnswer(lesson, name) {
  try {
    return findAnswer(lesson, name)[1];
  } catch {
    return null; // The browser may forbid storage.
  }
}

/**
 * Keep some code, with the outcome of its check if it has had one. Tell whether that worked.
 * @param {string} lesson
 * @param {string} name
 * @param {string} code
 * @param {string} [outcome]
 */
export function keepAnswer(lesson, name, code, outcome) {
  try {
    const [key, before] = findAnswer(lesson, name);
    localStorage.setItem(key, JSON.stringify({ ...before, format: 1, code, outcome }));
    return true;
  } catch {
    return false;
  }
}

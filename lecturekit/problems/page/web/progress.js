/**
 * What a reader has practiced, in localStorage under "lecturekit-problems".
 * A turn is one problem. `due` is the turn at which a kind comes back.
 * @typedef {{tried: number, right: number, streak: number, due: number, variant: number}} Standing
 * @typedef {{format: 1, turn: number, kinds: Record<string, Standing>, chosen?: string[]}} Progress
 */
const KEY = "lecturekit-problems";
const AFTER_A_MISS = 2;
const AFTER_A_HIT = 6;

/** @type {Progress} */
let progress = { format: 1, turn: 0, kinds: {} };

/**
 * Return the progress, after a change if one is given. Other tabs may have added to it.
 * Where storage is forbidden, or holds another format, it lasts only as long as the page.
 * @param {(progress: Progress) => void} [change]
 */
export function kept(change) {
  let isOurs = false;
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? "null");
    isOurs = stored === null || (stored.format === 1 && Boolean(stored.kinds));
    if (isOurs && stored) progress = stored;
  } catch {
    // See above.
  }
  change?.(progress);
  try {
    if (change && isOurs) localStorage.setItem(KEY, JSON.stringify(progress));
  } catch {
    // The storage is full.
  }
  return progress;
}

/**
 * Note a first attempt. Each right one in a row doubles the wait for that kind.
 * @param {string} name
 * @param {number} variant
 * @param {boolean} isRight
 */
export function record(name, variant, isRight) {
  kept((all) => {
    const before = all.kinds[name] ?? { tried: 0, right: 0, streak: 0 };
    const streak = isRight ? before.streak + 1 : 0;
    const wait = isRight ? AFTER_A_HIT * 2 ** Math.min(streak, 8) : AFTER_A_MISS;
    all.turn += 1;
    const due = all.turn + wait;
    const right = before.right + Number(isRight);
    all.kinds[name] = { tried: before.tried + 1, right, streak, due, variant };
  });
}

/**
 * Tell whether the last first attempt at a kind was wrong.
 * @param {Standing | undefined} standing
 */
export function isMissed(standing) {
  return standing?.streak === 0;
}

/**
 * Return the kind to set next: a missed one that is due, else a new one, else the earliest due.
 * @template {{name: string}} Kind
 * @param {Kind[]} kinds
 * @param {boolean} isMixed whether new kinds come at random, or in order
 * @param {number} skipped how many problems were passed over since the last attempt
 * @returns {Kind | undefined}
 */
export function nextKind(kinds, isMixed, skipped) {
  const { turn, kinds: standings } = kept();
  const known = kinds.filter(({ name }) => standings[name]);
  const fresh = kinds.filter(({ name }) => !standings[name]);
  known.sort((a, b) => standings[a.name].due - standings[b.name].due);
  const missed = known.find(
    ({ name }) => isMissed(standings[name]) && standings[name].due <= turn + skipped,
  );
  const place = isMixed ? Math.floor(Math.random() * fresh.length) : 0;
  return missed ?? fresh[place] ?? known[0];
}

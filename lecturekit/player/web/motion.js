import { pick } from "./decode.js";

/** @typedef {{values: Record<string, Float32Array>, texts: string[], alpha: number}} Pose */

const GLIDING_TRACKS = ["xy", "opacity", "size", "values", "weights"];
// Shares of a step's time. Unless a mark has its own part, it rests while its cause fades in.
const REST = 0.2;
const FADE = 0.2;

/**
 * Return what to paint of a layer at a moment: nothing, one pose, or one that fades into another.
 * @param {Layer} layer
 * @param {Moment} moment
 * @returns {Pose[]}
 */
export function posesAt(layer, moment) {
  const poses = moment.t < 1 ? posesBetween(layer, moment) : [poseOn(layer, moment.to)];
  return poses.filter(({ values, alpha }) => values.visible[0] && alpha > 0);
}

/**
 * @param {Layer} layer
 * @param {Moment} moment
 * @returns {Pose[]}
 */
function posesBetween(layer, { from, to, t }) {
  const [before, after] = [poseOn(layer, from), poseOn(layer, to)];
  // A step back undoes everything at once.
  const isForward = to === from + 1;
  const part = isForward ? layer.style.during : null;
  const [begin, end] = part ?? [0, 1];
  const moved = eased(share(t, part ? begin : REST, end));
  const faded = share(t, begin, Math.min(begin + FADE, end));

  if (isForward && after.values.entry) {
    const xy = blend(after.values.entry, after.values.xy, moved);
    return [
      { ...before, alpha: 1 - share(t, 0, FADE) },
      { ...after, values: { ...after.values, xy }, alpha: faded },
    ];
  }
  const stays = before.values.visible[0] && after.values.visible[0];
  if (stays && layer.style.glide && correspond(before, after)) {
    const { values, texts } = t < begin ? before : after;
    const between = { ...values };
    for (const name of GLIDING_TRACKS.filter((name) => layer.tracks[name]?.length > 1)) {
      between[name] = blend(before.values[name], after.values[name], moved);
    }
    return [{ values: between, texts, alpha: 1 }];
  }
  // Words on top of words cannot be read.
  if (stays && (layer.kind === "text" || areAlike(before, after))) {
    return [t < begin ? before : after];
  }
  // What two solid poses share must not turn pale halfway, and what two tints share not dark.
  const haste = stays && layer.kind !== "image" && after.values.opacity[0] > 0.5 ? 2 : 1;
  return [
    { ...before, alpha: Math.min(1, haste * (1 - faded)) },
    { ...after, alpha: Math.min(1, haste * faded) },
  ];
}

/**
 * @param {Layer} layer
 * @param {number} frame
 * @returns {Pose}
 */
function poseOn({ tracks, texts }, frame) {
  /** @type {Pose["values"]} */
  const values = {};
  for (const name of Object.keys(tracks)) values[name] = pick(tracks[name], frame);
  return { values, texts: pick(texts, frame), alpha: 1 };
}

/**
 * Tell whether each corner or marker of one pose has its partner in the other.
 * @param {Pose} one
 * @param {Pose} other
 */
function correspond({ values: one }, { values: other }) {
  return one.xy?.length === other.xy?.length && String(one.counts) === String(other.counts);
}

/**
 * @param {Pose} one
 * @param {Pose} other
 */
function areAlike({ values: one }, { values: other }) {
  return Object.entries(one).every(
    ([name, own]) =>
      own.length === other[name].length && own.every((value, i) => value === other[name][i]),
  );
}

/**
 * @param {Float32Array} start
 * @param {Float32Array} end
 * @param {number} t
 */
function blend(start, end, t) {
  if (start.length !== end.length) return end;
  return end.map((value, i) => start[i] + t * (value - start[i]));
}

/**
 * Return how much of the time from `begin` to `end` has passed.
 * @param {number} t
 * @param {number} begin
 * @param {number} end
 */
function share(t, begin, end) {
  return Math.max(0, Math.min(1, (t - begin) / (end - begin)));
}

/** @param {number} t */
function eased(t) {
  return t * t * (3 - 2 * t);
}

import { bytesOf, decode } from "../../../player/web/decode.js";
import { Player } from "../../../player/web/player.js";
import { Settings } from "../../../player/web/settings.js";
import { IS_IN_SPEAKERS_VIEW, linkTwins, tellTwin } from "./twin.js";

const { Reveal, RevealNotes } = /** @type {any} */ (window);
const LONGEST_TRAVEL = 2000; // milliseconds from one key frame to the next
const SMALLEST_FIT = 0.6;

/** A player that fills its slide, and leaves the clicker's keys to the deck. */
class SlidePlayer extends Player {
  travel = 0;

  get isPresenting() {
    return true;
  }

  fit() {
    const { root, stage, pointer } = this;
    const room = [root.clientWidth, root.clientHeight, stage.node.offsetTop];
    room.push(pointer.readout.offsetHeight);
    const size = String([room, devicePixelRatio, this.shapes]);
    if (!root.clientWidth || size === this.size) return false;
    this.size = size;
    // The question covers the timeline and the caption, and must not reach the picture.
    const question = root.closest(".body")?.querySelector(".over-caption");
    const below = [...root.querySelectorAll(".lk-stage ~ :not(.lk-readout, .lk-status)")];
    this.captionRoom.style.minHeight = "";
    const heightOf = (/** @type {Element[]} */ parts) =>
      parts.reduce((sum, part) => sum + part.clientHeight, 0);
    const lacking = Math.max(0, (question?.clientHeight ?? 0) - heightOf(below));
    this.captionRoom.style.minHeight = `${this.captionRoom.clientHeight + lacking}px`;
    stage.node.classList.remove("lk-stacked");
    stage.fit(root.clientWidth, stage.node.clientHeight);
    return true;
  }

  /**
   * Another setting may have a longer caption or legend, and so leave the picture less room.
   * @param {Scene} scene
   * @param {number} [frame]
   */
  load(scene, frame) {
    super.load(scene, frame);
    cancelAnimationFrame(this.travel);
    this.size = "";
    this.resize();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.key === "f" || event.key.startsWith("Page")) return;
    cancelAnimationFrame(this.travel);
    super.press(event);
  }

  /**
   * Go to a frame, and play those on the way if it lies ahead.
   * @param {number} frame
   * @param {boolean} playing
   */
  goTo(frame, playing) {
    const { timeline } = this;
    const [from, started] = [timeline.frame, performance.now()];
    cancelAnimationFrame(this.travel);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!playing || calm || frame <= from) return timeline.seek(frame);
    if (frame === from + 1) return timeline.step(1);
    const time = Math.min(LONGEST_TRAVEL, (frame - from) * timeline.pace);
    const move = () => {
      const share = Math.min(1, (performance.now() - started) / time);
      const next = from + Math.ceil(share * (frame - from));
      if (next !== timeline.frame) timeline.seek(next);
      if (share < 1) this.travel = requestAnimationFrame(move);
    };
    move();
  }
}

/** @type {WeakMap<HTMLElement, ReturnType<typeof mount>>} */
const mounted = new WeakMap();

/** @param {HTMLElement} host */
async function mount(host) {
  const scenes = await Promise.all((host.dataset.scenes ?? "").split(" ").map(bytesOf).map(decode));
  const player = new SlidePlayer(host, scenes[0], 0, null);
  const stored = JSON.parse(host.dataset.settings ?? "");
  /** @type {Settings | null} */
  const settings = stored && new Settings(player, stored, document.baseURI);
  const report = () => tellTwin({ setting: settings?.setting, frame: player.timeline.frame });
  for (const type of ["input", "change", "click", "pointerup", "keyup"]) {
    host.addEventListener(type, (event) => isClicker(event) || setTimeout(report), true);
  }
  return { player, scenes, settings };
}

/** @param {Event} event */
function isClicker(event) {
  return event instanceof KeyboardEvent && event.key.startsWith("Page");
}

/** @param {{setting?: number[], frame: number}} state of the player in the other window */
async function imitate({ setting, frame }) {
  const { player, settings } = (await mounted.get(currentHost() ?? document.body)) ?? {};
  const number = settings?.held.findIndex((one) => String(one) === String(setting)) ?? -1;
  if (number >= 0 && String(setting) !== String(settings?.setting)) {
    await settings?.select(number, "");
  }
  player?.goTo(frame, false);
}

/** @returns {HTMLElement | null} */
function currentHost() {
  return Reveal.getCurrentSlide().querySelector(".player");
}

/**
 * Bring the slide's player to the last stop that the clicker has reached, controls included.
 * @param {boolean} playing
 */
async function follow(playing) {
  const host = currentHost();
  if (!host) return;
  const loading = mounted.get(host) ?? mount(host);
  mounted.set(host, loading);
  const { player, scenes, settings } = await loading;
  const reached = [...host.querySelectorAll(".stop:not(.fragment), .stop.visible")];
  const stop = /** @type {HTMLElement} */ (reached.at(-1)).dataset;
  const scene = scenes[Number(stop.scene)];
  const frame = (Number(stop.frame) + scene.captions.length) % scene.captions.length;
  if (settings && String(settings.setting) !== stop.setting) {
    settings.show(JSON.parse(`[${stop.setting}]`), scene, frame);
  }
  player.pointer.clearProbe();
  player.resize();
  player.goTo(frame, playing);
}

/** Shrink the slide's text until it fits. If that would make it too small, it scrolls. */
function fitText() {
  const body = Reveal.getCurrentSlide().querySelector(".body");
  const spills = () => body.scrollHeight > body.clientHeight || body.scrollWidth > body.clientWidth;
  for (let fit = 1; fit > SMALLEST_FIT - 0.01; fit -= 0.04) {
    body.style.setProperty("--fit", fit);
    if (body.querySelector(".player") || !spills()) break;
  }
}

function arrive() {
  fitText();
  follow(false);
}

linkTwins(imitate);
Reveal.on("ready", arrive);
Reveal.on("slidechanged", arrive);
Reveal.on("fragmentshown", () => follow(true));
Reveal.on("fragmenthidden", () => follow(false));
window.addEventListener("resize", fitText);
document.fonts.addEventListener("loadingdone", () => Reveal.isReady() && fitText());
// reveal.js ignores keys while a slider has the focus, and a clicker must always work.
window.addEventListener(
  "keydown",
  ({ key, target }) => key.startsWith("Page") && target instanceof HTMLElement && target.blur(),
  true,
);
// A slide is as large as the window, whatever its shape, so that no canvas is stretched.
Reveal.initialize({
  ...{ width: "100%", height: "100%", margin: 0, minScale: 1, maxScale: 1, center: false },
  ...{ hash: true, fragmentInURL: true, slideNumber: "c/t" },
  hashOneBasedIndex: !IS_IN_SPEAKERS_VIEW, // which gives its frames addresses that count from 0
  ...{ controls: false, transition: "none", scrollActivationWidth: null },
  plugins: [RevealNotes],
});

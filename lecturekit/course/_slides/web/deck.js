import { bytesOf, decode } from "../../../player/web/decode.js";
import { STEPS, onClicker } from "../../../player/web/keys.js";
import { Player } from "../../../player/web/player.js";
import { Settings } from "../../../player/web/settings.js";
import { isSpeaking, openSpeakersView } from "./speaker.js";

const { Reveal } = /** @type {any} */ (window);
const LONGEST_TRAVEL = 2000; // milliseconds from one key frame to the next
const SMALLEST_FIT = 0.6;

/** A player that fills its slide, and leaves the clicker's keys to the deck. */
class SlidePlayer extends Player {
  travel = 0;

  get isPresenting() {
    return true;
  }

  fit() {
    const { root, stage, pointer, menu } = this;
    const room = [root.clientWidth, root.clientHeight];
    const taken = [stage.node.offsetTop, pointer.readout.offsetHeight, menu.node.offsetHeight];
    const size = String([room, taken, devicePixelRatio, this.shapes]);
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
    const from = timeline.frame;
    const started = performance.now();
    cancelAnimationFrame(this.travel);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!playing || calm || document.hidden || frame <= from) return timeline.seek(frame);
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
  return { player, scenes, settings };
}

/**
 * Return a slide's player, which is made when it is first asked for. Not every slide has one.
 * @param {Element | null} slide
 */
function playerOn(slide) {
  const host = slide?.querySelector(".player");
  if (!(host instanceof HTMLElement)) return undefined;
  if (!mounted.has(host)) mounted.set(host, mount(host));
  return mounted.get(host);
}

/**
 * Bring the slide's player to the last stop that the clicker has reached, controls included.
 * @param {Element | null} slide
 * @param {boolean} playing
 */
async function follow(slide, playing) {
  const loading = playerOn(slide);
  if (!slide || !loading) return;
  const { player, scenes, settings } = await loading;
  const reached = [...slide.querySelectorAll(".stop:not(.fragment), .stop.visible")];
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

/**
 * Shrink a slide's text until it fits. If that would make it too small, it scrolls.
 * @param {Element | null} slide
 */
function fitText(slide) {
  const body = slide?.querySelector(".body");
  if (!(body instanceof HTMLElement)) return;
  const spills = () => body.scrollHeight > body.clientHeight || body.scrollWidth > body.clientWidth;
  for (let fit = 1; fit > SMALLEST_FIT - 0.01; fit -= 0.04) {
    body.style.setProperty("--fit", String(fit));
    if (body.querySelector(".player") || !spills()) break;
  }
}

/** @param {Element | null} slide */
function prepare(slide) {
  fitText(slide);
  follow(slide, false);
}

function prepareNext() {
  if (isSpeaking()) prepare(Reveal.getCurrentSlide().nextElementSibling);
}

function arrive() {
  prepare(Reveal.getCurrentSlide());
  prepareNext();
}

function speak() {
  openSpeakersView(async () => {
    const shown = await playerOn(Reveal.getCurrentSlide());
    shown?.player.timeline.tick(performance.now());
  });
  prepareNext();
}

/**
 * reveal.js ignores keys while a control has the focus, and a clicker must always work. After a
 * click on the picture, the arrows stay with the player, and step it frame by frame.
 * @param {KeyboardEvent} event
 */
function stepPastControl(event) {
  const { key, target } = event;
  const within = key.startsWith("Page") ? ".slides" : ".lk-settings, .lk-handle";
  if (!(target instanceof HTMLElement) || !target.closest(within)) return;
  event.preventDefault();
  event.stopPropagation();
  target.blur();
  if (STEPS[key] > 0) Reveal.next();
  else Reveal.prev();
}

Reveal.on("ready", arrive);
Reveal.on("slidechanged", arrive);
Reveal.on("fragmentshown", () => follow(Reveal.getCurrentSlide(), true));
Reveal.on("fragmenthidden", () => follow(Reveal.getCurrentSlide(), false));
window.addEventListener("resize", () => fitText(Reveal.getCurrentSlide()));
document.fonts.addEventListener("loadingdone", () => fitText(Reveal.getCurrentSlide()));
onClicker(stepPastControl);
Reveal.initialize({
  // A slide is as large as the window, whatever its shape, so that no canvas is stretched.
  width: "100%",
  height: "100%",
  margin: 0,
  minScale: 1,
  maxScale: 1,
  center: false,
  hash: true,
  hashOneBasedIndex: true,
  fragmentInURL: true,
  slideNumber: "c/t",
  controls: false,
  transition: "none",
  scrollActivationWidth: null,
});
Reveal.addKeyBinding({ keyCode: 83, key: "S", description: "Speaker's view" }, speak);

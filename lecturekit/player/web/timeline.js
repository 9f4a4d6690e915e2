import { element, iconButton, onSlide, setIcon } from "./dom.js";

const SPEEDS = { "¼×": 0.25, "½×": 0.5, "1×": 1, "2×": 2, "4×": 4, max: Infinity };
// Frames shorter than this many milliseconds follow each other without a glide.
const SHORTEST_GLIDE = 200;

/** The clock and its buttons. It shows every frame in turn, however slow the machine. */
export class Timeline {
  frame = 0;
  count = 1;
  seconds = 1;
  playing = false;
  from = 0;
  glideStart = 0;
  glideTime = 0;
  due = 0;
  request = 0;

  playButton = iconButton("Play", () => this.toggle());
  scrubber = element("input", { type: "range", min: "0", "aria-label": "Frame" });
  counter = element("span", { class: "lk-counter" });
  speed = element("select", { "aria-label": "Speed" });
  node = element(
    "div",
    { class: "lk-timeline" },
    iconButton("Step back", () => this.step(-1)),
    this.playButton,
    iconButton("Step forward", () => this.step(1)),
    this.scrubber,
    this.counter,
  );

  /**
   * @param {(moment: Moment) => void} show paints
   * @param {() => void} changed is told of a new frame, and of a pause
   */
  constructor(show, changed) {
    this.show = show;
    this.changed = changed;
    this.playButton.className = "lk-play";
    for (const [name, factor] of Object.entries(SPEEDS)) {
      this.speed.add(new Option(name, String(factor), false, factor === 1));
    }
    onSlide(this.scrubber, () => this.seek(this.scrubber.valueAsNumber));
  }

  /** The time for one frame, in milliseconds. */
  get pace() {
    return (1000 * this.seconds) / Number(this.speed.value);
  }

  /**
   * @param {Scene} scene
   * @param {number} frame
   */
  load(scene, frame) {
    this.count = scene.captions.length;
    this.seconds = scene.seconds;
    this.node.hidden = this.count === 1;
    this.scrubber.max = String(this.count - 1);
    this.counter.style.minWidth = `${2 * this.scrubber.max.length + 2}ch`;
    this.go(frame, false);
  }

  /** @param {number} frame */
  seek(frame) {
    this.setPlaying(false);
    this.go(frame, false);
  }

  /** @param {number} direction */
  step(direction) {
    this.setPlaying(false);
    this.go(this.frame + direction, true);
  }

  toggle() {
    if (this.count === 1) return;
    const atEnd = this.frame === this.count - 1;
    this.setPlaying(!this.playing);
    if (this.playing && atEnd) this.go(0, false);
    else this.changed();
    this.due = performance.now() + (atEnd ? this.pace : 0);
    this.wake();
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    if (playing !== this.playing) setIcon(this.playButton, playing ? "Pause" : "Play");
    this.playing = playing;
  }

  /**
   * @param {number} frame
   * @param {boolean} mayGlide
   */
  go(frame, mayGlide) {
    this.from = this.frame;
    this.frame = Math.max(0, Math.min(this.count - 1, frame));
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const glides = mayGlide && !calm && this.pace >= SHORTEST_GLIDE && this.from !== this.frame;
    this.glideStart = performance.now();
    this.glideTime = glides ? 0.8 * this.pace : 0;
    this.scrubber.value = String(this.frame);
    this.counter.textContent = `${this.frame} / ${this.count - 1}`;
    this.changed();
    this.paint();
  }

  paint() {
    const share = this.glideTime ? (performance.now() - this.glideStart) / this.glideTime : 1;
    const t = Math.min(1, share);
    if (t === 1) this.glideTime = 0;
    this.show({ from: this.from, to: this.frame, t });
    this.wake();
  }

  wake() {
    if (this.request || !(this.playing || this.glideTime)) return;
    this.request = requestAnimationFrame((now) => this.tick(now));
  }

  /** @param {number} now */
  tick(now) {
    cancelAnimationFrame(this.request); // The speaker's view may have called ahead of it.
    this.request = 0;
    if (!this.node.isConnected) return this.stop();
    // Half a screen refresh of slack, or a pace of 1/60 s would miss every second one.
    if (this.playing && now >= this.due - 8) {
      this.due = Math.max(this.due, now - 8) + this.pace;
      if (this.frame >= this.count - 2) this.setPlaying(false);
      this.go(this.frame + 1, true);
    } else if (this.glideTime) {
      this.paint();
    }
    this.wake();
  }

  stop() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.glideTime = 0;
    this.setPlaying(false);
  }
}

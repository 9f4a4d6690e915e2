import { fillCaption } from "./caption.js";
import { element, iconButton, isDark, textButton, watchTheme } from "./dom.js";
import { STEPS, isChord, isTextBox, isUndo, onClicker, shareKeys } from "./keys.js";
import { followLinks } from "./links.js";
import { Menu } from "./menu.js";
import { tablesOf } from "./numbers.js";
import { Pointer } from "./pointer.js";
import { askQuestions } from "./quiz.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

const MILLISECONDS_UNTIL_BUSY = 200;
const SCROLLING_KEYS = ["ArrowUp", "ArrowDown", "Home", "End"];

/** One player on the page: stage, timeline, caption and tools, with their keys. */
export class Player {
  root = element("div", {
    class: "lk-player",
    tabindex: "0",
    role: "group",
    "aria-label": "Animation. Space plays and pauses; the arrow keys step.",
  });
  caption = element("p", { class: "lk-caption", "aria-atomic": "true" });
  captionRoom = element("div", { class: "lk-caption-room" });
  quiz = element("div", { class: "lk-quiz" });
  numbers = element("div", {
    class: "lk-numbers",
    tabindex: "0",
    role: "group",
    "aria-label": "The numbers of this frame",
    hidden: "",
  });
  numbersButton = textButton("Numbers", () => this.toggleNumbers());
  menu = new Menu();
  bar = element("div", { class: "lk-bar" });
  note = element("p", { class: "lk-note" });
  warning = element("p", { class: "lk-warning" });
  offline = element("p", { class: "lk-offline" });
  error = element("p", { class: "lk-error", role: "alert" });
  listening = new AbortController();
  size = "";
  shapes = "";
  busyTimer = 0;

  /**
   * @param {HTMLElement} host
   * @param {Scene} scene
   * @param {number} frame
   * @param {Ask | null} ask null without a kernel
   * @param {(frame: number) => void} [rested] is told where the player has stopped
   */
  constructor(host, scene, frame, ask, rested) {
    this.rested = rested;
    this.standingNote = scene.note;
    this.stage = new Stage(scene);
    this.pointer = new Pointer(this.stage, ask);
    this.timeline = new Timeline(
      (moment) => this.stage.show(moment),
      () => this.describeFrame(),
    );
    const { root, stage, pointer, timeline, menu } = this;
    const busy = element("span", { class: "lk-busy", role: "status" }, "Working…");
    const present = iconButton("Full screen", () => this.present());
    present.hidden = !document.fullscreenEnabled;
    this.numbersButton.ariaPressed = "false";
    this.pace = element("label", {}, "Speed", timeline.speed);
    this.bar.append(timeline.node, present, menu.button);
    menu.node.append(this.pace, this.numbersButton, pointer.edits, pointer.tools, pointer.hint);
    root.append(
      element("div", { class: "lk-top" }, stage.legend, busy),
      stage.node,
      this.bar,
      menu.node,
      this.error,
      this.captionRoom,
      this.quiz,
      pointer.readout,
      this.numbers,
      this.warning,
      this.offline,
    );
    host.append(root);

    const { signal } = this.listening;
    root.addEventListener("keydown", (event) => this.press(event));
    root.addEventListener("lk-theme", () => this.resize());
    root.addEventListener("lk-show", (event) => this.follow(/** @type {CustomEvent} */ (event)));
    // Choosing Drag hides the tools of a closed menu, and the keys must stay with the player.
    pointer.tools.addEventListener("click", () => {
      if (!menu.isOpen) root.focus({ preventScroll: true });
    });
    stage.node.addEventListener("pointerdown", () => root.focus({ preventScroll: true }));
    root.addEventListener("pointerenter", () => this.resize(), { signal });
    // Resizing changes the root's own height, which an observer may not do before the next frame.
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.resize()));
    for (const part of [root, pointer.readout, menu.node]) this.observer.observe(part);
    watchTheme();
    shareKeys();
    followLinks();
    this.load(scene, frame);
  }

  /** The element that goes on the full screen: with a kernel, it holds the controls too. */
  get screen() {
    return /** @type {HTMLElement} */ (this.root.closest(".lk-app") ?? this.root);
  }

  /** Before an audience, a probe lasts for one frame. Elsewhere it follows the run. */
  get isPresenting() {
    return document.fullscreenElement === this.screen;
  }

  /**
   * Show a new scene. A player at the end of its run stays at the end, and a new text takes it
   * there, but a quiz starts over.
   * @param {Scene} scene
   * @param {number} [frame]
   */
  load(scene, frame) {
    const { count, frame: current } = this.timeline;
    const isQuiz = Object.keys(scene.questions).length > 0;
    const toEnd = current === count - 1 || String(scene.typed) !== String(this.stage.scene.typed);
    if (count === 1 || isQuiz) frame ??= scene.start;
    else frame ??= toEnd ? Infinity : current;
    this.stage.load(scene);
    this.pointer.load();
    // Unseen copies of the longest captions keep the height the same on every frame.
    const longest = scene.captions
      .map((text) => ({ text, weight: text.length + 80 * text.split("\n").length }))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, 4);
    const spacers = longest.map(({ text }) => element("p", { "aria-hidden": "true" }, text));
    this.captionRoom.replaceChildren(...spacers, this.caption);
    this.showNotes(scene);
    this.pace.hidden = scene.captions.length === 1;
    this.quiz.hidden = !isQuiz;
    this.describeOffline();
    this.root.dataset.frames = String(scene.captions.length);
    // Measuring the page makes the browser lay it out an extra time, so only new shapes do.
    const shapes = String([
      scene.columns,
      scene.sheets.map((sheet) => [sheet.width, sheet.height]),
    ]);
    if (shapes !== this.shapes || document.fullscreenElement) {
      this.shapes = shapes;
      this.fit();
    }
    this.timeline.load(scene, frame);
  }

  /**
   * A note waits in the menu, unless it may be about what the reader has typed or changed.
   * @param {Scene} scene
   */
  showNotes({ note, warning = "", typed = [] }) {
    this.note.textContent = note;
    this.warning.textContent = warning;
    if (typed.length || note !== this.standingNote) this.warning.before(this.note);
    else this.menu.node.append(this.note);
  }

  /**
   * Go to the setting and the frame that a link names.
   * @param {CustomEvent<string>} request is canceled, to tell that it is being followed
   */
  async follow(request) {
    const { ask } = this.pointer;
    if (!ask) return;
    request.preventDefault();
    this.timeline.seek(this.timeline.frame);
    const frame = await ask({ action: "show", link: request.detail, panel: 0, x: 0, y: 0 });
    if (frame) this.timeline.seek(Number(frame));
    // Where the whole player does not fit, its first picture comes before all else.
    for (const part of [this.screen, this.captionRoom, this.stage.canvases[0]]) {
      part.scrollIntoView({ block: "nearest" });
    }
  }

  describeOffline() {
    const { settings, handles, classes, sheets } = this.stage.scene;
    const needsKernel = settings.length || handles.length || classes || sheets.some((s) => s.probe);
    this.offline.hidden = Boolean(this.pointer.ask) || !needsKernel;
    if (this.offline.hidden) return;
    const chips = settings.map((text) => element("span", { "aria-disabled": "true" }, text));
    const remedy = document.querySelector("#jupyter-config-data, [data-vscode-theme-kind]")
      ? "you run the cells, down to this one"
      : "this runs in Jupyter";
    this.offline.replaceChildren(...chips, `Controls and the mouse are off until ${remedy}.`);
  }

  showCaption() {
    const { scene, dark } = this.stage;
    fillCaption(this.caption, scene.captions[this.timeline.frame] ?? "", scene, dark);
  }

  describeFrame() {
    const { frame, playing } = this.timeline;
    const { captions, questions } = this.stage.scene;
    this.root.dataset.frame = String(frame);
    // While it plays, a screen reader could not keep up; it reads the frame that it stops on.
    this.caption.ariaLive = playing ? "off" : "polite";
    this.showCaption();
    if (frame !== this.pointer.frame && this.isPresenting) this.pointer.clearProbe();
    this.pointer.setFrame(frame);
    if (!this.numbers.hidden && !playing) {
      this.numbers.replaceChildren(...tablesOf(this.stage.scene.sheets, frame));
    }
    const reveal = frame < captions.length - 1 ? () => this.timeline.step(1) : null;
    if (!this.quiz.hidden) askQuestions(this.quiz, questions[frame] ?? [], reveal);
    if (!playing) this.rested?.(frame);
  }

  /** Show or hide the tables. They take the focus, so that the arrow keys scroll them. */
  toggleNumbers() {
    const isShown = !this.numbers.toggleAttribute("hidden");
    this.numbersButton.ariaPressed = String(isShown);
    this.root.classList.toggle("lk-tabulated", isShown);
    this.describeFrame();
    this.resize();
    if (isShown) this.numbers.focus({ preventScroll: true });
  }

  /** Size and color the stage for the page, and tell whether that changed anything. */
  fit() {
    const { root, screen, stage } = this;
    const dark = isDark(root);
    let height;
    if (document.fullscreenElement === screen) {
      const parts = [...root.children, ...screen.querySelectorAll(".lk-controls")];
      // The numbers stand beside the picture or scroll beneath it, and take none of its height.
      const others = parts.filter((part) => part !== stage.node && part !== this.numbers);
      const used = others.reduce((sum, part) => sum + part.getBoundingClientRect().height, 0);
      height = Math.round(0.91 * innerHeight - used);
    }
    const width = this.bar.clientWidth || 880;
    const size = String([width, height, dark, devicePixelRatio, this.shapes]);
    if (size === this.size) return false;
    this.size = size;
    if (dark !== stage.dark) {
      root.classList.toggle("lk-dark", dark);
      stage.dark = dark;
      stage.load(stage.scene);
      this.showCaption();
    }
    stage.fit(width, height);
    return true;
  }

  resize() {
    if (this.root.isConnected && this.fit()) this.timeline.paint();
  }

  async present() {
    if (document.fullscreenElement) return document.exitFullscreen();
    const { screen } = this;
    const leaving = new AbortController();
    const signal = AbortSignal.any([leaving.signal, this.listening.signal]);
    await screen.requestFullscreen();
    onClicker((event) => this.press(event, true), signal);
    // A click beside the controls would leave the focus on the page that is out of sight.
    const keepFocus = () => {
      if (!screen.contains(document.activeElement)) this.root.focus({ preventScroll: true });
    };
    screen.addEventListener("click", keepFocus, { signal });
    const left = () => {
      if (document.fullscreenElement) return;
      leaving.abort();
      this.pointer.clearProbe(); // Here the browser keeps Esc for itself.
    };
    document.addEventListener("fullscreenchange", left, { signal });
    this.root.focus();
    this.resize();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {boolean} [isClicker] whether to step even though a control has the focus
   */
  press(event, isClicker = false) {
    if (this.isForItsTarget(event, isClicker) || !this.obey(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * Tell whether the element with the focus has its own use for a key.
   * @param {KeyboardEvent} event
   * @param {boolean} isClicker
   */
  isForItsTarget({ key, target }, isClicker) {
    const { numbers, timeline } = this;
    if (key.startsWith("Page") || key === "Escape") return false;
    if (target === numbers) {
      const isWide = numbers.scrollWidth > numbers.clientWidth && !this.isPresenting;
      return SCROLLING_KEYS.includes(key) || (isWide && key.startsWith("Arrow"));
    }
    if (isClicker) return false;
    if (target instanceof HTMLSelectElement || isTextBox(target)) return true;
    return key === " " && target instanceof HTMLButtonElement && !timeline.node.contains(target);
  }

  /**
   * Do what a key stands for, and tell whether it stands for anything.
   * @param {KeyboardEvent} event
   */
  obey(event) {
    const { root, pointer, timeline } = this;
    const { key, target } = event;
    if (isUndo(event)) pointer.takeBack("undo");
    else if (isChord(event)) return false;
    else if (event.shiftKey) {
      if (!pointer.moveCursor(key)) return false;
      root.focus({ preventScroll: true }); // Enter on a tool's button would only press that.
    } else if (key === "Enter" && target === root) pointer.useToolAtCursor();
    else if (key === " ") timeline.toggle();
    else if (STEPS[key]) timeline.step(STEPS[key]);
    else if (key === "Home") timeline.seek(0);
    else if (key === "End") timeline.seek(Infinity);
    else if (key === "f") this.present();
    else if (key === "Escape") return this.menu.close() || pointer.clearProbe();
    else return false;
    return true;
  }

  /**
   * Say "Working…" while Python is, but only after a moment, so that a quick refit does not flash.
   * @param {boolean} busy
   */
  setBusy(busy) {
    clearTimeout(this.busyTimer);
    const say = () => (this.root.ariaBusy = String(busy));
    if (busy) this.busyTimer = setTimeout(say, MILLISECONDS_UNTIL_BUSY);
    else say();
  }

  /** Turn off whatever needs the kernel. */
  disconnect() {
    this.pointer.ask = null;
    this.pointer.load();
    this.describeOffline();
    this.setBusy(false);
    this.screen.querySelector(".lk-controls")?.setAttribute("inert", "");
  }

  destroy() {
    this.setBusy(false);
    this.timeline.stop();
    this.observer.disconnect();
    this.listening.abort();
    this.root.remove();
  }
}

import { pick } from "./decode.js";
import { element, textButton } from "./dom.js";

/** @type {Record<string, [number, number]>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const REACH = 12;
const SHAKE = 5; // A press that moves by no more pixels than this is a click.
const BY_KEYS = "Without a mouse: Shift and the arrow keys aim, and Enter uses the tool.";

/** Everything that points at a panel and needs Python: handles, edits of the data, the probe. */
export class Pointer {
  tools = element("div", { class: "lk-tools", role: "group", "aria-label": "Point tools" });
  regrets = [
    textButton("Undo", () => this.takeBack("undo")),
    textButton("Reset", () => this.takeBack("reset")),
  ];
  edits = element("div", { class: "lk-edits" }, ...this.regrets);
  hint = element("p", {}, "Click any spot (or press Shift and an arrow key) to probe it.");
  readout = element("div", { class: "lk-readout", "aria-live": "polite" });
  probeMark = element("span", { class: "lk-probe" });
  dragMark = element("span", { class: "lk-drag" });
  /** @type {Map<string, {node: HTMLElement, spot: Spot}>} */
  handles = new Map();
  /** @type {Spot | null} */
  probed = null;
  /** @type {{panel: number, node?: HTMLElement, move: (spot: Spot) => void} | null} */
  drag = null;
  /** @type {PointerEvent | null} a press that may yet turn out to be a click, or a scroll */
  pressed = null;
  /** Counts the drags, each of which is undone as one. */
  gesture = Math.random();
  /** @type {Spot | null} where the keys point */
  cursor = null;
  carriedRow = -1;
  tool = { action: "move", code: 0 };
  toolsKey = "";
  removing = false;
  frame = 0;
  stride = 6; // pixels for each press of an arrow key

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {Ask | null} ask null without a kernel
   */
  constructor(stage, ask) {
    this.stage = stage;
    this.ask = ask;
    stage.node.addEventListener("pointerdown", (event) => {
      this.pressed = event;
      // A finger may only want to scroll, so it acts once it has lifted or moved sideways.
      if (event.pointerType !== "touch") this.press(event);
    });
    stage.node.addEventListener("pointermove", (event) => this.hover(event));
    stage.node.addEventListener("pointerup", () => {
      if (this.pressed?.pointerType === "touch") this.press(this.pressed);
      this.release();
    });
    stage.node.addEventListener("lostpointercapture", () => this.release());
  }

  release() {
    this.drag = null;
    this.pressed = null;
    this.dragMark.remove();
  }

  /** Bring the tools and handles in line with the stage's scene. */
  load() {
    const { scene } = this.stage;
    const key = JSON.stringify([scene.classes, Boolean(this.ask)]);
    if (key !== this.toolsKey) this.makeTools(scene.classes);
    this.toolsKey = key;
    const hasControls = scene.settings.length > 0 || scene.handles.length > 0;
    this.edits.hidden = !scene.classes && !(hasControls && this.ask);
    for (const button of this.regrets) button.disabled = !this.ask;
    for (const { name, ...spot } of scene.handles) {
      const node = this.handles.get(name)?.node ?? this.makeHandle(name);
      node.toggleAttribute("disabled", !this.ask);
      this.handles.set(name, { node, spot });
      if (this.drag?.node !== node) this.place(node, spot);
    }
    this.stage.node.classList.toggle("lk-editable", Boolean(this.ask && scene.classes));
    this.hint.hidden = !this.ask || !scene.sheets.some((sheet) => sheet.probe);
    if (this.probed && !scene.sheets[this.probed.panel]?.probe) this.probed = null;
    if (this.cursor && !scene.sheets[this.cursor.panel]) this.cursor = null;
    if (!this.probed || !this.ask) {
      if (!this.cursor || !this.ask) this.probeMark.remove();
      this.readout.textContent = "";
    }
  }

  /** @param {string[] | null} classes */
  makeTools(classes) {
    this.tools.hidden = !classes;
    const adding = classes?.length ? classes.map((name) => `Add ${name}`) : ["Add"];
    const tools = [
      { text: "Drag", action: "move", code: 0 },
      ...adding.map((text, code) => ({ text, action: "add", code })),
      ...(classes?.length ? [{ text: "Relabel", action: "relabel", code: 0 }] : []),
      { text: "Remove", action: "remove", code: 0 },
    ];
    const choose = (/** @type {number} */ chosen) => {
      this.tool = tools[chosen];
      this.carriedRow = -1;
      this.tools.classList.toggle("lk-on", chosen > 0 && Boolean(this.ask));
      buttons.forEach((button, i) => (button.ariaPressed = String(i === chosen)));
    };
    const buttons = tools.map(({ text }, i) => textButton(text, () => choose(i)));
    for (const button of buttons) button.disabled = !this.ask;
    const sheets = this.stage.scene.sheets;
    const isEmpty = !sheets.some((s) => s.layers.some((layer) => layer.tracks.rows?.[0].length));
    choose(isEmpty ? 1 : 0);
    this.tools.title = this.tools.ariaDescription = BY_KEYS;
    this.tools.replaceChildren(element("span", {}, "Points:"), ...buttons);
  }

  /** @param {"undo" | "reset"} action */
  takeBack(action) {
    this.carriedRow = -1;
    this.ask?.({ action, panel: 0, x: 0, y: 0 });
  }

  /** @param {string} name */
  makeHandle(name) {
    const label = `${name}: drag, or use the arrow keys`;
    const node = element("button", { class: "lk-handle", title: label, "aria-label": label });
    node.dataset.name = name;
    node.addEventListener("keydown", (event) => {
      const handle = this.handles.get(name);
      if (!handle || !NUDGES[event.key]) return;
      event.preventDefault();
      event.stopPropagation();
      handle.spot = this.nudged(handle.spot, event.key);
      this.ask?.({ action: "handle", name, ...handle.spot });
    });
    return node;
  }

  /**
   * @param {Spot} spot
   * @param {string} key
   */
  nudged({ panel, x, y }, key) {
    const [right, down] = NUDGES[key];
    return this.inside({ panel, x: x + right * this.stride, y: y + down * this.stride });
  }

  /** @param {Spot} spot */
  inside({ panel, x, y }) {
    const [left, top, width, height] = this.stage.scene.sheets[panel].area;
    return {
      panel,
      x: Math.max(left, Math.min(left + width, x)),
      y: Math.max(top, Math.min(top + height, y)),
    };
  }

  /**
   * @param {HTMLElement} node
   * @param {Spot} spot
   */
  place(node, { panel, x, y }) {
    const { width, height } = this.stage.scene.sheets[panel];
    const parent = this.stage.canvases[panel].parentElement;
    if (node.parentElement !== parent) parent?.append(node);
    node.style.left = `${(100 * x) / width}%`;
    node.style.top = `${(100 * y) / height}%`;
  }

  /**
   * @param {PointerEvent} event
   * @param {number} panel
   */
  spotOf(event, panel) {
    const box = this.stage.canvases[panel].getBoundingClientRect();
    const scale = this.stage.scene.sheets[panel].width / box.width;
    return { panel, x: (event.clientX - box.left) * scale, y: (event.clientY - box.top) * scale };
  }

  /**
   * Return the data row of the nearest editable point within reach, or -1.
   * @param {Spot} spot
   */
  rowAt({ panel, x, y }) {
    if (!this.stage.scene.classes) return -1;
    let nearest = -1;
    let least = REACH;
    for (const { tracks } of this.stage.scene.sheets[panel].layers) {
      if (!tracks.rows) continue;
      const xy = pick(tracks.xy, this.frame);
      pick(tracks.rows, this.frame).forEach((row, i) => {
        const distance = Math.hypot(xy[2 * i] - x, xy[2 * i + 1] - y);
        if (distance >= least) return;
        nearest = row;
        least = distance;
      });
    }
    return nearest;
  }

  /** @param {PointerEvent} event */
  press(event) {
    const { ask } = this;
    // After a removal the rows are numbered anew, so wait for the picture that shows that.
    if (!ask || event.button !== 0 || this.removing) return;
    const target = /** @type {HTMLCanvasElement} */ (event.target);
    const name = target.dataset.name ?? "";
    const handle = this.handles.get(name);
    const panel = handle?.spot.panel ?? this.stage.canvases.indexOf(target);
    if (panel < 0) return;
    const sheet = this.stage.scene.sheets[panel];
    const spot = this.spotOf(event, panel);
    const held = this.inside(spot);
    if (!handle && Math.hypot(held.x - spot.x, held.y - spot.y) > REACH) return;
    const row = this.rowAt(spot);
    const action = this.isEditable(sheet) ? this.tool.action : "move";
    this.cursor = null;
    this.carriedRow = -1;
    const gesture = ++this.gesture;

    if (handle) {
      this.drag = { panel, move: (to) => ask({ action: "handle", name, gesture, ...to }) };
    } else if (action !== "move") {
      this.edit(spot);
    } else if (row >= 0) {
      const move = (/** @type {Spot} */ to) => ask({ action, row, gesture, ...to });
      this.drag = { panel, node: this.dragMark, move };
      if (sheet.probe) this.probe(held);
    } else if (sheet.probe) {
      this.drag = { panel, move: (to) => this.probe(to) };
      this.probe(held);
    }
    // A press that the speaker's view has passed on is captured over there.
    if (this.drag && event.isTrusted) target.setPointerCapture(event.pointerId);
  }

  /** @param {Sheet} sheet */
  isEditable(sheet) {
    return Boolean(this.stage.scene.classes) && sheet.layers.some((layer) => layer.tracks.rows);
  }

  /**
   * Add, relabel or remove a point.
   * @param {Spot} spot
   */
  edit(spot) {
    const { action, code } = this.tool;
    const row = this.rowAt(spot);
    if (action !== "add" && row < 0) return;
    this.removing = action === "remove";
    this.ask?.({ action, code, row, ...spot }).finally(() => (this.removing = false));
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const { pressed } = this;
    if (pressed) {
      const [across, down] = [event.clientX - pressed.clientX, event.clientY - pressed.clientY];
      const isFinger = pressed.pointerType === "touch";
      const mayScroll = isFinger && pressed.target instanceof HTMLCanvasElement;
      const hasMoved = mayScroll ? Math.abs(across) > 4 * SHAKE : Math.hypot(across, down) > SHAKE;
      if (!hasMoved) return;
      this.pressed = null;
      if (isFinger) this.press(pressed);
    }
    if (this.drag) {
      const spot = this.inside(this.spotOf(event, this.drag.panel));
      if (this.drag.node) this.place(this.drag.node, spot);
      if (this.drag.node && this.probed) {
        this.probed = spot;
        this.place(this.probeMark, spot);
      }
      return this.drag.move(spot);
    }
    const canvas = /** @type {HTMLCanvasElement} */ (event.target);
    const panel = this.stage.canvases.indexOf(canvas);
    if (panel < 0 || !this.ask) return;
    const onPoint = this.tool.action !== "add" && this.rowAt(this.spotOf(event, panel)) >= 0;
    const aims = this.stage.scene.sheets[panel].probe || this.tool.action === "add";
    const grip = this.tool.action === "move" ? "grab" : "pointer";
    if (onPoint) canvas.style.cursor = grip;
    else canvas.style.cursor = aims ? "crosshair" : "";
  }

  /** @param {Spot} spot */
  async probe(spot) {
    this.probed = spot;
    this.place(this.probeMark, spot);
    const text = await this.ask?.({ action: "probe", frame: this.frame, ...spot });
    if (typeof text === "string" && this.probed) this.readout.textContent = text;
  }

  /** Take the probe away, and tell whether there was one. */
  clearProbe() {
    if (!this.probed) return false;
    this.probed = null;
    this.cursor = null;
    this.load();
    return true;
  }

  /** @param {string} key an arrow key */
  moveCursor(key) {
    const { sheets } = this.stage.scene;
    const panel = sheets.findIndex((sheet) => sheet.probe || this.isEditable(sheet));
    if (panel < 0 || !this.ask || !NUDGES[key]) return false;
    const center = { panel, x: sheets[panel].width / 2, y: sheets[panel].height / 2 };
    const spot = this.nudged(this.cursor ?? this.probed ?? center, key);
    this.cursor = spot;
    this.place(this.probeMark, spot);
    const { carriedRow: row, gesture } = this;
    if (row >= 0) this.ask({ action: "move", row, gesture, ...spot });
    if (sheets[spot.panel].probe) this.probe(spot);
    return true;
  }

  /** With the Drag tool, this picks a point up or puts it down. */
  useToolAtCursor() {
    const { cursor } = this;
    if (!cursor || this.removing || !this.isEditable(this.stage.scene.sheets[cursor.panel])) return;
    this.gesture += 1;
    if (this.tool.action !== "move") this.edit(cursor);
    else this.carriedRow = this.carriedRow < 0 ? this.rowAt(cursor) : -1;
  }

  /** @param {number} frame */
  setFrame(frame) {
    this.frame = frame;
    if (this.probed && this.ask) this.probe(this.probed);
  }
}

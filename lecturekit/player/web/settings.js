import { makeControl } from "./controls.js";
import { bytesOf, sceneOf, unseal } from "./decode.js";
import { element } from "./dom.js";
import { isChord, onGesture } from "./keys.js";

const MOST_OPEN_PARCELS = 8;

/** A player's controls without a kernel. They switch between the scenes that Python stored. */
export class Settings {
  row = element("div", { class: "lk-settings" });
  status = element("p", { class: "lk-status", role: "status" });
  /** @type {Map<object, Promise<{header: any[], numbers: Float32Array}>>} */
  opened = new Map();
  /** Counts the changes, so that a scene that arrives late is not shown. */
  turn = 0;
  /** @type {number[][]} the setting before each gesture, for Undo */
  earlier = [];
  isNewGesture = true;

  /**
   * @param {import("./player.js").Player} player which shows the scene of the starting setting
   * @param {Stored} stored
   * @param {string} base the address from which the parcels' files are named
   */
  constructor(player, stored, base) {
    this.player = player;
    this.stored = stored;
    this.base = base;
    this.held = stored.held ?? combinations(stored.controls);
    this.setting = stored.start;
    this.controls = stored.controls.map((choice, i) =>
      choice.kind === "handle" ? null : makeControl(choice, (option) => this.choose(i, option)),
    );
    const { scene } = player.stage;
    const limits = [
      ...stored.fixed.map((text) => `Changing "${text}" needs Jupyter.`),
      scene.handles.length ? "Here a handle snaps to a grid." : "",
      scene.classes ? "Moving, adding or removing points needs Jupyter." : "",
    ];
    player.menu.node.append(element("p", {}, limits.join(" ").trim()));
    this.row.append(...this.controls.flatMap((control) => control?.node ?? []));
    // The arrow keys, the space bar and F belong to the control. A clicker's keys go on.
    this.row.addEventListener("keydown", (event) => {
      if (!event.key.startsWith("Page") && !isChord(event)) event.stopPropagation();
    });
    onGesture(player.root, () => (this.isNewGesture = true));
    player.root.prepend(this.row);
    player.root.append(this.status);
    player.pointer.stride = stored.stride;
    player.pointer.ask = (request) => this.answer(request);
    this.show(stored.start, scene, player.timeline.frame);
  }

  /**
   * Show a scene that is at hand, with its setting on the controls.
   * @param {number[]} setting
   * @param {Scene} scene
   * @param {number} [frame]
   */
  show(setting, scene, frame) {
    this.set(setting, "");
    this.display(scene, frame);
  }

  /**
   * @param {number[]} setting
   * @param {string} remark
   */
  set(setting, remark) {
    this.setting = setting;
    this.turn += 1;
    this.controls.forEach((control, i) => control?.show(setting[i]));
    this.status.textContent = remark;
  }

  /**
   * @param {Scene} scene
   * @param {number} [frame]
   */
  display(scene, frame) {
    this.veil("");
    this.player.load({ ...scene, classes: null }, frame);
    this.player.root.dataset.setting = String(this.setting);
  }

  /**
   * Hide the picture, which belongs to other values than the controls have, and say why.
   * @param {string} reason or "" to show it again
   */
  veil(reason) {
    this.player.setBusy(false);
    this.player.root.classList.toggle("lk-veiled", Boolean(reason));
    this.player.stage.node.dataset.reason = reason;
  }

  /**
   * Give a control an option. If the others' options were not stored with it, they give way.
   * @param {number} control
   * @param {number} option
   */
  async choose(control, option) {
    if (this.isNewGesture) this.remember();
    this.isNewGesture = false;
    const wanted = this.setting.map((old, i) => (i === control ? option : old));
    if (wanted.includes(-1)) {
      const reason = "This page holds the texts on the buttons. Any other needs Jupyter.";
      this.set(wanted, reason);
      return this.veil(reason);
    }
    const { controls } = this.stored;
    // Keep as many controls as can be kept, and move the others as little as possible.
    const cost = (/** @type {number[]} */ setting) => {
      if (setting[control] !== option) return Infinity;
      const gaps = setting.map((one, i) => Math.abs(one - wanted[i]) / controls[i].options.length);
      return gaps.filter((gap) => gap > 0).reduce((sum, gap) => sum + controls.length + gap, 0);
    };
    const number = lowest(this.held, cost);
    const moved = controls.filter((_, i) => this.held[number][i] !== wanted[i]);
    const names = moved.map((one) => one.label).join(" and ");
    const remark = `Not every combination is on this page, so ${names} changed too.`;
    await this.select(number, moved.length ? remark : "");
  }

  /** Keep the setting for Undo, unless it has a text to which this page has no picture. */
  remember() {
    if (!this.setting.includes(-1)) this.earlier.push(this.setting);
  }

  /**
   * Return the number of a stored setting, or -1.
   * @param {number[]} setting
   */
  numberOf(setting) {
    return this.held.findIndex((one) => String(one) === String(setting));
  }

  /** @param {number[] | undefined} setting */
  async goBackTo(setting) {
    if (setting) await this.select(this.numberOf(setting), "");
    return "";
  }

  /**
   * Go to a link's setting, and return its frame.
   * @param {string} address
   */
  async follow(address) {
    const target = this.stored.links[address.replace(/(%[\da-f]{2})+/gi, decodeURIComponent)];
    if (!target) return ""; // A link in a cell's output is not stored.
    this.remember();
    this.isNewGesture = true;
    await this.goBackTo(target.setting);
    return String(target.frame);
  }

  /**
   * Show one of the stored settings.
   * @param {number} number
   * @param {string} remark
   */
  async select(number, remark) {
    this.set(this.held[number], remark);
    const { turn } = this;
    this.player.setBusy(true);
    const scene = await this.item(number).catch((error) => ({ error: error.message }));
    if (turn !== this.turn) return;
    if (!scene.error) return this.display(scene);
    this.set(this.setting, scene.error);
    this.veil(scene.error);
  }

  /** @type {Ask} */
  async answer({ action, name, link, frame, panel, x, y }) {
    if (action === "show") return this.follow(link);
    if (action === "probe") return this.probe({ panel, x, y }, frame);
    if (action === "undo") return this.goBackTo(this.earlier.pop());
    if (action === "reset") {
      this.remember();
      return this.goBackTo(this.stored.start);
    }
    const control = this.stored.controls.findIndex((one) => one.name === name);
    const { options } = this.stored.controls[control];
    const option = lowest(options, (spot) => Math.hypot(spot[0] - x, spot[1] - y));
    if (option !== this.setting[control]) await this.choose(control, option);
    return "";
  }

  /**
   * Return the stored answer nearest to a spot, and move the probe's mark there.
   * @param {Spot} spot
   * @param {number} frame
   */
  async probe({ panel, x, y }, frame) {
    const { pointer } = this.player;
    const tables = this.stored.probes[this.numberOf(this.setting)];
    if (!tables) return "Probing at these settings needs Jupyter.";
    if (!(frame in tables)) {
      const frames = ranges(Object.keys(tables).map(Number));
      return `Here the probe works on frame ${frames}. On this one it needs Jupyter.`;
    }
    const { turn } = this;
    const { probed } = pointer;
    /** @type {ProbeTable | string} */
    const table = await this.item(tables[frame]).catch((error) => error.message);
    if (turn !== this.turn || frame !== pointer.frame || probed !== pointer.probed) return null;
    if (typeof table === "string") return table;
    const { xs, ys, texts } = table[panel] ?? { xs: [x], ys: [y], texts: [""] };
    const column = lowest(xs, (one) => Math.abs(one - x));
    const row = lowest(ys, (one) => Math.abs(one - y));
    pointer.place(pointer.probeMark, { panel, x: xs[column], y: ys[row] });
    return texts[row * xs.length + column];
  }

  /**
   * Return a scene, an error or a probe's table, by its number.
   * @param {number} number
   */
  async item(number) {
    const parcel = this.stored.parcels.filter(({ first }) => first <= number).slice(-1)[0];
    const opening = this.opened.get(parcel) ?? this.open(parcel);
    this.opened.delete(parcel); // It comes back as the newest, unless it fails.
    this.opened.set(parcel, opening);
    opening.catch(() => this.opened.delete(parcel));
    if (this.opened.size > MOST_OPEN_PARCELS) this.opened.delete([...this.opened.keys()][0]);
    const { header, numbers } = await opening;
    const item = header[number - parcel.first];
    return item.sheets ? sceneOf(structuredClone(item), numbers) : item;
  }

  /** @param {{packed?: string, file?: string}} parcel */
  async open({ packed, file = "" }) {
    // A page that was opened from a disk may run a script, but may not fetch a file.
    packed ??= await new Promise((resolve, reject) => {
      const path = file.split("/").map(encodeURIComponent).join("/");
      const script = element("script", { src: new URL(path, this.base).href });
      const failure = 'These settings did not load. Check the network, or the folder "settings".';
      const finish = () => {
        script.remove();
        if (script.dataset.packed) resolve(script.dataset.packed);
        else reject(new Error(failure));
      };
      script.addEventListener("load", finish);
      script.addEventListener("error", finish);
      document.head.append(script);
    });
    return unseal(bytesOf(packed ?? ""));
  }
}

/**
 * Return every setting, with the last control changing fastest.
 * @param {Choice[]} controls
 */
function combinations(controls) {
  return controls.reduce(
    (settings, { options }) => settings.flatMap((some) => options.map((_, i) => [...some, i])),
    /** @type {number[][]} */ ([[]]),
  );
}

/**
 * Return the position of the item that costs least.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} cost
 */
function lowest(items, cost) {
  const costs = items.map(cost);
  return costs.indexOf(Math.min(...costs));
}

/**
 * Write 0, 1, 2, 9 as "0 to 2, 9".
 * @param {number[]} numbers in order
 */
function ranges(numbers) {
  const firsts = numbers.filter((n, i) => numbers[i - 1] !== n - 1);
  const lasts = numbers.filter((n, i) => numbers[i + 1] !== n + 1);
  return firsts.map((n, i) => (n === lasts[i] ? n : `${n} to ${lasts[i]}`)).join(", ");
}

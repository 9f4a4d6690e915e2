import { element } from "./dom.js";
import { LEAST_TEXT, isLegibleAt } from "./legible.js";
import { paint } from "./sheet.js";

// Below this scale, the panels go one beneath the other.
const SMALLEST_ROW = 0.66;
// A full screen should not scroll, so there the panels shrink further.
const SMALLEST_FULL_SCALE = 0.5;
// A panel that is still too wide at this scale, or whose words would overlap, scrolls sideways.
const SMALLEST_PANEL = 0.55;
// Beneath the main picture, a panel is only as large as its ticks need.
const SIDE_SCALE = 0.88;

/** The legend and the panels: their canvases, sizes and colors. */
export class Stage {
  legend = element("div", { class: "lk-legend" });
  node = element("div", { class: "lk-stage" });
  /** @type {HTMLCanvasElement[]} */
  canvases = [];
  dark = false;
  legendKey = "";
  /**
   * For each panel, the least size of its text, in its own pixels.
   * @type {number[]}
   */
  leastTexts = [];

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
  }

  /** @returns {Look} */
  get look() {
    const { colors, paper, shapes } = this.scene;
    const theme = Number(this.dark);
    return { colors: colors.map((pair) => pair[theme]), paper: paper[theme], shapes };
  }

  /**
   * Take a new scene. Canvases are kept, since one may be in the middle of a drag.
   * @param {Scene} scene
   */
  load(scene) {
    this.scene = scene;
    while (this.canvases.length > scene.sheets.length)
      this.canvases.pop()?.closest(".lk-window")?.remove();
    scene.sheets.forEach((sheet, i) => {
      if (!this.canvases[i]) {
        this.canvases[i] = element("canvas", { role: "img" });
        const panel = element("div", { class: "lk-panel" }, this.canvases[i]);
        this.node.append(element("div", { class: "lk-window" }, panel));
      }
      this.canvases[i].ariaLabel = sheet.summary;
    });
    const legendKey = JSON.stringify([scene.legend, this.dark]);
    if (legendKey === this.legendKey) return;
    this.legendKey = legendKey;
    const entries = scene.legend.map((sheet) => {
      const sample = element("canvas", { width: "112", height: "64", "aria-hidden": "true" });
      paint(sample, sheet, { from: 0, to: 0, t: 1 }, this.look);
      return element("span", {}, sample, sheet.label);
    });
    this.legend.replaceChildren(...entries);
  }

  /**
   * Size the panels for the room that there is.
   * @param {number} width
   * @param {number} [height] given on the full screen only
   */
  fit(width, height) {
    const { sheets, columns, captions } = this.scene;
    let { wide, tall } = extentOf(sheets, columns);
    // On the full screen, beside the numbers, fewer panels in a row may be larger.
    for (let fewer = columns - 1; height && fewer > 0 && width / wide < SMALLEST_ROW; fewer--) {
      const other = extentOf(sheets, fewer);
      if (height / other.tall > width / wide) ({ wide, tall } = other);
    }
    const stacked = width / wide < (height ? SMALLEST_FULL_SCALE : SMALLEST_ROW);
    const largest = height ? Math.max(height / tall, SMALLEST_FULL_SCALE) : 1.1;
    // The width may have been rounded up, and a row that is a hair too wide would break.
    const shared = Math.min((width - 0.5) / wide, largest);
    this.node.classList.toggle("lk-stacked", stacked);
    this.node.style.maxWidth = stacked ? "" : `${Math.ceil(wide * shared) + 1}px`;
    sheets.forEach((sheet, i) => {
      let scale = shared;
      if (stacked) {
        const most = i === 0 ? 1.1 : Math.max(width / sheets[0].width, SIDE_SCALE);
        scale = Math.max(Math.min(width / sheet.width, most, 1.1), SMALLEST_PANEL);
        while (scale < 1.1 && !isLegibleAt(sheet, captions.length, scale)) scale += 0.04;
      }
      const enlarges = stacked || isLegibleAt(sheet, captions.length, scale);
      const canvas = this.canvases[i];
      const [across, down] = [Math.floor(sheet.width * scale), Math.floor(sheet.height * scale)];
      this.leastTexts[i] = enlarges ? (LEAST_TEXT * sheet.width) / Math.max(across, 1) : 0;
      const frame = canvas.closest(".lk-window");
      // A picture that must be scrolled sideways can be reached by the keyboard.
      frame?.classList.toggle("lk-wide", across > width);
      if (across > width) frame?.setAttribute("tabindex", "0");
      else frame?.removeAttribute("tabindex");
      canvas.style.width = `${across}px`;
      canvas.style.height = `${down}px`;
      canvas.width = Math.max(1, Math.round(across * devicePixelRatio));
      canvas.height = Math.max(1, Math.round(down * devicePixelRatio));
    });
  }

  /** @param {Moment} moment */
  show(moment) {
    const look = this.look;
    this.scene.sheets.forEach((sheet, i) => {
      paint(this.canvases[i], sheet, moment, { ...look, leastText: this.leastTexts[i] });
    });
    this.node.dispatchEvent(new Event("lk-painted", { bubbles: true }));
  }
}

/**
 * Return the size of some panels, with so many in a row.
 * @param {Sheet[]} sheets
 * @param {number} columns
 */
function extentOf(sheets, columns) {
  let wide = 0;
  let tall = 0;
  for (let i = 0; i < sheets.length; i += columns) {
    const row = sheets.slice(i, i + columns);
    const rowWidth = row.reduce((sum, sheet) => sum + sheet.width, 0);
    wide = Math.max(wide, rowWidth);
    tall += Math.max(...row.map((sheet) => sheet.height));
  }
  return { wide, tall };
}

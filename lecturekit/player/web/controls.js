import { element, onSlide, textButton } from "./dom.js";

/** @typedef {{node: HTMLElement, show: (option: number) => void}} Control */

/**
 * Make the input for a control that has a list of options.
 * @param {Choice} choice
 * @param {(option: number) => void} chosen is told -1 for a text that is none of the options
 * @returns {Control}
 */
export function makeControl({ kind, label, options }, chosen) {
  const name = element("span", {}, label);
  if (kind === "menu") {
    const menu = element("select", {}, ...options.map((text) => new Option(text)));
    menu.addEventListener("change", () => chosen(menu.selectedIndex));
    return { node: element("label", {}, name, menu), show: (i) => (menu.selectedIndex = i) };
  }
  if (kind === "checkbox") {
    const box = element("input", { type: "checkbox" });
    box.addEventListener("change", () => chosen(Number(box.checked)));
    return { node: element("label", {}, box, name), show: (i) => (box.checked = i === 1) };
  }
  if (kind === "text") return makeText(name, options, chosen);
  const slider = element("input", { type: "range", min: "0", max: String(options.length - 1) });
  const readout = element("span", { class: "lk-value", "aria-hidden": "true" });
  readout.style.minWidth = `${Math.max(...options.map((text) => text.length))}ch`;
  onSlide(slider, () => chosen(slider.valueAsNumber));
  const show = (/** @type {number} */ i) => {
    slider.value = String(i);
    slider.ariaValueText = readout.textContent = options[i];
  };
  return { node: element("label", {}, name, slider, readout), show };
}

/**
 * A box to type in, and a button for each text that the page has an answer to.
 * @param {HTMLElement} name
 * @param {string[]} texts
 * @param {(option: number) => void} chosen
 * @returns {Control}
 */
function makeText(name, texts, chosen) {
  const box = element("input", { type: "text", spellcheck: "false", autocapitalize: "off" });
  const plain = (/** @type {string} */ text) => text.trim().replace(/\s+/g, " ");
  const typed = () => texts.map(plain).indexOf(plain(box.value));
  const buttons = texts.map((text, i) => textButton(plain(text) || "(empty)", () => chosen(i)));
  box.addEventListener("input", () => chosen(typed()));
  const show = (/** @type {number} */ option) => {
    if (option >= 0 && option !== typed()) box.value = texts[option];
    buttons.forEach((button, i) => (button.ariaPressed = String(i === option)));
  };
  const label = element("label", {}, name, box);
  return { node: element("div", { class: "lk-texts" }, label, ...buttons), show };
}

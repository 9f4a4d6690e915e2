import { element, iconButton } from "./dom.js";

/** What a player keeps out of sight at rest. It opens beneath its button, and covers nothing. */
export class Menu {
  button = iconButton("Menu", () => this.setOpen(!this.isOpen));
  node = element("div", { class: "lk-menu", role: "group", "aria-label": "Options" });

  constructor() {
    this.setOpen(false);
  }

  get isOpen() {
    return this.button.ariaExpanded === "true";
  }

  /** @param {boolean} isOpen */
  setOpen(isOpen) {
    this.button.ariaExpanded = String(isOpen);
    this.node.classList.toggle("lk-open", isOpen);
  }

  /** Close the menu, and tell whether it was open. */
  close() {
    if (!this.isOpen) return false;
    if (this.node.contains(document.activeElement)) this.button.focus({ preventScroll: true });
    this.setOpen(false);
    return true;
  }
}

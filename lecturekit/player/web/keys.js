// Which keys are a player's or a problem's, and which belong to the page around it.

const OUR_PARTS = ".lk-app, .lk-player, .lk-practice, .lk-upload";
const EDITING_KEYS = /^([acvxyz]|Arrow.*|Backspace|Delete|Home|End)$/i;

/**
 * The way in which each of a clicker's keys steps.
 * @type {Record<string, number>}
 */
export const STEPS = {
  ArrowRight: 1,
  ArrowDown: 1,
  PageDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageUp: -1,
};

/** @param {EventTarget | null} target */
export function isTextBox(target) {
  const boxes = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file])";
  return target instanceof HTMLElement && (target.matches(boxes) || target.isContentEditable);
}

/** @param {KeyboardEvent} event */
export function isChord({ altKey, ctrlKey, metaKey }) {
  return altKey || ctrlKey || metaKey;
}

/** @param {KeyboardEvent} event */
export function isUndo({ key, ctrlKey, metaKey, shiftKey }) {
  return key === "z" && (ctrlKey || metaKey) && !shiftKey;
}

/**
 * Tell whether a key is a command to the notebook, such as Ctrl+S or Shift+Enter. A bare letter is
 * none: typed by mistake beside a text box, an X would cut the cell, and all that was typed in it.
 * @param {KeyboardEvent} event
 */
function isForTheNotebook(event) {
  const { key, target } = event;
  if (key === "Enter") return event.shiftKey || isChord(event);
  if (!isChord(event)) return /^(Escape|F\d+)$/.test(key);
  if (event.getModifierState("AltGraph")) return false; // It types a letter.
  return isTextBox(target) ? !EDITING_KEYS.test(key) : !isUndo(event);
}

/** Let the notebook's commands through, and no other key. One listener serves the whole page. */
export function shareKeys() {
  if ("lkSharingKeys" in document.documentElement.dataset) return;
  document.documentElement.dataset.lkSharingKeys = "";
  const share = (/** @type {KeyboardEvent} */ event) => {
    const { target } = event;
    if (!(target instanceof Element) || !target.closest(OUR_PARTS)) return;
    const isTheirs = isForTheNotebook(event);
    // JupyterLab acts on every key, unless the focused element itself has this attribute.
    target.toggleAttribute("data-lm-suppress-shortcuts", !isTheirs);
    // The text boxes of ipywidgets stop every key on its way up to JupyterLab.
    if (isTheirs && isTextBox(target)) event.stopPropagation = () => {};
  };
  window.addEventListener("keydown", share, { capture: true });
}

/**
 * Offer `clicked` each key of a clicker, before the element with the focus gets it. The arrows stay
 * with a text box, and with a control that was reached by Tab.
 * @param {(event: KeyboardEvent) => void} clicked
 * @param {AbortSignal} [signal]
 */
export function onClicker(clicked, signal) {
  let isFocusByMouse = false;
  const sort = (/** @type {KeyboardEvent} */ event) => {
    const { key, target } = event;
    if (key === "Tab") isFocusByMouse = false;
    if (!STEPS[key] || event.shiftKey || isChord(event)) return;
    if (key.startsWith("Page") || (isFocusByMouse && !isTextBox(target))) clicked(event);
  };
  window.addEventListener("pointerdown", () => (isFocusByMouse = true), { capture: true, signal });
  window.addEventListener("keydown", sort, { capture: true, signal });
}

/**
 * Call `begun` whenever a hand starts on one of the controls in a node: with a press of the mouse
 * or of a key, or by entering a text box. What follows, up to the next start, is undone as one.
 * @param {Element} node
 * @param {(isKey: boolean) => void} begun
 */
export function onGesture(node, begun) {
  const pressed = (/** @type {Event} */ event) => {
    const isKey = event instanceof KeyboardEvent;
    if (!(isKey && event.repeat) && !isTextBox(event.target)) begun(isKey);
  };
  node.addEventListener("pointerdown", pressed, { capture: true });
  node.addEventListener("keydown", pressed, { capture: true });
  node.addEventListener("focusin", ({ target }) => {
    if (isTextBox(target)) begun(false);
  });
}

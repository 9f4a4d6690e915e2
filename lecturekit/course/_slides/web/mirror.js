// A mirror shows this page in a frame of another window, and passes back what a hand does there.
// It runs no script and keeps no state of its own, so the two cannot disagree.

const FIELDS = "input, select, textarea";
const POINTER_EVENTS = [
  "pointerdown",
  "pointermove",
  "pointerup",
  "lostpointercapture",
  "mousemove", // Without it, reveal.js hides the cursor.
];
// What a node holds besides its attributes.
const PROPERTIES = ["value", "checked"];

/** A live copy of this page, at its own size, scaled to fit the room that it is given. */
export class Mirror {
  /** @type {WeakMap<Node, Node>} */
  copies = new WeakMap();
  /** @type {WeakMap<EventTarget, Node>} */
  originals = new WeakMap();

  /**
   * @param {HTMLIFrameElement} frame an empty one, alone in its room
   * @param {string} leftOut a selector for what is not copied
   */
  constructor(frame, leftOut) {
    this.frame = frame;
    this.leftOut = leftOut;
    this.page = /** @type {Document} */ (frame.contentDocument);
    this.page.write("<!doctype html>"); // Without it, the layout would follow older rules.
    this.page.close();
  }

  /** Bring the copy in line with the page. */
  update() {
    const { frame, page } = this;
    const room = /** @type {HTMLElement} */ (frame.parentElement);
    const scale = Math.min(room.clientWidth / innerWidth, room.clientHeight / innerHeight);
    frame.style.width = `${innerWidth}px`;
    frame.style.height = `${innerHeight}px`;
    frame.style.transform = `scale(${scale})`;
    const root = this.copyOf(document.documentElement);
    if (page.documentElement !== root) page.documentElement.replaceWith(root);
  }

  /**
   * Return the copy of a node, made or brought up to date.
   * @param {Node} original
   */
  copyOf(original) {
    const copy = this.copies.get(original) ?? this.page.importNode(original);
    this.copies.set(original, copy);
    this.originals.set(copy, original);
    if (original instanceof Element) {
      const children = [...original.childNodes].filter((child) => this.isCopied(child));
      const element = /** @type {Element} */ (copy);
      copyAttributes(original, element);
      setChildren(element, children.map(this.copyOf, this));
      copyContent(original, element);
    } else if (copy.nodeValue !== original.nodeValue) {
      copy.nodeValue = original.nodeValue;
    }
    return copy;
  }

  /** @param {Node} node */
  isCopied(node) {
    return !(node instanceof Element && node.matches(this.leftOut));
  }

  /** @param {Element} original */
  followScroll(original) {
    const copy = /** @type {Element | undefined} */ (this.copies.get(original));
    copy?.scrollTo(original.scrollLeft, original.scrollTop);
  }

  /** Give the focus to the copy of what has it on the page. */
  followFocus() {
    const copy = /** @type {HTMLElement} */ (this.copies.get(document.activeElement ?? document));
    if (!copy || copy === this.page.activeElement) return;
    if (copy === this.page.body) /** @type {HTMLElement} */ (this.page.activeElement).blur();
    else copy.focus({ preventScroll: true });
  }

  /** Do to the page whatever the mouse does to the copy, and whatever is entered in it. */
  passBack() {
    for (const type of POINTER_EVENTS) this.on(type, passPointer);
    this.on("click", passClick);
    this.on("input", passValue);
    this.on("scroll", (_, copy, original) => original.scrollTo(copy.scrollLeft, copy.scrollTop));
    this.on("focusin", (_, __, original) => original.focus({ preventScroll: true }));
    this.on("focusout", (event, _, original) => {
      const isLeavingWindow = this.page.activeElement === event.target;
      if (!isLeavingWindow) original.blur();
    });
  }

  /**
   * @param {string} type
   * @param {(event: any, copy: HTMLElement, original: HTMLElement) => void} pass
   */
  on(type, pass) {
    const listener = (/** @type {Event} */ event) => {
      const copy = /** @type {HTMLElement} */ (event.target);
      const original = /** @type {HTMLElement | undefined} */ (this.originals.get(copy));
      event.stopPropagation(); // An `onclick` that was copied has no script to call here.
      if (original) pass(event, copy, original);
    };
    this.page.addEventListener(type, listener, { capture: true });
  }
}

/**
 * @param {Element} original
 * @param {Element} copy
 */
function copyAttributes(original, copy) {
  for (const name of copy.getAttributeNames()) {
    if (!original.hasAttribute(name)) copy.removeAttribute(name);
  }
  for (const attribute of original.attributes) {
    if (copy.getAttribute(attribute.name) === attribute.value) continue;
    copy.setAttributeNode(copy.ownerDocument.importNode(attribute));
  }
}

/**
 * Children that stay are not moved, since that would end a drag and take the focus away.
 * @param {Element} parent
 * @param {Node[]} children
 */
function setChildren(parent, children) {
  for (const child of [...parent.childNodes]) {
    if (!children.includes(child)) child.remove();
  }
  children.forEach((child, i) => {
    if (parent.childNodes[i] !== child) parent.insertBefore(child, parent.childNodes[i] ?? null);
  });
}

/**
 * Copy what no attribute holds: a canvas's picture, and a field's value.
 * @param {Element} original
 * @param {Element} copy
 */
function copyContent(original, copy) {
  if (original instanceof HTMLCanvasElement && original.width && original.height) {
    const pen = /** @type {HTMLCanvasElement} */ (copy).getContext("2d");
    pen?.clearRect(0, 0, original.width, original.height);
    pen?.drawImage(original, 0, 0);
  }
  if (original.matches(FIELDS)) copyValue(original, copy);
}

/**
 * @param {Record<string, any>} from
 * @param {Record<string, any>} to
 */
function copyValue(from, to) {
  for (const name of PROPERTIES) {
    if (to[name] !== from[name]) to[name] = from[name];
  }
}

/**
 * Both pages have one size and layout, so a spot has the same coordinates on each.
 * @param {PointerEvent} event
 * @param {HTMLElement} copy
 * @param {HTMLElement} original
 */
function passPointer(event, copy, original) {
  if (event.type === "pointerdown" && copy.closest(".lk-stage")) {
    copy.setPointerCapture(event.pointerId);
  }
  original.dispatchEvent(new PointerEvent(event.type, event));
}

/**
 * @param {MouseEvent} event
 * @param {HTMLElement} copy
 * @param {HTMLElement} original
 */
function passClick(event, copy, original) {
  if (copy.closest(`${FIELDS}, label`)) return; // What comes of it is passed as a value.
  event.preventDefault();
  original.dispatchEvent(new MouseEvent("click", event));
}

/**
 * @param {Event} _event
 * @param {HTMLElement} copy
 * @param {HTMLElement} original
 */
function passValue(_event, copy, original) {
  copyValue(copy, original);
  for (const type of ["input", "change"]) {
    original.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

// The speaker's view. The projector's window owns the deck, and runs this second window too.
import { Mirror } from "./mirror.js";

const NEVER_SHOWN = "script, template, aside.notes";
const NOT_CURRENT = `${NEVER_SHOWN}, .reveal:not(.overview) .slides > :not(.present)`;
const NOT_UPCOMING = `${NEVER_SHOWN}, .reveal > :not(.slides), .slides > :not(.present + *)`;
// S would open the view again, F can only fill the window that it is pressed in, and some clickers
// send F5, which would empty this one.
const IGNORED_KEYS = ["s", "f", "F5"];
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** @type {Window | null} */
let popup = null;

export function isSpeaking() {
  return popup !== null && !popup.closed;
}

/**
 * Open the speaker's view, or bring it to the front.
 * @param {() => void} tick is called for each refresh of its screen while the projector's is hidden
 */
export function openSpeakersView(tick) {
  if (isSpeaking()) return popup?.focus();
  popup = window.open("", "", "width=1200,height=720");
  if (popup) new SpeakersView(popup, tick);
  else alert("The speaker's view is a pop-up window. Allow pop-ups, and press S again.");
}

/** The slide as the hall sees it, the next slide, the notes and the time. */
class SpeakersView {
  isStale = true;
  started = Date.now();
  /** @type {Element | null} the notes that are shown */
  notes = null;

  /**
   * @param {Window} view an empty window
   * @param {() => void} tick
   */
  constructor(view, tick) {
    this.view = view;
    this.tick = tick;
    const page = view.document;
    page.write(`<!doctype html>${document.getElementById("speaker")?.innerHTML}`);
    page.close();
    page.title = `Speaker's view · ${document.title}`;
    page.documentElement.lang = document.documentElement.lang;
    page.head.prepend(...[...document.head.querySelectorAll("style")].map(cloned));

    const [current, upcoming] = page.querySelectorAll("iframe");
    this.current = new Mirror(current, NOT_CURRENT);
    this.upcoming = new Mirror(upcoming, NOT_UPCOMING);
    this.current.passBack();
    for (const one of [page, this.current.page]) {
      one.addEventListener("keydown", (event) => this.passKey(event));
    }
    this.part("#timer").addEventListener("click", () => (this.started = Date.now()));
    this.watch();
    this.refresh();
  }

  /** @param {string} selector */
  part(selector) {
    return /** @type {HTMLElement} */ (this.view.document.querySelector(selector));
  }

  /** Note each change of the deck, until either window goes. */
  watch() {
    const watching = new AbortController();
    const options = { capture: true, signal: watching.signal };
    const changed = () => (this.isStale = true);
    const observer = new MutationObserver(changed);
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    observer.observe(document.documentElement, all);
    for (const type of ["lk-painted", "input", "keydown", "pointerdown", "resize"]) {
      window.addEventListener(type, changed, options);
    }
    const scrolled = (/** @type {Event} */ { target }) => {
      // While the speaker scrolls the copy, the page lags behind it, and must not pull it back.
      if (target instanceof Element && !this.part("#current").matches(":hover")) {
        this.current.followScroll(target);
      }
    };
    window.addEventListener("scroll", scrolled, options);
    window.addEventListener("pagehide", () => this.view.close(), options);
    this.view.addEventListener("resize", changed);
    this.view.addEventListener("focus", changed);
    this.view.addEventListener("pagehide", () => {
      observer.disconnect();
      watching.abort();
      this.view.close();
    });
  }

  /** @param {KeyboardEvent} event */
  passKey(event) {
    const target = document.activeElement ?? document.body;
    const isOnTimer = event.target === this.part("#timer") && [" ", "Enter"].includes(event.key);
    if (isOnTimer) return;
    if (event.key === "F5") event.preventDefault();
    if (IGNORED_KEYS.includes(event.key)) return;
    const isUsed = !target.dispatchEvent(new KeyboardEvent("keydown", event));
    if (isUsed) event.preventDefault();
  }

  refresh() {
    this.view.requestAnimationFrame(() => this.refresh());
    if (document.hidden) this.tick(); // A window that is covered gets no refreshes of its own.
    this.showTime();
    if (!this.isStale) return;
    this.isStale = false;
    this.current.update();
    this.upcoming.update();
    if (this.view.document.hasFocus()) this.current.followFocus();
    const notes = document.querySelector(".present > aside.notes");
    if (notes === this.notes) return;
    this.notes = notes;
    this.part("#notes").replaceChildren(...[...(notes?.childNodes ?? [])].map(cloned));
    this.part("#notes").scrollTop = 0;
  }

  showTime() {
    const texts = {
      "#timer": new Date(Date.now() - this.started).toISOString().slice(11, 19),
      "#clock": CLOCK.format(),
    };
    for (const [selector, text] of Object.entries(texts)) {
      if (this.part(selector).textContent !== text) this.part(selector).textContent = text;
    }
  }
}

/** @param {Node} node */
function cloned(node) {
  return node.cloneNode(true);
}

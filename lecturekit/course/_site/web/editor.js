import { load, part } from "./page.js";

/** A text area for Python, which turns into CodeMirror as it nears the screen. */
export class Editor {
  /** @type {any} */
  mirror = null;
  /** Until the reader clicks or types in it, Tab only passes through. */
  isInUse = false;

  /**
   * @param {HTMLTextAreaElement} area
   * @param {() => void} edited
   * @param {() => void} submitted
   */
  constructor(area, edited, submitted) {
    this.area = area;
    this.edited = edited;
    this.submitted = submitted;
    area.readOnly = false;
    area.addEventListener("input", edited);
    area.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !event.shiftKey) return;
      event.preventDefault();
      submitted();
    });
  }

  get code() {
    return /** @type {string} */ (this.mirror?.getValue() ?? this.area.value);
  }

  /** Setting the code does not count as an edit. */
  set code(code) {
    if (code === this.code) return;
    if (this.mirror) this.mirror.setValue(code);
    else this.area.value = code;
  }

  upgradeWhenNear() {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        const files = [load("python/editor.js"), load("python/editor.css")];
        Promise.all(files).then(() => this.upgrade(), console.warn);
      },
      { rootMargin: "1500px" },
    );
    observer.observe(this.area);
  }

  upgrade() {
    const exercise = this.area.parentElement ?? document;
    this.mirror = CodeMirror.fromTextArea(this.area, {
      mode: "python",
      theme: "course",
      indentUnit: 4,
      lineNumbers: true,
      matchBrackets: true,
      viewportMargin: Infinity,
      screenReaderLabel: this.area.ariaLabel,
      extraKeys: {
        "Shift-Enter": this.submitted,
        Tab: () => this.run(this.mirror.somethingSelected() ? "indentMore" : "insertSoftTab"),
        "Shift-Tab": () => this.run("indentLess"),
        Backspace: () => this.run(this.isInIndentation() ? "indentLess" : "delCharBefore"),
        "Ctrl-/": "toggleComment",
        "Cmd-/": "toggleComment",
        // Tab indents, so the keyboard needs another way out.
        Esc: () => part("button:enabled:not([hidden])", exercise).focus(),
      },
    });
    this.mirror.on("change", (/** @type {any} */ _, /** @type {any} */ change) => {
      if (change.origin !== "setValue") this.edited();
    });
    this.mirror.on("mousedown", () => (this.isInUse = true));
    this.mirror.on("keydown", (/** @type {any} */ _, /** @type {KeyboardEvent} */ event) => {
      this.isInUse ||= event.key !== "Tab" && event.key !== "Shift";
      Object.assign(event, { codemirrorIgnore: !this.isInUse });
    });
    this.mirror.on("blur", () => (this.isInUse = false));
  }

  /** @param {string} command */
  run(command) {
    this.mirror.execCommand(command);
  }

  isInIndentation() {
    const { line, ch } = this.mirror.getCursor();
    const before = this.mirror.getLine(line).slice(0, ch);
    return !this.mirror.somethingSelected() && /^( {4})+$/.test(before);
  }
}

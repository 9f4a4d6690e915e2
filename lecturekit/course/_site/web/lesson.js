import { keepAnswer, readAnswer } from "./answers.js";
import { Editor } from "./editor.js";
import { load, make, part, parts } from "./page.js";
import { Python } from "./python.js";
import { showPassed, startReading } from "./reading.js";

const lesson = document.body.dataset.lesson ?? "";
const python = new Python();

/** One exercise of the lesson: its editor, its buttons and its verdict. */
class Exercise {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {{cell: number, name: string, check: string, answer: string}} */
    this.stub = JSON.parse(root.dataset.stub ?? "");
    const area = /** @type {HTMLTextAreaElement} */ (part("textarea", root));
    this.start = area.defaultValue;
    this.editor = new Editor(
      area,
      () => this.forget(),
      () => this.check(),
    );
    if ("editor" in root.dataset) this.editor.upgradeWhenNear();
    part(".check", root).onclick = () => this.check();
    part(".stop", root).onclick = () => python.end("Stopped.");
    part(".restart", root).onclick = () => this.restart();
    part(".download", root).onclick = () => download().catch((error) => this.say(error.message));
    part(".tools", root).hidden = false;
    if (location.protocol === "file:") part(".obstacle", root).hidden = false;
    this.canCheck = part(".obstacle", root).hidden;
    this.restore();
  }

  get isEdited() {
    return this.editor.code !== this.start;
  }

  restore() {
    const answer = readAnswer(lesson, this.stub.name);
    if (answer && answer.code !== this.editor.code) {
      this.editor.code = answer.code;
      this.clearVerdict(); // It spoke of the code that was there before.
    }
    this.root.dataset.outcome = answer?.outcome ?? "";
    showPassed();
  }

  /** @param {string} [outcome] */
  keep(outcome) {
    this.root.dataset.outcome = outcome ?? "";
    showPassed();
    const kept = keepAnswer(lesson, this.stub.name, this.editor.code, outcome);
    part(".unsaved", this.root).hidden = kept;
  }

  restart() {
    if (!this.isEdited || !confirm("Delete your code for this exercise?")) return;
    this.editor.code = this.start;
    this.forget();
  }

  /** The code has changed, so what was said about it no longer holds. */
  forget() {
    this.keep();
    this.say("");
    this.clearVerdict();
  }

  /** @param {string} text */
  say(text) {
    part(".status", this.root).textContent = text;
  }

  async check() {
    if (part(".check", this.root).hasAttribute("disabled")) return;
    const { code } = this.editor;
    const above = exercises.slice(0, exercises.indexOf(this));
    const earlier = above.map((other) => [other.stub.answer, other.editor.code]);
    showButtons(this);
    try {
      const reply = await python.check({ stub: this.stub, code, earlier }, this.say.bind(this));
      if (this.editor.code !== code) return this.say("Your code has changed. Check it again.");
      this.keep(reply.outcome);
      await this.showVerdict(reply, code);
      this.say("");
    } catch (error) {
      this.clearVerdict();
      this.say(/** @type {Error} */ (error).message);
    } finally {
      showButtons(null);
    }
  }

  /**
   * @param {import("./python.js").Reply} reply
   * @param {string} code what was checked
   */
  async showVerdict({ html, scene }, code) {
    this.clearVerdict();
    part(".verdict", this.root).innerHTML = html; // The checker has escaped the student's text.
    if (!scene) return;
    await load("python/player.js");
    if (this.editor.code !== code) return;
    const host = make("div", "lk-static");
    Object.assign(host.dataset, { name: this.stub.name, scene });
    part(".run", this.root).append(host);
    mountPlayer(this.stub.name);
  }

  clearVerdict() {
    // A player lets go of its timers and listeners when a live one of its name takes over.
    for (const host of parts(".lk-static", this.root)) {
      host.dataset.live = host.dataset.name;
      host.dispatchEvent(new Event("lk-live"));
      host.remove();
    }
    part(".verdict", this.root).replaceChildren();
  }
}

/** @param {Exercise | null} running Python checks one exercise at a time. */
function showButtons(running) {
  for (const exercise of exercises) {
    const { root, canCheck } = exercise;
    part(".check", root).toggleAttribute("disabled", running !== null || !canCheck);
    part(".stop", root).hidden = exercise !== running;
  }
}

/** Save the lesson's notebook, with the reader's code in place of each stub. */
async function download() {
  await load(`notebooks/${encodeURIComponent(lesson)}.js`);
  const notebook = structuredClone(lessonNotebook);
  for (const { stub, editor } of exercises.filter((exercise) => exercise.isEdited)) {
    notebook.cells[stub.cell].source = `${editor.code.trimEnd()}\n\n\n${stub.check}`;
  }
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  const link = { href: URL.createObjectURL(file), download: `${lesson}.ipynb` };
  Object.assign(make("a"), link).click();
}

const exercises = parts(".exercise").map((root) => new Exercise(root));
showButtons(null);
startReading();
// Another tab may have the same lesson open, and so may a page that the Back button brings back.
for (const type of ["storage", "pageshow"]) {
  addEventListener(type, () => exercises.forEach((exercise) => exercise.restore()));
}
for (const link of parts("a.notebook")) {
  link.onclick = (event) => {
    if (!exercises.some((exercise) => exercise.isEdited)) return;
    event.preventDefault();
    download().catch((error) => alert(error.message));
  };
}

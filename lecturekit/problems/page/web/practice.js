import { element, textButton } from "../../../player/web/dom.js";
import { shareKeys } from "../../../player/web/keys.js";
import { judge } from "./judging.js";
import { isMissed, kept, nextKind, record } from "./progress.js";

/**
 * @typedef {import("./judging.js").Part} Part
 * @typedef {{statement: string, answers: Part[], steps: string[]}} Problem
 * @typedef {{name: string, title: string, group: string, problems: Problem[]}} Kind
 */

/**
 * Return an element that holds HTML from the build, which has taken out any script.
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} html
 */
function holding(tag, html, attributes = {}) {
  return Object.assign(element(tag, attributes), { innerHTML: html });
}

/**
 * Return the row for one part, and a function that judges what it holds.
 * @param {Part} part
 * @param {number} number
 */
function partRow(part, number) {
  const question = holding("span", `${part.question} <small>${part.hint}</small>`);
  const verdict = element("div", { class: "lk-verdict", role: "status" });
  const name = `part-${number}`;
  const inputs = part.options?.map((value) => element("input", { type: "radio", name, value })) ?? [
    element("input", { type: "text", autocomplete: "off", autocapitalize: "off", size: "9" }),
  ];
  const fields = part.options
    ? [
        element("legend", {}, question),
        ...inputs.map((input) => element("label", {}, input, holding("span", input.value))),
      ]
    : [element("label", { class: "lk-typed" }, question, inputs[0])];
  const row = element(part.options ? "fieldset" : "div", { class: "lk-part" }, ...fields, verdict);
  row.addEventListener("input", () => verdict.replaceChildren());
  const check = () => {
    const given = inputs.find((input) => input.checked || !part.options)?.value ?? "";
    [verdict.dataset.outcome, verdict.innerHTML] = judge(part, given);
    return verdict.dataset.outcome;
  };
  return { row, check, input: inputs[0] };
}

/**
 * Return a form that sets one problem. A look at the solution counts as a wrong attempt.
 * @param {Kind} kind
 * @param {number} variant
 * @param {{again: () => void, onward: () => void, attempted: (isRight: boolean) => void}} actions
 */
function problemForm(kind, variant, { again, onward, attempted }) {
  const problem = kind.problems[variant];
  const parts = problem.answers.map(partRow);
  const solution = element("ol", { class: "lk-steps", "aria-live": "polite" });
  const answers = problem.answers.map((part) => `${part.question} <b>${part.right}</b>`);
  const steps = [...problem.steps, answers.join("<br>")];
  const next = textButton("Another problem", onward);
  const reveal = textButton("Show a step", () => {
    attempted(false);
    solution.append(holding("li", steps[solution.children.length]));
    if (solution.children.length < steps.length) return;
    next.focus({ preventScroll: true });
    reveal.disabled = true;
  });
  const check = element("button", { type: "submit", class: "lk-main" }, "Check");
  const buttons = [check, reveal, textButton("New numbers", again), next];
  const form = element(
    "form",
    {},
    element("p", { class: "lk-title", tabindex: "-1" }, kind.title),
    holding("div", problem.statement, { class: "lk-statement" }),
    ...parts.map((part) => part.row),
    element("div", { class: "lk-buttons" }, ...buttons),
    solution,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const outcomes = parts.map((part) => part.check());
    const isRight = outcomes.every((outcome) => outcome === "right");
    if (isRight || outcomes.includes("wrong")) attempted(isRight);
    const unsolved = parts.find((_, i) => outcomes[i] !== "right");
    (unsolved?.input ?? next).focus();
  });
  return form;
}

/** One problem at a time, with a tally and a choice of topics. */
class Session {
  place = element("div");
  tally = element("p", { class: "lk-tally" });
  /** @type {Record<string, number>} */
  lastVariant = {};
  /** @type {Kind | undefined} */
  current;
  isAttempted = false;
  skipped = 0;

  /** @param {HTMLElement} host */
  constructor(host) {
    /** @type {Kind[]} */
    this.pool = JSON.parse(host.dataset.pool ?? "[]");
    this.isReview = "review" in host.dataset;
    const groups = [...new Set(this.pool.map((kind) => kind.group))];
    const chosen = this.isReview ? this.lessonsToReview() : groups;
    this.boxes = groups.map((value) => element("input", { type: "checkbox", value }));
    for (const box of this.boxes) box.checked = chosen.includes(box.value);
    const legend = element("legend", {}, this.isReview ? "Lessons to mix" : "Kinds of problem");
    const labels = this.boxes.map((box) => element("label", {}, box, box.value));
    const topics = element("fieldset", { class: "lk-topics" }, legend, ...labels);
    topics.addEventListener("change", () => this.followBoxes());
    host.replaceChildren(this.place, this.tally);
    if (this.isReview) host.append(topics); // On a phone, a course's boxes would fill two screens.
    else if (groups.length > 1) host.prepend(topics);
    this.set(this.pick());
  }

  /** Until the reader chooses, these are the first lesson and all that were practiced. */
  lessonsToReview() {
    const { chosen, kinds } = kept();
    const begun = this.pool.filter(({ name }) => kinds[name]);
    return chosen ?? [this.pool[0], ...begun].map((kind) => kind.group);
  }

  get ticked() {
    return this.boxes.filter((box) => box.checked).map((box) => box.value);
  }

  /** The kinds that may be set. A review has the missed ones too, whatever their lesson. */
  get kinds() {
    const { ticked, isReview } = this;
    const standings = kept().kinds;
    return this.pool.filter(
      ({ name, group }) => ticked.includes(group) || (isReview && isMissed(standings[name])),
    );
  }

  followBoxes() {
    if (this.isReview) kept((progress) => (progress.chosen = this.ticked));
    if (this.current && this.ticked.includes(this.current.group)) this.count();
    else this.set(this.pick());
  }

  /** Return the next kind. It is another than the current one, so that skipping goes round all. */
  pick() {
    const { kinds, current } = this;
    const at = current ? kinds.indexOf(current) : -1;
    const others = [...kinds.slice(at + 1), ...kinds.slice(0, Math.max(at, 0))];
    return nextKind(others.length ? others : kinds, this.isReview, this.skipped);
  }

  /** @param {Kind | undefined} kind */
  set(kind) {
    this.current = kind;
    this.isAttempted = false;
    this.count();
    if (!kind) return this.place.replaceChildren("Tick at least one box.");
    const last = this.lastVariant[kind.name] ?? kept().kinds[kind.name]?.variant ?? -1;
    const variant = (last + 1) % kind.problems.length;
    this.lastVariant[kind.name] = variant;
    const form = problemForm(kind, variant, {
      again: () => this.moveTo(kind),
      onward: () => this.moveOn(),
      attempted: (isRight) => this.note(kind, variant, isRight),
    });
    this.place.replaceChildren(form);
  }

  moveOn() {
    if (!this.isAttempted) this.skipped += 1;
    this.moveTo(this.pick());
  }

  /** @param {Kind | undefined} kind */
  moveTo(kind) {
    this.set(kind);
    /** @type {HTMLElement | null} */ (this.place.querySelector(".lk-title"))?.focus();
  }

  /**
   * Record an attempt, if it is the first at this problem.
   * @param {Kind} kind
   * @param {number} variant
   * @param {boolean} isRight
   */
  note(kind, variant, isRight) {
    if (this.isAttempted) return;
    this.isAttempted = true;
    this.skipped = 0;
    record(kind.name, variant, isRight);
    this.count();
  }

  count() {
    const all = kept().kinds;
    const standings = this.kinds.flatMap(({ name }) => all[name] ?? []);
    const tried = standings.reduce((sum, one) => sum + one.tried, 0);
    const right = standings.reduce((sum, one) => sum + one.right, 0);
    this.tally.textContent = tried ? `Right at the first attempt: ${right} of ${tried}.` : "";
  }
}

shareKeys();
// The number is that of the pool's format, so a saved output never meets a script of another.
if (!customElements.get("lk-practice-1")) {
  class Practice extends HTMLElement {
    connectedCallback() {
      // While a page is being read, the element's own text has yet to arrive.
      const begin = () => {
        if (!this.querySelector(".lk-tally")) new Session(this);
      };
      if (document.readyState === "loading") addEventListener("DOMContentLoaded", begin);
      else begin();
    }
  }
  customElements.define("lk-practice-1", Practice);
}

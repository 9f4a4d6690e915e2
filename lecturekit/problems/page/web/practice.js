import { element, textButton } from "../../../player/web/dom.js";
import { shareKeys } from "../../../player/web/keys.js";
import { judge } from "./judging.js";
import { kept, nextKind, record } from "./progress.js";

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
 * Return a form that sets one problem. The first attempt, or a look at the solution, is recorded.
 * @param {Kind} kind
 * @param {number} variant
 * @param {{again: () => void, onward: () => void, recorded: () => void}} actions
 */
function problemForm(kind, variant, { again, onward, recorded }) {
  const problem = kind.problems[variant];
  const parts = problem.answers.map(partRow);
  const solution = element("ol", { class: "lk-steps", "aria-live": "polite" });
  const answers = problem.answers.map((part) => `${part.question} <b>${part.right}</b>`);
  const steps = [...problem.steps, answers.join("<br>")];
  let isRecorded = false;
  /** @param {boolean} isRight */
  const note = (isRight) => {
    if (!isRecorded) record(kind.name, variant, isRight);
    isRecorded = true;
    recorded();
  };
  const next = textButton("Another problem", onward);
  const reveal = textButton("Show a step", () => {
    note(false);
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
    if (isRight || outcomes.includes("wrong")) note(isRight);
    (parts[outcomes.findIndex((outcome) => outcome !== "right")]?.input ?? next).focus();
  });
  return form;
}

/**
 * Fill the host with a choice of topics, one problem at a time, and a tally.
 * @param {HTMLElement} host
 */
function start(host) {
  /** @type {Kind[]} */
  const pool = JSON.parse(host.dataset.pool ?? "[]");
  const isReview = "review" in host.dataset;
  const groups = [...new Set(pool.map((kind) => kind.group))];
  const begun = pool.filter(({ name }) => kept().kinds[name]).map((kind) => kind.group);
  const chosen = isReview ? (kept().chosen ?? [groups[0], ...begun]) : groups;
  const boxes = groups.map((value) => element("input", { type: "checkbox", value }));
  for (const box of boxes) box.checked = chosen.includes(box.value);
  const legend = element("legend", {}, isReview ? "Lessons to mix" : "Kinds of problem");
  const labels = boxes.map((box) => element("label", {}, box, box.value));
  const topics = element("fieldset", { class: "lk-topics" }, legend, ...labels);
  const [place, tally] = [element("div"), element("p", { class: "lk-tally" })];
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const kinds = () => pool.filter((kind) => ticked().includes(kind.group));
  /** @type {Record<string, number>} */
  const lastVariant = {};
  /** @type {Kind | undefined} */
  let current;

  const count = () => {
    const standings = kinds().flatMap(({ name }) => kept().kinds[name] ?? []);
    const tried = standings.reduce((sum, one) => sum + one.tried, 0);
    const right = standings.reduce((sum, one) => sum + one.right, 0);
    tally.textContent = tried ? `Right at the first attempt: ${right} of ${tried}.` : "";
  };
  /** @param {Kind | undefined} kind @param {boolean} takesFocus */
  const set = (kind, takesFocus) => {
    current = kind;
    count();
    if (!kind) return place.replaceChildren("Tick at least one box above.");
    const last = lastVariant[kind.name] ?? kept().kinds[kind.name]?.variant ?? -1;
    const variant = (lastVariant[kind.name] = (last + 1) % kind.problems.length);
    const [again, onward] = [() => set(kind, true), () => set(pick(), true)];
    place.replaceChildren(problemForm(kind, variant, { again, onward, recorded: count }));
    if (takesFocus) /** @type {HTMLElement} */ (place.querySelector(".lk-title")).focus();
  };
  const pick = () => {
    const at = current ? kinds().indexOf(current) : -1; // Skipping goes round all the kinds.
    const others = [...kinds().slice(at + 1), ...kinds().slice(0, Math.max(at, 0))];
    return nextKind(others.length ? others : kinds(), isReview);
  };
  topics.addEventListener("change", () => {
    if (isReview) kept((progress) => (progress.chosen = ticked()));
    if (current && kinds().includes(current)) count();
    else set(pick(), false);
  });
  host.replaceChildren(...(groups.length > 1 || isReview ? [topics] : []), place, tally);
  set(pick(), false);
}

shareKeys();
// The number is that of the pool's format, so a saved output never meets a script of another.
if (!customElements.get("lk-practice-1")) {
  class Practice extends HTMLElement {
    connectedCallback() {
      // While a page is being read, the element's own text has yet to arrive.
      const begin = () => this.querySelector(".lk-tally") || start(this);
      if (document.readyState === "loading") addEventListener("DOMContentLoaded", begin);
      else begin();
    }
  }
  customElements.define("lk-practice-1", Practice);
}

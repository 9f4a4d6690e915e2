import { element, textButton } from "./dom.js";

/**
 * Ask a frame's questions one after the other, then offer to show the next frame.
 * @param {HTMLElement} node
 * @param {Question[]} questions
 * @param {(() => void) | null} reveal null on the last frame
 */
export function askQuestions(node, questions, reveal) {
  const [question, ...later] = questions;
  if (!question) return node.replaceChildren("Nothing to predict on this frame.");
  const feedback = element("p", { class: "lk-feedback", "aria-live": "polite" });
  const onward = textButton(later.length ? "Next question" : "Show the step", () => {
    if (later.length) askQuestions(node, later, reveal);
    else reveal?.();
    (node.querySelector("button") ?? node.closest(".lk-player"))?.focus({ preventScroll: true });
  });
  const options = question.options.map(([text, explanation]) => {
    const button = textButton(text, () => {
      const right = text === question.answer;
      button.className = right ? "lk-right" : "lk-wrong";
      feedback.replaceChildren(`${right ? "✓ Right." : "✗ Not that one."} ${explanation} `);
      if (right && (later.length || reveal)) feedback.append(onward);
    });
    return button;
  });
  const prompt = element("p", { class: "lk-prompt" }, question.prompt);
  node.replaceChildren(prompt, element("div", { class: "lk-options" }, ...options), feedback);
}

import { readAnswer } from "./answers.js";
import { part, parts } from "./page.js";
import { startSearch } from "./search.js";

/** Show how many exercises are solved, on each card and in all. */
function showProgress() {
  const lessons = parts(".cards a[data-exercises]").map((card) => {
    const { lesson = "", exercises = "" } = card.dataset;
    const answers = exercises.split(" ").map((name) => readAnswer(lesson, name));
    const solved = answers.filter((answer) => answer?.outcome === "right").length;
    const begun = answers.some(Boolean);
    if (solved === answers.length) card.dataset.state = "done";
    else card.dataset.state = begun ? "begun" : "";
    if (begun) part(".tally", card).textContent = `${solved} of ${answers.length} solved`;
    parts(".dots i", card).forEach((dot, i) => (dot.dataset.outcome = answers[i]?.outcome ?? ""));
    return { card, solved, begun, count: answers.length };
  });
  const last = lessons.findLastIndex(({ begun }) => begun);
  part("#progress").hidden = last < 0;
  if (last < 0) return;
  const solved = lessons.reduce((sum, lesson) => sum + lesson.solved, 0);
  const count = lessons.reduce((sum, lesson) => sum + lesson.count, 0);
  Object.assign(part("#progress progress"), { max: count, value: solved });
  part("#progress span").textContent = `You have solved ${solved} of ${count} exercises.`;
  const next = [...lessons.slice(last), ...lessons].find((lesson) => lesson.solved < lesson.count);
  if (!next) return;
  part("#start").textContent = `Continue: ${part("b", next.card).textContent}`;
  part("#start").setAttribute("href", next.card.getAttribute("href") ?? "");
}

/** Play the opening animation from its start, unless the reader has asked for less motion. */
function playOpening() {
  const host = document.querySelector(".opening");
  if (!host || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const play = () => {
    const player = host.querySelector(".lk-player");
    if (!player) return;
    observer.disconnect();
    player.dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
  };
  const observer = new MutationObserver(play);
  observer.observe(host, { childList: true, subtree: true });
  play();
}

startSearch();
playOpening();
showProgress();
for (const type of ["storage", "pageshow"]) addEventListener(type, showProgress);

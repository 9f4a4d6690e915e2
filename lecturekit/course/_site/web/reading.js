// The bar above a lesson, and the players that stay in view beside their prompts.
import { part, parts } from "./page.js";

/** Name the section that is being read, and mark it in the list. */
function followSections() {
  const links = parts(".sections a");
  const headings = parts("main .prose > h2");
  if (!links.length) return;
  const name = part(".sections summary span");
  const opening = name.textContent;
  const update = () => {
    const current = headings.findLastIndex((h) => h.getBoundingClientRect().top < innerHeight / 3);
    name.textContent = links[current]?.textContent ?? opening;
    links.forEach((link, i) => (link.ariaCurrent = i === current ? "location" : null));
  };
  addEventListener("scroll", update, { passive: true });
  update();
}

/** A list closes on Esc, on a choice from it, and on a click elsewhere. */
function closeLists() {
  const close = (/** @type {HTMLElement} */ list) => list.removeAttribute("open");
  for (const list of parts(".bar details")) {
    addEventListener("click", ({ target }) => {
      const isWithin = target instanceof Element && list.contains(target) && !target.closest("a");
      if (!isWithin) close(list);
    });
    list.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      close(list);
      part("summary", list).focus();
    });
  }
}

/** The stylesheet needs a player's height, to let one that is taller than the window scroll. */
function measurePlayers() {
  const observer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      target.parentElement?.style.setProperty("--height", `${contentRect.height}px`);
    }
  });
  for (const figure of parts(".with-prompts > .figure")) observer.observe(figure);
}

export function startReading() {
  followSections();
  closeLists();
  measurePlayers();
}

/** Count the exercises that are passed. */
export function showPassed() {
  const count = parts(".exercise").length;
  const passed = parts('.exercise[data-outcome="right"]').length;
  part(".passed").hidden = false;
  part(".passed b").textContent = `${passed} of ${count}`;
}

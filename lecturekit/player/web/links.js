// A link such as [show me](#show:eta=0.1&frame=-1) sets the nearest player above it.
import { element } from "./dom.js";

/** Send "lk-show" to a link's player on each click. One listener serves the whole page. */
export function followLinks() {
  if ("lkFollowingLinks" in document.documentElement.dataset) return;
  document.documentElement.dataset.lkFollowingLinks = "";
  const follow = (/** @type {MouseEvent} */ event) => {
    const link = event.target instanceof Element && event.target.closest('a[href^="#show:"]');
    if (!link) return;
    event.preventDefault();
    event.stopPropagation();
    for (const old of document.querySelectorAll(".lk-link-note")) old.remove();
    const request = new CustomEvent("lk-show", {
      detail: link.getAttribute("href"),
      cancelable: true,
    });
    playerAbove(link)?.dispatchEvent(request);
    if (request.defaultPrevented) return;
    const remedy = " – first run the cells above";
    link.after(element("em", { class: "lk-link-note", role: "alert" }, remedy));
  };
  document.addEventListener("click", follow, { capture: true });
}

/**
 * Return the player that a link is about, unless a cell that has not run may be meant instead.
 * @param {Element} link
 */
function playerAbove(link) {
  const page = link.closest(".jp-Notebook") ?? document;
  const parts = page.querySelectorAll(".lk-player:not(.exercise *), .jp-CodeCell .jp-InputPrompt");
  const nearest = [...parts]
    .filter((part) => part.compareDocumentPosition(link) & Node.DOCUMENT_POSITION_FOLLOWING)
    .findLast((part) => part.matches(".lk-player") || /\[[ *]\]/.test(part.textContent ?? ""));
  return nearest?.matches(".lk-player") ? nearest : null;
}

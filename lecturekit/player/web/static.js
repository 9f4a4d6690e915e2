import { bytesOf, decode } from "./decode.js";
import { Player } from "./player.js";

/**
 * Replace the posters of this name with players that need no kernel.
 * @param {string} name
 */
export function mountStatic(name) {
  for (const host of document.querySelectorAll(`.lk-static[data-name="${name}"]`)) {
    if (host instanceof HTMLElement && !("mounted" in host.dataset)) mountIn(host);
  }
}

/** @param {HTMLElement} host */
function mountIn(host) {
  host.dataset.mounted = "";
  const isLive = () => document.querySelector(`[data-live="${host.dataset.name}"]`) !== null;
  /** @type {Player | null} */
  let player = null;
  // The live player sends this when it takes over, and when it goes away.
  const follow = async () => {
    const scene = isLive() ? null : await decode(bytesOf(host.dataset.scene ?? ""));
    player?.destroy();
    host.hidden = isLive();
    host.replaceChildren();
    player = scene && !host.hidden ? new Player(host, scene, scene.start, null) : null;
  };
  host.addEventListener("lk-live", follow);
  follow();
  hideMissingWidget(host);
}

/**
 * In a reopened notebook the output above is a widget that no longer exists. Hide JupyterLab's
 * notice of that, and no other.
 * @param {HTMLElement} host
 */
function hideMissingWidget(host) {
  const output = host.closest(".jp-OutputArea-child");
  if (!output?.parentElement) return;
  const check = () => {
    const above = output.previousElementSibling;
    const text = above?.querySelector(".jp-OutputArea-output")?.textContent ?? "";
    const missing = /^(Loading widget|Error displaying widget: model not found)/.test(text);
    above?.classList.toggle("lk-missing", missing);
  };
  const observer = new MutationObserver(() => {
    if (!output.parentElement) observer.disconnect();
    else if (!host.hidden || output.previousElementSibling?.matches(".lk-missing")) check();
  });
  observer.observe(output.parentElement, { childList: true, subtree: true });
  check();
}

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
async function mountIn(host) {
  host.dataset.mounted = "";
  const scene = await decode(bytesOf(host.dataset.scene ?? ""));
  /** @type {Player | null} */
  let player = null;
  // The live player sends this when it takes over, and when it goes away.
  const follow = () => {
    const isLive = document.querySelector(`[data-live="${host.dataset.name}"]`) !== null;
    player?.destroy();
    host.hidden = isLive;
    host.replaceChildren();
    player = isLive ? null : new Player(host, scene, scene.start, null);
  };
  host.addEventListener("lk-live", follow);
  follow();
  hideMissingWidget(host);
}

/**
 * In a reopened notebook the next output is a widget that no longer exists. Hide JupyterLab's
 * notice of that, and no other.
 * @param {HTMLElement} host
 */
function hideMissingWidget(host) {
  const output = host.closest(".jp-OutputArea-child");
  if (!output?.parentElement) return;
  const check = () => {
    const next = output.nextElementSibling;
    const text = next?.querySelector(".jp-OutputArea-output")?.textContent ?? "";
    const missing = /^(Loading widget|Error displaying widget: model not found)/.test(text);
    next?.classList.toggle("lk-missing", missing);
  };
  const observer = new MutationObserver(() => {
    if (!output.parentElement) observer.disconnect();
    else if (!host.hidden || output.nextElementSibling?.matches(".lk-missing")) check();
  });
  observer.observe(output.parentElement, { childList: true, subtree: true });
  check();
}

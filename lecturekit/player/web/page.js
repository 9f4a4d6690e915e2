// On a page that never has a kernel, turn each poster that has stored settings into a player.
import { bytesOf, decode } from "./decode.js";
import { Player } from "./player.js";
import { Settings } from "./settings.js";

const base = document.currentScript?.getAttribute("src") ?? "";

/** @param {HTMLElement} host */
async function mountWithSettings(host) {
  const stored = JSON.parse(host.dataset.settings ?? "");
  delete host.dataset.settings;
  const scene = await decode(bytesOf(host.dataset.scene ?? ""));
  host.replaceChildren();
  const player = new Player(host, scene, scene.start, null);
  new Settings(player, stored, new URL(base, document.baseURI).href);
}

for (const host of document.querySelectorAll(".lk-static[data-settings]")) {
  if (host instanceof HTMLElement) mountWithSettings(host);
}

/**
 * Make an element. Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * @param {string} text
 * @param {() => void} action
 */
export function textButton(text, action) {
  const node = element("button", { type: "button" }, text);
  node.addEventListener("click", action);
  return node;
}

/**
 * Call `moved` when a slider moves, but not for a finger that only starts to scroll on it.
 * @param {HTMLInputElement} slider
 * @param {() => void} moved
 */
export function onSlide(slider, moved) {
  /** @type {{x: number, value: string} | null} */
  let touch = null;
  const settle = () => {
    const isNew = touch && touch.value !== slider.value;
    touch = null;
    if (isNew) moved();
  };
  slider.addEventListener("input", () => {
    if (!touch) moved();
  });
  slider.addEventListener("pointerdown", ({ pointerType, clientX }) => {
    touch = pointerType === "touch" ? { x: clientX, value: slider.value } : null;
  });
  slider.addEventListener("pointermove", ({ clientX }) => {
    if (touch && Math.abs(clientX - touch.x) > 12) settle();
  });
  slider.addEventListener("pointerup", settle);
  // The browser has taken the gesture for a scroll, but may move the slider until the finger lifts.
  const putBack = () => {
    if (touch) slider.value = touch.value;
  };
  slider.addEventListener("pointercancel", putBack);
  slider.addEventListener("touchend", () => {
    putBack();
    touch = null;
  });
}

const ICONS = {
  Menu: "M4 6h16v2H4zM4 11h16v2H4zM4 16h16v2H4z",
  "Step back": "M15.5 5l1.6 1.6-5.4 5.4 5.4 5.4-1.6 1.6-7-7z",
  Play: "M7 4l13 8-13 8z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  "Step forward": "M8.5 5L6.9 6.6l5.4 5.4-5.4 5.4 1.6 1.6 7-7z",
  "Full screen": "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
};

/**
 * @param {HTMLButtonElement} button
 * @param {keyof ICONS} name
 */
export function setIcon(button, name) {
  button.title = name;
  button.ariaLabel = name;
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
}

/**
 * @param {keyof ICONS} name
 * @param {() => void} action
 */
export function iconButton(name, action) {
  const node = textButton("", action);
  setIcon(node, name);
  return node;
}

/**
 * Tell whether an element sits on a dark page, by the text color that it inherits.
 * @param {Element} node
 */
export function isDark(node) {
  const [red, green, blue] = (getComputedStyle(node).color.match(/[\d.]+/g) ?? []).map(Number);
  return red + green + blue > 384;
}

/** Send "lk-theme" to every player when the theme changes. The page holds no player for it. */
export function watchTheme() {
  if ("lkWatching" in document.documentElement.dataset) return;
  document.documentElement.dataset.lkWatching = "";
  const announce = () => {
    for (const root of document.querySelectorAll(".lk-player")) {
      root.dispatchEvent(new Event("lk-theme"));
    }
  };
  const names = ["class", "data-jp-theme-light", "data-jp-theme-name"];
  new MutationObserver(announce).observe(document.body, { attributeFilter: names });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", announce);
  // A theme's stylesheet may load after its name is set.
  const loaded = (/** @type {Event} */ { target }) => {
    if (target instanceof HTMLLinkElement) announce();
  };
  document.addEventListener("load", loaded, { capture: true });
}

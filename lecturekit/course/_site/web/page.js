/** The site's own folder, wherever it is served from. */
export const SITE = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/** @type {Map<string, Promise<void>>} */
const loading = new Map();

/**
 * Load one of the site's scripts or stylesheets, once. Unlike `fetch`, this works from file://.
 * @param {string} path
 * @returns {Promise<void>}
 */
export function load(path) {
  const address = new URL(path, SITE).href;
  const done =
    loading.get(path) ??
    new Promise((resolve, reject) => {
      const node = path.endsWith(".css")
        ? Object.assign(make("link"), { rel: "stylesheet", href: address })
        : Object.assign(make("script"), { src: address });
      node.onload = () => resolve();
      node.onerror = () => {
        loading.delete(path);
        reject(new Error(`${path} did not load. Check your connection, and try again.`));
      };
      document.head.prepend(node); // The site's own styles come later, and so prevail.
    });
  loading.set(path, done);
  return done;
}

/**
 * Return a new element. Strings become text, never markup.
 * @param {string} tag
 * @param {string} [className]
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * Return an element that the templates always have.
 * @param {string} selector
 * @param {ParentNode} [within]
 */
export function part(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
export function parts(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

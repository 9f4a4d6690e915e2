// A browser never frees a module, and anywidget loads one for each widget. So that one is only
// this, and the player's own code is loaded once for the whole page.

/** @param {{model: any, el: HTMLElement}} view */
async function render(view) {
  const code = view.model.get("code");
  const page = /** @type {{lkModules?: Map<string, Promise<any>>}} */ (globalThis);
  page.lkModules ??= new Map();
  if (!page.lkModules.has(code)) {
    const address = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    page.lkModules.set(code, import(address));
  }
  const live = await page.lkModules.get(code);
  return live.default.render(view);
}

export default { render };

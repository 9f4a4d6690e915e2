// Shows widgets with the Jupyter extension's own widget manager and styles, in the way that its
// version 2026.6 does: on white in any theme, and as the output's next type if there is no kernel.
import { KernelConnection, ServerConnection } from "@jupyterlab/services";
// Unpacked, not installed: the file is whole, and its package depends on all of JupyterLab.
import * as widgets from "./package/dist/ipywidgets.js";

const ON_WHITE = "cell-output-ipywidget-background";

/** Offer the little of RequireJS that the manager and anywidget use. */
function loadLibraries(anywidget) {
  const modules = {};
  window.define = (name, make) => (modules[name] = make());
  window.requirejs = (names, use) => use(...names.map((name) => modules[name]));
  widgets.activate();
  window.vscIPyWidgets8.load();
  const define = (names, make) => (modules.anywidget = make(...names.map((name) => modules[name])));
  new Function("define", anywidget)(Object.assign(define, { amd: {} }));
}

export async function activate(context) {
  document.head.appendChild(document.createElement("style")).textContent =
    `.${ON_WHITE} { background: white !important; }`;
  const { server, model, anywidget } = await new Promise((resolve) => {
    context.onDidReceiveMessage(resolve);
    context.postMessage("Which kernel?");
  });
  loadLibraries(anywidget);
  if (!model) {
    const fallBack = Object.assign(new Error(), { name: "vscode.fallbackToNextRenderer" });
    return { renderOutputItem: () => Promise.reject(fallBack) };
  }

  const serverSettings = ServerConnection.makeSettings(server);
  const kernel = new KernelConnection({ model, serverSettings });
  const loader = {
    widgetsRegisteredInRequireJs: new Set(["anywidget"]),
    errorHandler: console.error,
    successHandler() {},
  };
  const manager = new window.vscIPyWidgets.WidgetManager(kernel, undefined, loader, () => {});
  let loading = kernel.info;
  return {
    async renderOutputItem(item, element) {
      const id = item.json().model_id;
      // Widgets that were made before this connection must be asked for.
      await (loading = loading.then(() => manager.has_model(id) || manager._loadFromKernel()));
      const node = element.appendChild(document.createElement("div"));
      for (const part of [element, node]) part.classList.add(ON_WHITE);
      const view = await manager.create_view(await manager.get_model(id), { el: node });
      await manager.display_view(null, view, { node });
    },
  };
}

// Microsoft's Jupyter extension comes only from an extension store, so this one stands in for it.
// It runs cells on a Jupyter server, and tells renderer.mjs which kernel holds their widgets.
import { readFileSync } from "node:fs";
import { env } from "node:process";
import { KernelManager, ServerConnection } from "@jupyterlab/services";
import { NotebookCellOutput, NotebookCellOutputItem as Item, notebooks } from "vscode";

const server = { baseUrl: env.STAND_IN_SERVER, token: env.STAND_IN_TOKEN, appendToken: true };

function toOutput({ header, content }) {
  const items = Object.entries(content.data ?? {}).map(([type, value]) =>
    type.endsWith("json") ? Item.json(value, type) : Item.text(value, type),
  );
  if (header.msg_type === "error") items.push(Item.stderr(content.traceback.join("\n")));
  return items.length ? new NotebookCellOutput(items, { outputType: "display_data" }) : null;
}

export function activate() {
  const kernels = new KernelManager({ serverSettings: ServerConnection.makeSettings(server) });
  let kernel;
  const controller = notebooks.createNotebookController("stand-in", "jupyter-notebook", "Stand-in");
  controller.executeHandler = async (cells) => {
    kernel ??= await kernels.startNew({ name: "python3" }, { handleComms: false });
    for (const cell of cells) {
      const run = controller.createNotebookCellExecution(cell);
      run.start();
      await run.clearOutput();
      const cellId = cell.document.uri.toString();
      const future = kernel.requestExecute({ code: cell.document.getText() }, true, { cellId });
      future.onIOPub = async (message) => {
        const output = toOutput(message);
        if (output) await run.appendOutput(output);
      };
      run.end((await future.done).content.status === "ok");
    }
  };
  const messaging = notebooks.createRendererMessaging("stand-in-widgets");
  messaging.onDidReceiveMessage(({ editor }) => {
    const anywidget = readFileSync(env.STAND_IN_ANYWIDGET, "utf-8");
    messaging.postMessage({ server, model: kernel?.model, anywidget }, editor);
  });
}

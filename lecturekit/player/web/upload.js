import { element } from "./dom.js";
import { shareKeys } from "./keys.js";

const PIECE_BYTES = 2_000_000;

/** @param {{model: any, el: HTMLElement}} view */
function render({ model, el }) {
  const accept = model.get("accept");
  const input = element("input", { type: "file", accept, "aria-label": "Upload a file" });
  const status = element("span", { role: "status" }, model.get("status"));
  model.on("change:status", () => (status.textContent = model.get("status")));
  // Or a file that was mended and chosen again would count as no change.
  input.addEventListener("click", () => (input.value = ""));
  input.addEventListener("change", async () => {
    const file = input.files?.[0];
    if (!file) return;
    model.send({ name: file.name, size: file.size });
    if (file.size > model.get("most_bytes")) return;
    input.disabled = true;
    try {
      for (let start = 0; start < file.size; start += PIECE_BYTES) {
        model.send({}, undefined, [await file.slice(start, start + PIECE_BYTES).arrayBuffer()]);
      }
    } finally {
      input.disabled = false;
    }
  });
  shareKeys();
  el.classList.add("lk-upload");
  el.style.color = "var(--jp-content-font-color1, inherit)";
  el.append(input, " ", status);
}

export default { render };

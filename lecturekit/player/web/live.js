import { decode } from "./decode.js";
import { onGesture } from "./keys.js";
import { Player } from "./player.js";

const REPLACEABLE = ["move", "handle", "probe"];
const MILLISECONDS_UNTIL_REST = 100;

/**
 * Return a function that sends requests one at a time. A drag or a probe that is still waiting
 * is replaced by the next of its kind, so a slow model never builds up a backlog.
 * @param {any} model
 * @param {() => Promise<unknown>} painted resolves once the latest scene is on screen
 * @returns {Ask}
 */
function requester(model, painted) {
  /** @typedef {{id: string, request: any, resolve: (text: string | null) => void}} Job */
  /** @type {Job[]} */
  const waiting = [];
  /** @type {Job | undefined} */
  let current;
  const sendNext = () => {
    current = waiting.shift();
    if (current) model.send({ ...current.request, id: current.id });
  };
  model.on("msg:custom", async (/** @type {{id: string, text: string}} */ answer) => {
    if (answer.id !== current?.id) return;
    await painted();
    current.resolve(answer.text);
    sendNext();
  });
  return (request) =>
    new Promise((resolve) => {
      const same = (/** @type {Job} */ job) =>
        ["action", "row", "name"].every((key) => job.request[key] === request[key]);
      const stale = waiting.findIndex(same);
      if (stale >= 0 && REPLACEABLE.includes(request.action)) {
        waiting[stale].resolve(null);
        waiting.splice(stale, 1);
      }
      waiting.push({ id: String(Math.random()), request, resolve });
      if (!current) sendNext();
    });
}

/**
 * anywidget drops all further messages from Python if this script took over 2 s to load, as it
 * may under "Run All" on a slow computer. In that case, pass them to ipywidgets' own handler.
 * @param {any} model
 */
async function keepListening(model) {
  const widget = model.set({}); // This returns the model that anywidget wraps.
  try {
    await widget?._handle_comm_msg?.({ content: { data: {} } });
  } catch {
    const { _handle_comm_msg } = Object.getPrototypeOf(widget.constructor.prototype);
    widget.comm?.on_msg(_handle_comm_msg.bind(widget));
    widget.comm?.send({ method: "request_state" });
  }
}

/**
 * Tell Python which changes of the controls are to be undone as one. A tap on a key is the usual
 * case and sends nothing, since any message would make its change wait.
 * @param {any} model
 * @param {Element} controls
 */
function reportGrips(model, controls) {
  const tell = (/** @type {boolean} */ isGripped) => {
    model.set("is_gripped", isGripped);
    model.save_changes();
  };
  onGesture(controls, (isKey) => {
    if (!isKey) model.set("grips", model.get("grips") + 1);
    tell(!isKey);
  });
  const held = (/** @type {Event} */ event) => {
    if (event instanceof KeyboardEvent && event.repeat) tell(true);
  };
  controls.addEventListener("keydown", held, { capture: true });
}

/**
 * Return the frame that a new view opens on, as `Canvas.frame` does in Python.
 * @param {any} model
 * @returns {number}
 */
function frameOf(model) {
  const [ordered, rested] = [model.get("ordered"), model.get("rested")];
  return rested[0] === ordered[0] ? rested[1] : ordered[1];
}

/** @param {{model: any, el: HTMLElement}} view */
async function render({ model, el }) {
  keepListening(model);
  let loading = Promise.resolve();
  const name = model.get("name");
  let obeyed = model.get("ordered")[0];
  let resting = 0;
  let isGone = false;
  // Each message makes JupyterLab lay out its toolbar, which the new picture must not wait for.
  const rested = (/** @type {number} */ frame) => {
    clearTimeout(resting);
    resting = setTimeout(() => {
      if (isGone) return; // Its widget may be closed, and would throw.
      model.set("rested", [obeyed, frame]);
      model.save_changes();
    }, MILLISECONDS_UNTIL_REST);
  };
  const ask = requester(model, () => loading);
  const first = model.get("packed");
  const player = new Player(el, await decode(first), frameOf(model), ask, rested);

  const showScene = () => {
    const packed = model.get("packed");
    loading = decode(packed).then((scene) => {
      if (packed === model.get("packed")) player.load(scene);
    });
  };
  const obey = async () => {
    await loading;
    const [order, frame] = model.get("ordered");
    if (order === obeyed) return;
    obeyed = order;
    player.timeline.seek(frame);
  };
  const showStatus = () => {
    player.setBusy(model.get("busy"));
    player.error.textContent = model.get("error");
  };
  model.on("change:packed", showScene);
  model.on("change:busy change:error", showStatus);
  model.on("change:ordered", obey);
  model.on("comm_live_update", () => player.disconnect());
  if (first !== model.get("packed")) showScene();
  obey();
  showStatus();

  const tellStatic = () => {
    for (const host of document.querySelectorAll(`.lk-static[data-name="${name}"]`)) {
      host.dispatchEvent(new Event("lk-live"));
    }
  };
  // The view may be put on the page later than it is made.
  const arrival = new ResizeObserver(() => {
    if (!el.isConnected) return;
    arrival.disconnect();
    const controls = player.screen.querySelector(".lk-controls");
    if (controls) reportGrips(model, controls);
    requestAnimationFrame(tellStatic);
  });
  el.dataset.live = name;
  arrival.observe(el);
  return () => {
    isGone = true;
    arrival.disconnect();
    player.destroy();
    delete el.dataset.live;
    tellStatic();
  };
}

export default { render };

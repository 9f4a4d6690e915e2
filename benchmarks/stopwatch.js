// Timing inside the page, so that the round trips of the browser's driver do not count.

const nextRefresh = () => new Promise(requestAnimationFrame);

/**
 * Return the milliseconds from `act()` to the first refresh after the picture in `box` changed.
 * A player sets data-frame for every step and new scene; `interact` replaces its image.
 */
async function timeChange(box, act) {
  await new Promise((done) => setTimeout(done, 150 + 17 * Math.random()));
  const before = box.querySelector("img")?.src;
  const changed = new Promise((done, fail) => {
    const observer = new MutationObserver((records) => {
      const image = box.querySelector("img");
      const isNew = image && image.src !== before;
      if (!isNew && !records.some((record) => record.type === "attributes")) return;
      observer.disconnect();
      done(isNew && image.decode());
    });
    observer.observe(box, { subtree: true, childList: true, attributeFilter: ["data-frame"] });
    setTimeout(() => fail(new Error(`The picture did not change: ${box.innerText}`)), 30000);
  });
  const start = performance.now();
  act();
  await changed;
  await nextRefresh();
  return performance.now() - start;
}

/** Return the median time of some changes. `act` is told which one it is making. */
async function medianChange(box, repeats, act) {
  const times = [];
  for (let i = 0; i < repeats; i++) times.push(await timeChange(box, () => act(i)));
  return times.sort((a, b) => a - b)[Math.floor(repeats / 2)];
}

/** Run the notebook, and return the milliseconds until the refresh that shows some element. */
async function timeFirst(selector) {
  const start = performance.now();
  const shown = new Promise((done) => {
    const observer = new MutationObserver(() => document.querySelector(selector) && done());
    observer.observe(document.body, { subtree: true, childList: true });
  });
  window.jupyterapp.commands.execute("notebook:run-all-cells");
  await shown;
  await nextRefresh();
  return performance.now() - start;
}

function press(node, key) {
  node.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

/** Play from the start, once or for some time. Return refreshes a second, and the frames seen. */
async function play(root, speed, milliseconds) {
  const last = Number(root.dataset.frames) - 1;
  const seen = new Set([0]);
  root.querySelector(".lk-menu select").value = speed;
  press(root, "Home");
  await new Promise((done) => setTimeout(done, 200));
  press(root, " ");
  const start = await nextRefresh();
  let [now, refreshes] = [start, 0];
  for (;;) {
    seen.add(Number(root.dataset.frame));
    const atEnd = Number(root.dataset.frame) === last;
    if (milliseconds ? now - start > milliseconds : atEnd) break;
    if (atEnd) press(root, " ");
    now = await nextRefresh();
    refreshes++;
  }
  press(root, "End");
  return { rate: (1000 * refreshes) / (now - start), shown: seen.size };
}

/** Return a way to make a small change for each control of a player, and for its points. */
function changesFor(app) {
  const changes = [];
  for (const slider of app.querySelectorAll(".noUi-handle")) {
    const atTop = Number(slider.ariaValueNow) >= Number(slider.ariaValueMax);
    changes.push((i) => press(slider, Boolean(i % 2) === atTop ? "ArrowRight" : "ArrowLeft"));
  }
  for (const handle of app.querySelectorAll(".lk-handle")) {
    changes.push((i) => press(handle, i % 2 ? "ArrowLeft" : "ArrowRight"));
  }
  for (const menu of app.querySelectorAll(".lk-controls .widget-dropdown select")) {
    const first = menu.selectedIndex;
    changes.push((i) => {
      menu.selectedIndex = (first + 1 - (i % 2)) % menu.length;
      menu.dispatchEvent(new Event("change", { bubbles: true }));
    });
  }
  for (const box of app.querySelectorAll(".lk-controls [type=checkbox]")) {
    changes.push(() => box.click());
  }
  for (const field of app.querySelectorAll(".lk-controls :is([type=text], textarea)")) {
    changes.push(() => {
      field.value += " good";
      field.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }
  const add = app.querySelector(".lk-tools:not([hidden]) button:nth-of-type(2)");
  const canvas = app.querySelector(".lk-panel canvas");
  // Adding a point takes the same path as dragging one, and needs no aim.
  if (add) {
    changes.push((i) => {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      const spot = { clientX: left + width / 2 + 9 * i, clientY: top + height / 2 };
      add.click();
      canvas.dispatchEvent(new PointerEvent("pointerdown", { ...spot, bubbles: true }));
    });
  }
  return changes;
}

window.stopwatch = { medianChange, timeFirst, press, play, changesFor };

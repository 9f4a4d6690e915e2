"""One scene, built with the player and with `interact`: softmax, 300 points, 200 steps."""

from pathlib import Path
from typing import Any

from benchmarks.table import in_turns, print_table

SETUP = """
import numpy as np
from lecturekit import animate, datasets
from lecturekit.models import SoftmaxRegression
X, y = datasets.blobs(300, [(-1, -1), (1, -1), (0, 1)], noise=0.7)
model = SoftmaxRegression(
    C=np.inf, solver="batch", eta=0.1, init="random", max_iter=200, random_state=0
)
"""
PLAYER = "animate(model, X, y, eta=(0.02, 1.0, 0.02))"
# The run is cached, so a step costs `interact` only the drawing.
INTERACT = """
from functools import lru_cache
import matplotlib.pyplot as plt
from ipywidgets import interact
from lecturekit.models.softmax import softmax_loss
X1, Y = np.c_[np.ones(300), X], np.eye(3)[y]
u, v = np.meshgrid(np.linspace(-4, 4, 100), np.linspace(-4, 4, 100))

@lru_cache(maxsize=1)
def run(eta):
    weights = [step.w for step in model.set_params(eta=eta).steps(X, y)]
    return weights, [softmax_loss(W, X1, Y) for W in weights]

@interact(step=(0, 200), eta=(0.02, 1.0, 0.02))
def show(step=20, eta=0.1):
    weights, losses = run(eta)
    _, (left, right) = plt.subplots(1, 2, figsize=(8.8, 3.6))
    winners = (np.stack([1 + 0 * u, u, v], axis=-1) @ weights[step].T).argmax(axis=-1)
    left.contourf(u, v, winners, levels=[-0.5, 0.5, 1.5, 2.5], alpha=0.2)
    left.scatter(*X.T, c=y, s=15)
    left.set(xlabel="x1", ylabel="x2")
    right.plot(losses[: step + 1])
    right.set(xlim=(0, 200), ylim=(0, losses[0]), xlabel="updates", ylabel="cross-entropy")
    plt.show()
"""
# The same still, as it would be made without this package.
STILL = """
import matplotlib.pyplot as plt
from sklearn.datasets import make_blobs
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression
X, y = make_blobs(300, centers=[(-1, -1), (1, -1), (0, 1)], cluster_std=0.7, random_state=0)
DecisionBoundaryDisplay.from_estimator(LogisticRegression().fit(X, y), X, alpha=0.2)
plt.scatter(*X.T, c=y, s=15)
plt.show()
"""
# A slider goes back to its start before it can reach its end.
_TIME_KEY = """async (box, selector) => {
    const node = [...box.querySelectorAll(selector)].at(-1);
    const push = key => () => stopwatch.press(node, key);
    const nearEnd = node.ariaValueNow > 0.8 * node.ariaValueMax;
    if (nearEnd) await stopwatch.medianChange(box, 1, push('Home'));
    return stopwatch.medianChange(box, 3, push('ArrowRight'));
}"""


def open_notebook(lab: Any, browser: Any, name: str) -> Any:
    page = browser.new_page(viewport={"width": 1150, "height": 1000})
    notebook = lab.open(page, name)
    page.add_script_tag(path=Path(__file__).with_name("stopwatch.js"))
    return notebook


def _start(lab: Any, browser: Any, name: str, code: str, ready: str) -> tuple[Any, Any]:
    lab.write(name, SETUP, code)
    notebook = open_notebook(lab, browser, name)
    notebook.command("notebook:run-all-cells")
    notebook.page.locator(ready).scroll_into_view_if_needed(timeout=60_000)
    notebook.page.wait_for_timeout(2000)
    return notebook, notebook.page.locator(".jp-OutputArea", has=notebook.page.locator(ready)).first


def start_interact(lab: Any, browser: Any) -> Any:
    return _start(lab, browser, "interact.ipynb", INTERACT, ".widget-output img")[1]


def time_refit(box: Any) -> float:
    """Return the milliseconds until a new learning rate is on screen."""
    return box.evaluate(_TIME_KEY, ".noUi-handle")


def _time_first_picture(lab: Any, browser: Any, code: str, picture: str) -> float:
    """Return the milliseconds from running a cell in a new kernel until its picture shows."""
    lab.write("first.ipynb", code)
    notebook = open_notebook(lab, browser, "first.ipynb")
    notebook.page.wait_for_timeout(2000)
    milliseconds = notebook.page.evaluate("name => stopwatch.timeFirst(name)", picture)
    notebook.wait_until_idle()
    notebook.shut_down()
    notebook.page.close()
    return milliseconds


def report(lab: Any, browser: Any, theirs: Any) -> None:
    notebook, box = _start(lab, browser, "player.ipynb", PLAYER, ".lk-app .lk-player")
    their_step, step, their_refit, refit = in_turns(
        [
            lambda: theirs.evaluate(_TIME_KEY, ".widget-slider:first-child .noUi-handle"),
            lambda: box.evaluate(_TIME_KEY, ".lk-player"),
            lambda: time_refit(theirs),
            lambda: time_refit(box),
        ],
        rounds=25,
    )
    played = box.locator(".lk-player").evaluate("root => stopwatch.play(root, 'Infinity')")
    notebook.save()
    size = (lab.folder / "player.ipynb").stat().st_size / 1000
    notebook.shut_down()
    notebook.page.close()

    their_first, first = in_turns(
        [
            lambda: _time_first_picture(lab, browser, STILL, ".jp-RenderedImage img"),
            lambda: _time_first_picture(lab, browser, SETUP + PLAYER, ".lk-app [data-frame]"),
        ],
        rounds=5,
    )
    share = f"{first / their_first:.2f} of the time"

    def race(name: str, theirs: float, ours: float) -> list[str]:
        ratio = f"{theirs / ours:.1f} times quicker"
        return [name, f"{theirs:.0f} ms", f"{ours:.0f} ms", ratio]

    rate, shown = played["rate"], played["shown"]
    smooth = f"{shown} of 201 frames shown"
    rows = [
        race("One step", their_step, step),
        race("A new learning rate", their_refit, refit),
        ["A new kernel's first picture", f"{their_first:.0f} ms", f"{first:.0f} ms", share],
        ["Playing", "", f"{rate:.0f} a second", smooth],
        ["Saved notebook", "", "", f"{size:.0f} kB"],
    ]
    print_table("The benchmark scene", ["", "`interact`", "Player", "Result"], rows)

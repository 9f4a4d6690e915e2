"""Every lesson and every player, in real JupyterLab."""

import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.scene import open_notebook, time_refit
from benchmarks.table import print_table
from lecturekit.course._material import find_lessons
from tests.selection import number_of

# A long run shows a new frame on each refresh. A short one glides, which paints each refresh too.
_RATE = """async app => {
    const root = app.querySelector('.lk-player');
    const speed = root.dataset.frames > 45 ? 'Infinity' : '4';
    return root.dataset.frames > 1 ? (await stopwatch.play(root, speed, 2000)).rate : null;
}"""
_SLOWEST_CHANGE = """async app => {
    const times = [];
    for (const act of stopwatch.changesFor(app)) {
        times.push(await stopwatch.medianChange(app, 5, act));
    }
    return times.length ? Math.max(...times) : null;
}"""


def report(lab: Any, browser: Any, interact: Any, only: Sequence[str]) -> None:
    header = ["Lesson", "Run All", "Saved", "Players", "Lowest frame rate", "Slowest change"]
    # A project shows little until its steps are written.
    lessons = [path for path in find_lessons(only=only) if not path.name.startswith("project")]
    rows = (_measure(lab, browser, path, interact) for path in lessons)
    print_table("The course", [*header, "Times quicker than `interact`"], rows)


def _measure(lab: Any, browser: Any, path: Path, interact: Any) -> list[str]:
    shutil.copy(path, lab.folder)
    notebook = open_notebook(lab, browser, path.name)
    notebook.page.wait_for_timeout(2000)
    start = time.perf_counter()
    notebook.command("notebook:run-all-cells")
    seconds = time.perf_counter() - start
    notebook.page.wait_for_timeout(2000)
    notebook.save()
    size = (lab.folder / path.name).stat().st_size / 1e6
    rates, changes = [], []
    for app in notebook.page.locator(".lk-app").all():
        app.scroll_into_view_if_needed()
        notebook.page.wait_for_timeout(700)
        rates.append(app.evaluate(_RATE))
        changes.append(app.evaluate(_SLOWEST_CHANGE))
    theirs = [time_refit(interact) for _ in range(2)]
    notebook.shut_down()
    notebook.page.close()

    rate = min(filter(None, rates))
    row = [
        number_of(path.stem),
        f"{seconds:.0f} s",
        f"{size:.1f} MB",
        str(len(rates)),
        f"{rate:.1f} (player {rates.index(rate) + 1})",
    ]
    if not (change := max(filter(None, changes), default=0)):
        return [*row, "no controls", ""]
    ratio = median(theirs) / change
    slowest = f"{change:.0f} ms (player {changes.index(change) + 1})"
    return [*row, slowest, f"{ratio:.1f}"]

"""The whole site's size and controls: python -m benchmarks.site"""

import json
import tempfile
from pathlib import Path
from statistics import median, quantiles

from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from benchmarks.table import print_table
from lecturekit.course.command import main
from lecturekit.player import static_page
from tests.browser.lab import QUIET, find_chrome

# The milliseconds from moving each control to its far end until the screen has the new scene.
_CHANGES = """async () => {
    const times = [], refresh = () => new Promise(requestAnimationFrame);
    const inputs = '.lk-settings :is(select, [type=range], [type=checkbox])';
    for (const input of document.querySelectorAll(inputs)) {
        const root = input.closest('.lk-player');
        root.scrollIntoView();
        await new Promise(done => setTimeout(done, 100));
        if (input.options) input.selectedIndex = input.selectedIndex ? 0 : input.length - 1;
        else if (input.type === 'range') input.value = input.value > input.max / 2 ? 0 : input.max;
        else input.checked = !input.checked;
        delete root.dataset.setting;
        const start = performance.now();
        input.dispatchEvent(new Event(input.type === 'range' ? 'input' : 'change'));
        do await refresh(); while (!root.dataset.setting && !root.matches('.lk-veiled'));
        times.push(performance.now() - start);
    }
    return times;
}"""


def _changes(pages: list[Path]) -> list[float]:
    times = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chrome(), args=QUIET).new_page()
        for path in pages:
            page.goto(path.as_uri())
            page.wait_for_function("!document.querySelector('.lk-poster')")
            times += page.evaluate(_CHANGES)
    return times


def _growth(path: Path, page: BeautifulSoup) -> float:
    """Return a page's first load, over that of the same page with players that have no settings."""
    hosts = page.select("[data-settings]")
    site = path.parents[1]
    now = sum(f.stat().st_size for f in [path, site / "site.css", site / "lesson.js"])
    settings = sum(len(str(host["data-settings"]).replace('"', "&quot;")) for host in hosts)
    own_scripts = len(hosts) * len(static_page.script("static") + static_page.stylesheet())
    return (now + len(static_page.page_script())) / (now - settings + own_scripts)


def report(site: Path) -> None:
    assert main(["site", str(site)]) == 0
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) / 1e6
    paths = sorted(site.glob("lessons/*.html"))
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in paths}

    def found(selector: str) -> list[dict[str, str]]:
        nodes = [node for page in pages.values() for node in page.select(selector)]
        return [{name: str(value) for name, value in node.attrs.items()} for node in nodes]

    stored = [json.loads(host["data-settings"]) for host in found("[data-settings]")]
    working = [one for one in stored if one["controls"]]
    growth = max(_growth(*pair) for pair in pages.items() if pair[1].select("[data-settings]"))
    times = _changes(paths)
    slow = quantiles(times, n=20)[-1]
    rows = [
        ["Size", f"{size:.0f} MB"],
        ["Players", str(len(found(".lk-static")))],
        ["Of them, with stored settings or probes", str(len(stored))],
        ["With controls that work", str(len(working))],
        ["In every combination", str(sum(one["held"] is None for one in working))],
        ["With a control that needs Jupyter", str(sum(bool(one["fixed"]) for one in stored))],
        ["Exercises checked in the page", str(len(found(".exercise")))],
        ["Largest first load, over that without settings", f"{growth:.2f}"],
        [f"A change, median of {len(times)}", f"{median(times):.0f} ms"],
        ["95th percentile", f"{slow:.0f} ms"],
        ["Slowest", f"{max(times):.0f} ms"],
    ]
    print_table("The site", ["", ""], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        report(Path(temporary))

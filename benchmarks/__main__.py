"""Run the benchmarks, and print their results as Markdown."""

import argparse
import os
import platform
import shutil
import tempfile

from playwright.sync_api import sync_playwright

from benchmarks import course, models, reader, scene
from tests.browser.lab import NO_CHROME, QUIET, find_chrome, jupyterlab

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument(
    "--skip", nargs="+", default=[], choices=["browser", "course", "models", "reader"]
)
parser.add_argument("--only", nargs="+", default=[], metavar="NN", help="just these lessons")
options = parser.parse_args()
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")

if "browser" not in options.skip:
    if not find_chrome():
        raise SystemExit(NO_CHROME)
    folder = tempfile.mkdtemp()
    with jupyterlab(folder) as lab, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chrome(), args=QUIET)
        interact = scene.start_interact(lab, browser)
        scene.report(lab, browser, interact)
        if "course" not in options.skip:
            course.report(lab, browser, interact, options.only)
    shutil.rmtree(folder)
if "models" not in options.skip:
    models.report()
if "reader" not in options.skip:
    reader.report()

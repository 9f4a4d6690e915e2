"""Take lessons as a student on a real JupyterHub on loopback, and measure the memory.

Needs `configurable-http-proxy` from npm on the PATH. The test tools add to the memory, so use
a new environment: `pip install . jupyterhub playwright pytest`, then `python -m benchmarks.hub`.
Add lessons' numbers to take only those.
"""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks.table import print_table
from lecturekit.course._lab import copy_course
from lecturekit.course._material import find_lessons
from tests.browser.lab import QUIET, Notebook, find_chrome, free_port, wait_for_port
from tests.selection import number_of

CONFIG = """
c.JupyterHub.bind_url = "http://127.0.0.1:{port}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{hub_port}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{proxy_port}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {home!r}
c.Spawner.args = [
    "--allow-root", "--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"
]
"""


def megabytes(hub: psutil.Process) -> tuple[float, float]:
    """Return the resident memory of the student's server and of its kernel, with shared pages."""
    server = next(p for p in hub.children() if "singleuser" in " ".join(p.cmdline()))
    kernel = sum(process.memory_info().rss for process in server.children(recursive=True))
    return server.memory_info().rss / 1e6, kernel / 1e6


def main(folder: Path, only: list[str]) -> None:
    port, password, home = free_port(), secrets.token_hex(), folder / "student"
    copy_course(home)
    ports = {"port": port, "hub_port": free_port(), "proxy_port": free_port()}
    (folder / "jupyterhub_config.py").write_text(
        CONFIG.format(**ports, password=password, home=str(home))
    )
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    hub = subprocess.Popen(
        [sys.executable, "-m", "jupyterhub"],
        cwd=folder,
        env=os.environ | path,
        stderr=subprocess.DEVNULL,
    )
    try:
        wait_for_port(port, hub)
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=find_chrome(), args=QUIET).new_page()
            page.wait_for_timeout(3000)
            page.goto(f"http://127.0.0.1:{port}/hub/login")
            page.fill("#username_input", "student")
            page.fill("#password_input", password)
            page.click("#login_submit")
            page.wait_for_url("**/user/student/lab*", timeout=120_000)
            used = {}
            for lesson in find_lessons(only=only):
                page.goto(
                    f"http://127.0.0.1:{port}/user/student/lab/tree/notebooks/{lesson.name}?reset"
                )
                notebook = Notebook(page)
                notebook.command("notebook:run-all-cells")
                if lesson.name.startswith("02_"):
                    app = page.locator(".lk-app").first
                    app.locator(".lk-player").press("ArrowRight")
                    app.locator(".noUi-handle").press("ArrowLeft")
                    expect(app.locator(".lk-caption")).to_contain_text("+ 0.4 ·")
                used[number_of(lesson.stem)] = megabytes(psutil.Process(hub.pid))
                notebook.save()
                notebook.shut_down()
                page.wait_for_timeout(2000)
    finally:
        hub.terminate()
        hub.wait(60)
    rows = (
        [name, *(f"{size:.0f} MB" for size in (server, kernel, server + kernel))]
        for name, (server, kernel) in used.items()
    )
    print_table("One student on a hub, after Run All", ["Lesson", "Server", "Kernel", "Both"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), sys.argv[1:])

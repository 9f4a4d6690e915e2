"""A real browser and a real JupyterLab on loopback, for the tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat

from tests.course.authoring import tagged

CHROME_NAMES = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
NO_CHROME = (
    "No Chromium or Chrome was found. Install one (Debian: apt-get install chromium), "
    "or put its path in LECTUREKIT_CHROME."
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
QUIET += ["--disable-gpu"]  # On a machine without one, the browser would emulate it.
VIEWPORT = {"width": 1100, "height": 1000}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


def find_chrome(*preferred):
    names = [os.environ.get("LECTUREKIT_CHROME", ""), *preferred, *CHROME_NAMES]
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process, seconds=90):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError("The server did not start.")


@contextmanager
def jupyterlab(folder):
    """Serve a folder, with none of the user's own Jupyter settings."""
    port, token = free_port(), secrets.token_hex()
    with tempfile.TemporaryDirectory() as home:
        for name, values in SETTINGS.items():
            path = Path(home, "lab/user-settings/@jupyterlab", f"{name}.jupyterlab-settings")
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(values))
        # Or each page would start Node, to ask whether JupyterLab needs to be built again.
        Path(home, "labconfig").mkdir()
        Path(home, "labconfig/page_config.json").write_text('{"buildCheck": false}')
        private = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"], home)
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", f"--port={port}", f"--ServerApp.root_dir={folder}"),
            *("--expose-app-in-browser", "--LabApp.extension_manager=readonly"),
        ]
        environment = {**os.environ, **private, "JUPYTER_TOKEN": token}
        server = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
        try:
            wait_for_port(port, server)
            yield Lab(Path(folder), f"http://127.0.0.1:{port}", token)
        finally:
            server.terminate()
            server.wait(60)


class Lab:
    def __init__(self, folder, url, token):
        self.folder, self.url, self.token = folder, url, token

    def write(self, name, *sources):
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [tagged(source) for source in sources]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)

    def open(self, page, name):
        page.goto(f"{self.url}/lab/tree/{name}?reset&token={self.token}")
        return Notebook(page)

    def open_next(self, page, name):
        """Open a notebook in a page that has loaded JupyterLab, which is slow, or else load it."""
        if not page.url.startswith(self.url):
            return self.open(page, name)
        page.evaluate(
            "async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }", name
        )
        page.wait_for_function(f"name => {Notebook.CURRENT}?.context?.path === name", arg=name)
        return Notebook(page)


class Notebook:
    """The notebook that is open in a page."""

    CURRENT = "window.jupyterapp?.shell.currentWidget"

    def __init__(self, page):
        self.page = page
        self.wait_until_idle()
        page.evaluate("jupyterapp.shell.collapseLeft()")

    def wait_until_idle(self):
        status = f"{self.CURRENT}?.sessionContext?.session?.kernel?.status"
        self.page.wait_for_function(f"{status} === 'idle'", timeout=120_000)

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, given]) => { await jupyterapp.commands.execute(name, given) }",
            [name, arguments],
        )

    def run(self, cell):
        self.page.evaluate(f"({self.CURRENT}).content.activeCellIndex = {cell}")
        self.command("notebook:run-cell")

    def start(self, cell):
        """Run a cell without waiting for its end."""
        self.page.evaluate(f"({self.CURRENT}).content.activeCellIndex = {cell}")
        self.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")

    def value(self, expression):
        """Return an expression's value in the kernel, by way of JSON."""
        reply = self.page.evaluate(
            f"""async code => (await {self.CURRENT}.sessionContext.session.kernel.requestExecute(
                {{code: '', silent: true, user_expressions: {{it: code}}}}).done).content""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )["user_expressions"]["it"]
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def kernel(self, action):
        """Call "restart" or "interrupt" on the kernel."""
        self.page.evaluate(f"{self.CURRENT}.sessionContext.session.kernel.{action}()")

    def save(self):
        self.page.evaluate(f"{self.CURRENT}.context.save()")

    def shut_down(self):
        self.page.evaluate(f"{self.CURRENT}.sessionContext.shutdown()")

    def close(self):
        """End the kernel, and take the notebook off the page without saving it."""
        self.shut_down()
        self.page.evaluate(f"{self.CURRENT}.dispose()")

"""A folder on loopback, and pages that can reach nothing else."""

import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lecturekit.course._site.exercises import downloads


class Quiet(SimpleHTTPRequestHandler):
    extensions_map = {".mjs": "application/octet-stream"}  # as a stock nginx has it

    def end_headers(self):
        # This binds workers too, whose requests Playwright does not intercept.
        own_host = "'self' data: blob: 'unsafe-inline' 'unsafe-eval'"
        self.send_header("Content-Security-Policy", f"default-src {own_host}")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """Yield the folder's address, which has a path of its own, as on GitHub Pages."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        finally:
            server.shutdown()


def need_the_downloads():
    try:
        for download in (downloads.PYODIDE, downloads.NUMPY, downloads.CODEMIRROR):
            download.fetched()
    except downloads.Unavailable as error:
        (pytest.fail if os.environ.get("LECTUREKIT_REQUIRE_ALL") else pytest.skip)(str(error))

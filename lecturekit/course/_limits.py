"""An IPython extension for the kernels that mark, so that one bad cell costs only its own points.

It guards against accidents. It is no sandbox.
"""

import math
import os
import sys
import threading
import time
from _thread import interrupt_main
from typing import Any

import psutil
from IPython.display import display

# A cell is interrupted once it has taken this many bytes. What it prints is cut off.
_MEMORY_PER_CELL, _PRINTED_PER_CELL = 2**30, 200_000
_MEMORY_IN_ALL = 4 * 2**30


def load_ipython_extension(shell: Any) -> None:
    if sys.platform == "linux":  # A single huge array cannot be interrupted, only refused.
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_IN_ALL, _MEMORY_IN_ALL))
    shell.ask_exit = lambda: None  # `exit()` would end the kernel, and with it every later test.
    limits = _Limits()
    shell.events.register("pre_run_cell", limits.start)
    shell.events.register("post_run_cell", limits.stop)
    threading.Thread(target=limits.watch, daemon=True).start()
    for stream in (sys.stdout, sys.stderr):
        limits.watch_stream(stream)


class _Limits:
    def __init__(self) -> None:
        self._process = psutil.Process()
        # CPU time, since time by the clock depends on what else the machine is doing.
        self._seconds = float(os.environ.get("LECTUREKIT_CELL_SECONDS", 0)) or math.inf
        self._ceiling = self._deadline = math.inf
        self._printed, self._cause = 0, ""

    def start(self, _cell: Any) -> None:
        self._ceiling = self._process.memory_info().rss + _MEMORY_PER_CELL
        self._deadline = time.process_time() + self._seconds
        self._printed, self._cause = 0, ""

    def stop(self, _result: Any) -> None:
        self._ceiling = self._deadline = math.inf
        if self._cause:  # Not printed, since nbgrader cuts off the end of a flood.
            display({"text/plain": f"This cell was stopped, since it {self._cause}."}, raw=True)

    def watch(self) -> None:
        while True:
            time.sleep(0.05)
            if (used := self._process.memory_info().rss) > self._ceiling:
                self._ceiling, self._cause = used + _MEMORY_PER_CELL // 4, "took too much memory"
                interrupt_main()
            elif (now := time.process_time()) > self._deadline:
                self._deadline, self._cause = now + 1, f"ran for {self._seconds:g} seconds"
                interrupt_main()

    def watch_stream(self, stream: Any) -> None:
        write = stream.write

        def limited(text: str) -> int:
            """Drop the rest of a flood, which would keep nbgrader reading after the timeout."""
            is_full = self._printed > _PRINTED_PER_CELL
            self._printed += len(text)
            return len(text) if is_full else write(text[:_PRINTED_PER_CELL])

        stream.write = limited

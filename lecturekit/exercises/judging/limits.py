"""Stop a cell that takes too much, so that it costs only its own points.

This guards against accidents. The marker ends a process that gets around it.
"""

import signal
import sys
import threading
import time
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

# A cell's seconds are CPU time, which does not depend on what else the machine is doing.
# By the clock, it may take this many times as long.
PATIENCE = 5
_MEMORY_PER_CELL = 2**30
_MEMORY_IN_ALL = 4 * 2**30


@dataclass
class Stop:
    """Why a cell was stopped, if it was. One that only `waited` may have met a busy machine."""

    cause: str = ""
    waited: bool = False


def limit_memory() -> None:
    """A single huge array cannot be interrupted, only refused."""
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_IN_ALL, _MEMORY_IN_ALL))


@contextmanager
def watched(seconds: float) -> Iterator[Stop]:
    """Interrupt the code inside once a second, from when it passes a limit."""
    stop = Stop()
    finished = threading.Event()
    watcher = threading.Thread(target=_watch, args=(seconds, stop, finished), daemon=True)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    watcher.start()
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # One may still be on its way.
        finished.set()
        watcher.join()


def _watch(seconds: float, stop: Stop, finished: threading.Event) -> None:
    process = psutil.Process()
    most_memory = process.memory_info().rss + _MEMORY_PER_CELL
    cpu_deadline = time.process_time() + seconds
    clock_deadline = time.monotonic() + PATIENCE * seconds
    while not finished.wait(0.05):
        if process.memory_info().rss > most_memory:
            stop.cause = "took too much memory"
        elif time.process_time() > cpu_deadline:
            stop.cause = f"ran for {seconds:g} seconds"
        elif time.monotonic() > clock_deadline:
            stop.cause = "waited too long"
            stop.waited = True
        else:
            continue
        _interrupt()
        finished.wait(1)


def _interrupt() -> None:
    if sys.platform == "win32":
        interrupt_main()
    else:  # Only a real signal wakes a cell that sleeps.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

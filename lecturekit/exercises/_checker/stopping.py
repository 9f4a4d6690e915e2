"""Stop code that runs too long, on any platform and from any thread.

The code runs at full speed in the caller's thread, while a second thread keeps the time. Python
can only be stopped between its instructions, so a single call into C always runs to its end.
"""

import ctypes
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from contextvars import copy_context
from types import CodeType, FrameType
from typing import Any

_TICK = 0.05
_BETWEEN_ALARMS = 0.2
# The clock counts CPU time, so that a busy machine fails nobody. Other time counts by this share,
# or a loop that only sleeps would never be stopped.
_WAITING = 0.1


class Endless(BaseException):
    """The code ran too long. Not an Exception, so that `except Exception` lets it pass."""


class Stopwatch:
    """Runs one piece of work for at most `limit` seconds, and holds the `seconds` that it took."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.seconds = 0.0
        self._running = self._stopped = False
        self._reached: dict[CodeType, set[int]] = {}

    def run(self, work: Callable[[], None]) -> None:
        """Do the work, or raise Endless."""
        finished = threading.Event()
        keeper = threading.Thread(target=self._keep_time, args=(threading.get_ident(), finished))
        earlier_trace = sys.gettrace()
        earlier_depth = sys.getrecursionlimit()
        keeper.start()
        try:
            try:
                self._running = True
                copy_context().run(work)  # A stop must not leave `np.errstate` half undone.
            finally:
                self._running = False
                if self._stopped:
                    sys.settrace(earlier_trace)
        except Exception:
            if not self._stopped:
                raise
        finally:
            finished.set()
            keeper.join()
            sys.setrecursionlimit(earlier_depth)
        if self._stopped:  # The work caught the alarm, and ended in some other way.
            raise Endless

    def _keep_time(self, thread: int, finished: threading.Event) -> None:
        class Alarm(Endless):
            def __init__(_) -> None:  # Python makes the exception in the thread that gets it.
                for frame in _frames_of_work(sys._getframe(1)):
                    self._reached.setdefault(frame.f_code, set())
                    self._watch(frame)

        raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc
        alarm = ctypes.c_ulong(thread), ctypes.py_object(Alarm)
        before = time.monotonic(), time.process_time()
        while not finished.wait(_TICK):
            now = time.monotonic(), time.process_time()
            elapsed, computed = now[0] - before[0], now[1] - before[1]
            # A first import can be slow, and a library that is stopped half-way stays broken.
            frames = _frames_of_work(sys._current_frames().get(thread))
            if not any("importlib._bootstrap" in frame.f_code.co_filename for frame in frames):
                self.seconds += min(elapsed, max(computed, _WAITING * elapsed))
            if self.seconds > self.limit:
                self.limit = self.seconds + _BETWEEN_ALARMS
                sys.setrecursionlimit(sys.getrecursionlimit() + 50)  # room to stop a recursion
                if self._running:
                    self._stopped = True
                    raise_in_thread(*alarm)
            before = now

    def _watch(self, frame: FrameType) -> None:
        """Follow a frame line by line from now on, since a bare `except` may catch the alarm."""
        if self._running:
            sys.settrace(self._refuse_repeats)
            frame.f_trace = self._refuse_repeats

    def _refuse_repeats(self, frame: FrameType, event: str, _argument: Any) -> Any:
        """Let code run on and tidy up, but raise at each line that it reaches a second time."""
        if not self._running or frame.f_code not in self._reached:
            return None
        if event == "line":
            if frame.f_lasti in self._reached[frame.f_code]:
                # Python now ends the tracing and drops `f_trace`. That is the cue to start again.
                frame.f_trace = lambda *_: None
                weakref.finalize(frame.f_trace, self._watch, frame)
                raise Endless
            self._reached[frame.f_code].add(frame.f_lasti)
        return self._refuse_repeats


def _frames_of_work(innermost: FrameType | None) -> list[FrameType]:
    frames = []
    for frame, _line in traceback.walk_stack(innermost) if innermost else ():
        if frame.f_code is Stopwatch.run.__code__:
            break
        frames.append(frame)
    return frames

"""Stop code that runs too long where there is no second thread, as in a browser.

Whatever runs for ever must keep jumping back or calling, so each jump and call looks at the clock.
"""

import sys
import time
import traceback
from collections.abc import Callable
from contextvars import copy_context
from types import CodeType
from typing import Any

from lecturekit.exercises._checker.stopping import Endless

_TICK = 0.05
_TOOL = 4  # one of the numbers that `sys.monitoring` keeps for no debugger or profiler


class Stopwatch:
    """Runs one piece of work for at most `limit` seconds, and holds the `seconds` that it took."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.seconds = 0.0

    def run(self, work: Callable[[], None]) -> None:
        """Do the work, or raise Endless."""
        monitoring = vars(sys)["monitoring"]  # new in Python 3.12, which the types here predate
        jump, call = monitoring.events.JUMP, monitoring.events.PY_START
        monitoring.use_tool_id(_TOOL, "lecturekit")
        for event in (jump, call):
            monitoring.register_callback(_TOOL, event, self._look_at_clock)
        self._before = time.monotonic()
        try:
            monitoring.set_events(_TOOL, jump | call)
            copy_context().run(work)  # A stop must not leave `np.errstate` half undone.
        except Exception:
            if self.seconds <= self.limit:
                raise
        finally:
            monitoring.set_events(_TOOL, 0)
            monitoring.free_tool_id(_TOOL)
        if self.seconds > self.limit:  # The work caught the alarm, and ended in some other way.
            raise Endless

    def _look_at_clock(self, code: CodeType, *_places: Any) -> None:
        now = time.monotonic()
        if now - self._before > _TICK:
            # A first import can be slow, and a library that is stopped half-way stays broken.
            frames = traceback.walk_stack(sys._getframe())
            if not any("importlib._bootstrap" in frame.f_code.co_filename for frame, _ in frames):
                self.seconds += now - self._before
            self._before = now
        if self.seconds > self.limit and code is not Stopwatch.run.__code__:
            raise Endless
